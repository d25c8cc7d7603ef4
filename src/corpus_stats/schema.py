"""The names and constants that every layer shares."""

from collections.abc import Iterable
from typing import Final, Literal

ENTAILMENT: Final = "entailment"
NEUTRAL: Final = "neutral"
CONTRADICTION: Final = "contradiction"
NON_ENTAILMENT: Final = "non-entailment"
INFERENCE_LABELS: Final = (ENTAILMENT, NEUTRAL, CONTRADICTION, NON_ENTAILMENT)

TRAIN: Final = "train"
ALL: Final = "all"
SIDES: Final = ("premise", "hypothesis")
Side = Literal["premise", "hypothesis"]
#: The models that every full run fits, and what each is.
BASELINES: Final = {
    "majority": "always the commonest label",
    "hypothesis_only": "the hypothesis's words, without the premise",
    "paper_cues": "the paper's three cues alone",
    "all_cues": "every cue, discovered ones included",
}

#: The family-wise error rate behind "significant", and each sentence on errors or differences.
ALPHA: Final = 0.01
#: A rate from fewer pairs than this is shown as "too few pairs".
FEW_PAIRS: Final = 10
#: Whatever is fitted on a training split is scored on it in this many folds.
FOLDS: Final = 3
#: With more labels than this, whatever would grow with their square is left sparse.
MANY_LABELS: Final = 30
#: Rows in one unit of per-pair work. It bounds memory, and never changes a result.
SHARD_ROWS: Final = 100_000
#: A model's probability for a label is in the column of this prefix and the label.
PROBABILITY_PREFIX: Final = "p_"
#: What is predicted where an answer names no label and counts as wrong. It is not a label.
UNPARSED: Final = "(unparsed)"


def in_label_order(labels: Iterable[str]) -> list[str]:
    """Distinct labels in the order of every table and chart: inference labels first."""
    distinct = set(labels)
    known = [label for label in INFERENCE_LABELS if label in distinct]
    return [*known, *sorted(distinct.difference(known))]
