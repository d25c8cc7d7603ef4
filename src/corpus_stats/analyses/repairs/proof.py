"""Measure a repair beside the original and a random subset, with new models on new folds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from corpus_stats.analyses.repairs import associations
from corpus_stats.analyses.repairs.split import Split, compact
from corpus_stats.analyses.repairs.versions import RESULT, Version
from corpus_stats.corpora.splits import is_test
from corpus_stats.messages import progress
from corpus_stats.stages.fitting import BUDGETS, Budget
from corpus_stats.stats import groups, held_out
from corpus_stats.workspace.views import Views

#: The models of a proof see about this many of a split's pairs, which bounds time and memory.
MOST_PAIRS = 100_000
#: The repairs draw their folds from the seed 0.
_NEW_FOLDS = 1
#: The sources whose models' accuracy is reported.
_TESTED = ("pair", "hypothesis")
#: The pairs on which a shortcut fails, as `export` picks them too.
COUNTEREXAMPLES = "SELECT DISTINCT split, pair FROM counterexamples"
HARD = """
    SELECT split, pair FROM answers JOIN stored.examples USING (corpus, split, example)
    WHERE answers.model = 'hypothesis_only' AND credit < 1"""


@dataclass(frozen=True)
class Compared:
    """One figure for each version, and how far the result's is above each of the others'."""

    values: dict[str, float]
    gains: dict[str, groups.Mean]
    #: How many units it is measured on.
    n: int = 0


@dataclass(frozen=True)
class Proof:
    split: str
    #: Where accuracy is measured. Without another split, it is on this one, by folds.
    tested_on: str | None
    versions: list[Version]
    #: The share of the split that the models saw.
    sampled: float
    bits: dict[str, Compared]
    #: By the model's source, and then by "all", "counterexamples" or "hard".
    accuracy: dict[tuple[str, str], Compared]
    #: What always giving the commonest answer scores there.
    majority: float
    odds_ratios: pl.DataFrame
    new_cues: pl.DataFrame


def _compared(found: dict[str, tuple[np.ndarray, np.ndarray]], group: np.ndarray) -> Compared:
    """From each version's values and weights. The differences are paired, group by group."""
    values = {name: float(np.average(v, weights=w)) for name, (v, w) in found.items()}
    # Each unit's first-order part in a weighted mean.
    parts = {n: values[n] + (v - values[n]) * w / w.mean() for n, (v, w) in found.items()}
    gains = {n: groups.mean(parts[RESULT] - parts[n], group) for n in found if n != RESULT}
    return Compared(values, gains, len(group))


def _sample(split: Split, versions: Sequence[Version] = ()) -> np.ndarray:
    drawn = np.random.default_rng(_NEW_FOLDS).random(len(split.rows.firsts))
    sample = drawn < MOST_PAIRS / len(split.pair)
    # A tiny subset of a large split must not vanish from the sample.
    for version in versions:
        sample[version.weights.argmax()] = True
    return sample


def _test_split(splits: dict[str, Split], repaired: str) -> Split | None:
    others = (split for name, split in splits.items() if name != repaired)
    test = min(others, key=lambda s: (s.name != "test", not is_test(s.name)), default=None)
    return test and test.only(_sample(test))


def _parts(views: Views, test: Split, scored: np.ndarray) -> dict[str, np.ndarray]:
    queries = {"counterexamples": COUNTEREXAMPLES, "hard": HARD}
    parts = {"all": scored}
    for name, sql in queries.items():
        pairs = views.on(test.name).frame(f"SELECT pair FROM ({sql}) WHERE split = $split")
        parts[name] = scored & test.units_with(pairs["pair"])
    return {name: units for name, units in parts.items() if units.any()}


def prove(
    views: Views, splits: dict[str, Split], versions: list[Version], each: held_out.Each
) -> Proof:
    """`views` are those of the split that was repaired."""
    whole, other = splits[views.split], _test_split(splits, views.split)
    sample = _sample(whole, versions)
    train, test = whole.only(sample), other or whole.only(sample)
    scored = np.ones(len(test.rows.firsts), bool)
    # Each version would be scored against its own labels, so only those that all share count.
    for version in versions if other is None else ():
        scored[test.rows.unit[version.labels[sample[whole.rows.unit]] != test.rows.labels]] = False
    folds, parts = train.rows.folds(np.random.default_rng(_NEW_FOLDS)), _parts(views, test, scored)
    unit, own_groups = train.rows.unit, train.rows.groups[train.rows.firsts]
    test_groups = test.rows.groups[test.rows.firsts]
    bits, accuracy = {}, {}
    with progress("Checking the repair", len(whole.sources) * len(versions)) as advance:
        for source in whole.sources:
            matrix, budget = train.matrix(source), BUDGETS.get(source, Budget())
            limits, tested = {"least": budget.least, "steps": budget.steps}, source in _TESTED
            small, information, right = compact(matrix), {}, {}
            for version in versions:
                rows = replace(train.rows, labels=version.labels[sample[whole.rows.unit]])
                weights = version.weights[sample]
                judged = held_out.by_folds(small, rows, weights[unit], folds, each, **limits)
                information[version.name] = judged.bits, weights
                right[version.name] = judged.right
                if tested and other:
                    model = held_out.fit(matrix, rows, weights[unit], **limits)
                    right[version.name] = held_out.answered(model, test.matrix(source), test.rows)
                advance(1)
            bits[source] = _compared(information, own_groups)
            for part, units in parts.items() if tested else ():
                found = {name: (r[units], np.ones(units.sum())) for name, r in right.items()}
                accuracy[source, part] = _compared(found, test_groups[units])
    return Proof(
        whole.name,
        other.name if other else None,
        versions,
        float(sample.mean()),
        bits,
        accuracy,
        _without_reading(train, test, scored),
        associations.odds_ratios(views, whole, versions),
        associations.new_cues(views, whole, versions),
    )


def _without_reading(train: Split, test: Split, scored: np.ndarray) -> float:
    rows = test.rows
    if rows.correct is None:
        commonest = rows.labels[scored] == np.bincount(train.rows.labels).argmax()
        return float(commonest.sum() / max(len(commonest), 1))
    right = np.bincount(rows.unit, rows.labels == rows.correct)
    return float(np.mean(right / np.bincount(rows.unit)))
