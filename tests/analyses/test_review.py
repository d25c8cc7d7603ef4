import gzip
import json
import random
import statistics
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score

from corpus_stats.pipeline.join import join_model
from corpus_stats.settings.model import ModelSettings
from corpus_stats.workspace.runner import Runner

LABELS = ("entailment", "neutral", "contradiction")


def join(name, frame, **options):
    settings = ModelSettings(name=name, **options)
    join_model("c", settings, Runner(Path(".corpus-stats").absolute()), None, frame)


def probabilities(p):
    return pl.DataFrame({f"p_{label}": p[:, i] for i, label in enumerate(LABELS)})


def test_the_best_model_judges_after_calibration_and_a_family_is_mapped(
    cli, query, measured, corpus_file, random_rows
):
    rng, n = np.random.default_rng(0), 900
    true = rng.dirichlet([0.6] * 3, n)
    label = np.array([rng.choice(3, p=p) for p in true])
    rows = [(p, h, LABELS[y]) for (p, h, _), y in zip(random_rows(n), label, strict=True)]
    measured(corpus_file(rows, "train.jsonl"))
    noise, too_sure = rng.dirichlet([1] * 3, n), true**2 / (true**2).sum(axis=1, keepdims=True)
    join("noise", probabilities(noise), family="f", held_out=True)
    join("sure", probabilities(too_sure), family="f", held_out=True)

    found = pl.DataFrame(query("FROM rows_to_review ORDER BY pair"))
    assert set(found["judged_by"]) == {"sure"}
    assert np.abs(np.exp(-found["score"].to_numpy()) - true[np.arange(n), label]).mean() < 0.03
    assert found.sort("rank")["score"].is_sorted(descending=True)

    (row,) = query("FROM data_map WHERE pair = 5")
    own = [p[5, label[5]] for p in (noise, too_sure)]
    assert (row["confidence"], row["variability"]) == pytest.approx(
        (statistics.mean(own), statistics.pstdev(own))
    )
    assert row["correctness"] == statistics.mean(
        int(p[5].argmax() == label[5]) for p in (noise, too_sure)
    )

    cli("remove", "c", "--model", "sure")
    assert query("SELECT count(*) AS n FROM rows_to_review WHERE judged_by = 'sure'") == [{"n": 0}]


def test_flipped_labels_of_snli_rank_high(data, measured, corpus_file, query):
    with gzip.open(data / "snli/snli_1.0_dev.jsonl.gz", "rt", encoding="utf-8") as lines:
        records = [r for r in map(json.loads, lines) if r["gold_label"] != "-"]
    rng = random.Random(0)
    flipped = set(rng.sample(range(len(records)), len(records) // 20))
    rows = [[r["sentence1"], r["sentence2"], r["gold_label"]] for r in records]
    for i in sorted(flipped):
        rows[i][2] = rng.choice([label for label in LABELS if label != rows[i][2]])
    measured(corpus_file(rows, "dev.jsonl"))

    def auroc():
        scores = [row["score"] for row in query("SELECT score FROM rows_to_review ORDER BY pair")]
        return roc_auc_score([i in flipped for i in range(len(rows))], scores)

    assert auroc() >= 0.83
    logits = data / "snli_predictions/dev_bert_seed1_logits.txt"
    join("bert", None, file=logits, label_names="contradiction,entailment,neutral")
    assert auroc() >= 0.97
