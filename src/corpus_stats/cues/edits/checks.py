"""Two changes that do not keep the label, and show what a model is sensitive to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from corpus_stats.cues.edits.edit import Texts


@dataclass(frozen=True)
class Check:
    name: str
    description: str
    #: (pair, premises to draw from, random) -> the changed pair.
    change: Callable[[Texts, Sequence[str], Random], Texts]
    needs_premise: bool = False


def _shuffled(pair: Texts, _: Sequence[str], random: Random) -> Texts:
    def shuffled(text: str) -> str:
        """The last mark stays last, so that both arms have the same tokens."""
        body = text.rstrip().rstrip(".!?")
        words = body.split()
        return " ".join(random.sample(words, len(words))) + text.rstrip()[len(body) :]

    return Texts(*map(shuffled, pair))


def _other_premise(pair: Texts, premises: Sequence[str], random: Random) -> Texts:
    return pair._replace(premise=random.choice(premises))


CHECKS = (
    Check("shuffled_words", "The words of each text are shuffled.", _shuffled),
    Check("other_premise", "The hypothesis gets another pair's premise.", _other_premise, True),
)
