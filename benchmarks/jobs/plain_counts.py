"""The baseline for `run`: the paper's counts in plain Python, with NLTK's answers memoised."""

import json
import runpy
import sys
from collections import Counter
from functools import cache
from pathlib import Path

from nltk.tokenize import TreebankWordTokenizer

script = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "derive_wordnet.py"))
wordnet = script["open_wordnet"]()
tokens_of = cache(TreebankWordTokenizer().tokenize)


@cache
def opposites(token):
    found = set()
    for synset in wordnet.synsets(token):
        for lemma in synset.lemmas():
            found.update(antonym.name() for antonym in lemma.antonyms())
    return found


def measured(record):
    first, second = tokens_of(record["sentence1"]), tokens_of(record["sentence2"])
    lower = [[token.lower() for token in side] for side in (first, second)]
    both = set(lower[0]) & set(lower[1])
    overlap = sum(token in both for token in lower[0] + lower[1]) / len(first + second)
    cues = ["any"]
    if any(not opposites(token).isdisjoint(second) for token in first):
        cues.append("antonym")
    if not {"no", "not", "n't"}.isdisjoint(first + second):
        cues.append("negation")
    return overlap, record["gold_label"], cues


with Path(sys.argv[1]).open(encoding="utf-8") as lines:
    pairs = [measured(record) for record in map(json.loads, lines) if record["gold_label"] != "-"]
pairs.sort(key=lambda pair: pair[0], reverse=True)
counts = Counter()
for subset, size in (("all", len(pairs)), ("top_10000", 10_000), ("top_1000", 1_000)):
    counts.update(f"{subset} {cue} {label}" for _, label, cues in pairs[:size] for cue in cues)
print(json.dumps(counts))
