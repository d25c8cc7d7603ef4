"""The paired test of two models' accuracies."""

import numpy as np

from corpus_stats.stats import groups, significance
from corpus_stats.stats.reliance import shared_variance
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import read

_MANY_GROUPS = 30
#: The measure, n, only_first, only_second, difference and p_value.
Test = tuple[str, int, int | None, int | None, float | None, float | None]


def credits(answers: list[File], n: int) -> np.ndarray:
    """A model's credit for each of a split's `n` examples, or NaN where it was not judged."""
    judged = read(answers).select("example", "credit").drop_nulls().collect()
    found = np.full(n, np.nan, np.float32)
    found[judged["example"].to_numpy()] = judged["credit"].to_numpy()
    return found


def accuracies(first: np.ndarray, second: np.ndarray, group: np.ndarray) -> Test | None:
    """From two models' `credits`, and each example's group."""
    both = ~np.isnan(first - second)
    if not (n := int(both.sum())):
        return None
    lead, group = (first - second)[both].astype(float).round(6), group[both]
    ahead, behind = int((lead > 0).sum()), int((lead < 0).sum())
    p_value = significance.mcnemar_exact(ahead, behind)
    # Among few groups, what their rows share can come out as nothing by chance.
    few = groups.effective_groups(np.bincount(group)) < min(_MANY_GROUPS, n)
    terms = lead - lead.mean()
    shared = shared_variance(terms, np.bincount(group, terms)) > 1e-6
    # McNemar's test sees only who is ahead, and not by how much where ties shared the credit.
    if few or shared or not lead.std() or (lead % 1).any():
        grouped = groups.mean(lead, group)
        p_value = max(p_value, grouped.p_value if grouped.error else 0.5**grouped.freedom)
    return "accuracy", n, ahead, behind, float(lead.sum()) / n, p_value
