"""A model's answers to items, as predictions for the pairs that are their options."""

from collections.abc import Mapping
from pathlib import Path

import polars as pl

from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats.stream import shown
from corpus_stats.formats.table import Table, as_table, read_table
from corpus_stats.kinds import CORRECT, INCORRECT, SWAPPED
from corpus_stats.kinds.choice import matching, naming, option_rows, outputs
from corpus_stats.kinds.choice.index import ItemIndex, known
from corpus_stats.kinds.choice.matching import Match
from corpus_stats.kinds.choice.outputs import Outputs
from corpus_stats.predictions import harness_log
from corpus_stats.predictions.align import Aligned, candidates
from corpus_stats.schema import UNPARSED
from corpus_stats.settings.model import ModelSettings

#: For each row, the corpus's positions of the options that it picks. There are none if unparsed.
Picks = list[list[int]]


def align(
    source: Path | pl.DataFrame, splits: Mapping[str, pl.LazyFrame], settings: ModelSettings
) -> Aligned:
    if settings.label_names:
        raise CorpusStatsError(
            "Items have options, not labels. Drop --label-names, and use --answer-form or --map.",
            flags=["--answer-form", "--map"],
        )
    items = {name: known(pairs) for name, pairs in candidates(splits, settings.split).items()}
    rows, found = _read(source, items, settings)
    table, match = rows.table, matching.match(rows, items)
    own, notes, warnings = items[match.split], [*table.notes], [*table.warnings]
    notes += filter(None, [found.note])
    scores: list[list[float]] | None = None
    if found.scores is None:
        orders = _answered(table, found, match, own, settings)
    else:
        scores, picks = _scored(table, found, match, own)
        orders = [picks]
        warnings += _other_targets(found, match, own)
    kept, unparsed = _settled(table, orders, found, match, own, settings, notes)
    if ties := sum(len(orders[0][row]) > 1 for row in kept):
        notes.append(f"Options tie in {ties:,} of its answers, and share the credit equally.")
    if orders[1:] and sum(a != b for a, b in zip(*orders, strict=True)) > 0.6 * len(match.items):
        warnings.append(
            "Most verdicts change with the order. If the second column names each option by the "
            "place in which the judge saw it, end that column's name in swapped_as_shown."
        )
    frame = _frame(sorted(kept, key=match.items.__getitem__), orders, scores, match, own)
    return Aligned(match.split, frame, match.how, notes, warnings, unparsed)


def _read(
    source: Path | pl.DataFrame, items: Mapping[str, ItemIndex], settings: ModelSettings
) -> tuple[matching.Rows, Outputs]:
    given, id_column = settings.prediction_column, settings.id_column
    if isinstance(source, pl.DataFrame):
        table = as_table(source, f"The table of {settings.name!r}")
    else:
        table = read_table(source, settings, [*filter(None, (given, id_column)), "doc_id"])
    found: Outputs | None
    if harness_log.is_log(table):
        table, found = outputs.from_harness(table, given)
        id_column = id_column and id_column.removeprefix("doc.")
    elif (folded := option_rows.folded(table, items, settings)) is not None:
        table, found, id_column = folded, outputs.of_column(folded, "scores"), None
    else:
        found = outputs.named(table, given)
    if not table.named and not id_column and table.frame.width == 2:
        ids = {id_ for own in items.values() for id_ in own.ids}
        id_column = "1" if ids.issuperset(table.frame["1"]) else None
    rows = matching.rows_of(table, id_column, found.columns if found else ())
    return rows, found or outputs.remaining(table, rows.taken)


def _answered(
    table: Table, found: Outputs, match: Match, own: ItemIndex, settings: ModelSettings
) -> list[Picks]:
    both = [*(found.answers or ()), *(found.swapped or ())]
    n, places = len(match.items), match.places
    shown_as = [*places, *(p[::-1] if found.as_shown else p for p in places)][: len(both)]
    options = [[own.options[match.items[i % n]][p] for p in at] for i, at in enumerate(shown_as)]
    named = naming.positions(table, both, options, settings)
    picks = [[at[p] for p in chosen] for at, chosen in zip(shown_as, named, strict=True)]
    return [picks[start : start + n] for start in range(0, len(picks), n)]


