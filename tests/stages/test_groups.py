import math
import shutil

import numpy as np
import polars as pl
import pytest
from scipy import stats
from sklearn.metrics import mutual_info_score
from statsmodels.stats.proportion import proportion_confint

import corpus_stats
from corpus_stats import CorpusStatsError
from corpus_stats.stats import groups

LABELS = ["entailment", "neutral", "contradiction"]


def clustered(seed=0, n_groups=40):
    """Groups of unequal size, each with a favourite label. Some hypotheses have a negation."""
    random = np.random.default_rng(seed)
    return [
        {
            "premise": f"premise {g}",
            "hypothesis": f"{random.choice(['not', 'also'], p=[share, 1 - share])} w{i}",
            "label": LABELS[g % 3] if random.random() < 0.6 else random.choice(LABELS),
            "document": f"d{g // 4}",
        }
        for g, share in enumerate(random.random(n_groups))
        for i in range(random.integers(1, 25))
    ]


def jackknife_interval(hits, group):
    """The method, written out: leave out each group in turn."""
    hits, group = np.array(hits), np.array(group)
    names, sizes = np.unique(group, return_counts=True)
    p, n = hits.mean(), len(hits)
    variance = (1 - 1 / len(names)) * sum((hits[group != g].mean() - p) ** 2 for g in names)
    kish = n**2 / (sizes**2).sum()
    effective = np.clip(p * (1 - p) / variance, kish, n)
    alpha = 2 * stats.norm.sf(stats.t.ppf(0.975, kish - 1))
    return (*proportion_confint(p * effective, effective, alpha, "wilson"), effective)


def test_intervals_equal_a_jackknife_written_out(measured, corpus_file, tmp_path):
    rows = clustered()
    said = [row["label"] if int(row["premise"][8:]) % 4 else "neutral" for row in rows]
    (tmp_path / "m.txt").write_text("\n".join(said))
    model = [{"name": "m", "file": "m.txt"}]
    sql = measured(corpus_file(rows), quick=True, shard_rows=97, model=model)
    frame = pl.DataFrame(rows).with_columns(
        said=pl.Series(said), cue=pl.col("hypothesis").str.starts_with("not")
    )
    cell = "WHERE subset = 'all' AND cue = 'negation' AND label = 'neutral'"
    for view, column in (("cue_stats", "label"), ("model_cue_stats", "said")):
        ((*by_cue, low, high),) = sql(
            "SELECT p_label_given_cue_low, p_label_given_cue_high, n_effective, "
            f"p_cue_given_label_low, p_cue_given_label_high FROM {view} {cell}"
        )
        own, neutral = frame.filter("cue"), frame.filter(pl.col(column) == "neutral")
        assert by_cue == pytest.approx(jackknife_interval(own[column] == "neutral", own["premise"]))
        expected = jackknife_interval(neutral["cue"], neutral["premise"])
        assert (low, high) == pytest.approx(expected[:2])
    assert sql("SELECT accuracy_low, accuracy_high, n_effective FROM model_scores")[0] == (
        pytest.approx(jackknife_interval(frame["said"] == frame["label"], frame["premise"]))
    )
    ((bits,),) = sql("SELECT bits FROM cue_claims WHERE subset = 'all' AND cue = 'negation'")
    assert bits == pytest.approx(mutual_info_score(frame["cue"], frame["label"]) / math.log(2))


def test_students_quantile_in_sql_equals_scipys():
    connection = corpus_stats.connect("none")
    for freedom in (4, 7.5, 30, 1000):
        ((ours,),) = connection.sql(f"SELECT t_95({freedom})").fetchall()
        assert ours == pytest.approx(stats.t.ppf(0.975, freedom), abs=1e-3)


def test_a_group_column_decides_the_groups_and_none_spans_folds(measured, corpus_file):
    path = corpus_file(clustered())
    count = """SELECT count(DISTINCT group_id), count(DISTINCT (group_id, fold)), count(*)
        FROM pair_groups"""
    assert measured(path, quick=True, shard_rows=50)(count) == [(40, 40, len(clustered()))]
    sql = measured(path, quick=True, shard_rows=50, group_column="Document")
    assert sql(count) == [(10, 10, len(clustered()))]
    for column, said in (("writer", "no column 'writer'"), ("label", "holds the corpus's labels")):
        with pytest.raises(CorpusStatsError, match=said):
            measured(path, quick=True, group_column=column)


def test_a_row_with_no_value_in_the_group_column_stands_alone(measured, corpus_file):
    rows = [row | {"document": ""} if i < 5 else row for i, row in enumerate(clustered())]
    sql = measured(corpus_file(rows), quick=True, group_column="document")
    assert sql("SELECT count(DISTINCT group_id) FROM pair_groups WHERE pair < 5") == [(5,)]


