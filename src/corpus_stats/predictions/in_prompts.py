"""The example that a prompt asks, for logs that keep a prompt and not the example's own fields."""

from collections import defaultdict
from collections.abc import Sequence

import polars as pl

from corpus_stats.predictions.by_texts import loose

#: An example is looked up by this much of its longest text, and then checked in full.
_ANCHOR = 200


def examples_in(prompts: Sequence[str], examples: Sequence[Sequence[str]]) -> list[int | None]:
    """For each prompt, the example whose texts are all in it, if one takes up the most of it."""
    column = pl.Series("text", examples, dtype=pl.List(pl.String))
    texts: list[list[str]] = column.list.eval(loose(pl.element())).to_list()
    anchors = defaultdict(list)
    for number, own in enumerate(texts):
        if longest := max(own, key=len, default=""):
            anchors[longest[-_ANCHOR:]].append(number)
    plain = pl.select(loose(pl.lit(pl.Series(prompts, dtype=pl.String)))).to_series()
    hits = plain.str.extract_many(list(anchors), overlapping=True).list.unique()
    found = []
    for prompt, own_hits in zip(plain, hits.to_list(), strict=True):
        fits = [
            (fit, n) for hit in own_hits for n in anchors[hit] if (fit := _fit(prompt, texts[n]))
        ]
        most = max((fit for fit, _ in fits), default=None)
        best = sorted(n for fit, n in fits if fit == most)
        # Copies of one example are no rivals.
        found.append(best[0] if len({tuple(sorted(texts[n])) for n in best}) == 1 else None)
    return found


def _fit(prompt: str, texts: list[str]) -> tuple[int, bool] | None:
    """How much of a prompt the texts take up without overlapping, and whether in their order."""
    end = 0
    for text in texts:
        if (start := prompt.find(text, end)) < 0:
            break
        end = start + len(text)
    else:
        return sum(map(len, texts)), True
    for text in sorted(filter(None, texts), key=len, reverse=True):
        if text not in prompt:
            return None
        prompt = prompt.replace(text, "\0", 1)
    return sum(map(len, texts)), False
