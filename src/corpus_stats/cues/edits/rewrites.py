"""Changes to an example's own words, which need no cue's code to confirm them."""

import math
import re
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from corpus_stats.cues.edits.edit import Texts
from corpus_stats.cues.edits.sentences import filled, slots
from corpus_stats.schema import CORRECT

DELETE = "delete:"
WORD = r"[^\W\d_]+(?:['’-][^\W\d_]+)*"
_UNSPACED = r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]"
#: (pair, premises to draw from, random) -> its two arms, or None if it cannot be changed.
Change = Callable[[Texts, Sequence[str], Random], tuple[Texts, Texts] | None]


@dataclass(frozen=True)
class Rewrite:
    name: str
    in_words: str
    description: str
    change: Change
    #: The answer that the first arm is said to move. Without one it is a check: any change counts.
    target_label: str | None = None
    direction: str | None = None
    #: What a model is said to use, if the answer moves.
    tests: str | None = None
    arms: tuple[str, str] = ("changed", "original")
    #: A pattern that an example must have.
    needs: str = ""


def _shuffled(pair: Texts, _: Sequence[str], random: Random) -> tuple[Texts, Texts]:
    def shuffled(text: str) -> str:
        """The last mark stays last, so that both arms have the same tokens."""
        body = text.rstrip().rstrip(".!?")
        words = body.split()
        return " ".join(random.sample(words, len(words))) + text.rstrip()[len(body) :]

    return Texts(*map(shuffled, pair)), pair


def _other_premise(pair: Texts, premises: Sequence[str], random: Random) -> tuple[Texts, Texts]:
    return pair._replace(premise=random.choice(premises)), pair


def _distracted(pair: Texts, _: Sequence[str], random: Random) -> tuple[Texts, Texts]:
    words = slots(pair, random) | {"n": str(random.randint(23, 97))}
    sentence = filled("The {building} in {town} is {n} years old.", words)
    return pair._replace(hypothesis=f"{sentence} {pair.hypothesis}"), pair


SHUFFLED = Rewrite(
    "shuffled_words", "shuffling the words", "The words of each text are shuffled.", _shuffled
)
OTHER_PREMISE = Rewrite(
    "other_premise",
    "another pair's premise",
    "The hypothesis gets another pair's premise.",
    _other_premise,
)
UNRELATED = Rewrite(
    "unrelated_sentence",
    "an unrelated sentence",
    "The question starts with a sentence such as “The bakery in Oslo is 47 years old”.",
    _distracted,
    CORRECT,
    "against",
    "unrelated_sentence",
)


def pattern_of(word: str) -> str:
    """For Python and for Polars. A contraction such as n't hangs on another word."""
    escaped = re.sub(r"([.^$*+?()\[\]{}|\\])", r"\\\1", word).replace("'", "['’]")
    start, end = (
        r"\b" if char.isalnum() and not re.match(_UNSPACED, char) else ""
        for char in (word[0], word[-1])
    )
    return "(?i)" + ("" if word == "n't" else start) + escaped + end


def deletion(
    word: str, label: str, tests: str, counts: Mapping[str, int], telling: Container[str]
) -> Rewrite:
    """`counts` says how many examples have each word, and `telling` which give a label away."""
    pattern = re.compile(pattern_of(word))
    frequency = math.log(counts.get(word.lower(), 1))

    def both(text: str, random: Random) -> tuple[str, str] | None:
        own = [found.span() for found in pattern.finditer(text)]
        others = [
            found
            for found in re.finditer(WORD, text)
            if found[0].lower() not in telling
            and not any(start < found.end() and found.start() < end for start, end in own)
        ]
        if len(others) < len(own):
            return None

        def unlikeness(found: re.Match[str]) -> float:
            return abs(math.log(counts.get(found[0].lower(), 1)) - frequency) + random.random()

        like = sorted(others, key=unlikeness)[: len(own)]
        return _without(text, sorted(found.span() for found in like)), _without(text, own)

    def change(pair: Texts, _: Sequence[str], random: Random) -> tuple[Texts, Texts] | None:
        first, second = both(pair.premise, random), both(pair.hypothesis, random)
        if not (first and second):
            return None
        return Texts(first[0], second[0]), Texts(first[1], second[1])

    description = (
        f"“{word}” is deleted wherever it stands. Under the placebo it is kept, and as many other "
        "words are deleted, which are about as common and give no label away."
    )
    arms = ("kept", "deleted")
    name, in_words = DELETE + word, f"“{word}” where it stands"
    return Rewrite(name, in_words, description, change, label, "to", tests, arms, pattern.pattern)


def _without(text: str, spans: Sequence[tuple[int, int]]) -> str:
    """Each word takes one space with it."""
    for start, end in reversed(spans):
        before, after = text[:start], text[end:]
        if before.endswith(" "):
            before = before[:-1]
        elif not before[-1:].isalnum():
            after = after.removeprefix(" ")
        text = before + after
    return text
