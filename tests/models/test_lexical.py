import json
from pathlib import Path

import polars as pl
import pytest

from corpus_stats.errors import CorpusStatsError
from corpus_stats.models.kinds import Training, train_model
from corpus_stats.models.loading import load_model

SAVED = Path(__file__).parent / "lexical" / "format-1"


def pairs(*animals):
    rows = [
        (f"The {animal} is running.", text.format(animal), label, score)
        for animal in animals
        for text, label, score in [
            ("The {} runs.", "entailment", 5.0),
            ("The {} is not running.", "contradiction", 3.0),
            ("A cook slices 2 onions.", "neutral", 1.0),
        ]
    ]
    return pl.DataFrame(rows, ["premise", "hypothesis", "label", "score"], orient="row")


def trained(frame, folder="model", **options):
    train_model(Training("lexical", **options), frame, frame.clear(), Path(folder))
    return load_model(folder)


TRAIN, UNSEEN = pairs("fox", "hen", "cow", "elk"), pairs("yak")


def test_it_learns_labels_and_scores_and_repeats_itself():
    found = trained(TRAIN).predict(UNSEEN)
    assert found["predicted"].to_list() == UNSEEN["label"].to_list()
    assert found["predicted_score"].to_list() == pytest.approx([5, 3, 1], abs=0.5)
    assert found.select("^p_.*$").sum_horizontal().to_list() == pytest.approx([1, 1, 1])
    assert trained(TRAIN, "again").predict(UNSEEN).equals(found)


def test_it_predicts_only_what_it_was_taught():
    scorer = trained(TRAIN.with_columns(label=pl.lit(None, pl.String)))
    assert scorer.predict(UNSEEN).columns == ["predicted_score"]
    two_way = TRAIN.filter(pl.col("label") != "neutral").with_columns(
        score=pl.lit(None, pl.Float64)
    )
    found = trained(two_way).predict(UNSEEN.head(2))
    assert found.columns == ["predicted", "p_entailment", "p_contradiction"]
    assert found["predicted"].to_list() == ["entailment", "contradiction"]
    with pytest.raises(CorpusStatsError, match="two or more different"):
        trained(TRAIN.head(1))


@pytest.mark.parametrize("language", ["en", "xx"])
def test_odd_texts_get_scores_in_range(language):
    model = trained(TRAIN, language=language)
    odd = pl.DataFrame({"premise": ["", "…", "猫", "a " * 900], "hypothesis": ["", "a", "", "b"]})
    assert model.predict(odd)["predicted_score"].is_between(1, 5).all()
    assert model.predict(odd.clear()).is_empty()


def test_a_model_saved_in_format_1_predicts_as_it_did():
    texts = {
        "premise": ["The yak is running.", "Two men opened the gate.", "It costs 3 coins."],
        "hypothesis": ["The yak isn't running.", "A man closed the gates.", "It cost 4 coins."],
    }
    found = load_model(SAVED).predict(pl.DataFrame(texts))
    assert found["predicted_score"].to_list() == pytest.approx([3.2035, 2.8821, 3.0377], abs=1e-4)
    assert found["predicted"][0] == "contradiction"


@pytest.mark.parametrize(
    ("train", "test", "targets"),
    [
        (
            "sick/SICK_train.txt",
            "sick/SICK_test_annotated.txt",
            {"accuracy": 0.82, "pearson": 0.79},
        ),
        ("stsb/sts-train.csv", "stsb/sts-test.csv", {"pearson": 0.74}),
    ],
)
def test_it_reaches_its_targets(cli, data, train, test, targets):
    cli("train", "lexical", data / train, "--output", "model")
    cli("predict", "model", "--input", data / test, "--output", "out")
    (found,) = json.loads(cli("score", data / test, "out", "--format", "json").out)
    assert all(found[name] >= target for name, target in targets.items()), found
