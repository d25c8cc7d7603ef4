"""A hypothesis made long by a sentence that the premise has too."""

from random import Random

from corpus_stats.cues.edits.edit import Arms, Edit, Texts
from corpus_stats.cues.edits.sentences import filled, slots

_FRAMES = (
    "The {building} in {town} is said to be very {quality}.",
    "The {official} from {town} inspected the {building} last winter.",
    "Last year the {official} bought the {building} in {town}.",
    "The {official} asked the {building} in {town} about its {part}.",
)


def _draw(pair: Texts, random: Random) -> Arms:
    sentence = filled(random.choice(_FRAMES), slots(pair, random))
    return Arms(Texts(sentence, sentence), Texts(sentence, ""))


EDITS = [
    Edit(
        "long_hypothesis",
        "Both sides gain a sentence. Under the placebo only the premise does, so the two arms "
        "differ in overlap as well as in length.",
        _draw,
        "premise",
    )
]
