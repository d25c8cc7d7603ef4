"""What counts as short and as long among single texts, which may be tweets or whole reviews."""

import polars as pl

from corpus_stats.cues import length
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.workspace.tables import read


def add(audit: AuditBuilder) -> None:
    """The limits are the quartiles of the training split, and every split gets the same."""
    features = audit.tables.files("features", audit.training or audit.splits[0].name)
    tokens = pl.col("hypothesis_length")
    quartiles = {"low": tokens.quantile(0.25, "lower"), "high": tokens.quantile(0.75, "higher")}
    low, high = map(int, read(features).select(**quartiles).collect().row(0))
    audit.add_cues(length.of_texts(low, high))
