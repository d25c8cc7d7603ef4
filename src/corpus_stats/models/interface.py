"""What every model offers."""

from typing import Final, Protocol

import polars as pl

#: A model with a length limit adds this column, which is true where it did not read the whole pair.
CUT: Final = "cut"
#: The options of a whole item, and a model's score for each.
OPTIONS: Final = "options"
SCORES: Final = "scores"
#: What a model wrote, and why it ended: stop or length. Both are null where a request failed.
REPLY: Final = "response"
FINISH: Final = "finish_reason"


class Model(Protocol):
    def predict(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """One row for each row of `premise` and `hypothesis`, in order.

        A classifier gives `predicted` and, if it can, a probability for each label, in
        `p_entailment` and so on. A scorer gives `predicted_score`. A model may do both. One that is
        given `options` gives a letter as `predicted`, or `scores`, or both.
        """
        ...


def answered(predictions: pl.DataFrame) -> pl.DataFrame:
    """Without the rows whose request failed, which are no answers at all."""
    return predictions.drop_nulls(FINISH) if FINISH in predictions.columns else predictions
