"""How far scorers agree."""

from collections.abc import Iterable, Sequence


def krippendorff_alpha(units: Iterable[Sequence[float]], *, interval: bool) -> float | None:
    """1 for full agreement and 0 for chance. Each unit holds the scores that one row got.

    `interval` weighs a disagreement by its size, squared. None if all the scores are the same.
    """
    from nltk.metrics import AnnotationTask, binary_distance, interval_distance

    # Rounded, as NLTK's time grows with the square of the number of distinct scores.
    pairable = enumerate(unit for unit in units if len(unit) > 1)
    scores = [(who, row, round(x, 3)) for row, unit in pairable for who, x in enumerate(unit)]
    task = AnnotationTask(scores, interval_distance if interval else binary_distance)
    return task.alpha() if len(task.K) > 1 else None
