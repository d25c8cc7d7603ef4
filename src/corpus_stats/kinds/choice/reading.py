"""A model's answers to items, as predictions for the pairs that are their options."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.formats.stream import shown
from corpus_stats.formats.table import Table
from corpus_stats.kinds.choice import naming, option_rows, outputs
from corpus_stats.kinds.choice.index import Copies, ItemIndex, copies_in, same_options
from corpus_stats.kinds.choice.outputs import Outputs
from corpus_stats.predictions import coverage, harness_log, matching
from corpus_stats.predictions.align import Aligned, table_of
from corpus_stats.predictions.keys import Keys, Match, find_keys
from corpus_stats.schema import CORRECT, INCORRECT, SWAPPED, UNPARSED
from corpus_stats.settings.model import ModelSettings

#: For each answer, the corpus's positions of the options that it picks. An unparsed one has none.
Picks = list[list[int]]


@dataclass(frozen=True)
class _Asked:
    """One row of the file, with the item that it answers."""

    row: int
    item: int
    options: list[str]
    right: list[int]
    #: Where the corpus has each option that the model saw.
    places: list[int]


def align(
    source: Path | pl.DataFrame, splits: Mapping[str, pl.LazyFrame], settings: ModelSettings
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
    table, keys, copies, found = _read(table_of(source, examples, settings), indexes, settings)
    match = matching.match(table, keys, examples, settings)
    index = indexes[match.split]
    asked = _asked(match, index, copies, found)
    notes = [*table.notes, *match.notes, *filter(None, [found.note])]
    warnings = [*table.warnings, *match.warnings, *_other_targets(asked, found)]
    scores, orders = None, []
    if found.scores is None:
        orders = _answered(table, asked, found, settings)
    else:
        scores, picks = _scored(table, asked, found.scores, first_of_a_tie=bool(found.samples))
        orders = [picks]
    rows = _credited(table, asked, orders, found, settings)
    kept = coverage.settle(rows, table, index.examples, match.split, settings, keys.noun)
    if ties := sum(len(orders[0][n]) > 1 for n in kept.rows["n"]):
        notes.append(f"Options tie in {ties:,} of its answers, and share the credit equally.")
    if orders[1:] and sum(a != b for a, b in zip(*orders, strict=True)) > 0.6 * len(asked):
        warnings.append(
            "Most verdicts change with the order. If the second column names each option by the "
            "place in which the judge saw it, end that column's name in swapped_as_shown."
        )
    frame = _frame(kept.rows["n"].to_list(), asked, orders, scores, index)
    return Aligned(
        match.split, frame, match.how, notes + kept.notes, warnings + kept.warnings, kept.unparsed
    )


def _read(
    table: Table, indexes: Mapping[str, ItemIndex], settings: ModelSettings
) -> tuple[Table, Keys, Copies, Outputs]:
    given, id_column = settings.prediction_column, settings.id_column
    found: Outputs | None
    if harness_log.is_log(table):
        table, found = outputs.from_harness(table, given)
        id_column = id_column and id_column.removeprefix("doc.")
    elif (folded := option_rows.folded(table, indexes, settings)) is not None:
        table, found, id_column = folded, outputs.of_column(folded, "scores"), None
    else:
        found = outputs.named(table, given)
    if not table.named and not id_column and table.frame.width == 2:
        ids = {id_ for index in indexes.values() for id_ in index.ids}
        id_column = "1" if ids.issuperset(table.frame["1"]) else None
    used = found.columns if found else []
    copies = copies_in(table, used)
    keys = find_keys(table, "item", copies.texts, id_column, *used, *copies.columns)
    keys = replace(keys, ids=sorted(keys.ids, key="doc_id".__eq__))
    return table, keys, copies, found or outputs.remaining(table, [*keys.ids, *copies.columns])


def _asked(match: Match, index: ItemIndex, copies: Copies, found: Outputs) -> list[_Asked]:
    """A task of the harness may score the options in an order of its own."""
    asked = []
    for row, item in match.rows.select("row", "example").iter_rows():
        own = index.options[item]
        scored = found.samples[row].options if found.samples else []
        places = same_options(scored, own) or same_options(
            copies.options[row] if copies.options else own, own
        )
        asked.append(_Asked(row, item, own, index.right[item], places or [*range(len(own))]))
    return asked


def _answered(
    table: Table, asked: list[_Asked], found: Outputs, settings: ModelSettings
) -> list[Picks]:
    said = [(found.answers or [])[one.row] for one in asked]
    shown_as = [one.places for one in asked]
    if found.swapped:
        said += [found.swapped[one.row] for one in asked]
        shown_as += [one.places[::-1] if found.as_shown else one.places for one in asked]
    n = len(asked)
    options = [[asked[i % n].options[p] for p in at] for i, at in enumerate(shown_as)]
    named = naming.positions(table, said, options, settings)
    picks = [[at[p] for p in chosen] for at, chosen in zip(shown_as, named, strict=True)]
    return [picks[start : start + n] for start in range(0, len(picks), n)]


def _scored(
    table: Table, asked: list[_Asked], given: list[list[float]], first_of_a_tie: bool
) -> tuple[list[list[float]], Picks]:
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
    return ordered, picks


def _other_targets(asked: list[_Asked], found: Outputs) -> list[str]:
    targets = ((one, found.samples[one.row].target) for one in asked if found.samples and one.right)
    differ = sum(
        not {*one.places[target : target + 1]} & {*one.right}
        for one, target in targets
        if target is not None
    )
    said = f"The log's right answer is not the corpus's in {differ:,} items. The corpus's counts."
    return [said] * bool(differ)


def _credited(
    table: Table, asked: list[_Asked], orders: list[Picks], found: Outputs, settings: ModelSettings
) -> pl.DataFrame:
    """The rows that `coverage.settle` takes, each with its place `n` among the answers."""
    lost = [n for n in range(len(asked)) if not all(picks[n] for picks in orders)]
    if lost and (not settings.unparsed or len(lost) == len(asked)):
        said, row = found.swapped if orders[0][lost[0]] else found.answers, asked[lost[0]].row
        raise table.error(
            row,
            f"the answer {shown(said[row] if said else '')} names no option ({len(lost):,} of "
            f"{len(asked):,} do not). Use {option('extract')} or {option('map')}"
            + (
                "."
                if len(lost) == len(asked)
                else f", or pass {option('unparsed', 'wrong')} or {option('unparsed', 'skip')}."
            ),
            "--extract",
            "--map",
            "--unparsed",
        )
    rows = []
    for n, one in enumerate(asked):
        answered = all(picks[n] for picks in orders)
        shares = [sum(p in one.right for p in picks[n]) / len(picks[n] or [0]) for picks in orders]
        credit = sum(shares) / len(orders) if one.right else None
        rows.append((n, one.row, one.item, answered, bool(one.right) and not answered, credit))
    schema = dict.fromkeys(("n", "row", "example"), pl.Int64())
    flags = dict.fromkeys(("answered", "unparsed"), pl.Boolean())
    return pl.DataFrame(rows, {**schema, **flags, "credit": pl.Float64()}, orient="row")


def _frame(
    kept: list[int],
    asked: list[_Asked],
    orders: list[Picks],
    scores: list[list[float]] | None,
    index: ItemIndex,
) -> pl.DataFrame:
    cells = [(n, option) for n in kept for option in range(len(asked[n].options))]
    frame = pl.DataFrame(
        {
            "pair": [index.first_pairs[asked[n].item] + option for n, option in cells],
            "predicted_score": [scores[n][o] if scores and scores[n] else None for n, o in cells],
        },
        {"pair": pl.Int64, "predicted_score": pl.Float64},
    )
    for name, picks in zip(("predicted", SWAPPED), orders, strict=False):
        said = [(INCORRECT, CORRECT)[o in picks[n]] if picks[n] else UNPARSED for n, o in cells]
        frame = frame.with_columns(pl.Series(name, said, pl.String))
    return frame
