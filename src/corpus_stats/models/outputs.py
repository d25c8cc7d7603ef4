"""A classifier's probabilities as ordinary predictions."""

from collections.abc import Sequence

import numpy as np
import numpy.typing as npt
import polars as pl

from corpus_stats.schema import PROBABILITY_PREFIX, in_label_order


def classified(probabilities: npt.ArrayLike, labels: Sequence[str]) -> pl.DataFrame:
    """`predicted` and a column for each label, from a row of probabilities for each pair."""
    table = np.asarray(probabilities, dtype=np.float64).reshape(-1, len(labels))
    columns = {
        PROBABILITY_PREFIX + label: table[:, labels.index(label)]
        for label in in_label_order(labels)
    }
    predicted = pl.Series(labels, dtype=pl.String).gather(table.argmax(axis=1))
    return pl.DataFrame({"predicted": predicted, **columns})
