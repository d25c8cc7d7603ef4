import json
import random
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep

from corpus_stats import CorpusStatsError
from corpus_stats.stats import significance

pytestmark = pytest.mark.slow

LABELS = ["entailment", "neutral", "contradiction"]
CNE, CEN = "contradiction,neutral,entailment", "contradiction,entailment,neutral"


def model(name, values):
    Path(f"{name}.txt").write_text("".join(f"{value}\n" for value in values))
    return {"name": name, "file": f"{name}.txt"}


def noisy(gold, seed, wrong=0.3):
    rng = random.Random(seed)
    return [rng.choice(LABELS) if rng.random() < wrong else label for label in gold]


def test_infersent_on_snli_test(cli, query, data):
    cli("run", data / "snli/snli_1.0_test.jsonl.gz", "--name", "snli", "--quick")
    file = data / "snli_predictions/test_labels_InferSentMLP"
    said = cli("join", "snli", file, "--model", "infersent", "--label-names", CNE).out
    assert "8,198 of 9,824" in said
    assert query(
        "SELECT k_with, n_with, k_without, n_without FROM model_reliance "
        "WHERE cue = 'negation' AND gold = 'entailment' AND predicted = 'contradiction'"
    ) == [{"k_with": 12, "n_with": 44, "k_without": 79, "n_without": 3324}]


def test_infersent_follows_negation_on_dev_and_bert_does_not(measured, data):
    folder = data / "snli_predictions"
    models = [
        {"name": "bert", "file": folder / "dev_bert_seed1_logits.txt", "label_names": CEN},
        {"name": "infersent", "file": folder / "dev_labels_InferSentMLP", "label_names": CNE},
    ]
    sql = measured(data / "snli/snli_1.0_dev.jsonl.gz", quick=True, model=models)
    assert sql("SELECT n_correct FROM model_scores") == [(9001,), (8211,)]
    assert sql(
        "SELECT k_with, n_with, significant FROM model_cue_errors "
        "WHERE cue = 'negation' AND gold = 'entailment'"
    ) == [(0, 36, False), (11, 36, True)]


def test_model_views_equal_scikit_learn_scipy_and_statsmodels(measured, demo_rows):
    gold = [row[2] for row in demo_rows]
    one, two = noisy(gold, 1), noisy(gold, 2, wrong=0.6)
    sql = measured("demo", quick=True, shard_rows=50, model=[model("one", one), model("two", two)])
    ((accuracy, f1),) = sql("SELECT accuracy, macro_f1 FROM model_scores WHERE model = 'one'")
    assert accuracy == metrics.accuracy_score(gold, one)
    assert f1 == pytest.approx(metrics.f1_score(gold, one, average="macro"))
    matrix = sql("SELECT n FROM model_confusion WHERE model = 'one' ORDER BY gold, predicted")
    assert [n for (n,) in matrix] == metrics.confusion_matrix(gold, one).ravel().tolist()

    cells = sql(
        "SELECT k_with, n_with, k_without, n_without, difference_low, difference_high, p_value, "
        "p_adjusted FROM model_reliance WHERE model = 'two' AND n_with > 0"
    )
    assert len(cells) >= 20
    for k1, n1, k2, n2, low, high, p_value, _ in cells:
        assert (low, high) == pytest.approx(confint_proportions_2indep(k1, n1, k2, n2, "newcomb"))
        assert p_value == pytest.approx(stats.fisher_exact([[k1, n1 - k1], [k2, n2 - k2]]).pvalue)
    holm = multipletests([cell[6] for cell in cells], method="holm")[1]
    assert [cell[7] for cell in cells] == pytest.approx(holm)

    right = [np.array(gold) == np.array(predicted) for predicted in (one, two)]
    ((difference, p_value),) = sql(
        "SELECT difference, p_value FROM model_comparisons WHERE model = 'one'"
    )
    assert difference == pytest.approx(right[0].mean() - right[1].mean())
    assert p_value == pytest.approx(mcnemar(metrics.confusion_matrix(*right)).pvalue)

    fired = [pair for (pair,) in sql("SELECT pair FROM cue_hits WHERE cue = 'high_overlap'")]
    counter = [pair for pair in fired if gold[pair] == "contradiction"]
    assert sql(
        "SELECT n_holds, n_counter, k_counter FROM model_cue_accuracy "
        "WHERE model = 'one' AND cue = 'high_overlap'"
    ) == [(len(fired) - len(counter), len(counter), right[0][counter].sum())]
    assert sql(
        "SELECT n_both FROM model_cue_stats "
        "WHERE model = 'one' AND cue = 'high_overlap' AND subset = 'all' AND label = 'neutral'"
    ) == [(sum(one[pair] == "neutral" for pair in fired),)]
    top = [pair for (pair,) in sql("SELECT pair FROM overlap_ranking WHERE rank <= 22")]
    assert sql(
        "SELECT n, n_correct FROM model_overlap_accuracy WHERE model = 'one' AND decile = 1"
    ) == [(22, right[0][top].sum())]


