"""The classic mistakes in a join: the wrong label order, shifted rows, a single answer."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations

import polars as pl

from corpus_stats.errors import option
from corpus_stats.formats import columns
from corpus_stats.formats.table import Table
from corpus_stats.predictions.naming import THREE_WAY, Naming
from corpus_stats.predictions.outputs import gold_column
from corpus_stats.predictions.values import Outputs

#: Every order is tried up to this many labels (720 orders).
_MOST_LABELS = 6
#: "Far higher" is by this much accuracy, and by more than luck could give.
_FAR = 0.1
_SHIFTS = (1, -1, 2, -2, 3, -3)


def orders(
    classes: pl.Series, gold: pl.Series, naming: Naming, count: int
) -> list[tuple[float, tuple[str, ...]]]:
    """The accuracy under each way to name the classes 0 to `count` - 1, best first."""
    names = list(naming.names or naming.known)
    if not naming.names and naming.is_inference and count == 3:
        names = list(THREE_WAY)
    both = pl.DataFrame({"class": classes, "gold": gold}).drop_nulls()
    if not count <= len(names) <= _MOST_LABELS or both.is_empty():
        return []
    cells = Counter({(c, g): n for c, g, n in both.group_by("class", "gold").len().iter_rows()})
    label = {name: naming.label(name) for name in names}
    scored = [
        (sum(cells[n, label[name]] for n, name in enumerate(order)) / both.height, order)
        for order in permutations(names)
    ]
    return sorted(scored, key=lambda item: -item[0])


def table_of(scored: Sequence[tuple[float, tuple[str, ...]]]) -> str:
    return "".join(
        f"\n  {share:6.1%}  {option('label_names', ','.join(order))}" for share, order in scored[:6]
    )


def _is_far_higher(other: float, own: float, pairs: int) -> bool:
    return other - own >= max(_FAR, 2 / math.sqrt(pairs))


def _accuracy(predicted: pl.Series, gold: pl.Series) -> float:
    right = (predicted == gold).drop_nulls()
    return int(right.sum()) / max(len(right), 1)


def suspicions(rows: pl.DataFrame, naming: Naming, by_position: bool) -> Iterator[str]:
    """Warnings, from the columns `predicted`, `label` and `class` (the file's number, if any)."""
    answers = rows["predicted"].drop_nulls()
    if len(answers) > 1 and answers.n_unique() == 1 and len(naming.known) > 1:
        yield f"The model predicts only one label, {answers[0]!r}. Check the file and its column."
        return
    judged = rows.drop_nulls(["predicted", "label"])
    if judged.is_empty():
        return
    predicted, gold = judged["predicted"], judged["label"]
    own = _accuracy(predicted, gold)
    shares = dict(gold.value_counts(normalize=True).iter_rows())
    count = len(naming.names or naming.known)
    best, order = next(iter(orders(judged["class"], gold, naming, count)), (0.0, ()))
    # An order that only reaches the commonest label's share explains nothing.
    reordered = _is_far_higher(best, own, judged.height) and best > max(shares.values()) + 0.01
    if by_position and (shifted := _shifted(rows, best if reordered else 0.0)):
        yield shifted
        return
    if reordered:
        yield (
            f"Accuracy is {own:.1%}, but the label order {','.join(order)} would give "
            f"{best:.1%}. Nothing was switched: check --label-names. (On a set built to "
            "mislead models, this can be real.)"
        )
        return
    chance = sum(
        p * shares.get(label, 0) for label, p in predicted.value_counts(normalize=True).iter_rows()
    )
    if (
        by_position
        and judged.height >= 50
        and abs(own - chance) <= max(0.02, 1.5 / math.sqrt(judged.height))
    ):
        yield (
            f"Accuracy is {own:.1%}, and chance would give {chance:.1%}. The rows were joined by "
            "position: check that they are not shifted or shuffled, and are for this split."
        )


def _shifted(rows: pl.DataFrame, to_beat: float) -> str | None:
    """A line lost or added anywhere shifts at least the end of the file."""
    for part, where in ((rows, ""), (rows.tail(rows.height // 4), " in the last quarter")):
        if (count := part["label"].count()) < 20:
            continue
        own = _accuracy(part["predicted"], part["label"])
        commonest = part["label"].drop_nulls().value_counts()["count"].sort()[-1] / count
        best, shift = max(
            ((_accuracy(part["predicted"].shift(s), part["label"]), s) for s in _SHIFTS),
            key=lambda item: item[0],
        )
        # Labels that repeat in a pattern match their own shift, so the start must have been right.
        start = rows.head(rows.height // 10)
        broke = not where or _accuracy(start["predicted"], start["label"]) > best - 2 * _FAR
        if broke and _is_far_higher(best, max(own, to_beat, commonest), count):
            return (
                f"Accuracy{where} is {own:.1%}, but would be {best:.1%} with the rows shifted "
                f"{'down' if shift > 0 else 'up'} by {abs(shift)}. Nothing was moved: look for a "
                "header or a lost line."
            )
    return None


def gold_warnings(rows: pl.DataFrame, table: Table, taken: list[str], found: Outputs) -> list[str]:
    """Warnings about gold labels in the file: taken for predictions, or unlike the corpus's."""
    own = "" if found.predicted is None else found.predicted.name
    right = (rows["predicted"] == rows["label"]).drop_nulls()
    if len(right) >= 20 and right.all() and columns.find([own], columns.ROLES["label"]):
        return [f"{own!r} is right on every pair. Check that it does not hold the gold labels."]
    name = gold_column(table, [*taken, own])
    if name is None or found.targets is not None or table.frame[name].n_unique() > 20:
        return []
    both = rows.select("label", own=table.frame[name].gather(rows["row"]))
    both = both.filter(pl.col("own") != "").drop_nulls()
    cells = both.group_by("label", "own").len()
    # Under any names for the labels, and with either side the finer one.
    agree = max(cells.group_by(by).agg(pl.col("len").max())["len"].sum() for by in ("label", "own"))
    if agree >= 0.98 * both.height:
        return []
    return [
        f"If {name!r} holds gold labels, they differ from the corpus's on at least "
        f"{both.height - agree:,} of {both.height:,} pairs. Check the split and the row order."
    ]
