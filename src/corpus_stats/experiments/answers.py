"""The paper's Figures 2 and 3: what each model answers, by gold label."""

import numpy as np
import polars as pl
from scipy.stats import norm

from corpus_stats.experiments import paper
from corpus_stats.report.blocks import Block, Figure, Finding, Findings, Grid
from corpus_stats.report.model_charts import confusion
from corpus_stats.schema import in_label_order

#: The chance that a model which ignores its input is credited on any of the test sets.
_LEVEL = 0.001


def answer_blocks(counts: Grid) -> list[Block]:
    cells = counts.frame.select(
        run="Model", test="Test set", gold="Gold label", predicted="Answer", n="Pairs"
    )
    runs = cells.partition_by("run")
    theirs = pl.DataFrame(paper.figure_3(), ["test", "gold", "predicted", "n"], orient="row")
    theirs = theirs.filter(pl.col("test").is_in(cells["test"].to_list())).sort("test")
    drawn = [(run["run"][0], run) for run in runs]
    drawn += [("InferSent in the paper's Figure 3", theirs)] if len(theirs) else []
    labels = in_label_order([*cells["gold"], *cells["predicted"]])
    return [
        Findings("Does the order of the words change the answers?", [*map(verdict, runs)]),
        *(Figure(name, confusion(_filled(part, labels), labels)) for name, part in drawn),
        counts,
    ]


def _filled(cells: pl.DataFrame, labels: list[str]) -> pl.DataFrame:
    """Every matrix gets every column, so that they can be read against each other."""
    rows = cells.select("test", "gold").unique(maintain_order=True)
    every = rows.join(pl.DataFrame({"predicted": labels}), how="cross", maintain_order="left_right")
    filled = every.join(cells, on=every.columns, how="left", maintain_order="left")
    return filled.select("gold", "predicted", pl.col("n").fill_null(0), model="test")


def verdict(cells: pl.DataFrame) -> Finding:
    """Whether a model's answers follow the gold label by more than luck would make them."""
    run = cells["run"][0]
    cells = cells.with_columns(share=pl.col("n") / pl.col("n").sum().over("test", "gold"))
    shares = cells.group_by("test", "predicted").agg(pl.col("share").drop_nans().n_unique())
    if (shares["share"] < 2).all():
        sentence = (
            "On every test set it gives each answer equally often whatever the gold label, as a "
            "model that ignores word order must."
        )
        return Finding("identical rows", run, sentence, strong=True)
    z = {test["test"][0]: _agreement(test) for test in cells.partition_by("test")}
    bound = norm.isf(_LEVEL / 2 / len(z))
    better = ", ".join(test for test in z if z[test] > bound)
    worse = ", ".join(test for test in z if z[test] < -bound)
    against = f"Its answers run against the gold label on {worse}." if worse else ""
    if better:
        sentence = f"Its answers follow the gold label by more than chance on {better}. {against}"
        return Finding("rows differ", run, sentence.strip())
    sentence = f"On no test set do its answers follow the gold label by more than luck. {against}"
    return Finding("no better than chance", run, sentence.strip(), strong=True)


def _agreement(cells: pl.DataFrame) -> float:
    """The z statistic of Cohen's kappa, against answers that are independent of the gold label."""
    labels, n = sorted({*cells["gold"], *cells["predicted"]}), cells["n"].to_numpy()
    gold, given = (
        np.array([n[cells[side].to_numpy() == label].sum() for label in labels]) / n.sum()
        for side in ("gold", "predicted")
    )
    right, lucky = n[(cells["gold"] == cells["predicted"]).to_numpy()].sum() / n.sum(), gold @ given
    variance = (lucky + lucky**2 - (gold * given) @ (gold + given)) / n.sum()
    return float((right - lucky) / np.sqrt(variance)) if variance > 1e-15 else 0.0
