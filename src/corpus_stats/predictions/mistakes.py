"""The classic mistakes in a join: the wrong label order, and shifted or shuffled rows."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations

import numpy as np
import polars as pl

from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.formats.table import Table
from corpus_stats.predictions.keys import Match
from corpus_stats.predictions.naming import THREE_WAY, Naming

#: Every order is listed up to this many labels (720 orders).
_MOST_LABELS = 6
#: "Far higher" is by this much accuracy, and by more than luck could give.
_FAR = 0.1
#: On a set built to mislead, an honest model is below chance, which its mirror image is above.
#: There the other reading must get this much of the way from chance to a perfect score.
_BEYOND_MISLEADING = 0.5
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


def accuracy(predicted: pl.Series, gold: pl.Series) -> float:
    """Over the examples that have a gold answer."""
    return int((predicted == gold).sum()) / max(gold.count(), 1)


def _commonest(gold: pl.Series) -> float:
    return max(Counter(gold.drop_nulls()).values(), default=0) / max(gold.count(), 1)


def is_decisive(other: float, own: float, gold: pl.Series, log_tries: float = 0) -> bool:
    """Whether another reading, the best of exp(`log_tries`), is far better and no mere luck."""
    n, base = gold.count(), max(own, _commonest(gold))
    if other - own < _FAR or other <= base + 0.01:
        return False
    return _log_luck(other, base, n) + min(log_tries, 600) < math.log(0.005)


def _log_luck(share: float, chance: float, n: int) -> float:
    """The log of the probability that `chance` gets at least this share of n answers right."""
    from scipy.special import bdtrc

    return math.log(max(bdtrc(round(share * n) - 1, n, chance), 1e-300))


def refusal(table: Table, what: str, fix: str, *flags: str) -> CorpusStatsError:
    return CorpusStatsError(
        f"{table.name}: {what}. {fix}, or pass {option('as_given', True)} if the file is right as "
        "it stands.",
        flags=[*flags, "--as-given"],
    )


def _has_pattern(gold: pl.Series) -> bool:
    """Whether the answers cycle, as in a set of minimal pairs, so that a shift renames them."""
    known = gold.drop_nulls()
    if len(known) < 8 or accuracy(known.shift(1), known) >= 0.9:
        return False
    return any(
        accuracy(known[:-lag], known[lag:]) >= 0.9 for lag in range(2, min(len(known) // 2, 12) + 1)
    )


def _beyond_misleading(other: float, gold: pl.Series) -> bool:
    base = _commonest(gold)
    return other - base >= _BEYOND_MISLEADING * (1 - base)


def check_order(rows: pl.DataFrame, naming: Naming, table: Table) -> Iterator[str]:
    """Stop if numbered classes fit the labels in another order. `rows` has class and label."""
    judged = rows.drop_nulls(["class", "label"]).filter(pl.col("class").is_between(0, 999))
    if judged.is_empty():
        return
    gold, top = judged["label"], max(judged["class"]) + 1
    names = list(naming.names or naming.known)
    if not naming.names and naming.is_numbered:
        names = [*dict.fromkeys([*map(str, range(top)), *naming.known])]
    if top > len(names):
        return
    from scipy.optimize import linear_sum_assignment

    labels = [naming.label(name) for name in names]
    right = np.zeros((len(names), len(names)))
    for number, label, count in judged.group_by("class", "label").len().iter_rows():
        right[number, [n for n, own in enumerate(labels) if own == label]] = count
    numbers, places = linear_sum_assignment(right, maximize=True)
    best, own = right[numbers, places].sum() / len(judged), accuracy(judged["predicted"], gold)
    if not is_decisive(best, own, gold, math.lgamma(len(names) + 1)):
        return
    order = ",".join(names[place] for place in places)
    what = f"accuracy is {own:.1%}, but the label order {order} would give {best:.1%}"
    misleading = _has_pattern(gold) or not {*labels} <= {*naming.known}
    if not misleading or _beyond_misleading(best, gold):
        fix = f"If the model numbers its labels so, pass {option('label_names', order)}"
        raise refusal(table, what, fix, "--label-names")
    yield (
        f"The {what}. The order given is kept, since the corpus looks built to mislead models, and "
        "an honest one may score so. Check --label-names."
    )


def check_rows(said: pl.Series, gold: pl.Series, found: Match, table: Table) -> Iterator[str]:
    """Stop if the answers, in the order of the examples, fit other rows than their own."""
    if not gold.count():
        return
    by_position = "position" in found.how
    if shifted := _shifted(said, gold, by_position):
        raise refusal(table, shifted, "Look for a header, or for a line that was lost or added")
    known = gold.filter(said.is_not_null()).drop_nulls()
    own, shares = accuracy(said, gold.set(said.is_null(), None)), Counter(known)
    answers = Counter(said.filter(gold.is_not_null()).drop_nulls())
    chance = sum(n * shares[answer] for answer, n in answers.items()) / max(len(known), 1) ** 2
    margin = max(0.02, 1.5 / math.sqrt(max(len(known), 1)))
    if found.doubt and _log_luck(own, chance, len(known)) > math.log(0.05):
        what = f"{found.doubt[0]}. Accuracy is {own:.1%}, and chance would give {chance:.1%}"
        raise refusal(table, what, found.doubt[1], "--id-column")
    if by_position and len(answers) > 1 and len(known) >= 50 and abs(own - chance) <= margin:
        yield (
            f"Accuracy is {own:.1%}, and chance would give {chance:.1%}. The rows were joined by "
            "position: check that they are not shuffled, and are for this split."
        )


def _shifted(said: pl.Series, gold: pl.Series, by_position: bool) -> str | None:
    def told(part: slice, shift: int, where: str) -> str:
        return (
            f"accuracy{where} is {accuracy(said[part], gold[part]):.1%}, but would be "
            f"{accuracy(said.shift(shift)[part], gold[part]):.1%} with the answers shifted "
            f"{'down' if shift > 0 else 'up'} by {abs(shift)}"
        )

    own = accuracy(said, gold)
    best, shift = max(((accuracy(said.shift(s), gold), s) for s in _SHIFTS), key=lambda b: b[0])
    patterned = _has_pattern(gold)
    # Beside ids or texts, answers are seldom shifted, and neighbours may be edits of each other.
    enough = _beyond_misleading(best, gold) or (by_position and not patterned)
    if enough and is_decisive(best, own, gold, math.log(len(_SHIFTS))):
        return told(slice(None), shift, "")
    if patterned or not by_position:
        return None
    right = (said == gold).fill_null(False).to_numpy().astype(int)
    for shift in _SHIFTS:
        # The run of rows that gains most, between a line that was lost and one that was added.
        gains = (said.shift(shift) == gold).fill_null(False).to_numpy() - right
        sums = np.concatenate([[0], np.cumsum(gains - _FAR)])
        end = int((sums - np.minimum.accumulate(sums)).argmax())
        part = slice(int(sums[: end + 1].argmin()), end)
        other = accuracy(said.shift(shift)[part], gold[part])
        tries = math.log(100 * len(_SHIFTS) * len(gold))
        if is_decisive(
            other, accuracy(said[part], gold[part]), gold[part], tries
        ) and not _has_pattern(gold[part]):
            return told(part, shift, f" on answers {part.start + 1:,} to {end:,}")
    return None


def check_not_losses(highest: pl.Series, lowest: pl.Series, gold: pl.Series, table: Table) -> None:
    """Stop if it is the option of the lowest score that is right."""
    own, other = accuracy(highest, gold), accuracy(lowest, gold)
    # Where the right option always comes first, the commonest answer is no measure of chance.
    spread = gold if gold.n_unique() > 1 else pl.Series([n % 2 for n in range(gold.count())])
    if is_decisive(other, own, spread) and _beyond_misleading(other, spread):
        what = (
            f"the highest score is right in {own:.1%} of the items, but the lowest in {other:.1%}"
        )
        raise refusal(
            table, what, f"If they are losses, negate them with {option('select')}", "--select"
        )


def one_answer(said: pl.Series) -> Iterator[str]:
    answers = said.drop_nulls()
    if len(answers) > 1 and answers.n_unique() == 1:
        yield f"The model predicts only one label, {answers[0]!r}. Check the file and its column."


def check_not_gold(name: str, credit: pl.Series, table: Table, noun: str) -> None:
    """A column that was taken for the answers only because there is no other."""
    if credit.count() >= 20 and (credit.drop_nulls() == 1).all():
        what = f"{name!r} is right on every {noun}, as a column of gold answers would be"
        fix = f"Give {option('prediction_column')} the column of the model's answers"
        raise refusal(table, what, fix, "--prediction-column")
