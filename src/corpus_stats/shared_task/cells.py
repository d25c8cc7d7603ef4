"""The two scores, read from the cells of a predictions file or a score sheet."""

import polars as pl

from corpus_stats.corpora.protocol import HIGHEST_SCORE, LABELS
from corpus_stats.formats.stream import shown
from corpus_stats.formats.table import Table, numbers


def read_scores(table: Table, entailment: str, semantics: str) -> pl.DataFrame:
    """`entailment` and `semantics` from the columns of those names. A blank cell is null."""
    cells = table.frame.select(entailment=entailment, semantics=semantics)
    cells = cells.select(pl.all().str.strip_chars())
    scores = cells.select(numbers(pl.col(name)).alias(name) for name in cells.columns)
    rules = {
        "entailment": (
            scores["entailment"].is_in([float(value) for value in LABELS]),
            "Use -1 for contradiction, 0 for neither and 1 for entailment.",
        ),
        "semantics": (
            scores["semantics"].is_between(0, HIGHEST_SCORE),
            f"Use a number from 0 to {HIGHEST_SCORE}.",
        ),
    }
    faults = [
        (row, f"{name} cannot be {shown(cells[name][row])}. {fix}")
        for name, (allowed, fix) in rules.items()
        for row in ((cells[name] != "") & ~allowed.fill_null(False)).arg_true().head(1)
    ]
    if faults:
        raise table.error(*min(faults))
    return scores.cast({"entailment": pl.Int64})
