"""A model's answers to items, as predictions for the pairs that are their options."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from corpus_stats.corpora.items.answers import IN_WORDS
from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.formats import columns
from corpus_stats.formats.stream import shown
from corpus_stats.formats.table import Table
from corpus_stats.kinds.choice import naming, option_rows, outputs
from corpus_stats.kinds.choice.asking import KEYS, Asked, as_asked, with_own_keys
from corpus_stats.kinds.choice.copies import Copies, copies_in
from corpus_stats.kinds.choice.index import ItemIndex
from corpus_stats.kinds.choice.outputs import Outputs
from corpus_stats.predictions import checksums, coverage, matching, mistakes, sources
from corpus_stats.predictions.align import Aligned
from corpus_stats.predictions.keys import Keys, Match
from corpus_stats.predictions.sources import Given, Predictions
from corpus_stats.schema import CORRECT, INCORRECT, REPORTED, SWAPPED, TRUNCATED, UNPARSED
from corpus_stats.settings.model import ModelSettings

#: For each answer, the corpus's positions of the options that it picks. An unparsed one has none.
Picks = list[list[int]]


@dataclass(frozen=True)
class _Picked:
    #: A judge has a second list, for the options in reverse order.
    orders: list[Picks]
    scores: list[list[float]] | None = None
    named: naming.Named | None = None


def align(
    source: Predictions, splits: Mapping[str, pl.LazyFrame], settings: ModelSettings
) -> Aligned:
    if settings.label_names:
        raise CorpusStatsError(
            f"Items have options, not labels. Drop {option('label_names')}, and use "
            f"{option('answer_form')} or {option('map')}.",
            flags=["--answer-form", "--map"],
        )
    chosen = matching.candidates(splits, settings.split)
    indexes = {name: ItemIndex(pairs) for name, pairs in chosen.items()}
    examples = {name: index.examples for name, index in indexes.items()}
    given = sources.read(source, examples, settings)
    table, keys, copies, found = _read(given, indexes, settings)
    match = matching.match(table, keys, examples, settings)
    index = indexes[match.split]
    asked = as_asked(match, index, copies, given.samples)
    asked, gold_form = with_own_keys(asked, table, found.columns, given.samples, copies, index)
    if found.scores is None:
        picked = _answered(table, asked, found, settings, gold_form)
    else:
        picked = _scored(table, asked, found.scores, bool(given.log and given.log.first_of_a_tie))
    checked = checksums.checked(_credited(asked, picked, given), given, table, settings, keys.noun)
    warnings = list(table.warnings)
    # A log's own right answers have settled the order of its rows.
    if not settings.as_given and not (given.log and checked.rows["rekeyed"].count()):
        warnings += _suspicions(table, asked, picked, found, match, checked.rows, settings)
    _require_answers(table, checked.rows, found, settings)
    kept = coverage.settle(checked.rows, table, index.examples, match.split, settings, keys.noun)
    guessed = outputs.guesses(
        table, found, ((one.row, [one.options[p] for p in one.places]) for one in asked)
    )
    notes = [*table.notes, *match.notes, *filter(None, [found.note, guessed]), *checked.notes]
    if ties := sum(len(picked.orders[0][n]) > 1 for n in kept.rows["n"]):
        notes.append(f"Options tie in {ties:,} of its answers, and share the credit equally.")
    frame = _frame(kept.rows, asked, picked, index)
    return Aligned(
        match.split, frame, match.how, notes + kept.notes, warnings + kept.warnings, kept.unparsed
    )


def _read(
    given: Given, indexes: Mapping[str, ItemIndex], settings: ModelSettings
) -> tuple[Table, Keys, Copies, Outputs]:
    table, id_column = given.table, settings.id_column
    found: Outputs | None
    if given.log:
        found = outputs.of_samples(given.samples, table, as_written=bool(settings.extract))
    elif (folded := option_rows.folded(table, indexes, settings)) is not None:
        table, found, id_column = folded, outputs.of_column(folded, "scores"), None
    else:
        found = outputs.named(table, settings.prediction_column)
    if not table.named and not id_column and table.frame.width == 2:
        ids = {id_ for index in indexes.values() for id_ in index.ids}
        id_column = "1" if ids.issuperset(table.frame["1"]) else None
    used = found.columns if found else []
    copies = copies_in(table, used, given.samples, indexes.values())
    keys = given.keys(table, "item", copies.texts, id_column, *used, *copies.columns)
    return table, keys, copies, found or outputs.remaining(table, [*keys.ids, *copies.columns])


def _answered(
    table: Table, asked: list[Asked], found: Outputs, settings: ModelSettings, gold_form: str | None
) -> _Picked:
    said = [(found.answers or [])[one.row] for one in asked]
    shown_as = [one.places for one in asked]
    if found.swapped:
        said += [found.swapped[one.row] for one in asked]
        shown_as += [one.places[::-1] if found.as_shown else one.places for one in asked]
    n = len(asked)
    options = [[asked[i % n].options[p] for p in at] for i, at in enumerate(shown_as)]
    named = naming.named(table, said, options, settings, gold_form)
    picks = [[at[p] for p in chosen] for at, chosen in zip(shown_as, named.positions, strict=True)]
    return _Picked([picks[start : start + n] for start in range(0, len(picks), n)], named=named)


def _scored(
    table: Table, asked: list[Asked], given: list[list[float]], first_of_a_tie: bool
) -> _Picked:
    ordered, picks = [], []
    for one in asked:
        if (scores := given[one.row]) and len(scores) != len(one.places):
            raise table.error(
                one.row, f"it has {len(scores)} scores, but the item has {len(one.places)} options."
            )
        placed, most = list(zip(one.places, scores, strict=False)), max(scores, default=None)
        best = [place for place, score in placed if score == most]
        picks.append(best[:1] if first_of_a_tie else best)
        ordered.append([score for _, score in sorted(placed)])
    return _Picked([picks], ordered)


def _credit(orders: Sequence[list[int]], right: list[int]) -> float | None:
    if not right:
        return None
    total = 0.0
    for picks in orders:
        total += sum(map(right.__contains__, picks)) / (len(picks) or 1)
    return total / len(orders)


def _credited(asked: list[Asked], picked: _Picked, given: Given) -> pl.DataFrame:
    """The rows that `checksums.checked` and `coverage.settle` take, each with its place `n`."""
    orders = [*zip(*picked.orders, strict=True)]
    rights = [one.right for one in asked], [one.own_right for one in asked]
    rows = pl.DataFrame(
        [
            pl.Series("row", [one.row for one in asked], pl.Int64),
            pl.Series("example", [one.item for one in asked], pl.Int64),
            pl.Series("answered", [*map(all, orders)], pl.Boolean),
            pl.Series(
                "apart", [{*a}.isdisjoint(b) for a, b in zip(*rights, strict=True)], pl.Boolean
            ),
        ]
    )
    for prefix, right in zip(("", "own_"), rights, strict=True):
        texts = [
            " | ".join([one.options[p] for p in at]) or None
            for one, at in zip(asked, right, strict=True)
        ]
        rows = rows.with_columns(
            pl.Series(f"{prefix}credit", [*map(_credit, orders, right)], pl.Float64),
            pl.Series(f"{prefix}key", texts, pl.String),
        )
    keyed = pl.col("credit").is_not_null()
    compared, plain = keyed & pl.col("own_credit").is_not_null(), pl.lit(True)
    if picked.named:
        # Where a log's right answer is the corpus's, it can only have compared the texts otherwise.
        plain = pl.lit(pl.Series(picked.named.plain[: len(asked)], dtype=pl.Boolean))
        plain &= ~(compared & bool(given.log))
    return rows.with_columns(
        n=pl.int_range(pl.len(), dtype=pl.Int64),
        unparsed=keyed & ~pl.col("answered"),
        rekeyed=pl.when(compared).then(
            pl.col("apart") & pl.col("key").ne_missing(pl.col("own_key"))
        ),
        plain=plain & (len(picked.orders) == 1),
    ).drop("apart")


def _suspicions(
    table: Table,
    asked: list[Asked],
    picked: _Picked,
    found: Outputs,
    match: Match,
    rows: pl.DataFrame,
    settings: ModelSettings,
) -> list[str]:
    """Stop where another reading is decisively better."""

    def firsts(picks: Picks) -> pl.Series:
        return pl.Series([own[0] if len(own) == 1 else None for own in picks], dtype=pl.Int64)

    gold, said = firsts([one.right for one in asked]), firsts(picked.orders[0])
    if not settings.prediction_column and columns.find(found.columns, (*KEYS, *columns.GOLD)):
        mistakes.check_not_gold(found.columns[0], rows["credit"], table, "item")
    if (named := picked.named) and named.form and named.otherwise:
        moved = zip(asked, named.otherwise, strict=False)
        other = mistakes.accuracy(
            firsts([[one.places[p] for p in own] for one, own in moved]), gold
        )
        if mistakes.is_decisive(other, own := mistakes.accuracy(said, gold), gold):
            base = naming.OTHER_BASE[named.form]
            what = (
                f"accuracy is {own:.1%} with the answers as {IN_WORDS[named.form]}, but would be "
                f"{other:.1%} as {IN_WORDS[base]}"
            )
            raise mistakes.refusal(
                table, what, f"Pass {option('answer_form', base)}", "--answer-form"
            )
    if picked.scores:
        lowest = firsts([[own.index(min(own))] if own else [] for own in picked.scores])
        mistakes.check_not_losses(said, lowest, gold, table)
    warnings = [*mistakes.check_rows(said, gold, match, table)]
    # LLMBar's own layout, and that of `predict`, leave no doubt how the second verdict is meant.
    if (
        picked.orders[1:]
        and found.columns[1:]
        and not {SWAPPED, "question", "options"} <= {*table.frame.columns}
    ):
        warnings += _check_second_order(table, asked, picked.orders, found, gold)
    return warnings


def _check_second_order(
    table: Table, asked: list[Asked], orders: list[Picks], found: Outputs, gold: pl.Series
) -> list[str]:
    if sum(a != b for a, b in zip(*orders, strict=True)) <= 0.6 * len(asked):
        return []
    place = (
        "in the corpus, end its name in swapped"
        if found.as_shown
        else "as the judge saw it, end its name in swapped_as_shown"
    )
    fix = f"If {found.columns[1]!r} names each option by its place {place}"
    mirrored = [
        [one.places[::-1][one.places.index(p)] for p in own]
        for one, own in zip(asked, orders[1], strict=True)
    ]
    own, other = (
        math.fsum(
            _credit([own], one.right) or 0
            for one, own in zip(asked, picks, strict=True)
            if len(one.right) == 1
        )
        / max(gold.count(), 1)
        for picks in (orders[1], mirrored)
    )
    # Where the right option is always first, the commonest answer is no measure of chance.
    if mistakes.is_decisive(other, own, pl.Series([n % 2 for n in range(gold.count())])):
        what = (
            f"most verdicts change with the order, and those in reverse order get {own:.1%}, but "
            f"would get {other:.1%} if read the other way"
        )
        raise mistakes.refusal(table, what, fix)
    return [f"Most verdicts change with the order. {fix}."]


def _require_answers(
    table: Table, rows: pl.DataFrame, found: Outputs, settings: ModelSettings
) -> None:
    lost = rows.filter(~pl.col("answered"))
    if not len(lost) or (settings.unparsed and len(lost) < len(rows)):
        return
    row = lost["row"][0]
    said = " and ".join(shown(own[row]) for own in (found.answers, found.swapped) if own) or "''"
    cut = lost[TRUNCATED].sum() if TRUNCATED in lost.columns else 0
    ways = f", or pass {option('unparsed', 'wrong')} or {option('unparsed', 'skip')}"
    raise table.error(
        row,
        f"the answer {said} names no option ({len(lost):,} of {len(rows):,} do not"
        f"{f', and {cut:,} of those hit the token limit' if cut else ''}). Use "
        f"{option('extract')} or {option('map')}{ways if len(lost) < len(rows) else ''}.",
        "--extract",
        "--map",
        "--unparsed",
    )


def _frame(
    kept: pl.DataFrame, asked: list[Asked], picked: _Picked, index: ItemIndex
) -> pl.DataFrame:
    own = kept["n"].to_list()
    sizes = np.array([len(asked[n].options) for n in own], int)
    rows, starts = np.repeat(np.arange(len(own)), sizes), np.cumsum(sizes) - sizes
    firsts = np.array([index.first_pairs[asked[n].item] for n in own], int)
    frame = pl.DataFrame({"pair": (firsts - starts)[rows] + np.arange(len(rows))})
    scores = None
    if given := picked.scores:
        flat = [score for n in own for score in given[n] or [None] * len(asked[n].options)]
        scores = pl.Series(flat, dtype=pl.Float64)
    frame = frame.with_columns(predicted_score=pl.lit(scores, pl.Float64))
    for name, picks in zip(("predicted", SWAPPED), picked.orders, strict=False):
        said = np.array([bool(picks[n]) for n in own], np.int8)[rows]
        said[[at + p for at, n in zip(starts.tolist(), own, strict=True) for p in picks[n]]] = 2
        frame = frame.with_columns(pl.Series(name, [UNPARSED, INCORRECT, CORRECT]).gather(said))
    return frame.with_columns(own.gather(rows) for own in kept if own.name in (REPORTED, TRUNCATED))
