import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from corpus_stats.errors import CorpusStatsError
from corpus_stats.models.kinds import Training, train_model
from corpus_stats.models.loading import load_model

torch = pytest.importorskip("torch", reason="needs the models extra")
transformers = pytest.importorskip("transformers", reason="needs the models extra")
# On a busy machine, threads that wait for each other take ten times as long.
torch.set_num_threads(1)

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "cat", "dog", "sleeps", "runs"]
TEXTS = [
    ("a cat", "a cat"),
    ("a dog runs", "cat"),
    ("dog", "a cat sleeps a dog runs"),
    ("a", "dog"),
]


def save_bert(labels=("neutral", "entailment", "contradiction")):
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(WORDS),
        hidden_size=8,
        num_hidden_layers=1,
        num_attention_heads=1,
        intermediate_size=8,
        initializer_range=0.5,
        id2label=dict(enumerate(labels)),
    )
    transformers.BertForSequenceClassification(config).save_pretrained("bert")
    transformers.BertTokenizer({word: i for i, word in enumerate(WORDS)}).save_pretrained("bert")


def trained(scores):
    pairs = pl.DataFrame(TEXTS, ["premise", "hypothesis"], orient="row")
    pairs = pairs.with_columns(score=pl.Series(scores, dtype=pl.Float64))
    train_model(Training("neural", classifier="bert", encoder="bert"), pairs, pairs, Path("model"))
    return pairs


@pytest.mark.parametrize("first_token", [False, True])
def test_the_cosine_is_calibrated_and_the_classifier_gives_the_labels(monkeypatch, first_token):
    save_bert()
    if first_token:
        Path("bert/1_Pooling").mkdir()
        Path("bert/1_Pooling/config.json").write_text('{"pooling_mode_cls_token": true}')
    # One text at a time, so that these vectors owe nothing to padding or masks.
    extract = transformers.pipeline("feature-extraction", "bert")
    tokens = [[np.array(extract(text)[0]) for text in pair] for pair in TEXTS]
    vectors = [[side[0] if first_token else side.mean(axis=0) for side in pair] for pair in tokens]
    cosines = [a @ b / np.linalg.norm(a) / np.linalg.norm(b) for a, b in vectors]
    scores = [2.5 + 2.49 * cosine for cosine in cosines]
    pairs = trained(scores)
    assert json.loads(Path("model/model.json").read_text())["settings"]["cosines"] == pytest.approx(
        sorted(cosines), abs=1e-5
    )
    labels = load_model("bert").predict(pairs)
    monkeypatch.chdir("model")
    found = load_model(".").predict(pairs)
    assert found["predicted_score"].to_list() == pytest.approx(scores, abs=1e-4)
    assert found.drop("predicted_score").equals(labels)


@pytest.mark.parametrize(
    ("labels", "scores", "said"),
    [
        (("neutral", "entailment"), [None] * 4, "calibrated on pairs with scores"),
        (("neutral", "entailment"), [0, 20, 50, 100], "from 0 to 5"),
        (("negative", "positive"), [0, 1, 2, 3], "no EntailmentScore"),
    ],
)
def test_unfit_scores_and_classifiers_are_refused(labels, scores, said):
    save_bert(labels)
    with pytest.raises(CorpusStatsError, match=said):
        trained(scores)


@pytest.mark.slow
def test_a_small_encoder_reaches_the_target_on_sts_b(cli, data):
    encoder = "sentence-transformers/all-MiniLM-L6-v2"
    try:
        transformers.AutoConfig.from_pretrained(encoder)
    except OSError:
        pytest.skip(f"needs to download {encoder}")
    save_bert()
    train, test = data / "stsb" / "sts-train.csv", data / "stsb" / "sts-test.csv"
    # A tenth of the training split is enough for one curve, and saves a minute.
    Path("sample.csv").write_bytes(b"".join(train.read_bytes().splitlines(keepends=True)[::10]))
    networks = ["--classifier", "bert", "--encoder", encoder]
    cli("train", "neural", "sample.csv", "--output", "model", *networks)
    cli("predict", "model", "--input", test, "--output", "out")
    assert json.loads(cli("score", test, "out", "--format", "json").out)[0]["pearson"] >= 0.82
