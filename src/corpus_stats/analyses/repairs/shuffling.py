"""New orders of items' options, under which the keys are spread evenly."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from corpus_stats.corpora.edits import Example
from corpus_stats.kinds.choice.places import speaks_of_others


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
        if item.keys and not speaks_of_others(item.premise, item.texts):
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
