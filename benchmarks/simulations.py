"""How often the statistics err, on simulated corpora where the truth is known.

    python benchmarks/simulations.py [--runs 400]

Each corpus goes through the real stages and views. docs/results.md has the current figures, and
the tests call the same functions with fewer runs.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.analyses.discovery import stage as discovery
from corpus_stats.analyses.reliance import blame
from corpus_stats.analyses.reliance import stage as reliance
from corpus_stats.formats.frames import frames_of
from corpus_stats.messages import muted
from corpus_stats.settings.base import checked
from corpus_stats.settings.corpus import CorpusSettings
from corpus_stats.settings.model import ModelSettings
from corpus_stats.stages import (
    attach,
    count,
    describe,
    examples,
    find_cues,
    group_cells,
    labels,
    rank,
    read,
    tokenise,
)
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.workspace.runner import Runner
from corpus_stats.workspace.views import opened

LABELS = np.array(["entailment", "neutral", "contradiction"])
#: The sizes of a corpus's groups, and the correlation of labels within one.
SHAPES = {
    "600 groups of 3": (np.full(600, 3), 0.3),
    "300 groups of 20": (np.full(300, 20), 0.1),
    "60 groups of 50": (np.full(60, 50), 0.3),
    "300 groups of 1 to 300": (np.ceil(300 / np.arange(1, 301) ** 0.9).astype(int) - 1, 0.3),
}
_WORDS = np.array([f"w{i}" for i in range(400)])
_FREQUENCIES = 1 / np.arange(1, 401) / (1 / np.arange(1, 401)).sum()
_MOST_SPLITS = 100
_FIRST = (read.add, labels.add, find_cues.choose, examples.add, tokenise.add, rank.add)
_THEN = (find_cues.add, describe.add, count.add, group_cells.add)


def sentences(random, n):
    return [" ".join(words) for words in random.choice(_WORDS, (n, 6), p=_FREQUENCIES)]


def noise(seed, sizes, correlation):
    """Each label is a third of all pairs whatever their words. Half the premises have a "not"."""
    random, group = np.random.default_rng(seed), np.repeat(np.arange(len(sizes)), sizes)
    shares = random.dirichlet(np.full(3, (1 / correlation - 1) / 3), len(sizes))
    label = (random.random((len(group), 1)) > shares.cumsum(axis=1)[group, :2]).sum(axis=1)
    starts = random.choice(["not ", ""], len(sizes))
    premises = np.char.add(starts, sentences(random, len(sizes)))[group]
    return pl.DataFrame(
        {"premise": premises, "hypothesis": sentences(random, len(group)), "label": LABELS[label]}
    )


def audited(source, steps, queries, **options):
    """Run only these steps, which is quicker than a whole audit, and give each query's rows."""
    settings = checked(CorpusSettings, {"name": "c", "sources": frames_of(source), **options})
    with tempfile.TemporaryDirectory() as folder, muted():
        audit = AuditBuilder.new(settings, Runner(Path(folder)))
        audit.versions = {"corpus-stats": "simulated"}
        for step in steps:
            step(audit)
        with opened(Path(folder), {"c": audit.manifest()}) as views:
            return [views.frame(query) for query in queries]


def on_noise(sizes, correlation, runs):
    """The shares of intervals that cover, of false verdicts, and of corpora with a discovery."""
    queries = (
        """SELECT 1 / 3 BETWEEN p_label_given_cue_low AND p_label_given_cue_high FROM cue_stats
        WHERE subset = 'all' AND cue = 'negation'""",
        """SELECT verdict <> 'no clear effect' FROM cue_claims
        WHERE subset = 'all' AND cue = 'negation'""",
        "SELECT bool_or(significant) FROM discovered_cues GROUP BY split",
    )
    found = []
    for start in range(0, runs, _MOST_SPLITS):
        seeds = range(start, min(start + _MOST_SPLITS, runs))
        corpora = {f"run{seed}": noise(seed, sizes, correlation) for seed in seeds}
        steps = (*_FIRST, discovery.add, *_THEN)
        found.append(audited(corpora, steps, queries, quick=True, top="100%"))
    return [pl.concat(frames).to_series().mean() for frames in zip(*found, strict=True)]


def with_cues(seed, n, size):
    """`near` fires on nearly the pairs of `used`, `akin` on many of them, and `apart` by chance."""
    random, group = np.random.default_rng(seed), np.arange(n) // size
    used = (random.random(n // size) < 0.1)[group]
    fired = {
        "used": used,
        "near": used ^ (random.random(n) < 0.002),
        "akin": random.random(n) < np.where(used, 0.6, 0.05),
        "apart": (random.random(n // size) < 0.1)[group],
    }
    words = [[cue for cue, where in fired.items() if where[row]] for row in range(n)]
    pairs = {
        "premise": [f"p{number}" for number in group],
        "hypothesis": [" ".join(["h", *own]) for own in words],
        "label": LABELS[random.integers(3, size=n)],
    }
    return pl.DataFrame(pairs), used, group


def on_followers(size, runs, pull=0.25, n=6000):
    """The shares of models in which an innocent cue is blamed, and the true one or its twin is.

    Each model says contradiction on `pull` of the pairs with the cue `used`. Its other errors come
    in groups, as a real model's do with a premise that it finds hard.
    """
    innocent, named = [], []
    cues = [
        {"name": name, "words": name, "label": "contradiction"}
        for name in ("used", "near", "akin", "apart")
    ]
    for start in range(0, runs, 20):
        pairs, used, group = with_cues(start, n, size)

        def join(audit, seeds=range(start, min(start + 20, runs)), data=(pairs, used, group)):  # noqa: B008
            pairs, used, group = data
            for seed in seeds:
                random = np.random.default_rng([seed, 1])
                guesses = LABELS[random.integers(3, size=n // size)][group]
                lost = random.random(n) < random.beta(1, 4, n // size)[group]
                said = np.where(lost, guesses, pairs["label"].to_numpy())
                said = np.where(used & (random.random(n) < pull), "contradiction", said)
                answers = pl.DataFrame({"prediction": said.tolist()})
                attach.attach(audit, ModelSettings(name=f"m{seed}"), "joined", answers)

        query = """
            SELECT bool_or(follows AND cue NOT IN ('used', 'near')) AS innocent,
                bool_or(follows AND cue IN ('used', 'near')) AS named
            FROM model_shortcuts GROUP BY model"""
        steps = (*_FIRST, *_THEN, join, reliance.add, blame.add)
        (found,) = audited(pairs, steps, [query], cue=cues)
        innocent += found["innocent"].to_list()
        named += found["named"].to_list()
    return np.mean(innocent), np.mean(named)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=400, help="corpora or models for each row")
    runs = parser.parse_args().runs
    print("| Corpus | Correlation | Intervals that cover | False verdicts | Any discovery |")
    for name, (sizes, correlation) in SHAPES.items():
        shares = " | ".join(f"{share:.1%}" for share in on_noise(sizes, correlation, runs))
        print(f"| {name} | {correlation} | {shares} |", flush=True)
    print(
        "\n| Pairs in a group | Pull | An innocent cue is blamed | The cue or its twin is named |"
    )
    for size, pull in ((1, 0.25), (10, 0.25), (10, 0)):
        shares = " | ".join(f"{share:.1%}" for share in on_followers(size, runs, pull))
        print(f"| {size} | {pull:.0%} | {shares} |", flush=True)


if __name__ == "__main__":
    main()
