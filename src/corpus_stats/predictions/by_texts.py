"""Predictions matched to pairs by their two texts."""

from collections.abc import Callable

import polars as pl

from corpus_stats.formats.table import Table
from corpus_stats.predictions.keys import AlignmentError, Match, has_gold
from corpus_stats.schema import SIDES


def _exact(text: pl.Expr) -> pl.Expr:
    return text


def _loose(text: pl.Expr) -> pl.Expr:
    """What is left of a text after lower-casing, tokenising or a trip through a spreadsheet."""
    return text.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"""[\s"'`‘’“”]+""", "")


def _file_texts(table: Table, texts: tuple[str, str]) -> pl.DataFrame:
    both = {side: table.frame[name] for side, name in zip(SIDES, texts, strict=True)}
    return pl.DataFrame(both).with_row_index("row")


def check_texts(table: Table, texts: tuple[str, str], found: Match, pairs: pl.LazyFrame) -> None:
    both = found.rows.lazy().join(_file_texts(table, texts).lazy(), on="row").join(pairs, on="pair")
    other = [_loose(pl.col(side)) != _loose(pl.col(f"{side}_right")) for side in SIDES]
    rows = both.filter(pl.all_horizontal(other) | other[1]).select("row").collect()["row"].sort()
    message = f"the texts are not those of the pair with that id in the split {found.split!r}"
    if len(rows) * 2 > found.rows.height:
        raise AlignmentError(
            table.error(
                rows[0], f"{message}. Check --split and --id-column.", "--split", "--id-column"
            )
        )
    if len(rows):
        where = f"{table.unit} {table.lines[rows[0]]}"
        found.warnings.append(f"On {len(rows):,} of the rows, first on {where}, {message}.")


def by_texts(table: Table, texts: tuple[str, str], split: str, pairs: pl.LazyFrame) -> Match:
    def keyed(form: Callable[[pl.Expr], pl.Expr]) -> tuple[pl.DataFrame, pl.DataFrame]:
        sides = [form(pl.col(side)) for side in SIDES]
        file = _file_texts(table, texts).with_columns(sides)
        own = pairs.select("pair", *sides, gold=has_gold()).join(file.lazy(), on=SIDES, how="semi")
        return file, own.sort("pair").collect()

    for form in (_exact, _loose):
        file, corpus = keyed(form)
        if not len(unknown := file.join(corpus, on=SIDES, how="anti")["row"].sort()):
            break
    else:
        message = (
            f"no pair of the split {split!r} has these two texts ({len(unknown):,} of "
            f"{file.height:,} rows are unknown). Check --split, or give the file ids."
        )
        raise AlignmentError(
            table.error(unknown[0], message, "--split"), file.height - len(unknown)
        )
    # The nth copy of a pair takes its nth prediction. Unlabelled copies may have been left out.
    turn = pl.int_range(pl.len()).over(SIDES)
    counts = file.group_by(SIDES).len("given")
    corpus = corpus.join(counts, on=SIDES, maintain_order="left").filter(
        pl.col("gold") | (pl.col("given") > pl.col("gold").sum().over(SIDES))
    )
    corpus = corpus.with_columns(turn=pl.when(pl.col("given") > 1).then(turn).otherwise(0))
    file = file.with_columns(turn=turn)
    if len(again := file.join(corpus, on=[*SIDES, "turn"], how="anti")["row"].sort()):
        message = f"this pair is in the file more often than in the split {split!r}. Keep one."
        raise AlignmentError(table.error(again[0], message), file.height)
    rows = corpus.join(file, on=[*SIDES, "turn"]).select("row", "pair").sort("pair")
    found = Match(split, rows, "by the two texts")
    if form is _loose:
        found.notes.append("Texts were compared without case, spaces or quotation marks.")
    if copies := rows.height - file.height:
        found.notes.append(
            f"Repeated pairs that share one prediction with their first: {copies:,}."
        )
    return found
