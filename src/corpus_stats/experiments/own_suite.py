"""A Comparisons set that the user gives with --suite."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import polars as pl

from corpus_stats.corpora.labels import resolve
from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.pipeline.model_pairs import read_corpus
from corpus_stats.schema import ENTAILMENT, in_label_order


@dataclass(frozen=True)
class OwnSuite:
    pairs: pl.DataFrame
    #: The --label-names that it took. They may be meant for predictions or a model alone.
    label_names: Sequence[str] | None

    @classmethod
    def read(cls, source: str, label_names: Sequence[str] | None, workspace: Path) -> Self:
        pairs = read_corpus([source], workspace)
        names = label_names if pairs["label"].str.contains(r"^\d+$").any() else None
        if names:
            counts = Counter(pairs["label"].drop_nulls())
            named = resolve([counts], dict.fromkeys(counts, source), names)
            pairs = pairs.with_columns(pl.col("label").replace(named.mapping))
        if ENTAILMENT not in pairs["label"]:
            raise CorpusStatsError(
                f"{option('suite')} needs inference labels, and has "
                f"{listing(in_label_order(pairs['label'].drop_nulls()))}. Name numbered labels as "
                f"in {option('label_names', 'contradiction,neutral,entailment')}."
            )
        return cls(pairs, names)

    def split(self, name: str) -> pl.DataFrame:
        pairs = self.pairs.filter(split=name).drop_nulls("label")
        if pairs.is_empty():
            raise CorpusStatsError(
                f"This experiment needs labelled pairs in a split of {option('suite')} named "
                f"{name}. It has {listing(self.pairs['split'].unique(maintain_order=True))}."
            )
        return pairs
