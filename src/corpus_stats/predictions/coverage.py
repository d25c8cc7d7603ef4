"""The examples that a model gave no answer to, or an answer that names nothing."""

from dataclasses import dataclass, field

import polars as pl

from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.formats.stream import shown
from corpus_stats.formats.table import Table
from corpus_stats.predictions.matching import missing
from corpus_stats.schema import TRUNCATED
from corpus_stats.settings.model import ModelSettings


@dataclass(frozen=True)
class Kept:
    """The rows by which a model is judged."""

    rows: pl.DataFrame
    unparsed: int
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def settle(
    rows: pl.DataFrame,
    table: Table,
    examples: pl.LazyFrame,
    split: str,
    settings: ModelSettings,
    noun: str,
) -> Kept:
    """Leave out unparsed answers, or count them as wrong, and refuse what covers too little.

    `rows` has row, example, answered, unparsed (a labelled example has no answer) and credit.
    """
    wrong, unparsed = settings.unparsed == "wrong", rows.filter("unparsed")
    kept = Kept(rows.filter(pl.col("answered") | (pl.col("unparsed") & wrong)), len(unparsed))
    if len(unparsed):
        credits = rows.filter("answered")["credit"].drop_nulls()
        # Where most are unparsed, the likelier fault is in how they were read.
        said = kept.notes if settings.unparsed and len(unparsed) <= len(credits) else kept.warnings
        first = f"{table.unit} {table.lines[unparsed['row'].sort()[0]]}"
        said.append(_both_ways(credits, len(unparsed), first, wrong))
    if TRUNCATED in rows.columns and (cut := rows[TRUNCATED].sum()):
        lost = len(rows.filter(TRUNCATED, ~pl.col("answered")))
        kept.notes.append(
            f"Replies that hit the token limit: {cut:,} of {len(rows):,}, {lost:,} of them before "
            "they gave an answer."
        )
    needed = examples.select(pl.sum("gold")).collect().item()
    absent = missing(rows.select("example"), examples)
    judged = needed - len(missing(kept.rows.select("example"), examples))
    if not needed:
        kept.warnings.append(f"The split {split!r} has no labels to judge the model by.")
    elif not judged:
        raise CorpusStatsError(
            f"{table.name} has no prediction for any labelled {noun} of {split!r}. Check "
            f"{option('split')}.",
            flags=["--split"],
        )
    elif len(absent) and not settings.allow_partial:
        example, name = absent.row(0)
        raise CorpusStatsError(
            f"{table.name} covers {needed - len(absent):,} of the {needed:,} labelled {noun}s of "
            f"{split!r}: {len(absent):,} are missing, such as "
            f"{f'the id {shown(name)}' if name else f'{noun} {example}'}. "
            f"Pass {option('allow_partial', True)} to judge the model on those that it covers.",
            flags=["--allow-partial"],
        )
    elif judged < needed:
        kept.notes.append(
            f"The predictions cover {judged:,} of the {needed:,} labelled {noun}s of {split!r}."
        )
    return kept


def _both_ways(credits: pl.Series, unparsed: int, first: str, wrong: bool) -> str:
    credit, total = float(credits.sum()), len(credits) + unparsed
    right = f"{credit:,.1f}".removesuffix(".0")
    counted = f"{credit / total:.1%} ({right} of {total:,})"
    skipped = f"{credit / max(len(credits), 1):.1%} ({right} of {len(credits):,})"
    start = (
        f"Unparsed answers, which are blank or name no single choice: {unparsed:,} of {total:,}, "
        f"the first on {first}."
    )
    if wrong:
        return f"{start} They count as wrong, for an accuracy of {counted}; left out, {skipped}."
    return f"{start} They are left out, for an accuracy of {skipped}; counted as wrong, {counted}."
