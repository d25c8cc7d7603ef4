"""Discovery and only what it needs: read, group, tokenise, rank, count, test and choose."""

import json
import sys
from pathlib import Path

import polars as pl

from corpus_stats.analyses.discovery import stage as discover
from corpus_stats.settings.base import checked
from corpus_stats.settings.corpus import CorpusSettings
from corpus_stats.stages import examples, labels, measure, rank, read, tokenise
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.workspace.runner import Runner

settings = checked(CorpusSettings, {"name": "c", "sources": sys.argv[1]})
audit = AuditBuilder.new(settings, Runner(Path(sys.argv[2])))
for stage in (read, labels, examples, tokenise, measure, rank, discover):
    stage.add(audit)

totals = {}
ngrams = pl.read_parquet([file.path for file in audit.tables.files("ngrams", audit.training)])
cells = ngrams.explode("positions", "counts")
for position, label in enumerate(audit.labels, 1):
    n = pl.col("counts")
    sums = (
        cells.filter(positions=position)
        .group_by("side")
        .agg(kinds=(n > 0).sum(), total=n.sum(), squares=(n * n).sum())
    )
    totals |= {f"{side} {label}": values for side, *values in sums.iter_rows()}
print(json.dumps(totals))
