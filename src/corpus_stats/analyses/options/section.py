"""A corpus of items: the cues between its options."""

import polars as pl

from corpus_stats import kinds
from corpus_stats.analyses.cues.section import DEFINITIONS
from corpus_stats.analyses.options.findings import STRENGTH, distinct, ranked, the_option
from corpus_stats.report import cue_charts
from corpus_stats.report.blocks import (
    Block,
    Columns,
    Example,
    Examples,
    Figure,
    Grid,
    Section,
    Text,
)
from corpus_stats.report.examples import marked, spans_of
from corpus_stats.report.grids import grid
from corpus_stats.report.style import series_colour
from corpus_stats.report.wording import capital
from corpus_stats.schema import ALPHA, CORRECT, FEW_PAIRS
from corpus_stats.workspace.views import Views

_TERMS = (
    "A cue applies to an item when exactly one option has it. Its productivity is how often that "
    "option is right, and it is a shortcut if that departs from chance, in either direction. A "
    "model's pull toward a cue is an association, not a cause, since cues go together."
)
_COLUMNS = """cue AS "Cue", verdict AS "Verdict", n_applicable AS "Applicable items",
        n_productive AS "Right", productivity AS "Productivity %",
        percent_range(productivity_low, productivity_high) AS "95% interval",
        chance AS "Chance %", coverage AS "Coverage %", p_adjusted AS "p adjusted\""""
_CUES = f"""
    SELECT {_COLUMNS}
    FROM option_cues
    WHERE $here AND origin <> 'word'
    ORDER BY {STRENGTH}"""
_WORDS = f"""
    SELECT {_COLUMNS}
    FROM option_cues
    WHERE $here AND origin IN ('word', 'discovered') AND n_applicable >= few_pairs()
    ORDER BY {STRENGTH}
    LIMIT 300"""
_OTHER_SPLITS = f"""
    SELECT split AS "Split", {_COLUMNS}
    FROM option_cues
    WHERE corpus = $corpus AND split <> $split AND origin <> 'word' AND n_items > 0
    ORDER BY cue, split"""
_STRONGEST = f"""
    SELECT cue AS "Cue", n_applicable AS "Applicable items", productivity AS "Productivity %",
        percent_range(productivity_low, productivity_high) AS "95% interval", chance AS "Chance %"
    FROM option_cues
    WHERE $here AND verdict = 'valid'
    ORDER BY {STRENGTH}
    LIMIT 10"""
_ITEMS = """
    SELECT split AS "Split", count(*) AS "Items", min(n_options) AS "Fewest options",
        max(n_options) AS "Most options", count(*) FILTER (n_right IS NULL) AS "Unanswered",
        count(*) FILTER (n_right = 0) AS "No right option",
        count(*) FILTER (n_right > 1) AS "Several right options",
        count(*) FILTER (repeats) AS "A repeated option"
    FROM items
    WHERE corpus = $corpus
    GROUP BY split
    ORDER BY split"""
#: For each cue, the first two items in which its option is right, and two in which it is wrong.
_EXAMPLES = """
    WITH own AS (SELECT item, first_pair, n_options FROM items WHERE $here AND n_right > 0),
    singled AS (
        SELECT cue, item, first_pair, n_options, min(pair) AS pair, min(evidence) AS evidence
        FROM (FROM cue_hits WHERE $here AND cue IN $cues) AS h
        ASOF JOIN own ON h.pair >= own.first_pair
        WHERE pair < first_pair + n_options
        GROUP BY ALL HAVING count(*) = 1
    )
    SELECT singled.*, label FROM singled JOIN (FROM overlap_ranking WHERE $here) USING (pair)
    QUALIFY row_number() OVER (PARTITION BY cue, label ORDER BY pair) <= 2
    ORDER BY pair"""
_TEXTS = """
    SELECT pair, premise, hypothesis, label FROM pairs
    WHERE $here AND pair IN (SELECT unnest($pairs)) AND pair <= $last"""
_MOST_EXAMPLE_CUES, _MOST_CHARTED = 4, 100


