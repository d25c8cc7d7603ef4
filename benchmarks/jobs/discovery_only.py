"""corpus-stats' discovery with nothing else: read, tokenise, count, test and choose."""

import json
import sys
from pathlib import Path

import polars as pl

from corpus_stats.settings.base import checked
from corpus_stats.settings.corpus import CorpusSettings
from corpus_stats.stages.discover import discover
from corpus_stats.stages.labels import describe_labels
from corpus_stats.stages.read import ingest
from corpus_stats.stages.tokenise import tokenise
from corpus_stats.workspace.runner import Runner
from corpus_stats.workspace.tables import Tables, read

runner = Runner(Path(sys.argv[2]))
corpus = ingest(checked(CorpusSettings, {"name": "c", "sources": sys.argv[1]}), runner)
((split, shards),) = corpus.shards.items()
tables = Tables(runner.workspace)
tables.add("pairs", split, shards)
tables.add_outputs(split, runner.run("Labels", [describe_labels(corpus.labels, corpus.label_map)]))
tables.add_outputs(split, runner.run("Tokens", (tokenise(s, "en", True, "") for s in shards)))
discover(tables, split, corpus.labels, runner, comparable=True, choose=True)

totals = {}
ngrams = read(tables.files("ngrams", split)).select("side", "by_label").collect()
for i, label in enumerate(corpus.labels):
    n = pl.col("by_label").list.get(i)
    sums = ngrams.group_by("side").agg(kinds=(n > 0).sum(), total=n.sum(), squares=(n * n).sum())
    totals |= {f"{side} {label}": values for side, *values in sums.iter_rows()}
print(json.dumps(totals))
