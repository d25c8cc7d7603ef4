import json
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import accuracy_score

from corpus_stats import score


def noisy(labels, scores, seed=0):
    random = np.random.default_rng(seed)
    guesses = random.integers(-1, 2, len(labels))
    entailment = np.where(random.random(len(labels)) < 0.6, labels, guesses)
    semantics = np.clip(np.add(scores, random.normal(0, 1, len(scores))), 0, 5).round(3)
    return entailment.tolist(), semantics.tolist()


def scores(cli, *arguments):
    return json.loads(cli("score", *arguments, "--format", "json").out)


def test_scores_equal_scikit_learns_and_scipys_on_sick(cli, data, predictions_file):
    gold = data / "sick" / "SICK_test_annotated.txt"
    rows = [line.split("\t") for line in gold.read_text().splitlines()[1:]]
    labels = [{"C": -1, "N": 0, "E": 1}[row[4][0]] for row in rows]
    related = [float(row[3]) for row in rows]
    entailment, semantics = noisy(labels, related)
    found = scores(
        cli,
        gold,
        predictions_file("both.txt", entailment, semantics),
        predictions_file("entailment.txt", entailment, None),
        predictions_file("semantics.txt", None, semantics),
    )
    accuracy = pytest.approx(accuracy_score(labels, entailment), abs=1e-12)
    pearson = pytest.approx(stats.pearsonr(related, semantics).statistic, abs=1e-12)
    assert [(row["model"], row["n"], row["accuracy"], row["pearson"]) for row in found] == [
        ("both", 4927, accuracy, pearson),
        ("entailment", 4927, accuracy, None),
        ("semantics", 4927, None, pearson),
    ]


def test_scores_and_intervals_by_language_pair(task_file, predictions_file):
    random = np.random.default_rng(1)
    # Japanese needs a tokeniser that is not installed, which must not stop the scoring.
    languages = random.choice(["eng-eng", "eng–fra", "jpn-jpn"], 600)
    labels, related = random.integers(-1, 2, 600), random.integers(0, 6, 600)
    gold = task_file(
        [(languages[i], f"A is {i}.", f"B is {i}.", labels[i], related[i]) for i in range(600)]
    )
    entailment, semantics = map(np.array, noisy(labels, related))
    path = predictions_file("p.txt", entailment.tolist(), semantics.tolist())
    table = score(gold, path)
    (overall,) = table.to_dicts()
    parts = {part["language_pair"]: part for part in overall["by_language_pair"]}
    assert list(parts) == ["eng-eng", "eng-fra", "jpn-jpn"]
    for row, mask in [
        (overall, languages != ""),
        (parts["eng-fra"], languages == "eng–fra"),
        (parts["jpn-jpn"], languages == "jpn-jpn"),
    ]:
        assert row["n"] == mask.sum()
        assert row["accuracy"] == pytest.approx(accuracy_score(labels[mask], entailment[mask]))
        assert row["pearson"] == pytest.approx(np.corrcoef(related[mask], semantics[mask])[0, 1])
        right = stats.binomtest(int((labels == entailment)[mask].sum()), int(mask.sum()))
        ends = (row["accuracy_low"], row["accuracy_high"])
        assert ends == pytest.approx(tuple(right.proportion_ci(method="wilson")), abs=0.01)
        method = stats.BootstrapMethod(2000, method="percentile", rng=5)
        expected = stats.pearsonr(related[mask], semantics[mask]).confidence_interval(method=method)
        assert (row["pearson_low"], row["pearson_high"]) == pytest.approx(
            tuple(expected), abs=0.005
        )
    assert score(gold, path).equals(table)
    assert sorted(path.name for path in Path().iterdir()) == ["gold.csv", "p.txt"]


GOLD = [
    ("eng-eng", "A fox ran.", "No fox ran.", -1, 3),
    ("eng-eng", "A fox ran.", "A fox moved.", 1, 4),
    ("eng-eng", "A fox ran.", "It rained.", 0, 0),
]


def test_a_constant_column_is_undefined(cli, task_file, predictions_file):
    files = task_file(GOLD), predictions_file("p.txt", [1, 1, 1], [3, 3, 3])
    (row,) = scores(cli, *files)
    assert (row["accuracy"], row["pearson"], row["pearson_low"]) == (1 / 3, None, None)
    shown = cli("score", *files)
    assert "undefined" in shown.out
    assert "fewer than 30 pairs" in shown.err


def test_rows_without_gold_keep_their_lines_and_are_not_counted(task_file, predictions_file):
    gold = task_file([("eng-deu", "A b.", "C d.", "", ""), *GOLD, ("eng-fra", "E.", "F.", "", 5)])
    (row,) = score(gold, predictions_file("p.txt", [0, -1, 1, 1, 0], [5, 3, 4, 0, 5])).to_dicts()
    assert (row["n_accuracy"], row["accuracy"]) == (3, pytest.approx(2 / 3))
    assert (row["n_pearson"], row["pearson"]) == (4, pytest.approx(1))
    assert [(p["n"], p["n_pearson"]) for p in row["by_language_pair"]] == [(0, 0), (3, 3), (1, 1)]


def test_gold_that_is_all_contradiction_is_not_taken_for_unlabelled(task_file, predictions_file):
    gold = task_file([("eng-eng", f"A is {n}.", "It is not.", -1, n) for n in range(4)])
    assert score(gold, predictions_file("p.txt", [-1, -1, 0, 1], None))["accuracy"].item() == 0.5


def test_files_of_one_name_are_told_apart(task_file, predictions_file):
    Path("b").mkdir()
    files = predictions_file("p.txt", [-1, 1, 0], None), predictions_file("b/p.txt", [0] * 3, None)
    found = score(task_file(GOLD), *files)
    assert found.select("model", "accuracy").rows() == [("p.txt", 1), ("b/p.txt", 1 / 3)]


def test_a_stored_corpus_serves_as_gold(cli, predictions_file):
    Path("odd.csv").write_text("x,y,z\nA b.,C d.,0\nE f.,G h.,2\nI j.,K l.,1\n")
    path = predictions_file("p.txt", [1, -1, 1], None)
    assert "belong to `run`" in cli("score", "odd.csv", path, code=2).err
    columns = ["--premise-column", "x", "--hypothesis-column", "y", "--label-column", "z"]
    cli("run", "odd.csv", "--quick", *columns, "--label-names", "entailment,neutral,contradiction")
    assert scores(cli, "odd", path)[0]["accuracy"] == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("width", "said"), [(3, "has no scores"), (4, "gives only semantics, and gold.csv has none")]
)
def test_gold_with_nothing_to_compare_is_refused(cli, task_file, predictions_file, width, said):
    gold = task_file([row[:width] for row in GOLD])
    assert said in cli("score", gold, predictions_file("p.txt", None, [1, 2, 3]), code=2).err
