import json
import shutil
import subprocess
import sys
import time
from pathlib import Path
from random import Random

import numpy as np
import polars as pl
import pytest

from corpus_stats.settings.probe import Asking

torch = pytest.importorskip("torch", reason="needs the models extra")

from corpus_stats.experiments.suites.templates import triples, twins  # noqa: E402
from corpus_stats.models import encoders, fitting, recipes  # noqa: E402
from corpus_stats.models.loading import load_model  # noqa: E402
from corpus_stats.models.lstm import BiLstmMax  # noqa: E402
from corpus_stats.models.vectors import Vectors  # noqa: E402

pytestmark = pytest.mark.slow

TRAIN = ("suite.jsonl", "--vectors", "glove.txt")


@pytest.fixture(autouse=True)
def suite(monkeypatch):
    """A small Comparisons, small networks, and Gaussian vectors for all words but one."""
    monkeypatch.setitem(encoders.SIZES, "cpu", (24, 48))
    torch.set_num_threads(1)
    Path("glove.txt").write_text("the " + " ".join(["1", "-1"] * 8))
    chosen = triples([*"abcdefgh"], [f"adjective{i}" for i in range(20)], 400, Random(0))
    pairs = pl.concat(
        twins(split, part, "table-1")
        for split, part in {
            "train": chosen[:320],
            "dev": chosen[320:360],
            "test": chosen[360:],
        }.items()
    )
    pairs.write_ndjson("suite.jsonl")
    return pairs


def settings(folder):
    return json.loads(Path(folder, "model.json").read_text())["settings"]


def weights(folder):
    return Path(folder, "weights.safetensors").read_bytes()


def accuracy(cli, query, model):
    cli("predict", model, "suite.jsonl", "--output", "predictions.csv")
    cli("run", "suite.jsonl", "--quick")
    cli("join", "suite", "predictions.csv", "--model", model)
    return query(f"SELECT accuracy FROM model_scores WHERE model = '{model}'")[0]["accuracy"]


def test_the_bag_of_words_gives_twins_the_same_answer(cli, query):
    cli("train", "bow", *TRAIN, "--epochs", 2, "--output", "bow")
    assert accuracy(cli, query, "bow") == 0.5
    answers = pl.read_csv("predictions.csv")
    first, second = answers[::2], answers[1::2]
    assert first["predicted"].equals(second["predicted"])
    assert first["p_entailment"].to_numpy() == pytest.approx(second["p_entailment"].to_numpy())
    assert answers["p_entailment"].n_unique() > 50
    assert (answers["p_entailment"] + answers["p_contradiction"]).to_numpy() == pytest.approx(1)


def test_infersent_learns_the_rules_and_stops_once_dev_is_perfect(cli, query):
    cli("train", "infersent", *TRAIN, "--epochs", 200, "--output", "lstm")
    assert accuracy(cli, query, "lstm") > 0.95
    assert len(settings("lstm")["dev_accuracy"]) < 200
    assert {path.name for path in Path("lstm").iterdir()} == {"model.json", "weights.safetensors"}


def test_a_pair_gets_the_same_answer_alone_as_among_long_and_empty_texts(cli):
    cli("train", "infersent", *TRAIN, "--epochs", 1, "--output", "lstm")
    model = load_model("lstm")
    pairs = pl.DataFrame(
        {"premise": ["a b " * 5000, "", "The c", "é"], "hypothesis": ["d", "", "is more", "e " * 9]}
    )
    alone = [model.predict(pair)["p_entailment"][0] for pair in pairs.iter_slices(1)]
    assert model.predict(pairs)["p_entailment"].to_list() == pytest.approx(alone, abs=1e-5)
    assert model.predict(pairs.clear()).is_empty()


def test_training_stops_early_and_keeps_its_best_epoch(cli, monkeypatch):
    monkeypatch.setattr(recipes, "_PATIENCE_PAIRS", 1)
    # A bag of words scores one half in every epoch, so the first is never bettered.
    cli("train", "bow", *TRAIN, "--output", "stopped")
    cli("train", "bow", *TRAIN, "--epochs", 1, "--output", "first")
    assert settings("stopped")["dev_accuracy"] == [0.5] * 3
    assert weights("stopped") == weights("first")


