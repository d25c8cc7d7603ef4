"""New orders of items' options, under which the keys are spread evenly."""

import re
from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from corpus_stats.corpora.edits import Example

_LETTER, _JOINED = (
    r"\(?[A-J]\)?",
    r"\s*(?:[,&+/、和与或]|\b(?:and|n?or|but|not|und|et|y|e|o|ou|oder|и)\b)",
)
_BY_NAME = (
    r"(?i:\b(?:option|choice|answer|alternative|response)s?\s+\(?(?:[a-j]|\d)\b(?!\s+[a-z]{4}))"
)
#: To leave an item alone costs little, and to shuffle one wrongly changes its meaning.
_OF_THE_OTHERS = re.compile(
    "|".join(
        (
            r"(?i:\b(?:all|none|both|neither|either|any|each|one|two|three|some|no)\b.{0,40}"
            r"\b(?:above|below|these|those|them|options|choices|answers|preceding|previous|"
            r"foregoing|listed|mentioned|others)\b)",
            r"(?i:\b(?:the|as|see) (?:above|below)\b|\bthe (?:former|latter)\b)",
            r"(?i:^\W*(?:all|both|neither|either)(?: (?:are|is) \w+)?\W*$)",
            rf"(?<!\w){_LETTER}(?:{_JOINED})+\s*(?:not )?{_LETTER}(?![A-Za-z0-9])",
            rf"(?i:^\W*(?:(?:both|neither|either|only) )?{_LETTER}"
            rf"(?:(?:{_JOINED})+\s*{_LETTER})+(?!\w))",
            rf"(?i:^\W*(?:only {_LETTER}|{_LETTER} only)\W*$)|\b(?:as|than|in|to) \([A-Ja-j]\)",
            _BY_NAME,
            r"(?i:以上|上述|上記|anteriores|ci-dessus|précédentes|genannten|precedenti|перечислен)",
        )
    )
)


def speaks_of_others(item: Example) -> bool:
    """Whether an option, or the question, refers to options by their places."""
    return any(map(_OF_THE_OTHERS.search, item.texts)) or bool(re.search(_BY_NAME, item.premise))


def orders(
    items: Mapping[int, Example], parts: Mapping[int, str | None]
) -> dict[int, tuple[int, ...]]:
    """The old position of each new option, for the items that may move.

    They make up for those that may not, within each part and each number of options.
    """
    rng, found = np.random.default_rng(0), {}
    counts: dict[tuple[object, int], np.ndarray] = {}
    free = defaultdict(list)
    for number, item in items.items():
        n = len(item.texts)
        for scope in ((parts[number],), None):
            counts.setdefault((scope, n), np.zeros(n, int))
        # An item with no key may have one elsewhere, as in a hidden test set.
        if item.keys and not speaks_of_others(item):
            free[(parts[number],), n].append(number)
        else:
            for scope in ((parts[number],), None):
                counts[scope, n][list(item.keys)] += 1
    for (part, n), numbers in free.items():
        own, overall, single = counts[part, n], counts[None, n], []
        for number in numbers:
            found[number] = rng.permutation(n).tolist()
            if len(keys := items[number].keys) == 1:
                single.append(number)
            else:
                places = [found[number].index(key) for key in keys]
                own[places] += 1
                overall[places] += 1
        places = []
        for _ in single:
            places.append(place := int(np.lexsort((rng.random(n), overall, own))[0]))
            own[place] += 1
            overall[place] += 1
        for number, place in zip(single, rng.permutation(places).tolist(), strict=True):
            order, key = found[number], items[number].keys[0]
            order.remove(key)
            order.insert(place, key)
    return {number: tuple(order) for number, order in found.items()}
