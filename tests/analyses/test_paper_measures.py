import csv
import re
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.tokenize import TreebankWordTokenizer
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

LABELS = ("entailment", "neutral", "contradiction")


def overlap(premise, hypothesis):
    p, h = (
        [t.lower() for t in TreebankWordTokenizer().tokenize(text)]
        for text in (premise, hypothesis)
    )
    return (
        (sum(t in h for t in p) + sum(t in p for t in h)) / (len(p) + len(h)) if p and h else None
    )


@pytest.mark.parametrize("file", ["snli_1.0_dev.jsonl.gz", "snli_train_sample.jsonl.gz"])
def test_every_expected_count_is_matched(data, measured, file):
    with (data / "snli/expected_counts.csv").open() as lines:
        expected = [row for row in csv.DictReader(lines) if row["file"] == file]
    sql = measured(data / "snli" / file, quick=True, top=[10000, 1000, 462, 100])
    ours = {
        row[:3]: row[3:] for row in sql("SELECT subset, cue, label, n_label, n_both FROM cue_stats")
    }
    assert len(expected) >= 18
    for row in expected:
        assert ours[row["subset"], row["cue"], row["label"]] == (
            int(row["n_label"]),
            int(row["n_both"]),
        )


def test_the_report_sets_the_sample_beside_the_paper(data, cli):
    cli("run", data / "snli/snli_train_sample.jsonl.gz", "--quick", "--name", "s")
    page = Path("reports/s.html").read_text("utf-8")
    table = page.split("Tables 4 to 8")[1].split("</tbody>")[0]
    rows = table.split("</tr>")[1:-1]
    cells = [[re.sub("<.*?>", "", "<" + cell) for cell in row.split("<td")[-4:]] for row in rows]
    ours = [remark.strip() or share for share, _, _, remark in cells]
    assert ours[:6] == ["33.3%", "32.7%", "34.0%", "37.3%", "38.4%", "24.3%"]
    assert ours[9:13] == ["12.0%", "3.5%", "61.8%", "17.7%"]
    assert ours[21:25] == ["3.4%", "1.2%", "59.8%", "19.9%"]
    assert "too few to rely on" in ours[25:]
    assert "not the full training split" in page


sentences = st.lists(st.sampled_from(["a", "A", "b", "c", "not", "."]), max_size=4).map(" ".join)
corpora = st.lists(st.tuples(sentences, sentences, st.sampled_from([*LABELS, "-"])), max_size=20)


@settings(max_examples=15)
@given(corpora, st.integers(1, 30), st.integers(3, 30))
def test_ranks_and_counts_equal_a_plain_count(measured, corpus_file, rows, top, shard_rows):
    rows = [("a", "b", label) for label in LABELS] + rows
    sql = measured(corpus_file(rows), quick=True, top=[top], shard_rows=shard_rows)
    rates = {i: overlap(p, h) for i, (p, h, label) in enumerate(rows) if label != "-"}
    ranked = sorted((i for i in rates if rates[i] is not None), key=lambda i: -rates[i])
    assert sql("SELECT pair, overlap, rank FROM overlap_ranking ORDER BY pair") == [
        (i, rate, ranked.index(i) + 1 if i in ranked else None) for i, rate in rates.items()
    ]
    for subset, members in (("all", list(rates)), (f"top_{top}", ranked[:top])):
        n_label = Counter(rows[i][2] for i in members)
        n_both = Counter(rows[i][2] for i in members if "not" in rows[i][0] + rows[i][1])
        found = sql(
            f"SELECT label, n, n_label, n_both FROM cue_stats "
            f"WHERE cue = 'negation' AND subset = '{subset}'"
        )
        assert found == [(x, len(members), n_label[x], n_both[x]) for x in sorted(LABELS)]
    cut = rates[ranked[:top][-1]]
    assert sql("SELECT n_tied, n_tied_inside FROM subsets WHERE subset <> 'all'") == [
        (sum(rates[i] == cut for i in ranked), sum(rates[i] == cut for i in ranked[:top]))
    ]


