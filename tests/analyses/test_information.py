import math
from pathlib import Path

import pytest

import corpus_stats
from corpus_stats.analyses.information.stage import SOURCES


def test_bits_are_found_where_they_were_planted_and_nowhere_else(
    measured, corpus_file, random_rows
):
    # Half the hypotheses name their label, so they hold half of its bits.
    rows = [
        (p, f"{h} mark{label}" if i % 2 else h, label)
        for i, (p, h, label) in enumerate(random_rows(3000))
    ]
    sql = measured(corpus_file(rows), gate={"max_hypothesis_bits": 0.5, "max_cues_bits": 0.5})
    bits = dict(sql("SELECT source, bits FROM usable_information"))
    assert 0.6 < bits["hypothesis"] < math.log2(3) / 2
    assert bits["premise"] < 0.005
    means = dict(sql("SELECT source, avg(pvi) FROM pair_information GROUP BY source"))
    assert means == pytest.approx(bits)
    (crossed,) = sql.outcome.crossed
    assert crossed.startswith("max_hypothesis_bits is 0.5")


@pytest.mark.parametrize("labels", ["ab", [f"label{i}" for i in range(60)]])
def test_noise_holds_no_bits(measured, corpus_file, random_rows, labels):
    sql = measured(corpus_file(random_rows(2000, labels=labels)))
    bits = dict(sql("SELECT source, bits FROM usable_information"))
    assert bits == pytest.approx(dict.fromkeys(SOURCES, 0), abs=0.005)
    assert [f.badge for f in sql.findings() if f.kind == "information"] == ["no clear effect"]


def test_many_labels_are_learned_by_sparse_models(measured, corpus_file, random_rows):
    rows = random_rows(2000, labels=[f"label{i}" for i in range(100)])
    sql = measured(corpus_file([(p, f"{h} mark{label}", label) for p, h, label in rows]))
    ((accuracy,),) = sql("SELECT accuracy FROM model_scores WHERE model = 'hypothesis_only'")
    assert accuracy > 0.9
    assert sql("SELECT count(*) FROM discovered_cues WHERE cue = 'hypothesis:marklabel7'") == [
        (100,)
    ]
    # A test for every two labels is not stored.
    Path("answers.txt").write_text("label0\n" * len(rows))
    joined = corpus_stats.open("c").join("answers.txt", model="same", as_given=True)
    tests = "FROM model_reliance WHERE (model, cue) = ('same', 'negation')"
    assert len(joined.sql(tests)) == 199
    counterexamples = "SELECT {} FROM {} WHERE (model, cue) = ('same', 'short_hypothesis')"
    assert (
        joined.sql(counterexamples.format("n", "model_shortcuts")).item()
        == joined.sql(counterexamples.format("n_counter", "model_cue_accuracy")).item()
    )


def test_a_premise_that_training_shares_earns_no_bits_by_being_remembered(measured, corpus_file):
    def rows(name):
        pairs = [(f"premise{i % 60}", f"{name} {i}", "ab"[i % 2]) for i in range(600)]
        return corpus_file(pairs, f"{name}.jsonl")

    sql = measured(rows("train"), rows("dev"))
    ((bits,),) = sql(
        "SELECT bits FROM usable_information WHERE (split, source) = ('dev', 'premise')"
    )
    assert bits < 0.1