@pytest.mark.parametrize("steps", [10, 30, 47])
def test_an_interrupted_run_resumes_to_the_same_weights(cli, monkeypatch, steps):
    command = "train", "infersent", *TRAIN, "--epochs", 3, "--output"
    cli(*command, "whole")
    step, taken = fitting._step, []

    def counted(*arguments):
        taken.append(None)
        if len(taken) == steps + 1:
            raise KeyboardInterrupt
        step(*arguments)

    monkeypatch.setattr(fitting, "_step", counted)
    monkeypatch.setattr(fitting, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    cli(*command, "resumed", code=130)
    assert not Path("resumed").exists()
    assert "resuming" in cli(*command, "resumed").err
    assert len(taken) == 3 * 1920 // 64 + 1
    assert weights("resumed") == weights("whole")
    assert not list(Path(".corpus-stats/checkpoints").iterdir())


def test_training_resumes_after_a_kill(cli, monkeypatch):
    monkeypatch.setitem(encoders.SIZES, "cpu", (128, 512))
    command = ["train", "bow", *TRAIN, "--epochs", "30", "--output", "bow"]
    with subprocess.Popen([sys.executable, "-m", "corpus_stats", *command]) as process:
        while process.poll() is None and not list(Path().glob(".corpus-stats/checkpoints/[!.]*")):
            time.sleep(0.01)
        process.kill()
    assert "resuming in epoch" in cli(*command).err
    assert len(settings("bow")["dev_accuracy"]) == 30


def test_the_seed_changes_the_weights(cli):
    for seed in "01":
        cli("train", "bow", *TRAIN, "--epochs", 1, "--seed", seed, "--output", seed)
    assert weights("0") != weights("1")


def test_fine_tuning_keeps_the_labels_and_mixing_pools_the_pairs(cli, corpus_file):
    rows = [(f"premise {i}", "a", label) for i in range(40) for label in ("neutral", "entailment")]
    other = corpus_file(rows)
    cli("train", "bow", *TRAIN, "--mix", other, "--epochs", 1, "--output", "mixed")
    # `other` has no dev split, so pairs are held out of the mixture, and the suite's 240 go unused.
    assert settings("mixed")["train_pairs"] + settings("mixed")["dev_pairs"] == 1920 + 80
    cli("train", "bow", *TRAIN, "--mix", "suite.jsonl", "--epochs", 1, "--output", "twice")
    assert (settings("twice")["train_pairs"], settings("twice")["dev_pairs"]) == (3840, 480)
    tuned = cli("train", "bow", other, "--start", "mixed", "--epochs", 1, "--output", "tuned")
    assert "holding out 4 training pairs" in tuned.err
    assert settings("tuned")["labels"] == ["entailment", "neutral", "contradiction"]
    before, after = (
        load_model(name).model.network.classifier[1].weight for name in ("mixed", "tuned")
    )
    assert 0 < (before - after).abs().max() < 0.01  # Two steps of Adam.

    cli("train", "bow", *TRAIN, "--epochs", 1, "--output", "two")
    refused = cli("train", "bow", other, "--start", "two", "--output", "x", code=2)
    assert "cannot learn 'neutral'" in refused.err


def test_a_model_refuses_other_vectors_and_finds_its_own_when_told(cli):
    cli("train", "bow", *TRAIN, "--epochs", 1, "--output", "bow")
    shutil.move("glove.txt", "moved.txt")
    predict = "predict", "bow", "suite.jsonl", "--output", "p.jsonl"
    assert "no vectors at" in cli(*predict, code=2).err
    Path("glove.txt").write_text("the " + " ".join(["2", "-2"] * 8))
    assert "not those that the model was trained with" in cli(*predict, code=2).err
    assert "240 predictions" in cli(*predict, "--vectors", "moved.txt").out


def test_a_model_of_format_1_still_opens_and_gives_the_same_answers():
    folder = Path(__file__).parent / "format-1"
    expected = pl.read_csv(folder / "predictions.csv")
    found = load_model(folder, Asking(vectors=str(folder / "vectors.txt"))).predict(expected)
    assert found["predicted"].equals(expected["predicted"])
    for column in ("p_entailment", "p_neutral", "p_contradiction"):
        np.testing.assert_allclose(found[column], expected[column], atol=1e-5)


def test_the_papers_size_gives_a_sentence_4096_numbers(suite):
    batch = encoders.Encoded.of(suite[:2], Vectors.at("glove.txt"), "en").batch(np.arange(2))
    encoder = BiLstmMax(16, encoders.SIZES["paper"][0]).to(batch.table.device)
    assert encoder(batch.table, batch.ids, batch.lengths)[batch.places].shape == (2, 2, 4096)
