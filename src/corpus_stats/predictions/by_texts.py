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


def _loose(text: pl.Expr) -> pl.Expr:
    return text.str.normalize("NFKC").str.to_lowercase().str.replace_all(LOST, "")


def are_the_examples(texts: pl.DataFrame, examples: pl.LazyFrame) -> bool:
    """A lone column of text may be something else, such as a whole prompt or the model's reply."""
    if texts.width > 1:
        return True
    side = _loose(pl.col(texts.columns))
    known = texts.lazy().select(side).join(examples.select(side), on=texts.columns, how="semi")
    return bool(known.select(pl.len()).collect().item() * 2 > len(texts))


def differing(texts: pl.DataFrame, found: Match, examples: pl.LazyFrame) -> pl.DataFrame:
    """The rows whose texts are not those of their examples, and on which sides."""
    both = found.rows.lazy().join(texts.with_row_index("row").lazy(), on="row")
    other = {
        side: _loose(pl.col(side)) != _loose(pl.col(f"{side}_right")) for side in texts.columns
    }
    marked = both.join(examples, on="example").select("row", **other)
    return marked.filter(pl.any_horizontal(texts.columns)).sort("row").collect()


def by_texts(
    table: Table, texts: pl.DataFrame, split: str, examples: pl.LazyFrame, noun: str, lone: bool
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

    ways = [(_exact, texts.columns), (_loose, texts.columns)]
    tries = []
    for form, sides in [*ways, (_loose, ["hypothesis"])] if lone and texts.width > 1 else ways:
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
    # The nth copy of an example takes its nth prediction. Unlabelled copies may have been left out.
    turn = pl.int_range(pl.len()).over(sides)
    corpus = corpus.join(own.group_by(sides).len("given"), on=sides, maintain_order="left").filter(
        pl.col("gold") | (pl.col("given") > pl.col("gold").sum().over(sides))
    )
    corpus = corpus.with_columns(turn=pl.when(pl.col("given") > 1).then(turn).otherwise(0))
    own = own.with_columns(turn=turn)
    if len(again := own.join(corpus, on=[*sides, "turn"], how="anti")["row"].sort()):
        message = f"this {noun} is in the file more often than in the split {split!r}. Keep one."
        raise AlignmentError(table.error(again[0], message), len(file))
    rows = corpus.join(own, on=[*sides, "turn"]).select("row", "example").sort("example")
    if len(sides) < len(SIDES) and not (rows["row"].diff().drop_nulls() > 0).all():
        _require_distinct(table, rows, examples, sides, noun)
    found = Match(split, rows, "by their texts", changed=unknown.to_list())
    if form is _loose:
        found.notes.append("Texts were compared without case, spaces or quotation marks.")
    if copies := len(rows) - len(own):
        found.notes.append(
            f"Repeated {noun}s that share one prediction with their first: {copies:,}."
        )
    return found


def _require_distinct(
    table: Table, rows: pl.DataFrame, examples: pl.LazyFrame, sides: Sequence[str], noun: str
) -> None:
    """Out of order, one text cannot tell apart the examples that differ only in their other."""
    versions = pl.struct(_loose(pl.col(SIDES))).n_unique().over(_loose(pl.col(sides)))
    alike = rows.join(examples.filter(versions > 1).select("example").collect(), on="example")
    if len(alike):
        message = f"several {noun}s have this text. Give the file ids, or all of each one's texts."
        raise AlignmentError(table.error(alike["row"].sort()[0], message), len(rows))
