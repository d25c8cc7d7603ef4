import json
from pathlib import Path

import polars as pl
import pytest

torch = pytest.importorskip("torch", reason="needs the models extra")
transformers = pytest.importorskip("transformers", reason="needs the models extra")

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "cat", "dog", "sleeps", "runs"]
ROWS = [
    ("a dog runs a cat runs", "a dog sleeps", "contradiction"),
    ("cat", "a cat", "entailment"),
    ("a cat sleeps", "dog", "neutral"),
]


def save_bert(labels, kind="BertForSequenceClassification"):
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(WORDS),
        hidden_size=8,
        num_hidden_layers=1,
        num_attention_heads=1,
        intermediate_size=8,
        max_position_embeddings=16,
        initializer_range=1.0,
        id2label=dict(enumerate(labels)),
    )
    getattr(transformers, kind)(config).save_pretrained("bert")
    transformers.BertTokenizer({word: i for i, word in enumerate(WORDS)}).save_pretrained("bert")


def predicted(cli, corpus, *flags, code=0):
    result = cli("predict", "bert", corpus, "--output", "p.jsonl", *flags, code=code)
    return result.err if code else pl.read_ndjson("p.jsonl")


@pytest.mark.parametrize(
    "labels",
    [("CONTRADICTION", "ENTAILMENT", "NEUTRAL"), ("entailment", "neutral", "contradiction")],
)
def test_labels_are_read_from_the_config_and_agree_with_the_librarys_pipeline(
    cli, corpus_file, labels
):
    save_bert(labels)
    ours = predicted(cli, corpus_file(ROWS))
    pipeline = transformers.pipeline("text-classification", "bert", top_k=None)
    for row, (premise, hypothesis, _) in zip(ours.iter_rows(named=True), ROWS, strict=True):
        (theirs,) = pipeline([{"text": premise, "text_pair": hypothesis}])
        assert row["predicted"] == theirs[0]["label"].lower()
        for answer in theirs:
            assert row[f"p_{answer['label'].lower()}"] == pytest.approx(answer["score"], abs=1e-4)


def test_unnamed_labels_are_never_guessed(cli, corpus_file):
    save_bert(["LABEL_0", "LABEL_1"])
    corpus = corpus_file(ROWS)
    assert "does not name its labels" in predicted(cli, corpus, code=2)
    assert "has 2 outputs" in predicted(cli, corpus, "--label-names", "a,b,c", code=2)
    named = predicted(cli, corpus, "--label-names", "not_entailment,entailment")
    assert named.columns[-2:] == ["p_entailment", "p_non-entailment"]


def test_a_model_with_no_trained_classifier_is_refused(cli, corpus_file):
    save_bert(["entailment", "contradiction"], "BertModel")
    assert "would be random" in predicted(cli, corpus_file(ROWS), code=2)


def test_a_long_pair_is_cut_with_a_warning(cli, corpus_file):
    save_bert(["entailment", "contradiction"])
    corpus = corpus_file([("a cat " * 50, "a dog", "neutral"), *ROWS])
    assert "Pairs cut there: 1." in cli("predict", "bert", corpus, "--output", "p.csv").err


def test_a_folder_that_is_no_model_is_refused(cli, corpus_file):
    Path("bert").mkdir()
    assert "is not a model" in predicted(cli, corpus_file(ROWS), code=2)


def test_diagnose_takes_a_classifier_and_notices_when_its_files_change(cli, query):
    labels = ["entailment", "neutral", "contradiction"]
    save_bert(labels)
    answers = "SELECT predicted FROM predictions ORDER BY split, pair"
    cli("experiment", "diagnose", "--model", "bert")
    before = [labels.index(row["predicted"]) for row in query(answers)]
    config = json.loads(Path("bert/config.json").read_text())
    rotated = labels[1:] + labels[:1]
    config |= {"id2label": dict(enumerate(rotated)), "label2id": None}
    Path("bert/config.json").write_text(json.dumps(config))
    cli("experiment", "diagnose", "--model", "bert")
    assert [rotated.index(row["predicted"]) for row in query(answers)] == before
    assert len(before) == 2004


def test_a_model_by_name_is_asked_again_only_after_a_new_commit(cli, corpus_file, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(Path("hub").absolute()))
    repository = Path("hub/models--lab--bert")
    for folder in ("refs", "snapshots"):
        (repository / folder).mkdir(parents=True)

    def publish(commit, labels):
        save_bert(labels)
        Path("bert").rename(repository / "snapshots" / commit)
        (repository / "refs/main").write_text(commit)

    def answers():
        cli("experiment", "diagnose", "--suite", corpus_file(ROWS), "--model", "lab/bert")
        return cli("sql", "SELECT predicted FROM predictions ORDER BY pair").out

    publish("a" * 40, ("entailment", "neutral", "contradiction"))
    first, jobs = answers(), set(Path(".corpus-stats/cache").iterdir())
    assert (answers(), set(Path(".corpus-stats/cache").iterdir())) == (first, jobs)
    publish("b" * 40, ("neutral", "contradiction", "entailment"))
    assert answers() != first
