"""A table that is an evaluation tool's log, as a row for each example that the model answered."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import polars as pl

from corpus_stats.corpora import logs
from corpus_stats.corpora.logs.sample import Log, Sample, Unreadable, credit_of
from corpus_stats.corpora.splits import split_value
from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.formats import columns
from corpus_stats.formats.stream import shown
from corpus_stats.formats.table import Table
from corpus_stats.settings.model import ModelSettings


@dataclass(frozen=True)
class Logged:
    #: Each sample's ids and its copy of the example.
    docs: Table
    log: Log


def read(table: Table, settings: ModelSettings, splits: Collection[str]) -> Logged | None:
    """None for a table that is no log, or where the user names a column of their own in one."""
    if (tool := logs.tool_of(table.frame.columns)) is None:
        return None
    given = settings.prediction_column or ""
    # A run and a metric may both have to be chosen, as in epoch2,choice.
    parts = given.split(",")
    try:
        log: Log = tool.read(table.frame.to_dicts(), parts[-1])
    except Unreadable as error:
        raise table.error(error.row, f"{error}. Correct it.") from None
    runs = list(dict.fromkeys(sample.run for sample in log.samples))
    if given and given not in runs and not {*parts} <= {*runs, *log.metrics}:
        if _holds_answers(table, given):
            return None
        raise CorpusStatsError(
            f"{table.name} is {tool.NAME}, and {given!r} does not say what the model answered. "
            f"Drop {option('prediction_column')}, or give it one of "
            f"{listing([*log.metrics, *runs[: len(runs) * (len(runs) > 1)]])}.",
            flags=["--prediction-column"],
        )
    scored = any(sample.scores for sample in log.samples)
    notes = [
        f"Read as {tool.NAME}"
        + (f", and scored as its `{log.metric}`." if scored and log.metric else ".")
    ]
    samples = _of_one_run(log.samples, runs, [given, *parts], table)
    samples = _of_one_split(samples, log.split_field, splits, table, notes)
    if failed := sum(sample.failed for sample in samples):
        samples = _without_failures(samples, table, settings)
        notes.append(f"Requests that ended in an error, and are left out: {failed:,}.")
    rows = [sample.row for sample in samples]
    if settings.correct_column:
        marks = verdicts(table, settings.correct_column).gather(rows)
        samples = [replace(s, credit=mark) for s, mark in zip(samples, marks, strict=True)]
    names = dict.fromkeys(name for sample in samples for name in sample.doc)
    frame = pl.DataFrame({name: [s.doc.get(name, "") for s in samples] for name in names})
    docs = replace(table, frame=frame, lines=table.lines.gather(rows), notes=[*table.notes, *notes])
    return Logged(docs, replace(log, samples=samples))


def verdicts(table: Table, given: str) -> pl.Series:
    """The credit that a file gives each of its own answers."""
    name = columns.chosen(table.frame.columns, given, "--correct-column", table.name)
    words = {"correct": "1", "right": "1", "incorrect": "0", "wrong": "0"}
    cells = table.frame[name].str.strip_chars()
    found = [credit_of(words.get(cell.lower(), cell.replace(",", "."))) for cell in cells]
    for row, (cell, credit) in enumerate(zip(cells, found, strict=True)):
        if cell and credit is None:
            raise table.error(
                row,
                f"{shown(cell)} is no verdict. Give {option('correct_column')} a column of true "
                "and false, or of numbers from 0 to 1.",
                "--correct-column",
            )
    return pl.Series(found, dtype=pl.Float64)


def _holds_answers(table: Table, given: str) -> bool:
    """A log's marks of 0 and 1 would pass for the labels or the positions 0 and 1."""
    name = columns.meant(table.frame.columns, given)
    if name is None:
        return any(given.startswith(f"{own}.") for own in table.frame.columns)
    marks = name.endswith(".value") or all(credit_of(c) is not None for c in table.frame[name] if c)
    return not marks


def _of_one_run(
    samples: list[Sample], runs: list[str], given: Sequence[str], table: Table
) -> list[Sample]:
    chosen = next((run for run in given if run in runs), None)
    if chosen is None and runs[1:]:
        first = {sample.run: sample.reply for sample in reversed(samples)}
        shown_as = ", ".join(f"{run} has {shown(first[run] or '')}" for run in runs[:5])
        kind = next((k for k in ("epoch", "trial", "choice") if runs[0].startswith(k)), "filter")
        raise CorpusStatsError(
            f"{table.name} answers each example under {len(runs):,} {kind}s {listing(runs)}"
            + (f" (for the first, {shown_as})" if any(first.values()) else "")
            + f". Give {option('prediction_column')} one of these.",
            flags=["--prediction-column"],
        )
    return [sample for sample in samples if chosen in (None, sample.run)]


def _of_one_split(
    samples: list[Sample],
    field: str | None,
    splits: Collection[str],
    table: Table,
    notes: list[str],
) -> list[Sample]:
    """A log may answer several splits of a benchmark, and a model is joined to one."""
    own = list(dict.fromkeys(sample.doc.get(field or "", "") for sample in samples))
    if not field or not own[1:]:
        return samples
    held_out = {"valid", "val", "validation", "dev"}
    wanted = {*splits} | (held_out if held_out & {*splits} else set())
    fits = [name for name in own if {name, split_value(name)} & wanted]
    if len(fits) != 1:
        raise CorpusStatsError(
            f"{table.name} answers the splits {listing(own)}. Choose one with {option('split')}, "
            f"or keep its rows with {option('select')}.",
            flags=["--split", "--select"],
        )
    kept = [sample for sample in samples if sample.doc[field] == fits[0]]
    notes.append(f"Its {len(samples) - len(kept):,} answers to other splits are left out.")
    return kept


def _without_failures(samples: list[Sample], table: Table, settings: ModelSettings) -> list[Sample]:
    """An error of the server says nothing about the model, so it never counts as a wrong answer."""
    failed = [sample for sample in samples if sample.failed]
    if len(failed) == len(samples):
        raise CorpusStatsError(f"{table.name} has no answer: every request ended in an error.")
    if not settings.allow_partial:
        raise table.error(
            failed[0].row,
            f"the request ended in an error ({len(failed):,} of {len(samples):,} did). Ask again, "
            f"or pass {option('allow_partial', True)} to leave them out.",
            "--allow-partial",
        )
    return [sample for sample in samples if not sample.failed]
