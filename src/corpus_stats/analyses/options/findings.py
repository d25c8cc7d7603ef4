"""What gives the right option away in a corpus of items."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from corpus_stats.analyses.cues.findings import adding_nothing
from corpus_stats.analyses.cues.nesting import nested
from corpus_stats.cues.options import POSITION, WORD
from corpus_stats.kinds.choice import Choice
from corpus_stats.report.finding import Count, Effect, Finding, listing
from corpus_stats.report.wording import Row, capital, count, in_split
from corpus_stats.workspace.views import Views

_STRONGEST, _MOST_OF_THE_USERS = 6, 3
#: A cue is as strong as its departure from chance, in standard errors.
STRENGTH = """verdict = 'valid' DESC, n_applicable >= few_pairs() DESC NULLS LAST,
    round(abs(productivity - chance) * sqrt(n_applicable), 9) DESC NULLS LAST,
    origin = 'surface', cue NOT LIKE '%of_the_above', direction DESC, cue"""
#: The options that each cue singles out.
_HITS = """
    SELECT cue, pair, (label = 'correct') = (direction = 'to') AS held,
        if(direction = 'to', e.chance, 1 - e.chance) AS chance
    FROM cue_hits
    JOIN option_cues USING (corpus, split, cue)
    JOIN overlap_ranking USING (corpus, split, pair)
    JOIN stored.groups USING (corpus, split, pair)
    JOIN (SELECT corpus, split, example, chance FROM stored.examples WHERE n_right > 0) AS e
        USING (corpus, split, example)
    WHERE $here AND cue IN $cues
    QUALIFY count(*) OVER (PARTITION BY cue, example) = 1"""
_ELSEWHERE = f"""
    FROM (FROM option_cues WHERE corpus = $corpus AND split <> $split AND verdict = 'valid')
    LEFT JOIN (SELECT cue, productivity - chance AS there FROM option_cues WHERE $here) USING (cue)
    WHERE NOT $any OR coalesce(there, 0) / (productivity - chance) < 0.5
    QUALIFY row_number() OVER (PARTITION BY split ORDER BY {STRENGTH}) = 1
    ORDER BY split"""
_IN_ANY_PART = "SELECT count(*) > 0 FROM part_cues WHERE corpus = $corpus AND verdict = 'valid'"
_TESTED = """
    SELECT count(DISTINCT cue) FILTER (NOT starts_with(cue, $word)),
        count(DISTINCT cue) FILTER (starts_with(cue, $word))
    FROM option_cues WHERE corpus = $corpus AND n_applicable >= few_pairs()"""


def the_option(cue: str, origin: str) -> str:
    """The option that a cue singles out."""
    if origin == "built-in" and cue.startswith(POSITION):
        return f"option {cue.removeprefix(POSITION)}"
    if origin == "built-in" and cue in ("longest_option", "shortest_option"):
        return f"the {cue.removesuffix('_option')} option"
    if origin == "surface" and cue.endswith(("_number", "_others")) and not cue.startswith("has_"):
        return f"the option with {Choice().phrase(cue, origin)}"
    return f"the one option with {Choice().phrase(cue, origin)}"


def ranked(views: Views) -> pl.DataFrame:
    """The rows of option_cues that are cues and not just words, strongest first."""
    return views.frame(f"FROM option_cues WHERE $here AND origin <> 'word' ORDER BY {STRENGTH}")


def findings(views: Views) -> list[Finding]:
    if not views.info.labelled:
        return []
    rows = ranked(views).to_dicts()
    valid = {row["cue"]: row for row in distinct([r for r in rows if r["verdict"] == "valid"])}
    own = [row["cue"] for row in rows if row["origin"] == "user"][:_MOST_OF_THE_USERS]
    claims = {cue: row["direction"] for cue, row in valid.items()}
    under = nested(views.frame(_HITS, cues=list(valid)), claims, own) if valid else {}
    shown = {*list(under)[:_STRONGEST], *own}
    found = [_cue(views, row, under.get(row["cue"], [])) for row in rows if row["cue"] in shown]
    found += _of_other_splits(views, bool(valid))
    if not any(finding.strong for finding in found) and not views.frame(_IN_ANY_PART).item():
        found.append(_nothing(views))
    return found


def _of_other_splits(views: Views, main_has_any: bool) -> list[Finding]:
    """Each split's strongest shortcut that the main split shows at under half the size."""
    found = []
    for row in views.rows(_ELSEWHERE, any=main_has_any) if views.manifest.splits[1:] else ():
        finding, split = _cue(views.on(row["split"]), row, []), row["split"]
        if row["origin"] == "word":  # Only the training split's words become cues.
            finding = replace(finding, cue=None, counts=())
        subject, lead = f"{finding.subject} on {split}", f"{finding.lead}, in {split}"
        found.append(replace(finding, subject=subject, lead=lead, split=split))
    return found


