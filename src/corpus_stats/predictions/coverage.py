"""The pairs that a model gave no answer to, or an answer that names no label."""

from dataclasses import dataclass, field

import polars as pl

from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats.stream import shown
from corpus_stats.formats.table import Table
from corpus_stats.predictions.keys import has_gold
from corpus_stats.predictions.matching import missing
from corpus_stats.schema import UNPARSED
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
    kinds: list[str],
    table: Table,
    pairs: pl.LazyFrame,
    split: str,
    settings: ModelSettings,
) -> Kept:
    """Refuse, leave out or count as wrong the rows that lack one of `kinds`."""
    wrong, labels = settings.unparsed == "wrong", "predicted" in kinds
    lacks_label = pl.col("predicted").is_null() & pl.col("label").is_not_null() & labels
    unparsed, given = rows.filter(lacks_label), rows.drop_nulls(kinds)
    empty = rows.join(missing(given.select("pair"), pairs), on="pair")["row"].sort()
    if len(empty) and wrong and not labels:
        raise table.error(
            empty[0], "there is no score to count as wrong. Pass --unparsed skip.", "--unparsed"
        )
    if len(empty) and not (settings.unparsed or settings.allow_partial):
        what = "empty, or --extract finds nothing in it" if settings.extract else "empty"
        fix = "--unparsed wrong or --unparsed skip" if labels else "--unparsed skip"
        raise table.error(
            empty[0],
            f"the prediction is {what} ({len(empty):,} of {rows.height:,} are). "
            f"Fill it in, or pass {fix}.",
            "--unparsed",
        )
    if wrong:
        given = pl.concat([given, unparsed.with_columns(predicted=pl.lit(UNPARSED))]).sort("pair")
    kept = Kept(given, unparsed.height)
    if unparsed.height:
        # Where most are unparsed, the likelier fault is in how they were read.
        expected = settings.unparsed and unparsed.height * 2 <= rows["label"].count()
        said = kept.notes if expected else kept.warnings
        said.append(_both_ways(kept, unparsed["row"].sort()[0], table, wrong))
    needed = pairs.select(has_gold().sum()).collect().item()
    absent = missing(rows.select("pair"), pairs)
    judged = needed - missing(given.select("pair"), pairs).height
    if not needed:
        kept.warnings.append(f"The split {split!r} has no labels to judge the model by.")
    elif not judged or (absent.height and not settings.allow_partial):
        raise _incomplete(table, absent, needed, split)
    elif judged < needed:
        kept.notes.append(
            f"The predictions cover {judged:,} of the {needed:,} labelled pairs of {split!r}."
        )
    return kept


def _both_ways(kept: Kept, first: int, table: Table, wrong: bool) -> str:
    parsed = kept.rows.filter(pl.col("predicted") != UNPARSED).drop_nulls("label")
    right, total = (
        int((parsed["predicted"] == parsed["label"]).sum()),
        parsed.height + kept.unparsed,
    )
    counted = f"{right / total:.1%} ({right:,} of {total:,})"
    skipped = f"{right / max(parsed.height, 1):.1%} ({right:,} of {parsed.height:,})"
    start = (
        f"Unparsed answers, which are blank or name no single label: {kept.unparsed:,} of "
        f"{total:,}, the first on {table.unit} {table.lines[first]}."
    )
    if wrong:
        return f"{start} They count as wrong, for an accuracy of {counted}; left out, {skipped}."
    return f"{start} They are left out, for an accuracy of {skipped}; counted as wrong, {counted}."


def _incomplete(table: Table, absent: pl.DataFrame, needed: int, split: str) -> CorpusStatsError:
    if absent.height in (0, needed):
        return CorpusStatsError(
            f"{table.name} has no prediction for any labelled pair of {split!r}. Check --split.",
            flags=["--split"],
        )
    pair, pair_id = absent.row(0)
    return CorpusStatsError(
        f"{table.name} covers {needed - absent.height:,} of the {needed:,} labelled pairs of "
        f"{split!r}: {absent.height:,} are missing, such as "
        f"{f'the id {shown(pair_id)}' if pair_id else f'pair {pair}'}. "
        "Pass --allow-partial to judge the model on those that it covers.",
        flags=["--allow-partial"],
    )