@given(st.lists(st.integers(0, 3000), min_size=4, max_size=4))
def test_fishers_test_equals_scipys(cells):
    a, b, c, d = cells
    ours = significance.fisher_exact(a, a + b, c, c + d)
    if a + b and c + d:
        assert ours == pytest.approx(stats.fisher_exact([[a, b], [c, d]]).pvalue, 1e-6, 1e-250)
    else:
        assert ours is None


def test_williams_test_keeps_its_level():
    rng, covariance = np.random.default_rng(0), [[1, 0.5, 0.5], [0.5, 1, 0.7], [0.5, 0.7, 1]]
    p_values = []
    for _ in range(2000):
        r = np.corrcoef(rng.multivariate_normal([0, 0, 0], covariance, 60).T)
        p_values.append(significance.williams(r[0, 1], r[0, 2], r[1, 2], 60))
    assert stats.kstest(p_values, "uniform").pvalue > 0.01


def test_scores_get_correlations_or_the_reason_for_none(measured, corpus_file):
    gold, given = [1.0, 2.5, 2.5, 4.0, 5.0, 0.5], [0.2, 0.2, 0.5, 0.9, 0.7, 0.1]
    rows = [{"premise": f"a{i}", "hypothesis": "b", "score": score} for i, score in enumerate(gold)]
    sql = measured(corpus_file(rows), model=[model("flat", [0.5] * 6), model("good", given)])
    flat, good = sql("SELECT n, pearson, spearman, undefined_because, accuracy FROM model_scores")
    assert flat == (6, None, None, "its values are constant", None)
    assert good[1:3] == pytest.approx(
        (stats.pearsonr(gold, given)[0], stats.spearmanr(gold, given)[0])
    )


def test_accuracy_by_metadata(measured, corpus_file):
    rows = [
        {
            "premise": f"a{i}",
            "hypothesis": "b",
            "label": "yes" if i % 2 else "no",
            "a.genre": genre,
            "list": [i],
        }
        for i, genre in enumerate(["news", "news", "fiction", "fiction"])
    ]
    sql = measured(corpus_file(rows), quick=True, model=[model("m", ["no", "yes", "no", "no"])])
    assert sql("SELECT field, value, n, accuracy FROM model_metadata_accuracy") == [
        ("a.genre", "fiction", 2, 0.5),
        ("a.genre", "news", 2, 1.0),
    ]


def test_only_a_model_that_follows_a_cue_gets_a_sentence(cli, measured, corpus_file, demo_rows):
    rows = [(f"{p} {i}", h, label) for i in range(12) for p, h, label in demo_rows]
    gold = [row[2] for row in rows]
    # Each errs more on one gold label, which the cues go with: holding gold fixed allows for that.
    fair = [
        model(
            f"fair{seed}",
            [
                b if g == "neutral" else a
                for g, a, b in zip(
                    gold, noisy(gold, seed), noisy(gold, -seed - 1, 0.8), strict=True
                )
            ],
        )
        for seed in range(40)
    ]
    follower = [
        "contradiction" if " not " in h else guess
        for (_, h, _), guess in zip(rows, noisy(gold, 99), strict=True)
    ]
    path = corpus_file(rows)
    # The models err on each copy of a hypothesis independently.
    sql = measured(path, model=fair, group_column="premise")
    ((flagged,),) = sql(
        "SELECT count(DISTINCT model) FROM model_cue_errors "
        "WHERE significant AND model LIKE 'fair%'"
    )
    assert flagged <= 2
    measured(path, group_column="premise")
    assert "errs with negation" in cli("join", "c", model("follower", follower)["file"]).out


