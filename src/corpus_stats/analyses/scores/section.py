"""Similarity scores, set against overlap and the cues."""

import polars as pl

from corpus_stats import kinds
from corpus_stats.report import cue_charts, names
from corpus_stats.report.blocks import Block, Figure, Section
from corpus_stats.report.grids import grid
from corpus_stats.schema import FEW_PAIRS
from corpus_stats.workspace.views import Views

_MEANS = """
    SELECT split AS "Split", cue AS "Cue", n_with AS "{Pairs} with it",
        CASE WHEN n_with >= few_pairs() THEN mean_with END AS "Mean with",
        CASE WHEN n_without >= few_pairs() THEN mean_without END AS "Mean without"
    FROM cue_scores
    WHERE corpus = $corpus AND n_with IS NOT NULL
    ORDER BY split <> $split, split, difference DESC, cue"""
_OVERLAP = """
    SELECT split AS "Split", n AS "Pairs", pearson AS "Pearson", spearman AS "Spearman"
    FROM overlap_scores
    WHERE corpus = $corpus"""


def sections(views: Views) -> list[Section]:
    if not any(split.scored for split in views.manifest.splits):
        return []
    digits = {"Pearson": ".3f", "Spearman": ".3f"}
    blocks: list[Block] = [grid(views, "Overlap against score", _OVERLAP, formats=digits)]
    means = views.frame("FROM cue_scores WHERE $here ORDER BY difference DESC, cue")
    means = means.filter(pl.col("n_with") >= FEW_PAIRS, pl.col("n_without") >= FEW_PAIRS)
    if not means.is_empty():
        caption = "Dot: with the cue. Tick: without it."
        blocks.append(
            Figure(
                f"Mean score in {views.split}",
                cue_charts.mean_scores(names.shown(views, means), kinds.of(views).nouns["Pairs"]),
                caption,
            )
        )
    blocks.append(
        grid(
            views,
            "Mean score with and without each cue",
            _MEANS,
            missing=f"too few {kinds.of(views).row}s",
            folded=True,
        )
    )
    return [Section("Scores", blocks)]
