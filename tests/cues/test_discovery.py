import math
import random
import re
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from nltk.tokenize import TreebankWordTokenizer
from scipy.stats import beta, binomtest
from statsmodels.stats.proportion import proportions_ztest

from corpus_stats.stats.ngram_tests import boundary, may_pass


def ngrams(text):
    tokens = [re.sub(r"(?<=\w)\.$", "", t.lower()) for t in TreebankWordTokenizer().tokenize(text)]
    return {*tokens, *map(" ".join, pairwise(tokens))}


def test_counts_equal_a_plain_count_in_any_number_of_shards(measured, corpus_file, demo_rows):
    expected = Counter()
    for premise, hypothesis, label in demo_rows:
        p, h = ngrams(premise), ngrams(hypothesis)
        for side, found in (("premise", p), ("hypothesis", h), ("hypothesis_new", h - p)):
            expected.update((side, ngram, label) for ngram in found)
    sql = measured(corpus_file([*demo_rows, ("Unlabelled words.", "Nobody.", "-")]), shard_rows=40)
    rows = sql("SELECT side, ngram, label, n_both FROM discovered_cues")
    assert {row[:3]: row[3] for row in rows if row[3]} == expected
    assert len(rows) == 3 * len({key[:2] for key in expected})


def test_statistics_equal_scipys_and_statsmodels(measured):
    sql = measured("demo", smoothing=0)
    ((n_tests,),) = sql("SELECT count(*) FROM discovered_cues")
    rows = sql(
        "SELECT n_both, n_cue, z, p_value, p_adjusted, pmi FROM discovered_cues WHERE n_cue > 12"
    )
    assert len(rows) > 50
    for k, n, z, p_value, p_adjusted, pmi in rows:
        assert z == pytest.approx(proportions_ztest(k, n, 1 / 3, prop_var=1 / 3)[0], abs=1e-9)
        assert p_value == pytest.approx(binomtest(k, n, 1 / 3, "greater").pvalue)
        assert p_adjusted == pytest.approx(min(1, p_value * n_tests))
        assert pmi == (pytest.approx(math.log2(3 * k / n), abs=1e-9) if k else None)


def test_smoothing_is_add_k_where_labels_are_balanced(measured):
    sql = measured("demo", smoothing=100)
    ((pmi,),) = sql(
        "SELECT pmi FROM discovered_cues WHERE cue = 'hypothesis:because' AND label = 'neutral'"
    )
    assert pmi == pytest.approx(math.log2((29 + 100) / (29 + 300) * 3))


@pytest.mark.parametrize("n_tests", [2, 1_000, 10_000_000])
def test_the_quick_screen_drops_no_significant_count(n_tests):
    rng = np.random.default_rng(0)
    n = np.exp(rng.uniform(2, 9, 50_000)).astype(int)
    rate, effect = rng.beta(0.4, 0.4, len(n)).clip(1e-4, 1 - 1e-4), rng.choice([1, 1.3, 20], len(n))
    k = np.round(n * rate + rng.uniform(0, 9, len(n)) * np.sqrt(n * rate * (1 - rate))).clip(1, n)
    significant = beta.cdf(rate, k / effect, (n - k) / effect + 1) * n_tests <= 0.01
    kept = may_pass(k, n, rate, n_tests)
    assert significant.sum() > 1_000
    assert kept[significant].all()
    assert (~kept).sum() > 1_000


def test_counts_that_are_added_up_in_parts_equal_those_added_at_once(measured, monkeypatch):
    def found():
        rows = measured("demo", shard_rows=50)
        return rows("FROM discovered_cues ORDER BY ALL"), rows("FROM cues"), rows.computed

    *at_once, _ = found()
    monkeypatch.setattr("corpus_stats.analyses.discovery.stage._COUNTS_IN_A_PART", 1_000)
    *in_parts, computed = found()
    assert computed["add_ngrams"] >= 8
    assert in_parts == at_once


def test_the_boundary_is_the_least_significant_count():
    for n, k in zip((5, 40, 900), boundary(np.array([5, 40, 900]), 0.3, 1000), strict=True):
        passing = [i for i in range(n + 1) if binomtest(i, n, 0.3, "greater").pvalue <= 0.01 / 1000]
        assert k == min(passing, default=n + 1)


