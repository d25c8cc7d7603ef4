import random
from pathlib import Path

import pytest

LABELS = ["entailment", "neutral", "contradiction"]


def model(name, values, **more):
    Path(f"{name}.txt").write_text("".join(f"{value}\n" for value in values))
    return {"name": name, "file": f"{name}.txt", **more}


def test_a_cue_on_every_pair_cannot_be_tested_and_the_finding_says_what_is_seen(
    measured, corpus_file
):
    rows = [
        {
            "premise": f"the p{i} saw the q{i} run",
            "hypothesis": f"the q{i} saw the p{i} run",
            "label": "entailment" if i % 2 else "non-entailment",
            "heuristic": "first" if i < 100 else "second",
        }
        for i in range(200)
    ]
    said = ["non-entailment" if i < 20 and not i % 2 else "entailment" for i in range(200)]
    sql = measured(
        corpus_file(rows), quick=True, model=[model("m", said), model("seed", said, family="f")]
    )
    assert sql(
        "SELECT n, k, follows, detectable FROM model_shortcuts "
        "WHERE (model, cue) = ('m', 'high_overlap')"
    ) == [(100, 90, None, None)]
    finding, family = (f for f in sql.findings() if f.kind in ("model", "family"))
    assert finding.badge == family.badge == "cannot be tested"
    assert "100.0% of 100 right where the cue is right, and 10.0% of 100 where" in finding.sentence
    assert sql(
        """SELECT value, n, accuracy FROM model_slice_accuracy
        WHERE model = 'm' AND field = 'heuristic' AND other_value = 'non-entailment'"""
    ) == [("first", 50, 0.2), ("second", 50, 0.0)]


def test_twins_families_and_votes(measured, corpus_file):
    """The members of a family follow negation, but only on pairs that the annotators disputed."""
    rng, rows = random.Random(0), []
    for i in range(1500):
        label, other = rng.sample(LABELS, 2)
        votes = [label, label, other if i % 2 else label]
        word = "not ever" if i % 5 == 0 else "so"
        rows.append(
            {
                "premise": f"p{i}",
                "hypothesis": f"it is {word} in the end",
                "label": label,
                "votes": votes,
            }
        )

    def answers(follows):
        return [
            "contradiction"
            if follows and i % 10 == 5
            else rng.choice(LABELS)
            if rng.random() < 0.2
            else row["label"]
            for i, row in enumerate(rows)
        ]

    models = [model(f"s{i}", answers(i < 2), family="f") for i in range(3)]
    models += [model("alone", answers(True)), model("fair", answers(False))]
    cue = [{"name": "ever", "words": "ever", "label": "contradiction"}]
    sql = measured(corpus_file(rows), model=models, cue=cue)
    ((follows, twins),) = sql(
        "SELECT follows, twins FROM model_shortcuts WHERE (model, cue) = ('alone', 'negation')"
    )
    assert follows and "ever" in twins
    assert sql(
        "SELECT follows FROM model_unanimous_shortcuts WHERE (model, cue) = ('alone', 'negation')"
    ) == [(False,)]
    assert sql("SELECT n_following, n_models FROM family_shortcuts WHERE cue = 'negation'") == [
        (2, 3)
    ]
    accuracies = [a for (a,) in sql("SELECT accuracy FROM model_scores WHERE model LIKE 's_'")]
    assert sql("SELECT accuracy FROM family_scores") == [(pytest.approx(sum(accuracies) / 3),)]
    assert sql("SELECT avg(unanimous::INT), avg(agreement) FROM pair_votes") == [
        pytest.approx((0.5, (1 + 1 / 3) / 2))
    ]
    found = {f.subject: f for f in sql.findings() if f.kind in ("model", "family")}
    assert sorted(found) == ["alone", "f", "fair"]
    assert "negation in 2 of 3 seeds" in found["f"].sentence
    assert "annotators all agreed, this does not stand" in found["alone"].sentence
    assert found["fair"].badge == "no clear pattern"
    assert "could miss a rise in errors of under" in found["fair"].sentence


def test_the_detectable_effect_is_found_about_four_times_in_five():
    import numpy as np
    from scipy.stats import fisher_exact

    from corpus_stats.stats.reliance import critical, detectable

    rng, rise = np.random.default_rng(0), detectable(200, 2000, 0.1, critical(0.001))
    tables = zip(rng.binomial(200, 0.1 + rise, 200), rng.binomial(2000, 0.1, 200), strict=True)
    found = [fisher_exact([[a, 200 - a], [b, 2000 - b]]).pvalue < 0.001 for a, b in tables]
    assert 0.7 < np.mean(found) < 0.92


def test_a_family_with_a_constant_seed_says_so(measured, corpus_file):
    rows = [{"premise": f"a{i}", "hypothesis": "b", "score": i / 2} for i in range(6)]
    seeds = [model("s1", [i / 4 for i in range(6)], family="f"), model("s2", [0.5] * 6, family="f")]
    (finding,) = (
        f for f in measured(corpus_file(rows), model=seeds).findings() if f.kind == "family"
    )
    assert finding.sentence == "Mean pearson over 1 seed is 1.000. It is undefined for s2."
