"""The counts are those that the corpora's and models' authors published."""

from collections import Counter

import polars as pl
import pytest

from corpus_stats.corpora.pairs import read_pairs
from corpus_stats.predictions.align import align
from corpus_stats.schema import in_label_order
from corpus_stats.settings.model import ModelSettings
from corpus_stats.settings.reading import Reading

E, N, C = "entailment", "neutral", "contradiction"
DEV, TEST = "snli/snli_1.0_dev.jsonl.gz", "snli/snli_1.0_test.jsonl.gz"


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        (DEV, {E: 3329, N: 3235, C: 3278, None: 158}),
        (TEST, {E: 3368, N: 3219, C: 3237, None: 176}),
        ("snli/snli_train_sample.jsonl.gz", {E: 8420, N: 8283, C: 8596, None: 4}),
        ("snli/snli_train_partial.jsonl.gz", {E: 37498, N: 32038, C: 26802, None: 6}),
        ("mnli/mnli_dev_matched.txt", {E: 3479, N: 3123, C: 3213}),
        ("sick/SICK_test_annotated.txt", {E: 1414, N: 2793, C: 720}),
        ("rte", {E: 146, "non-entailment": 131, None: 3000}),
        ("xnli/xnli.dev.ko.tsv", {E: 830, N: 830, C: 830}),
    ],
)
def test_label_counts(data, name, counts, caplog):
    assert Counter(read_pairs([data / name])["label"]) == counts
    assert not caplog.messages


@pytest.mark.parametrize(
    ("names", "column", "counts"),
    [
        (["sick"], "score", [4500, 500, 4927]),
        (
            [f"stsb/sts-{split}.csv" for split in ("test", "dev", "train")],
            "score",
            [5749, 1500, 1379],
        ),
        (["stsb/stsb-zh-dev.csv"], "score", [1500]),
        ([f"comparisons/s1.comp_{k}_short" for k in ("ml", "not")], "label", [4800, 9600]),
    ],
)
def test_rows_in_each_split(data, names, column, counts, caplog):
    pairs = read_pairs([data / name for name in names])
    assert pairs.group_by("split", maintain_order=True).len()["len"].to_list() == counts
    assert not pairs[column].has_nulls()
    assert not caplog.messages


def judged(pairs, path, **flags):
    splits = {name: part.lazy() for (name,), part in pairs.group_by("split")}
    labels = in_label_order(pairs["label"].drop_nulls())
    aligned = align(path, splits, labels, ModelSettings(name="m", **flags))
    both = aligned.frame.join(pairs.filter(split=aligned.split), on="pair")
    right = both.select(pl.col("predicted") == pl.col("label")).to_series()
    return right.sum(), right.count(), aligned.warnings


@pytest.fixture(scope="module")
def snli(data):
    return read_pairs([data / DEV, data / TEST])


@pytest.mark.parametrize(
    ("name", "order", "right", "pairs"),
    [
        ("test_labels_InferSentMLP", "c,n,e", 8198, 9824),
        ("test_confs_InferSentMLP", "c,n,e", 8198, 9824),
        ("test_labels_BOWMLP", "c,n,e", 5247, 9824),
        ("dev_labels_InferSentMLP", "c,n,e", 8211, 9842),
        ("dev_labels_BOWMLP", "c,n,e", 5314, 9842),
        ("dev_bert_seed1.txt", "c,e,n", 9001, 9842),
        ("dev_bert_seed1_logits.txt", "c,e,n", 9001, 9842),
        ("dev_half_roberta_by_id.json", "e,c,n", 4508, 4921),
        ("test_distilbert_by_text.csv", "e,n,c", 8767, 9824),
    ],
)
def test_snli_predictions(data, snli, name, order, right, pairs):
    path = data / "snli_predictions" / name
    assert judged(snli, path, label_names=order, allow_partial="half" in name) == (right, pairs, [])


def test_multinli_predictions(data):
    pairs = read_pairs([data / "mnli/mnli_dev_matched.txt"])
    path = data / "mnli/dev_matched_bert_seed1.txt"
    assert judged(pairs, path, label_names="c,e,n") == (8328, 9815, [])


@pytest.mark.parametrize(
    ("kind", "infersent", "bow"), [("same", 7662, 4800), ("ml", 2385, 902), ("not", 3356, 4798)]
)
def test_comparisons_predictions(data, kind, infersent, bow):
    pairs = read_pairs([data / f"comparisons/s1.comp_{kind}_short"], Reading(label_names="c,n,e"))
    for model, right in (("InferSent", infersent), ("BOW", bow)):
        path = data / f"comparisons/comp_{kind}_short_labels_{model}MLP"
        assert judged(pairs, path, label_names="c,n,e")[0] == right
