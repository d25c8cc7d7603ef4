"""How often a default probe finds and clears simulated models whose truth is known.

Usage: python benchmarks/probe_simulation.py CORPUS SEEDS, where CORPUS is in the workspace and has
the three inference labels. The workspace's results are left as they are.
"""

import functools
import hashlib
import re
import sys
from collections import Counter

import polars as pl

from corpus_stats.analyses.probes.editing import edited_pairs
from corpus_stats.analyses.probes.effects import measure_effects
from corpus_stats.messages import muted
from corpus_stats.pipeline.reopen import reopened
from corpus_stats.schema import ALPHA
from corpus_stats.settings.folders import workspace_folder
from corpus_stats.settings.probe import Editing
from corpus_stats.text import wordnet
from corpus_stats.workspace.runner import Runner
from corpus_stats.workspace.tables import InMemory, read

antonyms = functools.cache(wordnet.antonyms)
E, N, C = LABELS = ("entailment", "neutral", "contradiction")


def overlap(premise, hypothesis):
    shared = set(premise) & set(hypothesis)
    return sum(word in shared for word in premise + hypothesis) / len(premise + hypothesis)


def opposed(premise, hypothesis):
    return any(other in hypothesis for word in premise for other in antonyms(word))


#: What each model follows, what it then answers, and the cue that it should be found to use.
MODELS = {
    "negation": (lambda p, h: {"no", "not", "n't"} & {*p, *h}, C, "negation"),
    "antonym": (opposed, C, "antonym"),
    "high_overlap": (lambda p, h: overlap(p, h) >= 0.8, E, "high_overlap"),
    "long_hypothesis": (lambda p, h: len(h) >= 12, N, "long_hypothesis"),
    "nobody": (lambda p, h: "nobody" in h, C, "hypothesis:nobody"),
    "upset by any edit": (lambda p, h: False, C, None),
    "short_hypothesis": (lambda p, h: len(h) <= 5, E, None),
    "lexical_overlap": (lambda p, h: set(h) <= set(p), E, None),
    "never, nothing, none": (lambda p, h: {"never", "nothing", "none"} & {*h}, C, None),
}
CASES = [(name, 1) for name in MODELS] + [(name, 0.5) for name in MODELS if MODELS[name][2]]


def tokens(text):
    return re.findall(r"n't|\w+(?=n't)|[\w-]+|[^\w\s]", text.lower())


def answers(name, share, pairs, seed):
    """It follows its rule on `share` of the pairs. Otherwise each text gets a random answer."""
    fires, label, _ = MODELS[name]
    for text, premise, hypothesis in pairs:
        coin, die = hashlib.sha256(f"{name} {seed} {text}".encode()).digest()[:2]
        yield label if coin < 256 * share and fires(premise, hypothesis) else LABELS[die % 3]


def main(corpus, seeds):
    found, blamed = Counter(), Counter()
    with reopened(corpus, Runner(workspace_folder())) as audit, muted():
        for seed in range(seeds):
            edited = edited_pairs(audit, Editing(seed=seed))
            texts = read(edited.pairs).select("premise", "hypothesis").collect().rows()
            pairs = [(p + h, tokens(p), tokens(h)) for p, h in texts]
            for name, share in CASES:
                cue = MODELS[name][2]
                given = InMemory(pl.DataFrame({"answer": list(answers(name, share, pairs, seed))}))
                job = measure_effects(edited.pairs, edited.edits, given, {})
                rows = read(audit.runner.one(name, job)["probes"]).collect().drop_nulls("cue")
                used = set(rows.filter(pl.col("p_adjusted") <= ALPHA, pl.col("effect") > 0)["cue"])
                found[name, share] += cue in used
                blamed[name, share] += bool(used - {cue})
    for case in CASES:
        own = f"found in {found[case]}, " if MODELS[case[0]][2] else ""
        print(f"{case}: {own}blamed wrongly in {blamed[case]} of {seeds} seeds")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
