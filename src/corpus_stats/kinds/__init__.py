"""The three kinds of corpus, and the words for the rows of each. All are stored as pairs.

An item is a run of pairs, one an option: the question is the premise, and the option the
hypothesis. A single text is a hypothesis with an empty premise.
"""

from dataclasses import dataclass
from typing import Final, Literal

Kind = Literal["pairs", "items", "texts"]
#: The two labels of an item's options.
CORRECT: Final = "correct"
INCORRECT: Final = "incorrect"
#: The column of predictions that holds a judge's answers to the options in reverse order.
SWAPPED: Final = "predicted_swapped"


@dataclass(frozen=True)
class Words:
    """Singular nouns in lower case."""

    #: One row of `pairs`, and one record of the user's file.
    row: str
    record: str
    #: None where there is no such side, and so nothing may be said of it.
    premise: str | None
    hypothesis: str


_WORDS = {
    "pairs": Words("pair", "pair", "premise", "hypothesis"),
    "items": Words("option", "item", "question", "option"),
    "texts": Words("text", "text", None, "text"),
}


def words(kind: Kind) -> Words:
    return _WORDS[kind]
