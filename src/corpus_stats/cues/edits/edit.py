"""What an edit is, and what the edits share."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import Literal, NamedTuple


class Texts(NamedTuple):
    premise: str
    hypothesis: str


class Arms(NamedTuple):
    """What each side of a pair gains, with the cue and under the placebo."""

    cue: Texts
    placebo: Texts
    #: Which of the edit's placebos this is. An effect must not hang on one of them.
    variant: str = ""


#: Where a sentence goes. An unrelated one keeps any label on both sides, an inference label in the
#: premise alone, and in the hypothesis alone every inference label but entailment.
Place = Literal["both", "premise", "hypothesis"]
_WHERE = {
    "both": "Both sides gain",
    "premise": "The premise gains",
    "hypothesis": "The hypothesis gains",
}


@dataclass(frozen=True)
class Edit:
    name: str
    description: str
    #: Draws the sentences for a pair. None means that it cannot edit that pair.
    draw: Callable[[Texts, Random], Arms | None]
    #: Of the places that its arms use, the one that keeps the fewest labels.
    place: Place = "both"
    #: Whether the description only says what is gained, and is to follow the words for its place.
    is_gain: bool = False

    def described(self, single: bool) -> str:
        """`single` says that the corpus has one text a row."""
        where = "The text gains" if single and self.place == "both" else _WHERE[self.place]
        return f"{where} {self.description}" if self.is_gain else self.description


def placed(with_cue: str, placebo: str, place: Place, variant: str = "") -> Arms:
    def gain(text: str) -> Texts:
        return Texts(text * (place != "hypothesis"), text * (place != "premise"))

    return Arms(gain(with_cue), gain(placebo), variant)


def applied(pair: Texts, gains: Texts) -> Texts:
    """The pair with the sentences at its ends. A single text stays without a premise."""
    premise = _extended(pair.premise, gains.premise) if pair.premise.strip() else pair.premise
    return Texts(premise, _extended(pair.hypothesis, gains.hypothesis))


def _extended(text: str, sentence: str) -> str:
    """The text gets its full stop even if it gains nothing, so that the arms agree in that."""
    text = text.rstrip()
    unspaced = re.search(r"[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]$", text)
    if text[-1:].isalnum():
        text += "。" if unspaced else "."
    return text + ("" if unspaced or not sentence else " ") + sentence


@lru_cache(maxsize=512)
def stems(*texts: str) -> frozenset[str]:
    """The starts of the longer words, by which two texts are judged to be about one thing."""
    words = re.findall(r"[^\W\d_]{4,}", " ".join(texts).lower())
    return frozenset(word.removesuffix("s")[:5] for word in words)
