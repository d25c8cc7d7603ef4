"""Each pair of a split, with what a test against chance needs to know of it."""

from dataclasses import dataclass

import polars as pl

from corpus_stats.kinds.choice.items import options_of
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stats.groups import is_repeated
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import read


@dataclass(frozen=True)
class Units:
    examples: list[File]
    #: Empty if the split has none.
    parts: list[File]
    one_pair: bool

    @classmethod
    def of(cls, audit: AuditBuilder, split: str) -> "Units":
        files = (audit.tables.files(table, split) for table in ("examples", "parts"))
        return cls(next(files), next(files), audit.kind.one_pair)

    def frame(self, by_part: bool) -> pl.DataFrame:
        """The `units` of `screening.screened`. Without `by_part`, the split is one part."""
        examples = read(self.examples).collect()
        if self.one_pair:
            group = pl.col("group_id")
            units = examples.select(
                "example",
                label=pl.col("gold").cast(pl.Categorical),
                judged=pl.col("gold").is_not_null(),
                cluster=group,
                shares_cluster=is_repeated(examples["group_id"]),
            )
        else:
            units = options_of(examples).select(
                "item", "right", "chance", "cluster", "shares_cluster",
                example="item",
                judged=(pl.col("n_right") > 0).fill_null(False),
            )  # fmt: skip
        if not by_part:
            return units.drop("example").with_columns(part=pl.lit("", pl.Categorical))
        part = read(self.parts).select(pl.col("part").cast(pl.Categorical)).collect().to_series()
        return units.drop("example").with_columns(part.gather(units["example"]))
