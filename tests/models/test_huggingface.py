import json
from pathlib import Path

import polars as pl
import pytest

from corpus_stats.errors import CorpusStatsError
from corpus_stats.models.loading import load_model
from corpus_stats.settings.probe import Asking

torch = pytest.importorskip("torch", reason="needs the models extra")
transformers = pytest.importorskip("transformers", reason="needs the models extra")

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "cat", "dog", "sleeps", "runs"]
ROWS = [
    ("a dog runs a cat runs", "a dog sleeps", "contradiction"),
    ("cat", "a cat", "entailment"),
    ("a cat sleeps", "dog", "neutral"),
]


def save_bert(labels, kind="BertForSequenceClassification", positions=16):
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(WORDS),
        hidden_size=8,
        num_hidden_layers=1,
        num_attention_heads=1,
        intermediate_size=8,
        max_position_embeddings=positions,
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


def test_a_long_pair_is_refused_or_read_in_windows(cli, corpus_file):
    save_bert(["entailment", "contradiction"])
    corpus = corpus_file([("a cat " * 50, "a dog", "neutral"), *ROWS])
    assert "--windows" in cli("predict", "bert", corpus, "--output", "p.csv", code=2).err
    assert not Path("p.csv").exists()
    cli("predict", "bert", corpus, "--output", "p.csv", "--windows")


def test_a_folder_that_is_no_model_is_refused(cli, corpus_file):
    Path("bert").mkdir()
    assert "is not a model" in predicted(cli, corpus_file(ROWS), code=2)


def test_diagnose_takes_a_classifier_and_notices_when_its_files_change(cli, query):
    labels = ["entailment", "neutral", "contradiction"]
    save_bert(labels, positions=64)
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


LABELS = dict(enumerate(["entailment", "neutral", "contradiction"]))
PAIRS = pl.DataFrame(ROWS, ["premise", "hypothesis", "label"], orient="row")


def shares(answers):
    return answers.select("^p_.*$").to_numpy()


def change_config(**values):
    path = Path("bert/config.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | values))


@pytest.mark.parametrize(
    ("family", "options"),
    [
        ("GPT2", {"pad_token": "<pad>", "padding_side": "left"}),
        ("GPT2", {"pad": None}),
        ("GPT2", {"pad": None, "pad_token": "<pad>"}),
        ("Bart", {"pad_token": "<pad>"}),
    ],
)
def test_a_pair_gets_the_same_answer_in_company_as_alone(tiny, family, options):
    network, tokeniser = tiny(family, **options)
    rows = [row[:2] for row in ROWS] + [("a </s> cat", "dog"), ("a dog cat", "dog")]
    found = load_model("tiny").predict(pl.DataFrame(rows, ["premise", "hypothesis"], orient="row"))
    for row, ours in zip(rows, shares(found), strict=True):
        alone = network(**tokeniser(*row, return_tensors="pt")).logits.softmax(dim=1)[0]
        assert ours == pytest.approx(alone.tolist(), abs=1e-5)


@pytest.mark.parametrize("family", ["GPT2", "Roberta", "Bart", "bert"])
def test_weights_without_a_tokenizer_are_refused(tiny, family):
    save_bert(LABELS.values()) if family == "bert" else tiny(family)
    folder = "bert" if family == "bert" else "tiny"
    for path in Path(folder).iterdir():
        if path.name not in ("config.json", "model.safetensors"):
            path.unlink()
    with pytest.raises(CorpusStatsError, match="no tokenizer files"):
        load_model(folder)


@pytest.mark.parametrize("problem", ["regression", "multi_label_classification"])
def test_separate_scores_are_not_turned_into_labels(problem):
    save_bert(["fluency", "adequacy"])
    change_config(problem_type=problem)
    with pytest.raises(CorpusStatsError, match="not a choice of one label"):
        load_model("bert")


def test_labels_numbered_from_one_need_confirming():
    save_bert(LABELS.values())
    expected = load_model("bert").predict(PAIRS)
    change_config(id2label={i + 1: label for i, label in LABELS.items()}, label2id=None)
    with pytest.raises(CorpusStatsError, match='label_names="entailment,neutral,contradiction"'):
        load_model("bert")
    assert (
        load_model("bert", Asking(label_names=[*LABELS.values()])).predict(PAIRS).equals(expected)
    )


@pytest.mark.parametrize("file", ["model.safetensors", "pytorch_model.bin", "tokenizer.json"])
def test_files_that_were_not_fetched_whole_are_named(file):
    save_bert(LABELS.values())
    path = Path("bert", file)
    if not path.exists():
        torch.save({"weight": torch.ones(999)}, path)
        Path("bert/model.safetensors").unlink()
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(CorpusStatsError, match="copy or download it again"):
        load_model("bert")
    path.write_text("version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 9\n")
    with pytest.raises(CorpusStatsError, match=f"Git LFS has not fetched '{file}'"):
        load_model("bert")


def test_only_a_pair_beyond_the_limit_is_cut_and_roberta_has_two_positions_fewer(tiny):
    tiny("Roberta", pad_token="<pad>")
    # Of its 18 positions 16 are usable, and four of those go to special tokens.
    pairs = pl.DataFrame({"premise": ["cat " * n for n in (10, 11, 12, 99)], "hypothesis": "dog"})
    assert load_model("tiny").answers(pairs)["cut"].to_list() == [False, False, True, True]


def test_windows_read_the_end_of_a_long_premise(tiny):
    network, tokeniser = tiny("Roberta", pad_token="<pad>")
    words = ["cat"] * 17 + ["dog", "runs", "a", "sleeps"]
    pair = pl.DataFrame({"premise": [" ".join(words)], "hypothesis": "dog"})
    found = load_model("tiny", Asking(windows=True)).answers(pair)
    windows = [" ".join(words[start : start + 9]) for start in (0, 4, 8, 12)]
    each = network(**tokeniser(windows, ["dog"] * 4, return_tensors="pt")).logits.softmax(dim=1)
    surest = max(each.tolist(), key=lambda p: max(p[0], p[2]))
    assert shares(found)[0] == pytest.approx(surest, abs=1e-5)
    assert not found["cut"][0]


def test_a_long_single_text_gets_the_answer_of_one_of_its_windows(tiny):
    tiny("Roberta", pad_token="<pad>")
    texts = pl.DataFrame({"premise": "", "hypothesis": ["cat " * 40, "cat " * 12]})
    long, window = shares(load_model("tiny", Asking(windows=True)).predict(texts))
    assert long == pytest.approx(window, abs=1e-5)