@pytest.mark.parametrize("weights", [(1, 1), (9, 1)])
@pytest.mark.slow
def test_random_labels_find_something_in_at_most_one_run_in_twenty(
    measured, corpus_file, random_rows, weights
):
    rows = [
        {"split": f"run{seed}", "premise": p, "hypothesis": h, "label": label}
        for seed in range(20)
        for p, h, label in random_rows(1000, seed, ("a", "b"), weights)
    ]
    sql = measured(corpus_file(rows))
    found = sql("SELECT bool_or(significant), max(z) FROM discovered_cues GROUP BY split")
    assert len(found) == 20
    assert sum(any_found for any_found, _ in found) <= 1


def test_a_word_in_one_percent_of_a_label_becomes_one_cue(measured, corpus_file, random_rows):
    rows = random_rows(9000)
    neutral = [i for i, row in enumerate(rows) if row[2] == "neutral"]
    for i in random.Random(0).sample(neutral, len(neutral) // 100):
        rows[i] = (rows[i][0], f"w0 planted {rows[i][1]}", "neutral")
    sql = measured(corpus_file(rows))
    assert sql("SELECT cue, target_label FROM cues WHERE origin = 'discovered'") == [
        ("hypothesis:planted", "neutral")
    ]
    assert sql("SELECT count(*) FROM cue_hits WHERE cue = 'hypothesis:planted'") == [
        (len(neutral) // 100,)
    ]


def test_no_cue_that_was_found_on_a_fold_feeds_its_model(measured, corpus_file, random_rows):
    # One fold has all the evidence for "telltale". A premise's fold is the same in any corpus.
    trial = measured(
        corpus_file([(f"premise {i}", "h", "ab"[i % 2]) for i in range(400)]), quick=True
    )
    in_fold = trial("SELECT pair FROM pair_groups WHERE fold = 0 ORDER BY pair LIMIT 40")
    rows = random_rows(900, labels=("a", "b"), weights=(3, 1))
    rows += [(f"premise {i}", f"telltale w{i}", "b") for (i,) in in_fold]
    sql = measured(corpus_file(rows, "train.jsonl"), corpus_file(rows[900:], "test.jsonl"))
    means = """SELECT avg(probabilities['b']) FROM predictions
        WHERE model IN ('all_cues', 'hypothesis_only') AND {} GROUP BY model"""
    # The same pairs, to models that did see the evidence, and to those that must not have.
    assert min(sql(means.format("split = 'test'"))) > (0.65,)
    assert max(sql(means.format("split = 'train' AND pair >= 900"))) < (0.5,)


HYPOTHESIS_ONLY = (
    "SELECT accuracy FROM model_scores WHERE model = 'hypothesis_only' AND split = 'test'"
)


def test_snlis_known_artefacts_are_found_and_hold_on_test(measured, data, cli):
    sql = measured(data / "snli/snli_train_partial.jsonl.gz", data / "snli/snli_1.0_test.jsonl.gz")
    known = {
        "sleeping": "contradiction",
        "nobody": "contradiction",
        "outside": "entailment",
        "tall": "neutral",
    }
    for word, label in known.items():
        cell = f"FROM discovered_cues WHERE cue = 'hypothesis:{word}' AND label = '{label}'"
        assert sql(f"SELECT significant {cell} AND split = 'train'") == [(True,)]
        assert sql(f"SELECT p_value < 0.001 {cell} AND split = 'test'") == [(True,)]
    bits = dict(sql("SELECT source, bits FROM usable_information WHERE split = 'test'"))
    assert bits["hypothesis"] >= 0.37 and bits["pair"] >= 0.65
    assert sql(HYPOTHESIS_ONLY) >= [(0.63,)]


def test_a_discovered_cue_claims_the_label_it_was_found_for(measured, corpus_file, random_rows):
    rows = random_rows(1000, labels=("a", "b"))
    # Three pairs give the rare label a lift of 9, against 2 for the label that is given away.
    labels = ["a"] * 118 + ["rare"] * 3
    rows += [(f"p{i}", f"zork w{i}", label) for i, label in enumerate(labels)]
    sql = measured(corpus_file(rows))
    claim = "SELECT target_label, verdict FROM cue_claims WHERE cue = 'hypothesis:zork'"
    assert sql(f"{claim} AND subset = 'all'") == [("a", "valid")]
