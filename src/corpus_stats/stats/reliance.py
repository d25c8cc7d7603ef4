"""Whether an outcome goes with a cue, within strata, and which of several cues is to blame.

The test is Cochran, Mantel and Haenszel's. Its variance gains whatever the rows of a group share.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np

from corpus_stats.stats.groups import POWER, effective_groups

#: A cue is told from another if it adds this much once the other is known: 5%, one-sided.
_APART = NormalDist().inv_cdf(0.95)
#: With a cue in fewer groups, its effect cannot be told from theirs.
_ENOUGH_GROUPS = 10


def critical(alpha: float) -> float:
    return NormalDist().inv_cdf(1 - alpha / 2)


def shared_variance(terms: np.ndarray, sums: np.ndarray, times: np.ndarray | int = 1) -> float:
    """What rows of one group add to the variance of a sum of terms. It is never counted below 0.

    `sums` has each group's total, and each term stands for `times` rows.
    """
    return max(float(np.square(sums).sum() - (times * np.square(terms)).sum()), 0.0)


def _split(strata: np.ndarray, by: np.ndarray, width: int = 2) -> np.ndarray:
    """Each stratum cut up by values below `width`, and the parts numbered from 0 with no gaps."""
    parts = strata * width
    parts += by
    occurs = np.zeros(parts.max() + 1, bool)
    occurs[parts] = True
    return np.asarray((np.cumsum(occurs, dtype=np.int32) - 1)[parts], np.int64)


@dataclass(frozen=True)
class Cases:
    """Rows that may each stand for several equal ones."""

    #: A row for each cue, and a column for each case.
    fired: np.ndarray
    outcome: np.ndarray
    stratum: np.ndarray
    count: np.ndarray

    def within(self, cues: list[int]) -> np.ndarray:
        """Finer strata, in each of which these cues are constant."""
        strata = self.stratum.astype(np.int64)
        for cue in cues:
            strata = _split(strata, self.fired[cue])
        return strata

    def less_mean(self, values: np.ndarray, strata: np.ndarray) -> np.ndarray:
        means = np.bincount(strata, self.count * values) / np.bincount(strata, self.count).clip(1)
        return np.asarray(values - means[strata])

    @cached_property
    def _having(self) -> list[np.ndarray]:
        return [np.flatnonzero(row) for row in self.fired]

    def scores(self, cues: Iterable[int], strata: np.ndarray) -> Iterator[tuple[float, float]]:
        """For each cue, the excess of the outcome with it, and the variance of that excess."""
        n = np.bincount(strata, self.count).clip(1)
        y = np.bincount(strata, self.count * self.outcome) / n
        spread = y * (1 - y) / (n - 1).clip(1)
        for at in (self._having[cue] for cue in cues):
            count = self.count[at]
            n_cue = np.bincount(strata[at], count, len(n))
            excess = count @ self.outcome[at] - (n_cue * y).sum()
            yield float(excess), float((n_cue * (n - n_cue) * spread).sum())

    def score(self, cue: int, strata: np.ndarray) -> tuple[float, float, np.ndarray]:
        """One cue's excess and variance, and each case's part in the excess."""
        ((excess, variance),) = self.scores([cue], strata)
        terms = self.less_mean(self.fired[cue], strata) * self.less_mean(self.outcome, strata)
        return excess, variance, terms


def _z(excess: float, variance: float) -> float:
    """With a correction for continuity, since errors are often few."""
    size = max(abs(excess) - 0.5, 0) / math.sqrt(variance) if variance > 1e-12 else 0.0
    return math.copysign(size, excess)


class Blame:
    """One kind of error, on the pairs where a model could make it. The strata are gold labels."""

    def __init__(
        self, fired: np.ndarray, erred: np.ndarray, strata: np.ndarray, groups: np.ndarray
    ) -> None:
        from scipy.sparse import csr_array

        code = _split(strata.astype(np.int64), erred)
        for start in range(0, len(fired), 4):
            # Four cues at once, which is quicker than one by one.
            byte = np.zeros(len(code), np.uint8)
            for row in fired[start : start + 4]:
                byte = byte * 2 + row
            code = _split(code, byte, 16)
        example = np.zeros(code.max() + 1, np.int64)
        example[code] = np.arange(len(code))
        self.cases = Cases(
            fired.take(example, axis=1), erred[example], strata[example], np.bincount(code)
        )
        # Only rows with company in their group can add to a variance.
        shared = np.bincount(groups) > 1
        together = shared[groups]
        cells = (np.cumsum(shared) - 1)[groups[together]], code[together]
        #: How many rows of each case are in each such group, and in all of them.
        self._members = csr_array((np.ones(len(cells[0])), cells), (shared.sum(), len(example)))
        self._together = self._members.sum(axis=0)
        self._effects: dict[int, float] = {}

    def _shared(self, terms: np.ndarray) -> float:
        return shared_variance(terms, self._members @ terms, self._together)

    def z(self, cue: int, given: list[int]) -> float:
        """How far errors go with a cue, among pairs that are alike in the `given` cues."""
        excess, variance, terms = self.cases.score(cue, self.cases.within(given))
        return _z(excess, variance + self._shared(terms))

    def design_effect(self, cue: int) -> float:
        """How far groups inflate the variance of a cue's effect, which itself must not count."""
        if cue not in self._effects:
            has = self.cases.fired[cue]
            if effective_groups(self._members @ has) >= _ENOUGH_GROUPS:
                terms = self.cases.less_mean(has, self.cases.stratum)
                terms *= self.cases.less_mean(self.cases.outcome, self.cases.stratum * 2 + has)
                variance = float(np.square(terms) @ self.cases.count)
            else:
                _, variance, terms = self.cases.score(cue, self.cases.stratum)
            shared = self._shared(terms)
            self._effects[cue] = 1 + shared / variance if variance > 1e-12 else 1.0
        return self._effects[cue]

    def _rough_z(self, cues: list[int], strata: np.ndarray) -> np.ndarray:
        """As `z`, but quicker: groups are taken to matter as much as they do with nothing given."""
        scores = zip(cues, self.cases.scores(cues, strata), strict=True)
        return np.array([_z(excess, v * self.design_effect(cue)) for cue, (excess, v) in scores])

    def explanation(self, threshold: float) -> list[int]:
        """The cues that account for the errors: added strongest first, and dropped if idle."""
        chosen: list[int] = []
        strata, rest = self.cases.stratum, list(range(len(self.cases.fired)))
        while rest:
            strength = abs(self._rough_z(rest, strata))
            if max(strength) < threshold:
                break
            chosen.append(rest.pop(int(np.argmax(strength))))
            strata = _split(strata, self.cases.fired[chosen[-1]])
        for cue in chosen[::-1]:
            others = [other for other in chosen if other != cue]
            if abs(self._rough_z([cue], self.cases.within(others))[0]) < _APART:
                chosen = others
        return chosen

    def culprits(self, suspects: list[int], threshold: float) -> dict[int, list[int]]:
        """Those of the suspects that the other cues do not explain away, each with its twins.

        A twin would serve as well: with it known, the cue adds nothing that chance could not.
        """
        chosen = self.explanation(threshold)
        found: dict[int, list[int]] = {}
        for cue in chosen:
            others = [other for other in chosen if other != cue]
            strata = self.cases.within(others)
            rivals = range(len(self.cases.fired)) if cue in suspects else suspects
            rest = [other for other in rivals if other not in chosen]
            twins = [
                other
                for other, z in zip(rest, self._rough_z(rest, strata), strict=True)
                if z > _APART
                and self._rough_z([cue], strata * 2 + self.cases.fired[other])[0] < _APART
            ]
            named = [cue, *twins]
            if set(named) & set(suspects) and self.z(cue, others) >= threshold:
                for one in set(named) & set(suspects):
                    found[one] = sorted({*found.get(one, ()), *named} - {one})
        return found


def detectable(n_with: float, n_without: float, rate: float, threshold: float) -> float | None:
    """The least rise from `rate` that a test would probably find, by Cohen's arcsine rule."""
    if not n_with or not n_without:
        return None
    reach = (threshold + NormalDist().inv_cdf(POWER)) * math.sqrt(1 / n_with + 1 / n_without) / 2
    angle = math.asin(math.sqrt(rate)) + reach
    return math.sin(angle) ** 2 - rate if angle < math.pi / 2 else None
