"""How often a default probe finds and clears simulated models whose truth is known.

Usage: python benchmarks/probe_simulation.py CORPUS SEEDS, where CORPUS is in the workspace and has
the three inference labels. The workspace's results are left as they are.
"""

import functools
import re
import sys
from collections import Counter

import numpy as np
import polars as pl
from scipy.special import softmax

from corpus_stats.analyses.probes.effects import measure_effects
from corpus_stats.analyses.probes.stage import EditProber
from corpus_stats.messages import muted
from corpus_stats.models.outputs import classified
from corpus_stats.pipeline.reopen import reopened
from corpus_stats.settings.folders import workspace_folder
from corpus_stats.settings.probe import Editing
from corpus_stats.text import wordnet
from corpus_stats.workspace.runner import Runner
from corpus_stats.workspace.tables import InMemory, read
from corpus_stats.workspace.views import opened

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
    "sleeping in the premise": (lambda p, h: "sleeping" in p, C, None),
    "short_hypothesis": (lambda p, h: len(h) <= 5, E, None),
    "lexical_overlap": (lambda p, h: set(h) <= set(p), E, None),
    "never, nothing, none": (lambda p, h: {"never", "nothing", "none"} & {*h}, C, None),
}


def tokens(text):
    return re.findall(r"n't|\w+(?=n't)|[\w-]+|[^\w\s]", text.lower())


def answers(name, pairs, random):
    """With labels alone it follows its rule, and otherwise gives each text a random answer.

    With probabilities its rule adds 1 to a logit. Each source pair has random logits of that size,
    which any edit upsets by a quarter as much.
    """
    fires, label, _ = MODELS[name]
    pull = np.outer([bool(fires(*pair)) for pair in pairs], [own == label for own in LABELS])
    noise = random.normal(size=pull.shape)
    yield "labels", classified(noise + 99 * pull, LABELS).select("predicted")
    own = random.normal(size=pull[::2].shape).repeat(2, axis=0)
    yield "probabilities", classified(softmax(own + noise / 4 + pull, axis=1), LABELS)


def main(corpus, seeds):
    found, blamed, prober = Counter(), Counter(), EditProber()
    with reopened(corpus, Runner(workspace_folder())) as audit, muted():
        for seed in range(seeds):
            made, random = prober.edit(audit, Editing(seed=seed)), np.random.default_rng(seed)
            examples, edits = read(made.examples).collect(), read(made.edits).collect()
            pairs = [(tokens(p), tokens(h)) for p, h in examples["premise", "hypothesis"].rows()]
            jobs = {
                f"{name}; {form}": measure_effects(
                    InMemory(prober.moves(audit, examples, edits, given)), made.edits, {}
                )
                for name in MODELS
                for form, given in answers(name, pairs, random)
            }
            audit.tables.drop("probes", "probe_flips")
            audit.store_by_model("Measuring", made.split, jobs)
            with opened(audit.runner.workspace, {corpus: audit.manifest()}) as views:
                used = views.frame("SELECT model, cue FROM probe_effects WHERE uses").drop_nulls()
            for case in jobs:
                cues, cue = (
                    {*used.filter(pl.col("model") == case)["cue"]},
                    MODELS[case.split(";")[0]][2],
                )
                found[case] += cue in cues
                blamed[case] += bool(cues - {cue})
    for case in found:
        own = f"found in {found[case]}, " if MODELS[case.split(";")[0]][2] else ""
        print(f"{case}: {own}blamed wrongly in {blamed[case]} of {seeds} seeds")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
