"""Every cue's claim, and the paper's two conditionals."""

import polars as pl

from corpus_stats.analyses.cues.selection import PAPER_CUES, STRENGTH, claims
from corpus_stats.report import cue_charts
from corpus_stats.report.blocks import Block, Columns, Figure, Section
from corpus_stats.report.grids import MOST_ROWS, grid
from corpus_stats.report.style import label_colour
from corpus_stats.schema import FEW_PAIRS
from corpus_stats.workspace.views import Views

_CLAIMS = f"""
    SELECT cue AS "Cue", coalesce(c.direction || ' ' || c.target_label, '–') AS "Points",
        verdict AS "Verdict", n_cue AS "Pairs",
        CASE WHEN n_cue >= few_pairs() THEN p_label_given_cue END AS "P(label | cue) %",
        base_rate AS "Base rate %",
        CASE WHEN n_cue >= few_pairs() THEN lift END AS "Lift", bits AS "Bits",
        p_cue_given_label AS "P(cue | label) %", round(n_effective)::BIGINT AS "Effective size"
    FROM cue_claims AS c
    WHERE $here AND subset = 'all'
    ORDER BY {STRENGTH}"""
_BY_SPLIT = """
    SELECT cue AS "Cue", split AS "Split", direction || ' ' || target_label AS "Points",
        verdict AS "Verdict", n_cue AS "Pairs",
        CASE WHEN n_cue >= few_pairs() THEN p_label_given_cue END AS "P(label | cue) %",
        base_rate AS "Base rate %"
    FROM cue_claims
    WHERE corpus = $corpus AND subset = 'all' AND n > 0
    ORDER BY cue, split"""
DEFINITIONS = """
    SELECT cue AS "Cue", origin AS "Origin",
        definition || coalesce(' Unavailable: ' || unavailable_because || '.', '') AS "Definition"
    FROM cues
    WHERE $here
    ORDER BY list_position(['paper', 'user', 'built-in', 'discovered'], origin), cue"""
_CONDITIONALS = f"""
    SELECT cue AS "Cue", subset AS "Subset", label AS "Label", n_both AS "With both",
        n_cue AS "With the cue", n_label AS "With the label",
        p_label_given_cue AS "P(label | cue) %",
        percent_range(p_label_given_cue_low, p_label_given_cue_high) AS "Interval",
        p_cue_given_label AS "P(cue | label) %",
        percent_range(p_cue_given_label_low, p_cue_given_label_high) AS "Its interval",
        base_rate AS "Base rate %", lift AS "Lift"
    FROM cue_stats
    WHERE $here AND n_cue IS NOT NULL
    ORDER BY cue NOT IN $cues, cue, n DESC, subset, label
    LIMIT {MOST_ROWS}"""
_ANTONYM_PAIRS = """
    WITH found AS (
        SELECT lower(unnest(string_split(evidence, ', '))) AS row, pair, label
        FROM cue_hits
        JOIN overlap_ranking USING (corpus, split, pair)
        WHERE $here AND cue = 'antonym'
    ),
    counts AS (SELECT row, label, count(DISTINCT pair) AS n FROM found GROUP BY ALL),
    commonest AS (
        SELECT row, sum(n) AS total FROM counts GROUP BY ALL ORDER BY total DESC, row LIMIT 15
    )
    SELECT 'antonym' AS cue, row AS evidence, row, label, n
    FROM counts JOIN commonest USING (row) ORDER BY total DESC, row, label"""


def all_cues(views: Views) -> Section:
    if not views.info.labelled:
        return Section("Cues", [grid(views, "Definitions", DEFINITIONS)])
    measured = claims(views).filter(pl.col("n_cue") >= FEW_PAIRS)
    blocks: list[Block] = []
    if len(measured) > len(PAPER_CUES) * (views.manifest.kind == "pairs"):
        frame = measured.select(
            row="cue",
            label="target_label",
            k="n_both",
            n="n_cue",
            p="p_label_given_cue",
            low="p_label_given_cue_low",
            high="p_label_given_cue_high",
            reference="base_rate",
        )
        drawn = cue_charts.intervals(frame, "P(label | cue)", label_colour(views.labels), "label")
        caption = "For the label in the cue's claim, with 95% intervals. Tick: its base rate."
        blocks.append(Figure("How far each cue moves its label", drawn, caption))
    blocks.append(
        grid(views, f"Claims in {views.split}", _CLAIMS, formats={"Bits": ".3f"}, missing="–")
    )
    if sum(split.labelled > 0 for split in views.manifest.splits) > 1:
        title = "Whether each claim holds on the other splits"
        blocks.append(grid(views, title, _BY_SPLIT, missing="–", searchable=True, folded=True))
    blocks += [
        grid(
            views,
            "Both conditionals, for every cue, subset and label",
            _CONDITIONALS,
            {"cues": PAPER_CUES},
            searchable=True,
            folded=True,
        ),
        grid(views, "Definitions", DEFINITIONS, folded=True),
    ]
    return Section("Cues", blocks)


def conditionals(views: Views) -> Section:
    stats = views.frame(
        """FROM cue_stats WHERE $here AND cue IN $cues AND n_cue > 0
        ORDER BY n DESC, subset, list_position($labels, label)""",
        cues=PAPER_CUES,
        labels=views.labels,
    )
    blocks: list[Block] = []
    for cue in PAPER_CUES:
        if not (rows := stats.filter(cue=cue)).is_empty():
            blocks.append(Columns(_both_conditionals(rows, cue, views.labels)))
    pairs = views.frame(_ANTONYM_PAIRS)
    if not pairs.is_empty():
        drawn = cue_charts.stacked_counts(pairs, views.labels)
        caption = "The premise's word, then the hypothesis's. WordNet's relation is noisy."
        blocks.append(Figure("The commonest antonym pairs", drawn, caption))
    return Section("The paper's heuristics", blocks)


def _both_conditionals(rows: pl.DataFrame, cue: str, labels: list[str]) -> list[Block]:
    views = (
        (
            "p_label_given_cue",
            f"P(label | {cue})",
            "n_cue",
            pl.col("base_rate"),
            "the label's base rate",
        ),
        (
            "p_cue_given_label",
            f"P({cue} | label)",
            "n_label",
            pl.col("n_cue") / pl.col("n"),
            "the cue's rate over all labels",
        ),
    )
    figures: list[Block] = []
    for column, title, n, reference, tick in views:
        frame = rows.select(
            "cue",
            "label",
            row="subset",
            k="n_both",
            n=n,
            p=column,
            low=f"{column}_low",
            high=f"{column}_high",
            reference=reference,
        )
        drawn = cue_charts.intervals(frame, title, label_colour(labels), "label")
        figures.append(Figure(title, drawn, f"With 95% intervals. Tick: {tick}."))
    return figures
