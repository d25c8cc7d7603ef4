import json
import sys
from pathlib import Path

import pytest

from corpus_stats.errors import CorpusStatsError
from corpus_stats.models import saved

ROWS = [("A cat sleeps.", "A cat rests.", "entailment"), ("A dog runs.", "No.", "contradiction")]


def save(folder, content):
    with saved.saving(folder) as draft:
        (draft / "weights.bin").write_text(content)
        saved.write_record(draft, "bow", {"content": content})


@pytest.mark.parametrize(
    "command",
    [
        "train infersent corpus.jsonl --output model",
        "predict some/classifier corpus.jsonl --output p.csv",
        "experiment diagnose --model some/classifier",
        "experiment zero-shot --corpus corpus.jsonl",
    ],
)
def test_without_the_extra_commands_say_what_to_install(cli, corpus_file, monkeypatch, command):
    corpus_file(ROWS)
    monkeypatch.setitem(sys.modules, "torch", None)
    assert 'pip install ".[models]"' in cli(*command.split(), code=2).err


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train lstm corpus.jsonl --output m", "Choose from 'bow'"),
        ("train lexical corpus.jsonl --output m --epochs 3", "takes no --epochs"),
        ("train lexical corpus.jsonl --output m --split dev", "Choose one of 'data'"),
        ("train lexical nothing --output m", "neither a file nor a corpus"),
        ("train lexical corpus.jsonl --output .", "exists and is not a saved model"),
        ("predict m --output p.csv", "Give either a corpus"),
    ],
)
def test_mistakes_name_their_fix(cli, corpus_file, command, message):
    corpus_file(ROWS)
    assert message in cli(*command.split(), code=2).err


@pytest.mark.parametrize("corpus", ["data/test.jsonl", "data", "stored"])
@pytest.mark.parametrize("command", ["predict m", "generate comparisons --vocabulary"])
def test_an_output_never_replaces_its_own_input(cli, corpus_file, measured, command, corpus):
    file = corpus_file(ROWS, "data/test.jsonl")
    before = file.read_bytes()
    measured(file, name="stored", quick=True)
    assert "--output" in cli(*command.split(), corpus, "--output", file, code=2).err
    assert file.read_bytes() == before


def test_a_stored_corpus_can_be_named_in_place_of_its_files(cli, query):
    cli("run")
    cli("train", "lexical", "demo", "--output", "model")
    split = query("SELECT min(split) AS split FROM pairs")[0]["split"]
    cli("predict", "model", "demo", "--split", split, "--output", "p.parquet")
    cli("join", "demo", "p.parquet", "--model", "mine")
    (score,) = query("SELECT split, coverage FROM model_scores WHERE model = 'mine'")
    assert score == {"split": split, "coverage": 1}


def test_a_failed_save_leaves_the_earlier_model_whole():
    save(Path("model"), "old")
    with pytest.raises(KeyboardInterrupt), saved.saving(Path("model")) as draft:
        (draft / "weights.bin").write_text("half")
        raise KeyboardInterrupt
    assert saved.read_record(Path("model")) == ("bow", {"content": "old"})
    save(Path("model"), "new")
    assert saved.read_record(Path("model")) == ("bow", {"content": "new"})
    assert [path.name for path in Path().iterdir()] == ["model"]


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("weights.bin", "edited", "missing or has changed"),
        ("model.json", json.dumps({"format": 2}), "Upgrade corpus-stats"),
        ("model.json", "[", "cannot read its model"),
    ],
)
def test_a_damaged_or_newer_model_is_refused(file, content, message):
    save(Path("model"), "old")
    Path("model", file).write_text(content)
    with pytest.raises(CorpusStatsError, match=message):
        saved.read_record(Path("model"))
