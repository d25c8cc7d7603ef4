"""For each cue, gold label and answer: does a model give that answer more often with the cue?"""

import numpy as np
import polars as pl

from corpus_stats.schema import FEW_PAIRS, MANY_LABELS
from corpus_stats.stages.labelled import Rows
from corpus_stats.stats import significance
from corpus_stats.stats.groups import effective_groups, two_sided

_SIZES = ("k_with", "n_with", "k_without", "n_without")
_SCHEMA = {
    **dict.fromkeys(("cue", "gold", "predicted"), pl.String),
    **dict.fromkeys(_SIZES, pl.Int64),
    **dict.fromkeys(("design_effect", "grouped_p"), pl.Float64),
}


def _one_gold(
    fired: np.ndarray, said: np.ndarray, groups: np.ndarray, answers: np.ndarray
) -> dict[str, np.ndarray]:
    """Columns with a row for each cue and each of `answers`, from the pairs of one gold label."""
    gave = said == answers[:, None]
    n, k, packed = len(said), gave.sum(axis=1), np.packbits(fired, axis=1)
    n_with = np.bitwise_count(packed).sum(axis=1, dtype=int, keepdims=True)
    k_with = np.column_stack(
        [np.bitwise_count(packed & row).sum(axis=1, dtype=int) for row in np.packbits(gave, axis=1)]
    )
    cue_share, share = n_with / max(n, 1), k / max(n, 1)
    variance = n * cue_share * (1 - cue_share) * share * (1 - share)

    # A test asks how groups inflate the variance if the cue has no effect, and an interval how
    # they do around the effect that it has.
    groups = (np.cumsum(np.bincount(groups) > 0, dtype=np.int32) - 1)[groups]
    sizes, shared = np.bincount(groups), np.zeros((2, *k_with.shape))
    together = np.flatnonzero(sizes[groups] > 1)
    with_cue, without = k_with / n_with.clip(1), (k - k_with) / (n - n_with).clip(1)
    if len(together):
        together = together[np.argsort(groups[together], kind="stable")]
        starts = np.flatnonzero(np.diff(groups[together], prepend=-1))
        outcomes = gave.take(together, axis=1)
        for cue, row in enumerate(fired):
            has = row[together]
            own = np.where(has, with_cue[cue, :, None], without[cue, :, None])
            for i, expected in enumerate((share[:, None], own)):
                terms = (has - cue_share[cue]) * (outcomes - expected)
                sums = np.add.reduceat(terms, starts, axis=1)
                shared[i, cue] = np.square(sums).sum(axis=1) - np.square(terms).sum(axis=1)
    around = (1 - cue_share) ** 2 * k_with * (1 - with_cue) + cue_share**2 * (k - k_with) * (
        1 - without
    )
    alone = np.array([variance, around])
    effect, spread = 1 + np.divide(shared, alone, out=np.zeros_like(shared), where=alone > 0).clip(
        0
    )
    # Residuals say little where the cue is in few groups, or always brings the same answer.
    enough = np.array([effective_groups(np.bincount(groups[row])) for row in fired]) >= FEW_PAIRS
    spread = np.where(enough[:, None] & (k_with % n_with.clip(1) > 0), spread, effect)
    z = (k_with - n_with * share) / np.sqrt(effect * variance).clip(1e-12)
    grouped_p = np.where(effect > 1, two_sided(z, effective_groups(sizes) - 1), 0)
    columns = (k_with, n_with, k - k_with, n - n_with, spread.round(9), grouped_p)
    names = (*_SIZES, "design_effect", "grouped_p")
    return {
        name: np.broadcast_to(column, k_with.shape).ravel()
        for name, column in zip(names, columns, strict=True)
    }


def reliance_tests(
    rows: Rows, said: np.ndarray, labels: list[str], names: list[str]
) -> pl.DataFrame:
    """`said` is each row's position in `names`, of which the last is no label and is not tested."""
    frames = [pl.DataFrame(schema=_SCHEMA)]
    for gold, label in enumerate(labels if len(said) and rows.cues else ()):
        own = rows.label == gold
        # With many labels, most confusions never happen, and would only fill memory.
        usual = [gold] if len(labels) > MANY_LABELS else range(len(labels))
        given = np.flatnonzero(np.bincount(said[own] if len(labels) > MANY_LABELS else said))
        answers = np.union1d(usual, given)
        answers = answers[answers < len(names) - 1]
        columns = {
            "cue": np.repeat(rows.cues, len(answers)),
            "gold": [label] * (len(rows.cues) * len(answers)),
            "predicted": [names[answer] for answer in answers] * len(rows.cues),
        }
        found = _one_gold(rows.fired.compress(own, 1), said[own], rows.group[own], answers)
        frames.append(pl.DataFrame(columns | found, schema=_SCHEMA))
    tests = pl.concat(frames)
    exact = (significance.fisher_exact(*table) for table in tests.select(_SIZES).iter_rows())
    p_values = [
        None if p is None else max(p, grouped)
        for p, grouped in zip(exact, tests["grouped_p"], strict=True)
    ]
    return tests.drop("grouped_p").with_columns(
        p_value=pl.Series(p_values, dtype=pl.Float64),
        p_adjusted=pl.Series(significance.holm(p_values), dtype=pl.Float64),
    )