def sections(views: Views) -> list[Section]:
    return [_cues(views), _examples(views), _items(views)]


def card(views: Views) -> list[Grid]:
    return [grid(views, "", _STRONGEST)]


def methods(views: Views) -> list[str]:
    shared = views.manifest.settings.get("group_column") or kinds.of(views).grouped_by
    said = (
        "After Niven and Kao (2019), a cue is applicable to an item if exactly one option has it, "
        "and productive if that option is right. Length is in characters, and ties are left out. "
        "Productivity was tested against the items' mean chance by a two-sided exact binomial "
        f"test at {ALPHA} (Bonferroni, over the cues and over the words), with counts divided by "
        f"the design effect of items that share a {shared}."
    )
    return [said] if views.info.labelled else []


def _chart(views: Views) -> list[Block]:
    rows = ranked(views).filter(pl.col("n_applicable") >= FEW_PAIRS).head(_MOST_CHARTED)
    if rows.is_empty():
        return []
    frame = rows.select(
        "verdict",
        row="cue",
        k="n_productive",
        n="n_applicable",
        p="productivity",
        low="productivity_low",
        high="productivity_high",
        reference="chance",
    )
    colour = series_colour(["valid", "no clear effect", "negligible"], "verdict")
    drawn = cue_charts.intervals(frame, "How often the cue's option is right", colour, "verdict")
    return [Figure("Each cue's productivity", drawn, "With 95% intervals. Tick: chance.")]


def _cues(views: Views) -> Section:
    blocks: list[Block] = []
    if views.info.labelled:
        caption = f"Every word was tested at {ALPHA} (Bonferroni). The option_cues view has all."
        blocks += [
            Text(_TERMS, "note"),
            *_chart(views),
            grid(views, f"Cues in {views.split}", _CUES, missing="–"),
            grid(views, "Words of the options", _WORDS, caption=caption, searchable=True),
            grid(views, "Cues in the other splits", _OTHER_SPLITS, missing="–", folded=True),
        ]
    definitions = grid(views, "Definitions", DEFINITIONS, folded=bool(blocks))
    return Section("Cues between options", [*blocks, definitions])


def _items(views: Views) -> Section:
    caption = "Items that are unanswered or have no right option are left out of every rate."
    return Section("Items", [grid(views, "Items and their options", _ITEMS, caption=caption)])


def _examples(views: Views) -> Section:
    valid = distinct(ranked(views).filter(verdict="valid").to_dicts())[:_MOST_EXAMPLE_CUES]
    if not (names := [row["cue"] for row in valid]):
        return Section("Examples of the cues", [])
    found = views.rows(_EXAMPLES, cues=names)
    pairs = [row["first_pair"] + n for row in found for n in range(row["n_options"])]
    texts = {row["pair"]: row for row in views.rows(_TEXTS, pairs=pairs, last=max(pairs))}
    hits = pl.DataFrame([texts[row["pair"]] | row for row in found])
    shown: dict[tuple[str, bool], list[Example]] = {}
    for row, (_, spans) in zip(found, spans_of(views, hits), strict=True):
        sides = [("Question", marked(texts[row["pair"]]["premise"], []))]
        for pair in range(row["first_pair"], row["first_pair"] + row["n_options"]):
            text, own = texts[pair]["hypothesis"], pair == row["pair"]
            caption = "Right" if texts[pair]["label"] == CORRECT else "Wrong"
            sides.append((caption, marked(text, (spans or [(0, len(text))]) * own)))
        key = row["cue"], row["label"] == CORRECT
        shown.setdefault(key, []).append(Example([], sides, (views.split, row["item"])))
    ways = {True: "where it is right", False: "where it is wrong"}
    blocks: list[Block] = [
        Columns(
            [
                Examples(f"{capital(the_option(cue, origin))}: {way}", shown.get((cue, r), []))
                for r, way in ways.items()
            ]
        )
        for cue, origin in ((row["cue"], row["origin"]) for row in valid)
    ]
    return Section("Examples of the cues", blocks)
