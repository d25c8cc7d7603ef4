"""The names and constants that every layer shares."""

from collections.abc import Iterable
from typing import Final, Literal, NamedTuple

ENTAILMENT: Final = "entailment"
NEUTRAL: Final = "neutral"
CONTRADICTION: Final = "contradiction"
NON_ENTAILMENT: Final = "non-entailment"
INFERENCE_LABELS: Final = (ENTAILMENT, NEUTRAL, CONTRADICTION, NON_ENTAILMENT)

TRAIN: Final = "train"
ALL: Final = "all"
SIDES: Final = ("premise", "hypothesis")
Side = Literal["premise", "hypothesis"]
#: What a manifest calls each kind of corpus. `kinds.of` gives the kind itself.
KindName = Literal["pairs", "items", "texts", "questions"]
#: The two labels of an item's options.
CORRECT: Final = "correct"
INCORRECT: Final = "incorrect"
#: The column of predictions that holds a judge's answers to the options in reverse order.
SWAPPED: Final = "predicted_swapped"
#: Columns of predictions: a file's own verdict, and whether a reply hit the token limit.
REPORTED: Final = "reported_credit"
TRUNCATED: Final = "truncated"
#: A stored column of the predictions for open questions: the answer that was read from the reply.
FINAL_ANSWER: Final = "final_answer"
#: What stands between the reference answers of an open question.
OR: Final = " | "
#: The models that a full run fits. No model of the user's may take one of these names.
BASELINES: Final = ("majority", "hypothesis_only", "paper_cues", "all_cues", "blind_guesser")
#: What `by` is given for a corpus without parts, whose files stay splits however many they are.
NO_PARTS: Final = "none"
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


def named_for_training(split: str) -> bool:
    """Whether it is train, or the likes of train_r1. SQL has a macro of this name."""
    return split.partition("_")[0] == TRAIN


class Sides(NamedTuple):
    """What a corpus calls the two texts of a pair. One with no premise has None for it."""

    premise: str | None = "premise"
    hypothesis: str = "hypothesis"


PAIR_SIDES: Final = Sides()


def in_label_order(labels: Iterable[str]) -> list[str]:
    """Distinct labels in the order of every table and chart: inference labels first."""
    distinct = set(labels)
    known = [label for label in INFERENCE_LABELS if label in distinct]
    return [*known, *sorted(distinct.difference(known))]
