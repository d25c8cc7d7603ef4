"""What every model offers."""

from typing import Final, Protocol

import polars as pl

#: A model with a length limit adds this column, which is true where it did not read the whole pair.
CUT: Final = "cut"


class Model(Protocol):
    def predict(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """One row for each row of `premise` and `hypothesis`, in order.

        A classifier gives `predicted` and, if it can, a probability for each label, in
        `p_entailment` and so on. A scorer gives `predicted_score`. A model may do both.
        """
        ...
