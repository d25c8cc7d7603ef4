"""Predictions matched to examples by their texts."""

from collections.abc import Callable, Sequence

import polars as pl

from corpus_stats.errors import option
from corpus_stats.formats.table import Table
from corpus_stats.predictions.keys import AlignmentError, Match
from corpus_stats.schema import SIDES

#: What lower-casing, tokenising or a trip through a spreadsheet may take from a text.
LOST = r"""[\s"'`‘’“”]+"""
#: Up to this share of unknown rows, a file is of another version of the split, and not of another.
_FEW = 0.2


def _exact(text: pl.Expr) -> pl.Expr:
    return text


def loose(text: pl.Expr) -> pl.Expr:
    return text.str.normalize("NFKC").str.to_lowercase().str.replace_all(LOST, "")


def are_the_examples(texts: pl.DataFrame, examples: pl.LazyFrame) -> bool:
    """A lone column of text may be something else, such as a whole prompt or the model's reply."""
    if texts.width > 1:
        return True
    side = loose(pl.col(texts.columns))
    known = texts.lazy().select(side).join(examples.select(side), on=texts.columns, how="semi")
    return bool(known.select(pl.len()).collect().item() * 2 > len(texts))


def differing(texts: pl.DataFrame, found: Match, examples: pl.LazyFrame) -> pl.DataFrame:
    """The rows whose texts are not those of their examples, and on which sides."""
    both = found.rows.lazy().join(texts.with_row_index("row").lazy(), on="row")
    other = {side: loose(pl.col(side)) != loose(pl.col(f"{side}_right")) for side in texts.columns}
    marked = both.join(examples, on="example").select("row", **other)
    return marked.filter(pl.any_horizontal(texts.columns)).sort("row").collect()


def by_texts(
    table: Table,
    texts: pl.DataFrame,
    split: str,
    examples: pl.LazyFrame,
    noun: str,
    lone: bool,
    files: pl.Series | None,
) -> Match:
    """With `lone`, a hypothesis that only one example has is enough where the premises differ."""
    file = texts.with_row_index("row")

    def keyed(
        form: Callable[[pl.Expr], pl.Expr], sides: Sequence[str]
    ) -> tuple[pl.DataFrame, pl.DataFrame]:
        own = file.select("row", form(pl.col(sides)))
        corpus = examples.select("example", "gold", form(pl.col(sides)))
        if len(sides) < texts.width:
            corpus = corpus.filter(pl.col(sides).is_unique())
        return own, corpus.join(own.lazy(), on=sides, how="semi").sort("example").collect()

    ways = [(_exact, texts.columns), (loose, texts.columns)]
    tries = []
    for form, sides in [*ways, (loose, ["hypothesis"])] if lone and texts.width > 1 else ways:
        own, corpus = keyed(form, sides)
        tries.append(
            (own.join(corpus, on=sides, how="anti")["row"].sort(), own, corpus, sides, form)
        )
        if tries[-1][0].is_empty():
            break
    unknown, own, corpus, sides, form = min(tries, key=lambda attempt: len(attempt[0]))
    if len(unknown) > _FEW * len(file):
        message = (
            f"no {noun} of the split {split!r} has these texts ({len(unknown):,} of "
            f"{len(file):,} rows are unknown). Check {option('split')}, or give the file ids."
        )
        raise AlignmentError(table.error(unknown[0], message, "--split"), len(file) - len(unknown))
    own = own.join(corpus, on=sides, how="semi", maintain_order="left")
    rows = _in_turn(own, corpus, sides) if files is None else _by_file(own, corpus, sides, files)
    if len(again := own.join(rows, on="row", how="anti")["row"].sort()):
        message = f"this {noun} is in the file more often than in the split {split!r}. Keep one."
        raise AlignmentError(table.error(again[0], message), len(file))
    if len(sides) < len(SIDES) and not (rows["row"].diff().drop_nulls() > 0).all():
        _require_distinct(table, rows, examples, sides, noun)
    found = Match(split, rows, "by their texts", changed=unknown.to_list())
    if form is loose:
        found.notes.append("Texts were compared without case, spaces or quotation marks.")
    if copies := len(rows) - len(own):
        found.notes.append(
            f"Repeated {noun}s that share one prediction with their first: {copies:,}."
        )
    return found


def _in_turn(own: pl.DataFrame, corpus: pl.DataFrame, sides: Sequence[str]) -> pl.DataFrame:
    """The nth copy of an example takes its nth prediction, and a single one serves every copy."""
    turn = pl.int_range(pl.len()).over(sides)
    # Unlabelled copies may have been left out.
    corpus = corpus.join(own.group_by(sides).len("given"), on=sides, maintain_order="left").filter(
        pl.col("gold") | (pl.col("given") > pl.col("gold").sum().over(sides))
    )
    corpus = corpus.with_columns(turn=pl.when(pl.col("given") > 1).then(turn).otherwise(0))
    rows = corpus.join(own.with_columns(turn=turn), on=[*sides, "turn"])
    return rows.select("row", "example").sort("example")


def _by_file(
    own: pl.DataFrame, corpus: pl.DataFrame, sides: Sequence[str], files: pl.Series
) -> pl.DataFrame:
    """A subtask's file covers a run of examples, so its rows take the copies nearest to it."""
    own = own.with_columns(file=files.gather(own["row"]))
    copies = corpus.group_by(sides, maintain_order=True).agg("example", "gold")
    rows = own.join(copies, on=sides, maintain_order="left")
    single = rows.filter(pl.col("example").list.len() == 1).explode("example")
    single = single.unique("example", keep="first", maintain_order=True)
    ends = single.group_by("file").agg(low=pl.min("example"), high=pl.max("example"))
    runs = {file: (low, high) for file, low, high in ends.iter_rows()}
    found, taken = single.select("row", "example").rows(), set[int]()
    repeated = rows.filter(pl.col("example").list.len() > 1)
    groups = repeated.group_by("file", *sides, maintain_order=True).agg(
        "row", pl.first("example", "gold")
    )
    for file, asked, examples, gold in groups.select("file", "row", "example", "gold").iter_rows():
        low, high = runs.get(file, (0, 0))
        free = sorted(
            (max(low - example, example - high, 0), not labelled, example)
            for example, labelled in zip(examples, gold, strict=True)
            if example not in taken
        )
        nearest = sorted(example for *_, example in free[: len(asked)])
        taken.update(nearest)
        found += zip(asked, nearest, strict=False)
    return pl.DataFrame(found, single.select("row", "example").schema, orient="row").sort("example")


def _require_distinct(
    table: Table, rows: pl.DataFrame, examples: pl.LazyFrame, sides: Sequence[str], noun: str
) -> None:
    """Out of order, one text cannot tell apart the examples that differ only in their other."""
    versions = pl.struct(loose(pl.col(SIDES))).n_unique().over(loose(pl.col(sides)))
    alike = rows.join(examples.filter(versions > 1).select("example").collect(), on="example")
    if len(alike):
        message = f"several {noun}s have this text. Give the file ids, or all of each one's texts."
        raise AlignmentError(table.error(alike["row"].sort()[0], message), len(rows))
