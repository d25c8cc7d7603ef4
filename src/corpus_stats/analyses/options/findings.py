"""What gives the right option away in a corpus of items."""

from collections.abc import Sequence

import polars as pl

from corpus_stats.cues.options import POSITION, WORD
from corpus_stats.kinds.choice import Choice
from corpus_stats.report.finding import Finding
from corpus_stats.report.wording import Row, bits, count, of_split
from corpus_stats.schema import ALPHA
from corpus_stats.workspace.views import Views

_STRONGEST, _MOST_OF_THE_USERS = 6, 3
#: A cue is as strong as its departure from chance, in standard errors.
STRENGTH = """verdict = 'valid' DESC, n_applicable >= few_pairs() DESC NULLS LAST,
    round(abs(productivity - chance) * sqrt(n_applicable), 9) DESC NULLS LAST,
    direction DESC, cue"""
_OPTIONS_ALONE = """
    SELECT m.*, u.bits, u.label_entropy FROM model_item_scores AS m
    JOIN splits USING (corpus, split)
    JOIN usable_information AS u USING (corpus, split)
    WHERE corpus = $corpus AND model = 'hypothesis_only' AND source = 'hypothesis' AND n > 0
    ORDER BY split = 'test' DESC, is_training, split LIMIT 1"""


def the_option(cue: str, origin: str) -> str:
    """The option that a cue singles out."""
    if origin == "built-in" and cue.startswith(POSITION):
        return f"option {cue.removeprefix(POSITION)}"
    if origin == "built-in" and cue in ("longest_option", "shortest_option"):
        return f"the {cue.removesuffix('_option')} option"
    return f"the one option with {Choice().phrase(cue, origin)}"


def ranked(views: Views) -> pl.DataFrame:
    """The rows of option_cues that are cues and not just words, strongest first."""
    return views.frame(f"FROM option_cues WHERE $here AND origin <> 'word' ORDER BY {STRENGTH}")


def findings(views: Views) -> list[Finding]:
    if not views.info.labelled:
        return []
    rows = ranked(views).to_dicts()
    valid = distinct([row for row in rows if row["verdict"] == "valid"])[:_STRONGEST]
    own = [row for row in rows if row["origin"] == "user" and row not in valid]
    found = [_cue(row) for row in (*valid, *own[:_MOST_OF_THE_USERS])]
    if not valid:
        found.append(_nothing(views, rows))
    return [*found, *map(_options_alone, views.rows(_OPTIONS_ALONE))]


def distinct(rows: Sequence[Row]) -> list[Row]:
    """One finding for all positions, and one for length: of two options, one mirrors the other."""
    first: dict[str, Row] = {}
    for row in rows:
        cue = row["cue"].replace("shortest_option", "longest_option")
        first.setdefault(POSITION if cue.startswith(POSITION) else cue, row)
    return list(first.values())


def _cue(row: Row) -> Finding:
    cue, verdict, option = row["cue"], row["verdict"], the_option(row["cue"], row["origin"])
    if verdict == "unavailable":
        sentence = f"It cannot be measured here: {row['unavailable_because']}."
    elif verdict == "too few items":
        sentence = f"It singles out an option in {row['n_applicable']} of {row['n_items']:,} items."
    else:
        only = "only " * (verdict == "valid" and row["direction"] == "against")
        sentence = (
            f"{option[0].upper()}{option[1:]} is right in {only}{row['n_productive']:,} of "
            f"{count(row['n_applicable'], 'item')} ({row['productivity']:.1%}), against "
            f"{row['chance']:.1%} by chance. It applies to {row['coverage']:.1%} of the items."
        )
    badge = {"to": "gives answers away", "against": "marks wrong options"}.get(row["direction"])
    strong = verdict == "valid"
    return Finding(str(badge) if strong else verdict, cue, sentence, strong, cue=cue)


def _nothing(views: Views, rows: Sequence[Row]) -> Finding:
    ((n_words,),) = views.frame(
        """SELECT count(*) FROM option_cues
        WHERE $here AND starts_with(cue, $word) AND n_applicable >= few_pairs()""",
        word=WORD,
    ).rows()
    n = sum(row["verdict"] in ("no clear effect", "negligible") for row in rows)
    if not n + n_words:
        sentence = "No cue singles out an option in enough items to be tested."
        return Finding("too few items", "the options", sentence, kind="options")
    sentence = (
        f"Of {count(n, 'cue')} and {count(n_words, 'word')} that could be tested, none picks out "
        "the right option clearly more or less often than chance."
    )
    return Finding("no shortcut found", "the options", sentence, kind="options")


def _options_alone(row: Row) -> Finding:
    badge = "no clear effect"
    if row["p_value"] <= ALPHA and row["accuracy"] > row["chance"]:
        badge = "gives answers away" if row["accuracy"] >= 1.1 * row["chance"] else "negligible"
    sentence = (
        f"A model that sees only the options' words gets {row['accuracy']:.1%} of held-out "
        f"{of_split(row['split'])}items right, against {row['chance']:.1%} by chance. It recovers "
        f"{bits(row['bits'])} of the {row['label_entropy']:.2f} bits that say whether an option "
        "is right."
    )
    strong, subject = badge == "gives answers away", "the options alone"
    return Finding(badge, subject, sentence, strong, "information", row["split"])
