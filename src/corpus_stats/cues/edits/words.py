"""A sentence with a word, against the same sentence with a like word that is no cue."""

from collections.abc import Container, Sequence
from random import Random

from corpus_stats.cues.edits.edit import Arms, Edit, Place, Texts, placed
from corpus_stats.cues.edits.sentences import filled, slots
from corpus_stats.cues.edits.word_classes import QUOTED, USES


def of_words(
    name: str, words: Sequence[str], place: Place, telling: Container[str], qualities: list[str]
) -> Edit:
    """`telling` are the words that give a label away in this corpus, and so make no placebo."""
    listed = {word.lower() for word in words}

    def usage(word: str) -> tuple[list[str], tuple[str, ...]]:
        for like, frames in (USES.get(word.lower(), QUOTED), QUOTED):
            if free := [other for other in like if other not in telling and other not in listed]:
                return free, frames
        return QUOTED

    def sentences(word: str, pair: Texts, random: Random) -> tuple[str, str, str]:
        like, frames = usage(word)
        frame, others = random.choice(frames), slots(pair, random, qualities)
        placebo = " ".join(random.choice(like) for _ in word.split())
        one, other = (filled(frame, others | {"word": own}) for own in (word, placebo))
        return one, other, placebo.partition(" ")[0]

    def draw(pair: Texts, random: Random) -> Arms:
        one, other, variant = sentences(random.choice(words), pair, random)
        return placed(one, other, place, variant)

    one, other, _ = (text.rstrip(".") for text in sentences(words[0], Texts("", ""), Random(0)))
    description = f"a sentence such as “{one}”. The placebo is “{other}”."
    return Edit(name, description, draw, place, is_gain=True)