def test_hypotheses_that_keep_their_label_are_the_groups(measured, corpus_file):
    rows = [(f"the p{i}", f"the claim {i // 3}", LABELS[i // 3 % 3]) for i in range(90)]
    groups = "SELECT count(DISTINCT group_id) FROM examples"
    assert measured(corpus_file(rows), quick=True)(groups) == [(30,)]
    assert measured(corpus_file(rows), quick=True, group_column="premise")(groups) == [(90,)]


@pytest.mark.parametrize(
    ("base_rate", "with_cue", "verdict"),
    [(0.3, 0.32, "negligible"), (0.3, 0.36, "valid"), (0.95, 0.99, "valid")],
)
def test_a_verdict_judges_size_as_well(measured, corpus_file, base_rate, with_cue, verdict):
    rates = {"not": with_cue, "so": 2 * base_rate - with_cue}
    rows = [
        (f"p {word}{i}", f"{word} it", "contradiction" if i < rate * 3000 else "neutral")
        for word, rate in rates.items()
        for i in range(3000)
    ]
    sql = measured(corpus_file(rows), quick=True)
    assert sql("SELECT verdict FROM cue_claims WHERE (subset, cue) = ('all', 'negation')") == [
        (verdict,)
    ]


def test_two_models_that_differ_on_a_few_large_groups_are_not_told_apart(
    measured, corpus_file, tmp_path
):
    rows = [(f"p{i // 50}", f"h{i}", LABELS[i % 3]) for i in range(1000)]
    for name, lost in (("one", {0}), ("two", {1, 2, 3})):
        said = (LABELS[(i + (i // 50 in lost)) % 3] for i in range(1000))
        (tmp_path / f"{name}.txt").write_text("\n".join(said))
    models = [{"name": name, "file": f"{name}.txt"} for name in ("one", "two")]
    sql = measured(corpus_file(rows), quick=True, model=models)
    by_group = [-1, 1, 1, 1] + [0] * 16
    assert sql("SELECT p_value FROM model_comparisons WHERE model = 'one'") == [
        (pytest.approx(stats.ttest_1samp(by_group, 0).pvalue),)
    ]


@pytest.mark.parametrize("correlation", [0.1, 0.5])
def test_the_correlation_of_labels_in_groups_is_recovered(correlation):
    random = np.random.default_rng(0)
    group = np.repeat(np.arange(2000), random.integers(1, 12, 2000))
    shares = random.dirichlet(np.full(3, (1 / correlation - 1) / 3), 2000).cumsum(axis=1)
    labels = (random.random((len(group), 1)) > shares[group, :2]).sum(axis=1)
    assert groups.label_correlations(labels, group, 3) == pytest.approx([correlation] * 3, abs=0.04)
    assert groups.label_correlations(random.permutation(labels), group, 3).max() < 0.03


def test_one_premise_for_all_gives_no_interval_and_says_why(measured, corpus_file):
    rows = [("the premise", f"it is not {i}", LABELS[i % 3]) for i in range(60)]
    sql = measured(corpus_file(rows), quick=True)
    assert sql("SELECT DISTINCT p_label_given_cue_low FROM cue_stats") == [(None,)]
    assert any("so few groups" in warning for warning in sql.outcome.manifest.warnings)


def test_a_rare_label_that_goes_by_groups_gives_no_discovery(measured, corpus_file, random_rows):
    rows = random_rows(3000, labels="ab")
    rows = [(rows[i // 30][0], h, "c" if i < 120 else y) for i, (_, h, y) in enumerate(rows)]
    assert measured(corpus_file(rows))("FROM discovered_cues WHERE significant") == []


def test_one_pair_of_a_rare_label_is_no_verdict(measured, corpus_file, random_rows):
    rows = random_rows(3000, labels=[f"label{i}" for i in range(500)])
    rows = [(p, h + " not" * (i % 30 == 0), label) for i, (p, h, label) in enumerate(rows)]
    sql = measured(corpus_file(rows), quick=True, gate={"max_lift": 2})
    assert sql("SELECT verdict FROM cue_claims WHERE (subset, cue) = ('all', 'negation')") == [
        ("no clear effect",)
    ]
    assert sql.outcome.crossed == []


def test_a_strong_effect_is_not_taken_for_clustering(measured, corpus_file, tmp_path):
    random = np.random.default_rng(0)
    has = random.random(5000) < 0.3
    erred = random.random(5000) < np.where(has, 0.7, 0.2)
    rows = [
        (f"p{i // 50}", f"{'not' if cue else 'so'} {i}", "neutral") for i, cue in enumerate(has)
    ]
    (tmp_path / "m.txt").write_text(
        "\n".join(np.where(erred, "contradiction", "neutral")) + "\nneutral"
    )
    path = corpus_file([*rows, ("last", "one", "contradiction")])
    sql = measured(path, quick=True, model=[{"name": "m", "file": "m.txt"}])
    ((width,),) = sql(
        """SELECT difference_high - difference_low FROM model_reliance
        WHERE (cue, gold, predicted) = ('negation', 'neutral', 'contradiction')"""
    )
    assert width == pytest.approx(2 * 1.96 * math.sqrt(0.21 / 1500 + 0.16 / 3500), rel=0.2)


def test_groups_counted_a_few_at_a_time_give_the_same_intervals(measured, corpus_file, monkeypatch):
    path, sql = corpus_file(clustered()), "FROM cue_stats ORDER BY ALL"
    at_once = measured(path, quick=True, top=["50"])(sql)
    shutil.rmtree(".corpus-stats")
    monkeypatch.setattr("corpus_stats.stages.group_cells._GROUPS_AT_ONCE", 7)
    assert measured(path, quick=True, top=["50"])(sql) == at_once
