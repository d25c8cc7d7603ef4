"""Measure what each repair does to a model that shares no code with corpus-stats.

    python benchmarks/repair_effects.py snli TRAIN TEST
    python benchmarks/repair_effects.py planted IMDB_TRAIN IMDB_TEST

The model is scikit-learn's logistic regression. The hard pairs are those that its own
hypothesis-only model gets wrong.
"""

import argparse
import logging
import re
import tempfile
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

import corpus_stats
from corpus_stats.corpora.pairs import read_pairs

PLANTED = "zorblax"


def words(text):
    return re.findall(r"\w+", text.lower())


def of_hypothesis(row):
    own = words(row["hypothesis"])
    return own + [f"{a} {b}" for a, b in pairwise(own)]


def of_pair(row):
    premise, hypothesis = set(words(row["premise"])), set(words(row["hypothesis"]))
    new, lost = hypothesis - premise, premise - hypothesis
    overlap = f"overlap {10 * len(hypothesis & premise) // max(len(hypothesis), 1)}"
    crossed = [f"{a}>{b}" for a in lost for b in new]
    return [*of_hypothesis(row), *(f"+{word}" for word in new), *crossed, overlap]


def matrices(features, train, test):
    counter = CountVectorizer(analyzer=features, binary=True, min_df=3, dtype=np.float32)
    return counter.fit_transform(train.to_dicts()), counter.transform(test.to_dicts())


def right(both, train, test, weights=None, c=0.1):
    model = LogisticRegression(C=c, max_iter=300).fit(both[0], train["label"], weights)
    return model.predict(both[1]) == test["label"].to_numpy()


def verdict(done):
    return next(re.search(r"\[(.*?)\]", line)[1] for line in done.summary if "Verdict" in line)


def snli(train, test, places):
    corpus_stats.audit({"train": train, "test": test}, name="c", **places)
    both = matrices(of_pair, train, test)
    before = right(both, train, test)
    hard = ~right(matrices(of_hypothesis, train, test), train, test)
    print(f"No repair: {before.mean():.1%}, and {before[hard].mean():.1%} on the hard pairs.\n")
    print("| `--weights` | All | Where the shortcut misleads | Verdict |\n|---|---|---|---|")
    for word, label in ((None, None), ("outside", "entailment"), ("for", "neutral")):
        against, misled = word and f"hypothesis:{word}", hard
        if word:
            has = np.array([word in words(text) for text in test["hypothesis"]])
            misled = has & (test["label"] != label).to_numpy()
        done = corpus_stats.export("c", weights=True, against=against, **places)
        gain = 100 * (right(both, train, test, done.frame["weight"].to_numpy()) * 1.0 - before)
        figures = f"{gain.mean():+.1f} | {gain[misled].mean():+.1f} on {misled.sum():,}"
        print(f"| {against or 'default'} | {figures} | {verdict(done)} |", flush=True)


def planted(train, test, places):
    rng = np.random.default_rng(0)

    def plant(rows, rates):
        chance = np.where(rows["label"] == rows["label"].min(), *rates)
        word = pl.Series(np.where(rng.random(len(rows)) < chance, f" {PLANTED}", ""))
        return rows.with_columns(pl.col("hypothesis") + word)

    def accuracy(rows, test, weights=None):
        both = matrices(lambda row: words(row["hypothesis"]), rows, test)
        return f"{right(both, rows, test, weights, c=1).mean():.1%}"

    tainted = {"train": plant(train, (0.9, 0.1)), "test": plant(test, (0.5, 0.5))}
    texts = {name: rows.select("label", text="hypothesis") for name, rows in tainted.items()}
    audit = corpus_stats.audit(texts, name="c", **places)
    print(*(line for line in audit.findings if PLANTED in line), sep="\n")
    print(
        "\n| Training split | Accuracy | Verdict |\n|---|---|---|\n| Clean | "
        f"{accuracy(train, test)} | |"
    )
    print(f"| Planted | {accuracy(*tainted.values())} | |")
    for options in (
        {"delete_word": PLANTED},
        {"weights": True, "against": f"hypothesis:{PLANTED}"},
    ):
        done = corpus_stats.export("c", **options, **places)
        rows = done.frame.rename({"text": "hypothesis"})
        weights = rows["weight"].to_numpy() if "weights" in options else None
        print(
            f"| {next(iter(options))} | {accuracy(rows, tainted['test'], weights)} | "
            f"{verdict(done)} |"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("trial", choices=["snli", "planted"])
    parser.add_argument("files", type=Path, nargs=2)
    given = parser.parse_args()
    logging.disable(logging.WARNING)
    splits = (read_pairs([file]).select("premise", "hypothesis", "label") for file in given.files)
    with tempfile.TemporaryDirectory() as folder:
        places = {"workspace": Path(folder, "workspace"), "reports": folder}
        {"snli": snli, "planted": planted}[given.trial](*(s.drop_nulls() for s in splits), places)


if __name__ == "__main__":
    main()
