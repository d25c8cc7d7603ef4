"""Measure a repair beside the original and a control, with new models on new folds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

from corpus_stats import kinds
from corpus_stats.analyses.repairs import associations
from corpus_stats.analyses.repairs.split import Split, compact
from corpus_stats.analyses.repairs.targets import Target
from corpus_stats.analyses.repairs.versions import RESULT, Version
from corpus_stats.messages import progress
from corpus_stats.stages.fitting import BUDGETS, Budget
from corpus_stats.stats import groups, held_out, raking
from corpus_stats.workspace.views import Views

#: The models of a proof see about this many of a split's pairs, which bounds time and memory.
MOST_PAIRS = 100_000
#: The repairs draw their folds from the seed 0.
_NEW_FOLDS = 1
#: The source of bits that is made of the cues aimed at.
AIMED = "aimed"
HARD = """
    SELECT split, pair FROM answers JOIN stored.examples USING (corpus, split, example)
    WHERE answers.model = 'hypothesis_only' AND credit < 1"""
#: What an accuracy is of. `partial` is that of the hypothesis-only model, on all.
Slice = Literal["all", "partial", "hard", "independent", "against", "holds", "labels", "worst"]


@dataclass(frozen=True)
class Aim:
    #: The sources of information that are to hold less. None, where cues were named.
    sources: Sequence[str]
    targets: Sequence[Target]
    #: The splits to test models on. The repaired split itself is tested by folds.
    tests: Sequence[str]


@dataclass(frozen=True)
class Compared:
    """One figure for each version, and how far the result's is above each of the others'."""

    values: dict[str, float]
    gains: dict[str, groups.Mean]
    #: How many units it is measured on.
    n: int = 0


@dataclass(frozen=True)
class Score:
    test: str
    of: Slice
    cue: str | None
    figure: Compared


@dataclass(frozen=True)
class Proof:
    split: str
    aim: Aim
    versions: list[Version]
    #: The share of the split that the models saw.
    sampled: float
    bits: dict[str, Compared]
    scores: list[Score]
    #: What always giving the commonest answer scores on each test.
    majority: dict[str, float]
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


def _slices(views: Views, test: Split, aim: Aim) -> Iterator[tuple[Slice, str | None, np.ndarray]]:
    """A weight for each unit of the test, for each accuracy."""
    every, valid = np.ones(len(test.rows.firsts), bool), [t for t in aim.targets if t.valid]
    yield "all", None, every
    # Of a single text, the hard ones are just those that the original's own model gets wrong.
    if aim.sources and kinds.of(views).sides.premise:
        hard = views.on(test.name).frame(f"SELECT pair FROM ({HARD}) WHERE split = $split")
        yield "hard", None, test.units_with(hard["pair"])
    if valid and not aim.sources:
        yield "independent", None, raking.fair([t.fired(test) for t in valid], test.rows)
    for target in valid:
        applies, has_label = target.outcomes(test)
        yield "against", target.cue, (against := applies & (has_label != target.favours))
        yield "holds", target.cue, applies & (has_label == target.favours)
        # A cue with no counterexample misleads nowhere, and to unlearn it can only lose there.
        if test.rows.correct is None and against.any():
            sizes = np.bincount(test.rows.labels, applies)
            yield "labels", target.cue, applies / sizes[test.rows.labels].clip(1)


def _worst(test: Split, target: Target, right: dict[str, np.ndarray]) -> Compared:
    """Each version's lowest accuracy in any cell of the cue and the label."""
    applies, has_label = target.outcomes(test)
    cell = (test.rows.labels if test.rows.correct is None else has_label) * 2 + applies
    sizes = np.bincount(cell)
    lowest = {
        n: (np.bincount(cell, own) / sizes.clip(1))[sizes > 0].min() for n, own in right.items()
    }
    return Compared(lowest, {}, len(cell))


def _scores(
    views: Views, test: Split, aim: Aim, right: dict[str, dict[str, np.ndarray]]
) -> Iterator[Score]:
    """`right` is by the model's source, and then by version."""
    group = test.rows.groups[test.rows.firsts]

    def compared(source: str, weights: np.ndarray) -> Compared:
        used = weights > 0
        found = {name: (own[used], weights[used] * 1.0) for name, own in right[source].items()}
        return _compared(found, group[used])

    for of, cue, weights in _slices(views, test, aim):
        if weights.any():
            yield Score(test.name, of, cue, compared("pair", weights))
    for target in (t for t in aim.targets if t.valid and t.outcomes(test)[0].any()):
        yield Score(test.name, "worst", target.cue, _worst(test, target, right["pair"]))
    if "hypothesis" in right:
        yield Score(test.name, "partial", None, compared("hypothesis", np.ones(len(group))))


def prove(
    views: Views, splits: dict[str, Split], versions: list[Version], aim: Aim, each: held_out.Each
) -> Proof:
    """`views` are those of the split that was repaired."""
    whole, two_texts = splits[views.split], bool(kinds.of(views).sides.premise)
    sample = _sample(whole, versions)
    train, reworded = whole.only(sample), versions[1].split is not whole
    tests = {n: train if n == whole.name else splits[n].only(_sample(splits[n])) for n in aim.tests}
    folds, unit = train.rows.folds(np.random.default_rng(_NEW_FOLDS)), train.rows.unit
    tested = ["pair", *["hypothesis"] * (two_texts and "hypothesis" in aim.sources)]
    sources = [*whole.sources, *[AIMED] * bool(aim.targets and not aim.sources and not reworded)]
    bits, right = (
        {},
        {name: {source: dict[str, np.ndarray]() for source in tested} for name in tests},
    )
    with progress("Checking the repair", len(sources) * len(versions)) as advance:
        for source in sources:
            budget, information = BUDGETS.get(source, Budget()), {}
            limits = {"least": budget.least, "steps": budget.steps}
            others = {
                n: t.matrix(source) for n, t in tests.items() if t is not train and source in tested
            }
            for version in versions:
                weights = version.weights[sample]
                if source == AIMED:
                    matrix = np.column_stack([target.fired(train) for target in aim.targets])
                elif version is versions[0] or reworded:
                    matrix = version.split.only(sample).matrix(source)
                if source != "pair" or whole.name in tests:
                    small = compact(matrix)
                    judged = held_out.by_folds(
                        small, train.rows, weights[unit], folds, each, **limits
                    )
                    information[version.name] = judged.bits, weights
                    if source in tested and whole.name in tests:
                        right[whole.name][source][version.name] = judged.right
                if others:
                    model = held_out.fit(matrix, train.rows, weights[unit], **limits)
                for name, own in others.items():
                    right[name][source][version.name] = held_out.answered(
                        model, own, tests[name].rows
                    )
                advance(1)
            if source != "pair":
                bits[source] = _compared(information, train.rows.groups[train.rows.firsts])
    return Proof(
        whole.name,
        aim,
        versions,
        float(sample.mean()),
        bits,
        [score for name, test in tests.items() for score in _scores(views, test, aim, right[name])],
        {name: _without_reading(train, test) for name, test in tests.items()},
        pl.DataFrame() if reworded else associations.odds_ratios(views, whole, versions),
        pl.DataFrame() if reworded else associations.new_cues(views, whole, versions),
    )


def _without_reading(train: Split, test: Split) -> float:
    rows = test.rows
    if rows.correct is None:
        return float(np.mean(rows.labels == np.bincount(train.rows.labels).argmax()))
    right = np.bincount(rows.unit, rows.labels == rows.correct)
    return float(np.mean(right / np.bincount(rows.unit)))
