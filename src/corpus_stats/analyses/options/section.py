"""A corpus of items: the cues between its options, and the models that choose among them."""

import polars as pl

from corpus_stats.analyses.cues.section import DEFINITIONS
from corpus_stats.analyses.options.findings import STRENGTH, distinct, ranked
from corpus_stats.kinds import CORRECT
from corpus_stats.report import cue_charts
from corpus_stats.report.blocks import Block, Columns, Example, Examples, Figure, Section, Text
from corpus_stats.report.examples import marked, spans_of
from corpus_stats.report.grids import MOST_ROWS, grid
from corpus_stats.report.style import series_colour
from corpus_stats.schema import ALPHA, FEW_PAIRS
from corpus_stats.workspace.views import Views

TERMS = (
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
_ACCURACY = """
    SELECT split AS "Split", model AS "Model", n AS "Items", accuracy AS "Accuracy %",
        percent_range(accuracy_low, accuracy_high) AS "95% interval", chance AS "Chance %",
        matched AS "Matched or held out"
    FROM model_item_scores
    JOIN models USING (corpus, split, model)
    WHERE corpus = $corpus AND n > 0
    ORDER BY split, accuracy DESC, model"""
_ORDERS = """
    SELECT split AS "Split", model AS "Model", accuracy_in_order AS "Right in the file's order %",
        accuracy_swapped AS "Right in reverse order %", n_flips AS "Flips",
        flip_rate AS "Flip rate %", n_first_twice AS "First shown both times",
        n_last_twice AS "Last shown both times"
    FROM model_item_scores
    WHERE corpus = $corpus AND n_flips IS NOT NULL"""
_PULLS = f"""
    SELECT split AS "Split", model AS "Model", cue AS "Cue", n_right AS "Items where it is right",
        CASE WHEN n_right >= few_pairs() THEN accuracy_right END AS "Accuracy there %",
        n_wrong AS "Items where it is wrong",
        CASE WHEN n_wrong >= few_pairs() THEN accuracy_wrong END AS "Accuracy on those %",
        pull AS "Pull %", p_adjusted AS "p adjusted"
    FROM model_option_cues
    JOIN models USING (corpus, split, model)
    WHERE corpus = $corpus AND origin <> 'baseline' AND n_right + n_wrong >= few_pairs()
    ORDER BY split, model, p_adjusted NULLS LAST, cue
    LIMIT {MOST_ROWS}"""
_REORDERED = """
    SELECT split AS "Split", model AS "Probed model", edit AS "Edit", n AS "Items",
        effect AS "Effect %", percent_range(effect_low, effect_high) AS "95% interval",
        p_adjusted AS "p adjusted"
    FROM probe_effects
    WHERE corpus = $corpus"""
_ROTATIONS = (
    "Each item was asked in every rotation of its options. For a position, the effect is how much "
    "more often than chance it is picked. For reordered_options, it is the share of items in which "
    "the choice changes."
)
_PULL = (
    "Pull is how much more often than by chance the model would pick the cue's option, if that "
    "option were right by chance. A model that errs at random has none."
)
_BASELINES = (
    "The baseline hypothesis_only sees each option's words, without the question. all_cues sees "
    "every cue, discovered ones included. Options that tie share the credit."
)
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
_MOST_EXAMPLE_CUES = 4


def chart(views: Views, title: str, most: int = 100) -> list[Block]:
    rows = ranked(views).filter(pl.col("n_applicable") >= FEW_PAIRS).head(most)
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
    return [Figure(title, drawn, "With 95% intervals. Tick: chance.")]


def cues(views: Views) -> Section:
    blocks: list[Block] = []
    if views.info.labelled:
        caption = f"Every word was tested at {ALPHA} (Bonferroni). The option_cues view has all."
        blocks += [
            *chart(views, "Each cue's productivity"),
            grid(views, f"Cues in {views.split}", _CUES, missing="–"),
            grid(views, "Words of the options", _WORDS, caption=caption, searchable=True),
            grid(views, "Cues in the other splits", _OTHER_SPLITS, missing="–", folded=True),
        ]
    definitions = grid(views, "Definitions", DEFINITIONS, folded=bool(blocks))
    return Section("Cues between options", [*blocks, definitions])


def models(views: Views) -> Section:
    notes = [
        Text(f"{model.name} was joined {model.how}. {' '.join(model.notes)}", "note")
        for model in views.manifest.models
        if model.origin != "baseline"
    ]
    fitted = len(notes) < len(views.manifest.models)
    blocks: list[Block] = [
        grid(views, "Accuracy by item", _ACCURACY, caption=_BASELINES * fitted),
        *notes,
        grid(views, "Verdicts in both orders", _ORDERS),
        grid(
            views,
            "Accuracy where each cue is right and where it is wrong",
            _PULLS,
            caption=_PULL,
            formats={"Pull": "+.1%"},
            missing="too few items",
            searchable=True,
        ),
        grid(views, "With the options reordered", _REORDERED, caption=_ROTATIONS, missing="–"),
    ]
    return Section("Models", blocks)


def items(views: Views) -> Section:
    caption = "Items that are unanswered or have no right option are left out of every rate."
    return Section("Items", [grid(views, "Items and their options", _ITEMS, caption=caption)])


def examples(views: Views) -> Section:
    valid = distinct(ranked(views).filter(verdict="valid").to_dicts())[:_MOST_EXAMPLE_CUES]
    if not (names := [row["cue"] for row in valid]):
        return Section("Examples", [])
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
        shown.setdefault(key, []).append(Example([f"item {row['item']}"], sides))
    ways = {True: "where its option is right", False: "where its option is wrong"}
    blocks: list[Block] = [
        Columns([Examples(f"{cue}: {way}", shown.get((cue, r), [])) for r, way in ways.items()])
        for cue in names
    ]
    return Section("Examples", blocks)
