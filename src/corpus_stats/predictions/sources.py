"""What a join is given, as one table: a file, a frame, or a model's files, one a subtask."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from corpus_stats.corpora.logs.sample import Log, Sample
from corpus_stats.errors import CorpusStatsError, option, readable
from corpus_stats.formats import columns
from corpus_stats.formats.table import Table, as_table, read_table
from corpus_stats.predictions import logs
from corpus_stats.predictions.by_position import with_blank_lines
from corpus_stats.predictions.keys import Keys, find_keys
from corpus_stats.settings.model import ModelSettings

Predictions = Path | Sequence[Path] | pl.DataFrame


@dataclass(frozen=True)
class Given:
    table: Table
    #: For a tool's log, a sample for each row of `table`.
    log: Log | None = None
    #: The verdict of --correct-column on each row of a plain file.
    marks: pl.Series | None = None
    #: The number of each row's file, where there are several.
    files: pl.Series | None = None
    #: Whether each row of a plain file hit the token limit, where a column says so.
    cut: pl.Series | None = None

    @property
    def samples(self) -> list[Sample]:
        return self.log.samples if self.log else []

    @property
    def reported(self) -> pl.Series | None:
        credits = pl.Series([sample.credit for sample in self.samples], dtype=pl.Float64)
        return credits if credits.count() else self.marks

    def keys(
        self,
        table: Table,
        noun: str,
        texts: pl.DataFrame | None,
        id_column: str | None,
        *outputs: str | None,
    ) -> Keys:
        """What says which example each row of `table`, a form of this one, is for."""
        if self.log and id_column:
            id_column = id_column.removeprefix("doc.").removeprefix("instance.")
        keys = find_keys(table, noun, texts, id_column, *outputs)
        ids = sorted(keys.ids, key="doc_id".__eq__)
        if self.files is not None and not keys.given:  # Each file may count its rows afresh.
            ids = [name for name in ids if table.frame[name].is_unique().all()]
        files = self.files
        if files is None and self.log:
            files = pl.zeros(table.frame.height, pl.Int64, eager=True)
        same_rows = files is not None and len(files) == table.frame.height
        # These tools shuffle their examples, or write them as they end.
        shuffled = self.files is not None or any(sample.asked for sample in self.samples)
        return replace(keys, ids=ids, files=files if same_rows else None, in_order=not shuffled)


def read(source: Predictions, splits: Mapping[str, pl.LazyFrame], settings: ModelSettings) -> Given:
    if isinstance(source, pl.DataFrame):
        table = as_table(source, f"The table of {settings.name!r}", settings, _expected(settings))
        return _given(table, splits, settings)
    if isinstance(source, Path):
        table = with_blank_lines(_table(source, settings), source, splits.values())
        return _given(table, splits, settings)
    parts = [read_part(path, splits, settings) for path in source]
    return _stacked(parts, source) if parts[1:] else read(source[0], splits, settings)


def read_part(path: Path, splits: Collection[str], settings: ModelSettings) -> Given:
    """One of several files."""
    return _given(_table(path, settings), splits, settings)


def _table(path: Path, settings: ModelSettings) -> Table:
    return read_table(path, settings, _expected(settings))


def _expected(settings: ModelSettings) -> list[str]:
    named = (settings.prediction_column, settings.id_column, settings.correct_column)
    return [*filter(None, named), "doc_id"]


def _given(table: Table, splits: Collection[str], settings: ModelSettings) -> Given:
    if logged := logs.read(table, settings, splits):
        return Given(logged.docs, logged.log)
    cut = None
    if reason := columns.find(table.frame.columns, ("finishreason", "stopreason")):
        cut = table.frame[reason].str.to_lowercase().is_in(["length", "max_tokens"])
        table = replace(table, frame=table.frame.drop(reason))
    if not (given := settings.correct_column):
        return Given(table, cut=cut)
    name = columns.chosen(table.frame.columns, given, "--correct-column", table.name)
    if table.frame.width == 1:
        raise CorpusStatsError(
            f"{table.name} holds only verdicts, and not what the model answered. Give it a column "
            f"of answers beside that of {option('correct_column')}."
        )
    return Given(
        replace(table, frame=table.frame.drop(name)), marks=logs.verdicts(table, name), cut=cut
    )


def _stacked(parts: list[Given], paths: Sequence[Path]) -> Given:
    first = parts[0]
    for part in parts:
        if (part.log is None, part.table.named) != (first.log is None, first.table.named):
            raise CorpusStatsError(
                f"{part.table.name} is not laid out as {first.table.name} is. The files of one "
                "model must come from one tool."
            )
    tables = [part.table for part in parts]
    names = [readable(path.name) for path in paths]
    names = names if len({*names}) == len(names) else [table.name for table in tables]
    table = replace(
        first.table,
        name=f"{first.table.name} and {len(parts) - 1:,} more",
        frame=pl.concat([table.frame for table in tables], how="diagonal").fill_null(""),
        lines=pl.concat(
            t.lines.cast(pl.String) + f" of {n}" for t, n in zip(tables, names, strict=True)
        ),
        notes=[
            *dict.fromkeys(note for table in tables for note in table.notes),
            f"Its {len(parts):,} files answer different examples, and are joined as one model.",
        ],
        warnings=[warning for table in tables for warning in table.warnings],
    )
    marks = [part.marks for part in parts if part.marks is not None]
    cuts = [part.cut for part in parts if part.cut is not None]
    return Given(
        table,
        first.log and replace(first.log, samples=[s for part in parts for s in part.samples]),
        pl.concat(marks) if marks else None,
        pl.Series([n for n, own in enumerate(tables) for _ in range(own.frame.height)]),
        pl.concat(cuts) if len(cuts) == len(parts) else None,
    )