def test_rates_and_intervals_equal_statsmodels_where_no_rows_are_grouped(measured):
    sql = measured("demo", top=[5, "25%"], group_column="id")
    assert sql("SELECT subset, n FROM subsets ORDER BY n") == [
        ("top_5", 5),
        ("top_25pct", 54),
        ("all", 216),
    ]
    for total, column in (("n_cue", "p_label_given_cue"), ("n_label", "p_cue_given_label")):
        for k, n, *ours in sql(
            f"SELECT n_both, {total}, {column}, {column}_low, {column}_high FROM cue_stats"
        ):
            expected = [k / n, *proportion_confint(k, n, method="wilson")] if n else [None] * 3
            assert ours == pytest.approx(expected, abs=1e-12)
    for k, n_cue, n_label, n, lift in sql("SELECT n_both, n_cue, n_label, n, lift FROM cue_stats"):
        assert lift == (pytest.approx(k * n / n_cue / n_label) if n_cue * n_label else None)


def test_default_subsets_are_those_smaller_than_the_split(measured, corpus_file, random_rows):
    sql = measured(corpus_file(random_rows(1000)), quick=True)
    assert sql("SELECT subset FROM subsets ORDER BY n") == [("top_100",), ("all",)]
    assert sql("SELECT label, n_label FROM overlap_curve WHERE n = 100 ORDER BY 1") == sql(
        "SELECT label, n_label FROM label_shares WHERE subset = 'top_100' ORDER BY 1"
    )


def test_the_ledger_accounts_for_every_row(measured, corpus_file):
    train = corpus_file(
        [
            ("a", "b", "yes"),
            ("a", "b", "no"),
            ("c", "d", "no"),
            ("c", "d", "no"),
            (" ", "e", "yes"),
            ("f", "g", ""),
        ],
        "train.jsonl",
    )
    train.write_text(train.read_text() + "{broken\n")
    test = corpus_file([("c", "d", "yes"), ("ab", "", "no")], "test.jsonl")
    assert measured(train, test, quick=True, skip_bad_rows=True)(
        "SELECT * EXCLUDE corpus FROM ledger ORDER BY split"
    ) == [
        ("test", 2, 0, 2, 2, 0, 1, 0, 0, 1),
        ("train", 7, 1, 6, 5, 1, 1, 2, 2, 2),
    ]


def test_a_corpus_of_scores_gets_means_and_correlations(cli, query, corpus_file, demo_rows):
    rows = [{"premise": p, "hypothesis": h, "score": len(h) % 6} for p, h, _ in demo_rows]
    assert "Word overlap: correlates with the score" in cli("run", corpus_file(rows)).out
    rates, scores = [overlap(p, h) for p, h, _ in demo_rows], [row["score"] for row in rows]
    (found,) = query("FROM overlap_scores")
    assert found["pearson"] == pytest.approx(stats.pearsonr(rates, scores)[0])
    assert found["spearman"] == pytest.approx(stats.spearmanr(rates, scores)[0])
    (found,) = query("FROM cue_scores WHERE cue = 'high_overlap'")
    for column, wanted in (("mean_with", True), ("mean_without", False)):
        own = [score for score, rate in zip(scores, rates, strict=True) if (rate >= 0.8) == wanted]
        assert found[column] == pytest.approx(sum(own) / len(own))


def test_a_split_with_no_labels_says_so(cli, query, corpus_file):
    result = cli("run", corpus_file([{"premise": "No cat.", "hypothesis": "A cat."}]))
    assert "no labels" in result.out
    assert query("SELECT verdict FROM cue_claims WHERE cue = 'antonym'") == [
        {"verdict": "no labels"}
    ]


@pytest.mark.parametrize(
    ("with_cue", "verdict"),
    [
        (["contradiction"] * 12, "valid"),
        (["entailment"] * 30, "reversed"),
        (["entailment", "contradiction"] * 6, "no clear effect"),
        (["contradiction"] * 9, "too few pairs"),
    ],
)
def test_verdicts_follow_the_counts(measured, corpus_file, with_cue, verdict):
    rows = [("b", label) for label in ["entailment", "contradiction"] * 50]
    rows += [("not b", label) for label in with_cue]
    sql = measured(corpus_file([(f"a{i}", *row) for i, row in enumerate(rows)]), quick=True)
    assert sql("SELECT verdict FROM cue_claims WHERE cue = 'negation' AND subset = 'all'") == [
        (verdict,)
    ]
