"""The paper's three cues, each with both of its conditionals."""

import polars as pl

from corpus_stats.analyses.cues.selection import PAPER_CUES
from corpus_stats.report import cue_charts
from corpus_stats.report.blocks import Block, Columns, Figure, Section
from corpus_stats.report.style import label_colour
from corpus_stats.workspace.views import Views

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


def section(views: Views) -> Section:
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
