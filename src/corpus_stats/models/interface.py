"""What every model offers."""

from typing import Protocol

import polars as pl


class Model(Protocol):
    def predict(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """One row for each row of `premise` and `hypothesis`, in order.

        A classifier gives `predicted` and a probability for each label, in `p_entailment` and so
        on. A scorer gives `predicted_score`. A model may do both.
        """
        ...
