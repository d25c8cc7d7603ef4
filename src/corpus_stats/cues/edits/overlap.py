"""A passage that both sides share word for word, against one that they share in meaning."""

import re
from random import Random

from corpus_stats.cues.edits.edit import Arms, Edit, Texts, stems
from corpus_stats.cues.overlap import HIGH

#: A sentence, and a paraphrase of as many words that entails it.
_PARAPHRASES = [
    tuple(row.split(" | "))
    for row in (
        "The lecture begins at noon. | The talk starts at midday.",
        "Taxes rose sharply last autumn. | Taxation increased steeply last fall.",
        "The firm bought several trucks. | The company purchased multiple lorries.",
        "The physician answered every question. | The doctor addressed each query.",
        "The movie ended very abruptly. | The film finished extremely suddenly.",
        "The attorney needs more evidence. | The lawyer requires additional proof.",
        "The ship departs each morning. | The vessel leaves every morning.",
        "The author received an award. | The writer got a prize.",
        "The committee rejected the proposal. | The panel declined the suggestion.",
        "The mechanic repaired the engine. | The mechanic fixed the motor.",
        "The merchant sells inexpensive rugs. | The trader offers cheap carpets.",
        "The error was discovered quickly. | The mistake was found rapidly.",
        "The voyage lasted twelve months. | The journey took one year.",
        "The pupils completed their exams. | The students finished their tests.",
        "The monarch owns enormous forests. | The sovereign possesses huge woodlands.",
        "The elevator seldom breaks down. | The lift rarely stops working.",
        "The gift arrived two weeks ago. | The present came a fortnight back.",
        "The clerk selected a sofa. | The clerk chose a couch.",
        "The illness spreads very easily. | The disease propagates extremely readily.",
        "The tailor altered the trousers. | The tailor modified the pants.",
    )
]
#: The rate is estimated here and measured later, so the passage aims a little past the threshold.
_AIM = HIGH + 0.01


def _tokens(text: str) -> list[str]:
    return re.findall(r"[\w-]+|[^\w\s]", text.lower())


def _draw(pair: Texts, random: Random) -> Arms | None:
    premise, hypothesis = map(_tokens, pair)
    shared = {*premise} & {*hypothesis}
    total = len(premise) + len(hypothesis)
    apart = sum(token not in shared for token in premise + hypothesis)
    rows = [row for row in _PARAPHRASES if not stems(*row) & stems(*pair)]
    chosen = []
    for row in random.sample(rows, len(rows)):
        chosen.append(row)
        total += 2 * len(row[0].split())
        if 1 - apart / total >= _AIM:
            passage, paraphrase = (" ".join(part) for part in zip(*chosen, strict=True))
            return Arms(Texts(passage, passage), Texts(paraphrase, passage), chosen[0][0])
    return None


EDITS = [
    Edit(
        "high_overlap",
        "Both sides gain one passage, long enough to reach the threshold. Under the placebo the "
        "premise gains a paraphrase of it instead.",
        _draw,
        "premise",
    )
]
