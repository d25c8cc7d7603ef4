"""Flip 5% of a corpus's labels, and compare how well corpus-stats and cleanlab find them.

    pip install cleanlab
    python benchmarks/doubtful_labels.py snli_1.0_dev.jsonl

cleanlab gets the same encoder's embeddings, and cross-validated logistic regression. It is tried
on the two texts joined, and on the features of a pair that corpus-stats itself uses.
"""

import argparse
import logging
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
import polars as pl
from cleanlab.rank import get_label_quality_scores
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_predict

import corpus_stats
from corpus_stats.corpora.pairs import read_pairs
from corpus_stats.models.sentences import embedded

FLIPPED, SEEDS = 0.05, range(5)


def features(encoder, rows):
    def vectors(texts):
        distinct = texts.unique().sort()
        return embedded(encoder, distinct.to_list())[0][distinct.search_sorted(texts).to_numpy()]

    u, v = vectors(rows["premise"]), vectors(rows["hypothesis"])
    return {
        "cleanlab, texts joined": vectors(rows["premise"] + " " + rows["hypothesis"]),
        "cleanlab, features of a pair": np.hstack([u, v, abs(u - v), u * v]),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--encoder", default="sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument("--workspace", type=Path, help="keeps the embeddings for another run")
    given = parser.parse_args()
    logging.disable(logging.WARNING)
    rows = read_pairs([given.corpus]).select("premise", "hypothesis", "label").drop_nulls()
    names, true = np.unique(rows["label"].to_list(), return_inverse=True)
    theirs, found = features(given.encoder, rows), defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        places = {"workspace": given.workspace or Path(folder, "workspace"), "reports": folder}
        for seed in SEEDS:
            rng = np.random.default_rng(seed)
            flipped = rng.permutation(len(rows)) < FLIPPED * len(rows)
            labels = (true + flipped * rng.integers(1, len(names), len(rows))) % len(names)
            noisy, doubts = rows.with_columns(label=pl.Series(names[labels])), {}
            for name, encoder in (("`run`", None), ("`run --encoder`", given.encoder)):
                audit = corpus_stats.audit(noisy, name="noisy", encoder=encoder, **places)
                doubts[name] = audit.sql("SELECT score FROM rows_to_review ORDER BY pair")["score"]
            for name, matrix in theirs.items():
                model = LogisticRegression(max_iter=1000)
                p = cross_val_predict(model, matrix, labels, cv=5, method="predict_proba")
                doubts[name] = -get_label_quality_scores(labels, p)
            for name, doubt in doubts.items():
                top = flipped[np.argsort(-np.asarray(doubt))[:100]].sum()
                found[name].append((roc_auc_score(flipped, doubt), top))
    print("| Ranking | Mean AUROC | Range | Flips in the top 100 |\n|---|---|---|---|")
    for name, figures in found.items():
        auroc, top = np.array(figures).T
        spread = f"{auroc.min():.3f} to {auroc.max():.3f}"
        print(f"| {name} | {auroc.mean():.3f} | {spread} | {top.mean():.0f} |")


if __name__ == "__main__":
    main()
