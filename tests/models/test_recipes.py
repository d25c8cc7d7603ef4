import json
from pathlib import Path

import polars as pl
import pytest

torch = pytest.importorskip("torch", reason="needs the models extra")

from corpus_stats.models import encoders, fitting, saved  # noqa: E402
from corpus_stats.models.kinds import Training  # noqa: E402
from corpus_stats.models.loading import load_model  # noqa: E402
from corpus_stats.models.network import Encoded  # noqa: E402
from corpus_stats.models.recipes import RECIPES  # noqa: E402
from corpus_stats.models.vectors import Vectors  # noqa: E402

PAIRS = pl.DataFrame(
    [(f"a w{i}", h, label) for i in range(40) for h, label in (("b", "yes"), ("c d", "no"))],
    ["premise", "hypothesis", "label"],
    orient="row",
)


@pytest.fixture(autouse=True)
def _small(monkeypatch):
    monkeypatch.setitem(encoders.SIZES, "cpu", (4, 8))
    Path("glove.txt").write_text("a 1 -1\n<s> 2 2\n</s> 3 3")


def test_the_papers_rate_decays_and_shrinks_whenever_dev_does_not_rise():
    rate = RECIPES["paper"].rate
    assert rate([], 1) == 0.1
    assert rate([0.5, 0.6], 1) == pytest.approx(0.098_01)
    # The fourth epoch rises on the third, but not on the best.
    assert rate([0.5, 0.7, 0.6, 0.65, 0.8], 1) == pytest.approx(0.003_804, abs=1e-6)
    assert rate([0.5] * 6, 1) == pytest.approx(0.000_030_1, abs=1e-7)
    assert rate([0.5] * 7, 1) is None


def test_sentence_marks_enclose_every_text():
    pairs = pl.DataFrame({"premise": ["a"], "hypothesis": [""]})
    encoded = Encoded.of(pairs, Vectors.at("glove.txt"), "en", marks=True)
    batch = encoded.batch([0])
    premise, hypothesis = batch.table[batch.ids[batch.places]][:, 0, :, 0]
    assert (premise.tolist(), hypothesis.tolist()) == ([2, 1, 3], [2, 3, 0])


def test_a_model_keeps_the_papers_recipe_and_its_classifier_is_linear(cli):
    PAIRS.rename({"premise": "one", "label": "verdict"}).write_csv("pairs.csv")
    flags = "--premise-column", "one", "--label-column", "verdict", "--vectors", "glove.txt"
    train = "train", "infersent", "pairs.csv", *flags, "--epochs", 1, "--output"
    cli(*train, "first", "--recipe", "paper")
    cli(*train, "tuned", "--start", "first")
    assert json.loads(Path("tuned/model.json").read_text())["settings"]["recipe"] == "paper"
    model = load_model("tuned").model
    assert model.marks
    assert [layer.out_features for layer in model.network.classifier] == [8, 8, 2]
    assert "keeps that" in cli(*train, "x", "--start", "first", "--recipe", "adam", code=2).err
    assert "Choose from 'adam', 'paper'" in cli(*train, "x", "--recipe", "sgd", code=2).err


def test_each_epochs_weights_outlive_an_interruption(monkeypatch):
    dev = PAIRS.with_columns(label=pl.col("label").shuffle(seed=0))
    training = Training(
        "infersent", vectors="glove.txt", epochs=4, recipe="paper", checkpoints=Path("kept")
    )

    def train(name):
        Path(name).mkdir(exist_ok=True)
        return encoders.train(PAIRS, dev, training, Path(name), keep_epochs=True)

    settings, step, taken = train("whole"), fitting._step, []

    def interrupted(*arguments):
        taken.append(None)
        if len(taken) == 6:
            raise KeyboardInterrupt
        step(*arguments)

    monkeypatch.setattr(fitting, "_step", interrupted)
    with pytest.raises(KeyboardInterrupt):
        train("lost")
    assert train("resumed") == settings
    for name in map(saved.EPOCH.format, (1, 2, 3, 4)):
        assert Path("resumed", name).read_bytes() == Path("whole", name).read_bytes()
    assert encoders.accuracy_by_epoch(Path("resumed"), settings, dev) == settings["dev_accuracy"]
    assert not list(Path("kept").iterdir())