def distinct(rows: Sequence[Row]) -> list[Row]:
    """One finding for all positions, and one for length: of two options, one mirrors the other."""
    first: dict[str, Row] = {}
    for row in rows:
        cue = row["cue"].replace("shortest_option", "longest_option")
        first.setdefault(POSITION if cue.startswith(POSITION) else cue, row)
    return list(first.values())


def _cue(views: Views, row: Row, under: list[str]) -> Finding:
    cue, verdict, option = row["cue"], row["verdict"], the_option(row["cue"], row["origin"])
    if verdict == "unavailable":
        sentence = f"It cannot be measured here: {row['unavailable_because']}."
    elif verdict == "too few items":
        sentence = f"It singles out an option in {row['n_applicable']} of {row['n_items']:,} items."
    else:
        only = "only " * (verdict == "valid" and row["direction"] == "against")
        sentence = (
            f"{capital(option)} is right in {only}{row['n_productive']:,} of "
            f"{count(row['n_applicable'], in_split(views) + 'item')} ({row['productivity']:.1%}), "
            f"against {row['chance']:.1%} by chance. It applies to {row['coverage']:.1%} of the "
            "items."
        )
    badge = {"to": "gives answers away", "against": "marks wrong options"}.get(row["direction"])
    strong = verdict == "valid"
    badge = str(badge) if strong else verdict
    finding = Finding(badge, cue, sentence + adding_nothing(under), strong, cue=cue)
    if verdict in ("unavailable", "too few items", "no labels"):
        return finding
    effect = Effect(row["productivity"], row["chance"], row["coverage"])
    return replace(
        finding,
        lead=capital(option),
        brief=right_in(effect) + f" ({verdict})" * (not strong),
        effect=effect,
        counts=items_with(cue, row["n_applicable"], row["n_productive"]),
    )


def right_in(effect: Effect) -> str:
    only = "only " * (effect.rate < effect.chance)
    return f"right in {only}{effect.rate:.1%}, against {effect.chance:.1%} by chance"


def items_with(cue: str, n: int, k: int, part: str | None = None) -> tuple[Count, ...]:
    """The n items in which a cue singles out an option, and the k in which that is right."""
    return listing(n, cue=cue, part=part, rows="labelled"), listing(
        k, cue=cue, part=part, claim="right"
    )


def _nothing(views: Views) -> Finding:
    n, n_words = views.frame(_TESTED, word=WORD).row(0)
    if not n + n_words:
        sentence = "No cue singles out an option in enough items to be tested."
        return Finding("too few items", "the options", sentence, kind="options")
    within = ["split"] * bool(views.manifest.splits[1:]) + ["part"] * views.manifest.has("parts")
    sentence = (
        f"Of {count(n, 'cue')} and {count(n_words, 'word')} that could be tested, none picks out "
        "the right option clearly more or less often than chance"
        + (f", in any {' or '.join(within)}." if within else ".")
    )
    return Finding("no shortcut found", "the options", sentence, kind="options")
