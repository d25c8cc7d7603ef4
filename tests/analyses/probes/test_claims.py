"""A probe says what it saw, and no more."""

import math
import re

import polars as pl
import pytest

import corpus_stats
from corpus_stats.errors import CorpusStatsError

pytestmark = pytest.mark.slow


def finding(name="c"):
    return corpus_stats.open(name).sql("SELECT text FROM findings WHERE kind = 'probe'").item()


def each(answer):
    return lambda premises, hypotheses: list(map(answer, premises, hypotheses))


def with_no(scenes):
    """Now "no" and "not" are discovered too, as in SICK."""
    extra = [
        (p, f"There is {('no', 'not a')[n % 2]} cook.", "contradiction")
        for n, (p, _, _) in enumerate(scenes[:80])
    ]
    return [*scenes, *extra]


def test_a_model_that_reads_only_the_premise_is_not_said_to_use_the_hypothesis(
    measured, corpus_file, scenes, probed
):
    def premise_only(premise, _):
        return "contradiction" if "sleeping" in premise else "neutral"

    measured(corpus_file(scenes))
    assert probed(premise_only, edit="hypothesis:sleeping")["hypothesis:sleeping"]["uses"] is False
    # These labels would not survive a sentence on one side, so the sides cannot be told apart.
    measured(
        corpus_file([(p, h, "same" if y == "contradiction" else "other") for p, h, y in scenes])
    )
    found = probed(lambda p, h: "same" if "sleeping" in p else "other", edit="hypothesis:sleeping")
    assert [(row["cue"], row["uses"]) for row in found.values()] == [("either:sleeping", True)]


def test_negation_is_edited_though_its_words_are_cues_too(measured, corpus_file, scenes, probed):
    measured(corpus_file(with_no(scenes)), cue=[{"name": w, "words": [w]} for w in ("no", "not")])
    found = probed(lambda p, h: "contradiction" if " not " in h else "neutral", edit="negation")
    assert found["negation"]["uses"] and found["negation"]["n"] == 120
    assert {"no", "not"} <= {*found["negation"]["twins"]}


def test_an_edit_that_fits_no_pair_is_not_dropped_beside_another(
    measured, corpus_file, scenes, probed
):
    measured(corpus_file([(p, f"Not {h} not.", y) for p, h, y in scenes]), quick=True)
    with pytest.raises(CorpusStatsError, match="could be edited for 'negation'"):
        probed(lambda p, h: "neutral", edit=["negation", "antonym"])


def test_a_model_that_could_not_rise_is_not_cleared(corpus_file, scenes):
    audit = corpus_stats.audit(corpus_file(scenes), name="c", quick=True)
    audit.probe(each(lambda p, h: "contradiction"), "m", edit="negation", limit=100)
    assert audit.sql("SELECT n_with_placebo, detectable FROM probe_effects").row(0) == (100, None)
    assert "nothing could be shown" in finding()
    assert "detected" not in finding()


def test_an_effect_the_other_way_is_told_and_shown(corpus_file, scenes):
    audit = corpus_stats.audit(corpus_file(scenes), name="c", quick=True)
    contrary = each(lambda p, h: "neutral" if re.search(r"\bnot?\b|n't", h) else "contradiction")
    audit.probe(contrary, "m", edit="negation")
    assert audit.sql("SELECT effect, uses, reverses FROM probe_effects").row(0) == (-1, False, True)
    assert "moves the opposite way with a negation" in finding()
    assert "contradiction with the placebo" in audit.report.read_text()


def test_a_contraction_is_written_as_one(cli, measured, corpus_file, scenes):
    cue = {"name": "short", "words": ["n't"], "label": "contradiction"}
    measured(corpus_file(scenes), cue=[cue])
    cli("probe", "c", "--edit", "short", "--output", "e.csv", "--limit", 10)
    assert pl.read_csv("e.csv").filter(arm="cue")["hypothesis"].str.contains(r" isn't \w+\.$").all()


def linear(weights):
    def answer(_, text):
        share = 1 / (1 + math.exp(3 - sum(w for word, w in weights.items() if word in text)))
        return {"contradiction": share, "neutral": 1 - share}

    return answer


