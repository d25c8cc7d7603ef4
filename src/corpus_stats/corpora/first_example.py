"""A corpus's first example as it was read, so that a wrong reading shows at a glance."""

from collections.abc import Mapping

from corpus_stats.corpora.records import Summary
from corpus_stats.schema import CORRECT

_MOST_OPTIONS = 12


def lines(name: str, summary: Summary, label_map: Mapping[str, str | None]) -> list[str]:
    premise, hypothesis, label, score = summary.first[0]
    if "option" in summary.roles:
        parts = [f"question: {premise!r}"]
        for n, (_, text, mark, _) in enumerate(summary.first, 1):
            if mark == CORRECT or n <= _MOST_OPTIONS:
                parts.append(f"option {n}: {text!r}" + " (right)" * (mark == CORRECT))
        if summary.first[_MOST_OPTIONS:]:
            parts.append(f"options in all: {len(summary.first):,}")
        if all(row[2] != CORRECT for row in summary.first):
            parts.append("no option is right" if label else "no answer")
    elif "reference" in summary.roles:
        parts = [f"question: {hypothesis!r}", f"answer: {label[:160]!r}" if label else "no answer"]
    else:
        parts = [f"text: {hypothesis!r}"]
        if "premise" in summary.roles:
            parts = [f"premise: {premise!r}", f"hypothesis: {hypothesis!r}"]
        if label_map.get(label) or score is None:
            parts.append(f"label: {label_map[label]}" if label_map.get(label) else "no label")
        if score is not None:
            parts.append(f"score: {score:g}")
    return [f"The first example of {name}, as it was read:", *(f"  {part}" for part in parts)]