def test_joining_again_replaces_and_a_failed_join_changes_nothing(cli, query, demo_rows):
    gold = [row[2] for row in demo_rows]
    cli("run", "--quick")
    cli("join", "demo", model("m", noisy(gold, 0))["file"])
    cli("join", "demo", model("m", gold)["file"])
    held = [
        Path(name).read_bytes() for name in (".corpus-stats/corpora/demo.json", "reports/demo.html")
    ]
    assert "'maybe'" in cli("join", "demo", model("m", ["maybe", *gold[1:]])["file"], code=2).err
    assert "215" in cli("join", "demo", model("m", gold[1:])["file"], code=2).err
    assert "baseline" in cli("join", "demo", model("majority", gold)["file"], code=2).err
    assert "'demo'" in cli("join", "nothing", "m.txt", code=2).err
    assert held == [
        Path(name).read_bytes() for name in (".corpus-stats/corpora/demo.json", "reports/demo.html")
    ]
    assert query("SELECT model, n, n_correct FROM model_scores") == [
        {"model": "m", "n": 216, "n_correct": 216}
    ]


def test_a_partial_models_coverage_stands_beside_its_name(cli, query, demo_rows):
    lines = (json.dumps({"id": f"demo-{i + 1}", "prediction": demo_rows[i][2]}) for i in range(108))
    Path("half.jsonl").write_text("\n".join(lines))
    cli("run", "--quick")
    assert "half (50.0% answered)" in cli("join", "demo", "half.jsonl", "--allow-partial").out
    assert query("SELECT n, coverage FROM model_scores") == [{"n": 108, "coverage": 0.5}]
    assert '<td dir="auto">half</td>' not in Path("reports/demo.html").read_text("utf-8")


def test_baselines_learn_what_is_there_and_no_more(measured, corpus_file, random_rows):
    def marked(rows):
        return [(p, f"{h} mark{label}", label) for p, h, label in rows]

    train = corpus_file(marked(random_rows(600, weights=(2, 1, 1))), "train.jsonl")
    dev = corpus_file(marked(random_rows(300, 1)), "dev.jsonl")
    sql = measured(train, dev, corpus_file(random_rows(600, 2), "test.jsonl"))
    scores = {row[:2]: row[2] for row in sql("SELECT split, model, accuracy FROM model_scores")}
    assert scores["dev", "hypothesis_only"] == scores["train", "all_cues"] == 1
    assert scores["test", "hypothesis_only"] < 0.42
    assert sql("SELECT DISTINCT predicted FROM predictions WHERE model = 'majority'") == [
        ("entailment",)
    ]
    totals = sql(
        "SELECT list_sum(map_values(probabilities)) FROM predictions WHERE model <> 'majority'"
    )
    assert [total for (total,) in totals] == pytest.approx([1] * 4500)


@pytest.mark.parametrize("seed", range(3))
def test_the_majority_baseline_scores_the_highest_base_rate(
    measured, corpus_file, random_rows, seed
):
    rows = random_rows(300, seed)
    labels = [label for _, _, label in rows]
    sql = measured(corpus_file(rows))
    right = sql("SELECT n_correct FROM model_scores WHERE model = 'majority'")
    assert right == [(max(map(labels.count, set(labels))),)]


def test_the_signature_covers_how_a_model_was_joined(cli):
    cli("run", "--quick")
    Path("numbers.txt").write_text("0\n1\n2\n" * 72)
    signatures = set()
    for order in ("e,n,c", "n,e,c"):
        cli("join", "demo", "numbers.txt", "--label-names", order)
        signatures |= {
            *re.findall(r"settings:\w{8}\|", Path("reports/demo.html").read_text("utf-8"))
        }
    assert len(signatures) == 2


def test_a_studys_old_predictions_never_answer_new_sentences(cli, measured, corpus_file, demo_rows):
    Path("gold.txt").write_text("".join(f"{label}\n" for _, _, label in demo_rows))

    def run(rows):
        sql = measured(corpus_file(rows), quick=True, model=[{"name": "m", "file": "gold.txt"}])
        return sql("SELECT n_correct FROM model_scores")

    assert run(demo_rows) == [(216,)]
    (premise, hypothesis, label), *rest = demo_rows
    relabelled = "neutral" if label != "neutral" else "entailment"
    assert run([(premise, hypothesis, relabelled), *rest]) == [(215,)]
    edited = [(premise, "Something else.", label), *rest]
    for _ in range(2):
        with pytest.raises(CorpusStatsError, match="1 of the pairs that they answer"):
            run(edited)
    cli("remove", "c", "--model", "m")
    assert run(edited) == [(216,)]
