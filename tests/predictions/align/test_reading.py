"""Which column holds a model's answers, and which labels they name."""

import json

import numpy as np
import polars as pl
import pytest

from .pairs import (
    EXPECTED,
    LABEL_FILES,
    LOGITS,
    MANY,
    SAID,
    SHARES,
    C,
    E,
    N,
    X,
    grid,
    lines,
    said,
    split,
)

NUMBER_FILES = {
    "probabilities": grid(SHARES, " "),
    "trailing separators": grid((*row, "") for row in SHARES),
    "logits": grid(LOGITS, "\t"),
    "percentages": grid(SHARES * 100),
    "an array": json.dumps(LOGITS),
    "a list a line": lines(LOGITS),
    "a column of lists": lines(json.dumps({"label": 1, "logits": row}) for row in LOGITS),
    "NumPy's lists in CSV": grid([("index", "logits"), *enumerate(np.array(LOGITS))]),
    "numbered columns": grid([("logit_0", "logit_1", "logit_2"), *LOGITS]),
    "named columns": grid([(C, N, E), *SHARES[:, ::-1]]),
    "prefixed columns": grid([(f"prob_{name}" for name in (C, N, E)), *SHARES[:, ::-1]]),
    "an object": lines(json.dumps({"probs": dict(zip((E, N, C), r, strict=True))}) for r in SHARES),
}


@pytest.mark.parametrize("form", LABEL_FILES)
def test_labels_are_read_as_they_come(join, form):
    aligned = join(LABEL_FILES[form], label_names="e,n,c")
    assert said(aligned) == EXPECTED
    assert aligned.warnings == []


@pytest.mark.parametrize("form", NUMBER_FILES)
def test_probabilities_and_logits_are_read_as_they_come(join, form):
    aligned = join(NUMBER_FILES[form], label_names="e,n,c")
    assert said(aligned) == EXPECTED
    assert np.allclose(aligned.frame.select(f"p_{label}" for label in (E, N, C)), SHARES)


@pytest.mark.parametrize("keys", [[], ["pair_id"], ["premise", "hypothesis"]])
def test_a_models_own_output_needs_no_flags(join, keys):
    corpus = split(["same", "other"], score=[1.0, 2.0])
    output = pl.DataFrame(
        {"predicted": ["other", "same"], "predicted_score": [0.5, 4.0]}
        | {"p_other": [0.75, 0.125], "p_same": [0.25, 0.875]}
    )
    assert (
        join(output.with_columns(corpus[key] for key in keys), corpus)
        .frame.drop("pair")
        .equals(output)
    )
    scorer = output.select(pl.lit(None).alias("predicted"), "predicted_score")
    assert join(scorer, corpus).frame.drop("pair").equals(scorer)


def test_scores_join_a_corpus_of_scores(join, refusal):
    corpus = split([None] * 3, score=[1.0, None, 5.0])
    assert join("2\n4\n", corpus).frame.rows() == [(0, None, 2.0), (2, None, 4.0)]
    assert "line 2: 'nan'" in refusal("2.5\nnan\n3.5\n", corpus)
    assert "only scores" in refusal(lines([E, C]), corpus)


@pytest.mark.parametrize("names", [("gold_label", "output"), ("label", "output"), ("pred", "yhat")])
def test_the_gold_column_is_never_taken_by_default(join, refusal, names):
    text = grid([names, *zip([E, C, N, C], SAID, strict=True)])
    assert "--prediction-column" in refusal(text)
    assert said(join(text, prediction_column=2)) == EXPECTED


def test_gold_scores_are_never_taken_by_default(refusal):
    corpus = split([None] * 2, score=[1.5, 5.0])
    assert "--prediction-column" in refusal("label,score\n1.5,2.25\n5.0,4.5\n", corpus)


def test_a_label_column_that_is_always_right_is_taken_only_on_request(join, refusal):
    text = lines(["label", *MANY])
    assert "right on every pair" in refusal(text, split(MANY))
    assert join(text, split(MANY), prediction_column="label").warnings == []


def test_the_corpus_itself_is_no_file_of_predictions(refusal):
    assert "may be the gold one" in refusal(split().select("premise", "hypothesis", "label"))


@pytest.mark.parametrize("text", [lines([E, C, "maybe", N]), "0\n1\n3\n2\n", "0\n1\n-1\n2\n"])
def test_a_prediction_outside_the_label_set_is_an_error_with_its_line(refusal, text):
    assert "model.txt, line 3: the prediction" in refusal(text, label_names="e,n,c")


def test_integers_without_names_show_what_each_order_would_give(refusal):
    message = refusal("2\n0\n1\n0\n")
    assert f"100.0%  --label-names {C},{N},{E}" in message
    assert f" 25.0%  --label-names {E},{N},{C}" in message
    assert message.count("%") == 6


def test_integers_join_a_corpus_of_bare_integers(join, refusal):
    assert said(join("1\n0\n", split(["0", "1"]))) == [(0, "1"), (1, "0")]
    assert "bare numbers" in refusal("1\n0\n", split(["0", "1"]), label_names="e,c")


def test_three_way_predictions_are_collapsed_after_the_argmax(join):
    aligned = join("0.4 0.3 0.3\n0.2 0.5 0.3\n", split([E, X]), label_names="e,n,c")
    assert said(aligned) == [(0, E), (1, X)]
    assert aligned.frame[f"p_{X}"].to_list() == pytest.approx([0.6, 0.8])
    assert "collapsed" in aligned.notes[-1]


def test_neutral_stays_neutral_where_gold_is_entailment_or_contradiction(join):
    aligned = join("0.4 0.3 0.3\n0.2 0.5 0.3\n", split([E, C]), label_names="e,n,c")
    assert aligned.frame.select("predicted", "p_neutral").rows() == [(E, 0.3), (N, 0.5)]