def _scored_places(found: Outputs, match: Match, own: ItemIndex, row: int) -> list[int]:
    """A task of the harness may score the options in an order of its own."""
    texts = found.samples[row].options if found.samples else []
    return matching.same_options(texts, own.options[match.items[row]]) or match.places[row]


def _scored(
    table: Table, found: Outputs, match: Match, own: ItemIndex
) -> tuple[list[list[float]], Picks]:
    ordered, picks = [], []
    for row, scores in enumerate(found.scores or ()):
        places = _scored_places(found, match, own, row)
        if scores and len(scores) != len(places):
            raise table.error(
                row, f"it has {len(scores)} scores, but the item has {len(places)} options."
            )
        most = max(scores, default=None)
        best = [place for place, score in zip(places, scores, strict=False) if score == most]
        picks.append(best[:1] if found.samples else best)  # The harness takes the first of a tie.
        ordered.append([score for _, score in sorted(zip(places, scores, strict=False))])
    return ordered, picks


def _other_targets(found: Outputs, match: Match, own: ItemIndex) -> list[str]:
    differ = sum(
        _scored_places(found, match, own, row)[sample.target] not in own.right[match.items[row]]
        for row, sample in enumerate(found.samples or ())
        if sample.target is not None and own.right[match.items[row]]
    )
    said = f"The log's right answer is not the corpus's in {differ:,} items. The corpus's counts."
    return [said] * bool(differ)


def _settled(
    table: Table,
    orders: list[Picks],
    found: Outputs,
    match: Match,
    own: ItemIndex,
    settings: ModelSettings,
    notes: list[str],
) -> tuple[list[int], int]:
    """The rows by which the model is judged, and how many rows were unparsed."""
    rows = range(len(match.items))
    lost = [row for row in rows if not all(picks[row] for picks in orders)]
    if lost and (not settings.unparsed or len(lost) == len(rows)):
        said = found.swapped if orders[0][lost[0]] else found.answers
        raise table.error(
            lost[0],
            f"the answer {shown(said[lost[0]] if said else '')} names no option ({len(lost):,} of "
            f"{len(rows):,} do not). Use --extract or --map"
            + ("." if len(lost) == len(rows) else ", or pass --unparsed wrong or --unparsed skip."),
            "--extract",
            "--map",
            "--unparsed",
        )
    if lost:
        fate = "count as wrong" if settings.unparsed == "wrong" else "are left out"
        notes.append(
            f"Unparsed answers, which name no option: {len(lost):,} of {len(rows):,}, the first on "
            f"{table.unit} {table.lines[lost[0]]}. They {fate}."
        )
    needed, covered = sum(map(bool, own.right)), sum(bool(own.right[i]) for i in match.items)
    said_of = f"{covered:,} of the {needed:,} answered items of {match.split!r}"
    if covered < needed and not (settings.allow_partial and covered):
        raise CorpusStatsError(
            f"{table.name} covers {said_of}. Pass --allow-partial to judge the model on those.",
            flags=["--allow-partial"],
        )
    notes += [f"The predictions cover {said_of}."] * (covered < needed)
    return sorted({*rows} - {*lost} if settings.unparsed == "skip" else rows), len(lost)


def _frame(
    rows: list[int],
    orders: list[Picks],
    scores: list[list[float]] | None,
    match: Match,
    own: ItemIndex,
) -> pl.DataFrame:
    cells = [(row, option) for row in rows for option in range(len(match.places[row]))]
    frame = pl.DataFrame(
        {
            "pair": [own.first_pairs[match.items[row]] + option for row, option in cells],
            "predicted_score": [scores[r][n] if scores and scores[r] else None for r, n in cells],
        },
        {"pair": pl.Int64, "predicted_score": pl.Float64},
    )
    for name, picks in zip(("predicted", SWAPPED), orders, strict=False):
        said = [(INCORRECT, CORRECT)[n in picks[r]] if picks[r] else UNPARSED for r, n in cells]
        frame = frame.with_columns(pl.Series(name, said, pl.String))
    return frame
