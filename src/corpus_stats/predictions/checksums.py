"""A file's own right answers and verdicts, held against the corpus's."""

from dataclasses import dataclass

import polars as pl

from corpus_stats.errors import option
from corpus_stats.formats.stream import shown
from corpus_stats.formats.table import Table
from corpus_stats.predictions.keys import Match
from corpus_stats.predictions.matching import without_changed
from corpus_stats.predictions.sources import Given
from corpus_stats.schema import REPORTED, TRUNCATED
from corpus_stats.settings.model import ModelSettings

#: Up to this share of other right answers, a file is of another version of the corpus.
_FEW = 0.1


@dataclass(frozen=True)
class Checked:
    rows: pl.DataFrame
    notes: list[str]


def checked(
    rows: pl.DataFrame, given: Given, table: Table, settings: ModelSettings, noun: str
) -> Checked:
    """The rows whose right answers and verdicts are the corpus's, with what a log says of each.

    `rows` has row, example, answered and credit; `key` and `own_key`, the corpus's right answer and
    the file's, in words; `rekeyed`, which is null where either has none; and `plain`, for an answer
    that no tool could read in another way.
    """
    rows, notes = _with_reports(rows, given, table), list[str]()
    if len(other := rows.filter("rekeyed").sort("row")):
        first, known = other.row(0, named=True), rows["rekeyed"].count()
        if len(other) > max(_FEW * known, known > 4) and not settings.as_given:
            own = rows["own_credit"].drop_nulls()
            by_its_own = f" By its own, the model gets {own.sum():,.0f} of {len(own):,}."
            raise table.error(
                first["row"],
                f"its gold answer is {shown(first['own_key'])}, and the corpus's is "
                f"{shown(first['key'])}. They disagree in {len(other):,} of {known:,} {noun}s, so "
                "its rows are in another order, or its answers name other options or labels."
                f"{by_its_own * bool(len(own))} Give the file each {noun}'s texts as the model saw "
                f"them, or pass {option('as_given', True)} to judge it by the corpus's answers.",
                "--as-given",
            )
        rows = _without(rows, other, table, settings, noun, "right answers", notes)
    if REPORTED not in rows.columns:
        return Checked(rows, notes)
    differs = ((pl.col("credit") - pl.col(REPORTED)).abs() > 1e-6) & ~pl.col("rekeyed").fill_null(
        False
    )
    # Options that tie share the credit here, and another tool may have picked one of them.
    same_choice = pl.col("plain") & pl.col("answered") & (pl.col("credit") % 1 == 0)
    if len(other := rows.filter(differs & same_choice).sort("row")):
        first, known = other.row(0, named=True), rows[REPORTED].count()
        if not settings.as_given and not (settings.allow_partial and len(other) <= _FEW * known):
            partial = f", {option('allow_partial', True)} to leave them out,"
            raise table.error(
                first["row"],
                f"the file gives this answer the credit {first[REPORTED]:g}, but the corpus's "
                f"right answer, {shown(first['key'])}, gives it {first['credit']:g}. That is so "
                f"in {len(other):,} of {known:,} {noun}s, so the {noun}s or their right answers "
                f"are not those that the file was judged by. Check {option('split')} and the "
                f"corpus's version{partial * (len(other) <= _FEW * known)} or pass "
                f"{option('as_given', True)} to judge it by the corpus's answers.",
                "--as-given",
            )
        rows = _without(rows, other, table, settings, noun, "verdicts", notes)
    judged = rows.filter(pl.col("key").is_not_null() & pl.col(REPORTED).is_not_null())
    judged = judged.with_columns(pl.col("credit").fill_null(0))
    if len(parsed := judged.filter(differs & ~same_choice.fill_null(False)).sort("row")):
        notes.append(
            f"Answers that are read otherwise than the file's own verdicts say: {len(parsed):,} "
            f"of {len(judged):,}, the first on {table.unit} {table.lines[parsed['row'][0]]}. By "
            f"those verdicts, kept as {REPORTED}, the accuracy is "
            f"{judged[REPORTED].sum() / len(judged):.1%}."
        )
    return Checked(rows, notes)


def _with_reports(rows: pl.DataFrame, given: Given, table: Table) -> pl.DataFrame:
    if (reported := given.reported) is not None and len(reported) == table.frame.height:
        rows = rows.with_columns(reported.gather(rows["row"]).alias(REPORTED))
    if given.cut is not None and len(given.cut) == table.frame.height:
        rows = rows.with_columns(given.cut.gather(rows["row"]).alias(TRUNCATED))
    if any(sample.truncated for sample in given.samples):
        cut = pl.Series([sample.truncated for sample in given.samples]).gather(rows["row"])
        words = pl.Series([len((s.reply or "").split()) for s in given.samples]).gather(rows["row"])
        # A task that allows one token gets a whole answer at its limit.
        rows = rows.with_columns((cut & ~(rows["answered"] & (words == 1))).alias(TRUNCATED))
    return rows


def _without(
    rows: pl.DataFrame,
    other: pl.DataFrame,
    table: Table,
    settings: ModelSettings,
    noun: str,
    what: str,
    notes: list[str],
) -> pl.DataFrame:
    found = Match("", rows, "", changed=other["row"].unique().sort().to_list())
    found = without_changed(found, table, noun, settings, what)
    notes += found.notes
    return found.rows