def test_probabilities_show_a_word_that_changes_no_label(measured, corpus_file, scenes, probed):
    measured(corpus_file(scenes))
    edit = "hypothesis:sleeping"
    row = probed(linear({"sleeping": 2}), edit=edit)[edit]
    assert (row["effect"], row["uses"]) == (0, True)
    assert row["probability_effect"] == pytest.approx(1 / (1 + math.e) - 1 / (1 + math.e**3))
    # Neither a trace of weight nor the pull of one placebo is a use of the word.
    for weights in ({"sleeping": 0.05}, {"knitting": -9, "typing": -9}):
        assert probed(linear(weights), edit=edit)[edit]["uses"] is False


def test_a_word_is_deleted_where_it_stands_against_a_like_word(
    cli, measured, corpus_file, scenes, probed
):
    measured(corpus_file(scenes))
    edits = ["delete:Sleeping", "delete:keeps"]
    found = probed(lambda p, h: "contradiction" if "sleeping" in h else "neutral", edit=edits)
    assert [(r["cue"], r["n"], r["effect"]) for r in found.values()] == [
        ("either:keeps", 40, 0),
        ("either:sleeping", 40, 1),
    ]
    cli("probe", "c", "--edit", "delete:sleeping", "--output", "e.csv")
    for row in pl.read_csv("e.csv").to_dicts():
        premise, hypothesis, _ = scenes[row["source_pair"]]
        assert row["premise"] == premise and len(row["hypothesis"].split()) == 3
        assert (row["hypothesis"] == hypothesis.replace(" sleeping", "")) == (
            row["arm"] == "deleted"
        )
    with pytest.raises(CorpusStatsError, match="has “kiwi”"):
        probed(lambda p, h: "neutral", edit="delete:kiwi")


def test_an_open_question_is_asked_beside_an_unrelated_sentence(corpus_file, cli):
    rows = [
        {"question": f"What is {n} plus {n + 3}?", "answer": f"#### {2 * n + 3}"} for n in range(40)
    ]
    audit = corpus_stats.audit(corpus_file(rows), name="c")

    def adds_all(questions):
        return [f"The answer is {sum(map(int, re.findall('[0-9]+', text)))}" for text in questions]

    audit.predict(adds_all, "m").probe(adds_all, "m")
    assert audit.sql("SELECT accuracy FROM model_scores").item() == 1
    effects = "SELECT edit, effect FROM probe_effects WHERE model = $name"
    expected = [("shuffled_words", 0), ("unrelated_sentence", 1)]
    assert audit.sql(effects, name="m").rows() == expected
    assert "it is right for 0 of 40 questions, and under the placebo for 40" in finding()
    cli("probe", "c", "--output", "e.csv")
    edited = pl.read_csv("e.csv")
    edited.select("pair_id", response=pl.Series(adds_all(edited["question"]))).write_csv("far.csv")
    assert audit.probe(predictions="far.csv").sql(effects, name="far").rows() == expected


def test_the_default_probe_of_a_logistic_regression_on_imdb_finds_horror(data):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    files = [data / f"items/single/imdb-original-{split}.tsv.gz" for split in ("train", "test")]
    train = pl.read_csv(files[0], separator="\t")
    model = make_pipeline(TfidfVectorizer(), LogisticRegression())
    model.fit(train["Text"].to_list(), train["Sentiment"].to_list())
    audit = corpus_stats.audit(files, name="c")
    audit.probe(lambda texts: model.predict_proba(texts), "lr", label_names=[*model.classes_])
    used = audit.sql("SELECT cue FROM probe_effects WHERE uses")["cue"]
    # The vectoriser drops punctuation.
    assert "hypothesis:horror" in used and "has_question_mark" not in used


def test_a_word_that_is_a_negation_is_added_to_ordinary_pairs(
    measured, corpus_file, scenes, probed
):
    """With a third of the pairs negated, it would be easy to edit only those."""
    rows = [(f"{p} It is not so." if n % 3 else p, h, y) for n, (p, h, y) in enumerate(scenes, 1)]
    rows = [row if n % 2 else scenes[n] for n, row in enumerate(rows)]
    measured(
        corpus_file(rows),
        cue=[{"name": "not", "words": ["not"], "side": "hypothesis", "label": "neutral"}],
    )
    found = probed(
        lambda p, h: "contradiction" if " not " in p or " not " not in h else "neutral", edit="not"
    )
    assert 0.5 < found["not"]["effect"] < 0.8 and "negation" in found["not"]["twins"]
