"""Predictions matched to examples by their place in the file, or by a column that numbers them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import polars as pl

from corpus_stats.errors import option
from corpus_stats.formats import columns, containers
from corpus_stats.formats.stream import shown
from corpus_stats.formats.table import Table
from corpus_stats.predictions.keys import AlignmentError, Keys, Match, counts_rows


def by_position(table: Table, keys: Keys, corpus: pl.DataFrame, split: str) -> Match:
    count, labelled = table.frame.height, corpus.filter("gold")
    examples, which = (corpus, "all") if count == corpus.height else (labelled, "labelled")
    cells = {name: table.frame[name].str.strip_chars() for name in keys.ids}
    for name, ids in cells.items():
        if name == "custom_id" and ids.str.extract(r"^(\D*)").n_unique() == 1:  # As in request-12.
            ids = ids.str.replace(r"^\D+", "")
        numbers = ids.str.replace(r"\.0+$", "").cast(pl.Int64, strict=False)
        if numbers.has_nulls():
            continue
        if count == examples.height and counts_rows(numbers.sort()):
            rows = examples.select(row=numbers.arg_sort(), example="example")
            return Match(split, rows, f"by position ({which} rows, in the order of {name})")
        if _are_row_numbers(numbers, corpus, labelled):
            rows = numbers.to_frame("example").with_row_index("row").sort("example")
            return Match(split, rows, f"by position (the row that {name} gives, from 0)")
    if not keys.in_order:
        raise AlignmentError(
            f"The rows of {table.name} may be in any order, and have neither the ids nor the texts "
            f"of the split {split!r}. Check the corpus and {option('split')}, or give the rows "
            f"either of those with {option('select')}.",
            flags=["--split", "--select"],
        )
    if count != examples.height:
        has = f"has {corpus.height:,} {keys.noun}s, {labelled.height:,} of them labelled"
        raise AlignmentError(f"the split {split!r} {has}", -1)
    found = Match(
        split, examples.select("example").with_row_index("row"), f"by position ({which} rows)"
    )
    if not cells:
        return replace(found, doubt=next(_unsorted_index(table), None))
    if keys.given:
        raise AlignmentError(
            f"The split {split!r} has no ids to match {keys.ids[0]!r} with. "
            f"Run the corpus again with its {option('id_column')}, or drop this one.",
            flags=["--id-column"],
        )
    for name, ids in cells.items():
        if _ascend(ids):
            found.notes.append(
                f"{name!r} matches no ids of the corpus. Its values ascend, so the rows are "
                "taken to be in the corpus's order."
            )
            return found
    raise _unmatched(table, next(iter(cells.values())), corpus["example_id"], split)


def _unsorted_index(table: Table) -> Iterator[tuple[str, str]]:
    """pandas' own index may be shuffled just as the corpus was, so it cannot be followed."""
    for name in sorted({"column 1", "Unnamed: 0"} & {*table.frame.columns}):
        if table.frame[name].is_unique().all() and not _ascend(table.frame[name]):
            yield (
                "the unnamed index is not in order, so the rows may not be",
                f"If it says which example each is for, pass {option('id_column', repr(name))}",
            )


def _are_row_numbers(numbers: pl.Series, corpus: pl.DataFrame, labelled: pl.DataFrame) -> bool:
    if len(numbers) == labelled.height and (numbers.sort() == labelled["example"]).all():
        return True
    # The harness numbers its documents from 0, but may not have been given the unlabelled ones.
    return (
        columns.fold(numbers.name) in ("docid", "item")
        and (labelled.height == corpus.height or len(numbers) > labelled.height)
        and numbers.is_unique().all()
        and numbers.is_between(0, corpus.height - 1).all()
    )


def _ascend(ids: pl.Series) -> bool:
    """Whether these are 3, 4, 7 or ex-9, ex-10, so that their order is the file's."""
    parts = ids.str.extract_groups(r"^(\D*)(\d+)(?:\.0+)?$").struct.unnest()
    numbers = parts["2"].cast(pl.Int64, strict=False)
    same = not numbers.has_nulls() and parts["1"].n_unique() == 1
    return same and (numbers.diff().drop_nulls() > 0).all()


def _unmatched(table: Table, ids: pl.Series, own: pl.Series, split: str) -> AlignmentError:
    if len(again := (~ids.is_first_distinct()).arg_true()):
        message = f"{ids.name} {shown(ids[again[0]])} is on an earlier {table.unit} too. Keep one."
        return AlignmentError(table.error(again[0], message))
    has = f"ids such as {shown(own.drop_nulls()[0])}" if own.count() else "no ids"
    return AlignmentError(
        f"{table.name} has ids such as {shown(ids[0])} in {ids.name!r}, but the split {split!r} "
        f"has {has}, and the rows may be in any order. Run the corpus with the "
        f"{option('id_column')} that holds these, or give the file the texts. If its rows are in "
        f"the corpus's order, remove {ids.name!r}.",
        flags=["--id-column"],
    )


def with_blank_lines(table: Table, path: Path, splits: Iterable[pl.LazyFrame]) -> Table:
    """In a file of one answer a line, blank lines are answers if that makes it fit a split."""
    if table.frame.width > 1 or "header" not in table.how:
        return table
    cells = table.frame.to_series()
    if table.unit == "line" and cells.str.contains("\n", literal=True).any():
        return table
    first = int(table.how["header"].split()[-1]) + 1 if table.named else 1
    sizes = {
        n for examples in splits for n in examples.select(pl.len(), pl.sum("gold")).collect().row(0)
    }
    ends = [table.lines[-1]]
    if table.unit == "line" and len(cells) not in sizes:
        ends.append(sum(chunk.count(b"\n") for chunk in containers.files_of(path)[0].chunks()))
    for last in ends:
        if last - first + 1 in sizes and last >= ends[0]:
            lines = pl.int_range(first, last + 1, eager=True)
            filled = pl.repeat("", len(lines), eager=True).scatter(table.lines - first, cells)
            return replace(table, frame=filled.to_frame(cells.name), lines=lines)
    return table
