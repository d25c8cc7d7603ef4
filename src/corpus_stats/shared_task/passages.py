"""A task's data file: the pairs, in the order that predictions must follow."""

from pathlib import Path

import polars as pl

from corpus_stats.corpora.protocol import carried_columns
from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.pipeline.model_pairs import read_corpus
from corpus_stats.pipeline.opening import workspace_at
from corpus_stats.settings.reading import Reading


def read_passages(source: str | Path, workspace: str | Path | None = None) -> pl.DataFrame:
    """The columns of `read_pairs`, with LanguagePair and the two sources, null where absent."""
    path = Path(source).expanduser()
    # Naming the split keeps a file's rows in their order, even if a column divides them.
    reading = Reading(split="data") if path.is_file() and path.suffix != ".zip" else Reading()
    try:
        pairs = read_corpus([str(source)], workspace_at(workspace), reading, wants_labels=False)
    except CorpusStatsError as error:
        if not error.flags:
            raise
        raise CorpusStatsError(
            f"{error}\nSuch options belong to `run`. Read the file there with "
            f"{option('name', 'NAME')}, and give NAME here in place of the file."
        ) from None
    if pairs["split"].n_unique() > 1:
        raise CorpusStatsError(
            f"{path} holds the splits {listing(pairs['split'].unique(maintain_order=True))}. "
            "Predictions follow the rows of one file: give only that."
        )
    return pairs.hstack(carried_columns(pairs["metadata"]))
