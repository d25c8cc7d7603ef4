"""A gold file from several scorers' sheets: the rows on which they agree."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from corpus_stats.corpora import protocol
from corpus_stats.corpora.protocol import (
    ENTAILMENT_SCORE,
    LANGUAGE_PAIR,
    REFERENCE,
    SEMANTIC_SCORE,
    TRANSLATION,
)
from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.formats.stream import shown
from corpus_stats.formats.table import Table, read_table
from corpus_stats.messages import log
from corpus_stats.shared_task.agreement import krippendorff_alpha
from corpus_stats.shared_task.cells import read_scores
from corpus_stats.text.tokens import plain_spelling

_TEXTS = [LANGUAGE_PAIR, REFERENCE, TRANSLATION]
_SCORES = {"entailment": ENTAILMENT_SCORE, "semantics": SEMANTIC_SCORE}
_KEY = [*_TEXTS, "repeat"]


@dataclass(frozen=True)
class Gold:
    #: The kept rows, in the protocol's columns.
    frame: pl.DataFrame
    #: score, compared (rows with two or more such scores), agreed and alpha.
    agreement: pl.DataFrame
    #: Positions from 1 of the rows left out: for disagreement, and for want of a second score.
    disputed: list[int]
    unconfirmed: list[int]


def build_gold(paths: Sequence[Path], master: pl.DataFrame | None, tolerance: float) -> Gold:
    """Keep the rows where each score was given twice or more, and nobody differs.

    Semantic scores may lie `tolerance` apart, and their mean is kept. Rows and their order come
    from the master file, or else the first sheet.
    """
    if len(paths) < 2 or len({path.resolve() for path in paths}) < len(paths):
        raise CorpusStatsError("Give two or more different sheets, one from each scorer.")
    sheets = [_read_sheet(path) for path in paths]
    rows = sheets[0].frame.select(_TEXTS)
    if master is not None:
        # Where the master file states no languages, `sheets --language` did.
        language = rows[LANGUAGE_PAIR][0].partition("-")[0]
        rows = protocol.to_protocol(master, language, sources=True, scores=False)
    keys = _keys(rows)
    origin = str(paths[0]) if master is None else "the master file"
    scores = [_in_order(sheet, keys, origin) for sheet in sheets]

    enough = agreed = pl.repeat(True, rows.height, eager=True)
    columns, agreement = [], []
    for name, column in _SCORES.items():
        given = pl.DataFrame([sheet[name].alias(str(n)) for n, sheet in enumerate(scores)])
        units = given.select(pl.concat_list(pl.all()).list.drop_nulls()).to_series()
        columns.append(units.list.mean().alias(column))
        if not units.list.len().sum():
            continue
        compared = units.list.len() > 1
        allowed = tolerance + 1e-9 if name == "semantics" else 0
        close = compared & (units.list.max() - units.list.min() <= allowed)
        enough, agreed = enough & compared, agreed & (close | ~compared)
        alpha = krippendorff_alpha(units.to_list(), interval=name == "semantics")
        agreement.append((column, compared.sum(), close.sum(), alpha))

    keep = enough & agreed
    if not keep.any():
        raise CorpusStatsError(
            f"No row is left: the scorers differ on {(~agreed).sum():,}, and "
            f"{(~enough & agreed).sum():,} lack a second score. Check the sheets or "
            f"{option('tolerance')}."
        )
    entailment, semantics = (column.filter(keep) for column in columns)
    kept = rows.filter(keep)
    frame = kept.select(
        *_TEXTS, entailment.cast(pl.Int64), protocol.semantic_scores(semantics), pl.exclude(_TEXTS)
    )
    schema = {"score": pl.String, "compared": pl.Int64, "agreed": pl.Int64, "alpha": pl.Float64}
    return Gold(
        frame,
        pl.DataFrame(agreement, schema, orient="row"),
        disputed=((~agreed).arg_true() + 1).to_list(),
        unconfirmed=((agreed & ~enough).arg_true() + 1).to_list(),
    )


def _read_sheet(path: Path) -> Table:
    """A sheet as its three text columns, `entailment` and `semantics`."""
    needed = [*_TEXTS, *_SCORES.values()]
    table = read_table(path, expected=needed)
    for warning in table.warnings:
        log.warning("%s", warning)
    own = {protocol.plain_name(name): name for name in reversed(table.frame.columns)}
    if missing := [name for name in needed if protocol.plain_name(name) not in own]:
        raise CorpusStatsError(
            f"{table.name} has no column {listing(missing)}. Its columns are "
            f"{listing(table.frame.columns)}. Keep the header of the blank sheet."
        )
    frame = table.frame.select(pl.col(own[protocol.plain_name(n)]).alias(n) for n in needed)
    scores = read_scores(replace(table, frame=frame), *_SCORES.values())
    if not any(column.count() for column in scores):
        raise CorpusStatsError(f"{table.name} has no scores. Leave it out, or have it filled in.")
    languages = pl.Series(LANGUAGE_PAIR, map(protocol.language_pair, frame[LANGUAGE_PAIR]))
    return replace(table, frame=frame.select(languages, REFERENCE, TRANSLATION).hstack(scores))


def _keys(rows: pl.DataFrame) -> pl.DataFrame:
    """What identifies a row however a sheet was sorted or saved: its texts, and which repeat."""
    texts = pl.DataFrame([plain_spelling(rows[name]) for name in _TEXTS])
    return texts.with_columns(repeat=pl.int_range(pl.len()).over(_TEXTS))


def _in_order(sheet: Table, keys: pl.DataFrame, origin: str) -> pl.DataFrame:
    """A sheet's scores for each of `keys`."""
    own = _keys(sheet.frame).hstack(sheet.frame.select(*_SCORES)).with_row_index()
    if len(strays := own.join(keys, on=_KEY, how="anti")["index"].sort()):
        texts = ", ".join(map(shown, sheet.frame.select(_TEXTS).row(strays[0])))
        raise sheet.error(
            strays[0],
            f"the row {texts} is not in {origin}, or not so often. Restore its texts, or give "
            f"{option('master')} a file that has every row.",
        )
    return keys.join(own, on=_KEY, how="left", maintain_order="left").select(*_SCORES)
