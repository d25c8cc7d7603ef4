"""How often a default probe finds and clears simulated models whose truth is known.

Usage: python benchmarks/probe_simulation.py CORPUS SEEDS, where CORPUS is in the workspace and has
the three inference labels. The workspace's results are left as they are.
"""

import hashlib
import re
import sys
from collections import Counter

import polars as pl

from corpus_stats.messages import muted
from corpus_stats.pipeline.reopen import reopened
from corpus_stats.schema import ALPHA
from corpus_stats.settings.folders import workspace_folder
from corpus_stats.settings.probe import Editing
from corpus_stats.stages.probes.editing import edited_pairs
from corpus_stats.stages.probes.effects import measure_effects
from corpus_stats.text import wordnet
from corpus_stats.workspace.runner import Runner
from corpus_stats.workspace.tables import InMemory, read

E, N, C = LABELS = ("entailment", "neutral", "contradiction")


def overlap(premise, hypothesis):
    shared = set(premise) & set(hypothesis)
    return sum(word in shared for word in premise + hypothesis) / len(premise + hypothesis)


def opposed(premise, hypothesis):
    return any(other in hypothesis for word in premise for other in wordnet.antonyms(word))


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


def tokens(text):
    return re.findall(r"n't|\w+(?=n't)|[\w-]+|[^\w\s]", text.lower())


def answers(name, pairs, seed):
    """It follows its rule half the time. Otherwise any change of text gives a random answer."""
    fires, label, _ = MODELS[name]
    for text, premise, hypothesis in pairs:
        coin, die = hashlib.sha256(f"{name} {seed} {text}".encode()).digest()[:2]
        yield label if coin % 2 and fires(premise, hypothesis) else LABELS[die % 3]


def main(corpus, seeds):
    found, blamed = Counter(), Counter()
    with reopened(corpus, Runner(workspace_folder())) as audit, muted():
        for seed in range(seeds):
            edited = edited_pairs(audit, Editing(seed=seed))
            texts = read(edited.pairs).select("premise", "hypothesis").collect().rows()
            pairs = [(p + h, tokens(p), tokens(h)) for p, h in texts]
            for name, (*_, cue) in MODELS.items():
                given = InMemory(pl.DataFrame({"answer": list(answers(name, pairs, seed))}))
                job = measure_effects(edited.pairs, edited.edits, given, {})
                rows = read(audit.runner.one(name, job)["probes"]).collect().drop_nulls("cue")
                used = set(rows.filter(pl.col("p_adjusted") <= ALPHA, pl.col("effect") > 0)["cue"])
                found[name] += cue in used
                blamed[name] += bool(used - {cue})
    for name, (*_, cue) in MODELS.items():
        own = f"found in {found[name]}, " if cue else ""
        print(f"{name}: {own}blamed wrongly in {blamed[name]} of {seeds} seeds")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
