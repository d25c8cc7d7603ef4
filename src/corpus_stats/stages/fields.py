"""The columns of a corpus's files that have no role, which its pairs keep as JSON metadata."""

from collections.abc import Sequence

import polars as pl

from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats import columns
from corpus_stats.workspace.manifest import SplitInfo
from corpus_stats.workspace.tables import Tables, read

WEIGHT = "weight"


def fields_of(split: SplitInfo) -> list[str]:
    return [name for name in split.column_order if name not in split.columns.values()]


def named(splits: Sequence[SplitInfo], given: str, flag: str) -> dict[str, str]:
    """The column that a flag means, for each split that has it. Some split must."""
    found, refusals = {}, []
    for split in splits:
        try:
            where = f"The split {split.name!r}"
            found[split.name] = columns.chosen(split.column_order, given, flag, where)
        except CorpusStatsError as refusal:
            refusals.append(refusal)
    if not found:
        raise refusals[0]
    return found


def values(metadata: pl.Series, fields: Sequence[str]) -> list[pl.Series]:
    """Each field as text, or as JSON if it is a list or an object; null where a row lacks it."""
    from corpus_stats.workspace.database import empty_database

    pointers = ["/" + field.replace("~", "~0").replace("/", "~1") for field in fields]
    with empty_database() as connection:
        connection.register("rows", metadata.alias("metadata").to_frame().to_arrow())
        query = "SELECT json_extract_string(metadata, $pointers) FROM rows"
        lists = connection.sql(query, params={"pointers": pointers}).pl().to_series()
    return [lists.list.get(i).alias(field) for i, field in enumerate(fields)]


def is_weighted(tables: Tables, split: SplitInfo) -> bool:
    """Whether it has weights such as `export --weights` writes, whose mean is 1."""
    if WEIGHT not in fields_of(split):
        return False
    cells = pl.col("metadata").str.json_path_match(f"$.{WEIGHT}").cast(pl.Float64, strict=False)
    weights = read(tables.files("pairs", split.name)).select(cells).collect().to_series()
    used = weights.filter(weights > 0).to_numpy()
    return not weights.has_nulls() and len({*used}) > 1 and bool(abs(used.mean() - 1) < 0.1)
