import random

import pytest

from corpus_stats import CorpusStatsError

LABELS = ["entailment", "neutral", "contradiction"]


def test_an_annotator_who_favours_a_label_is_found_and_copies_of_the_label_are_not(
    measured, corpus_file, random_rows
):
    rng, rows = random.Random(0), []
    for i, (premise, hypothesis, label) in enumerate(random_rows(1500)):
        label = "neutral" if i % 30 == 7 and rng.random() < 0.8 else label
        rows.append(
            {
                "premise": premise,
                "hypothesis": hypothesis,
                "label": label,
                "annotator": f"a{i % 30}",
                "batch/no~": "[deleted]" if i > 1000 else str(i % 7),
                "code": 10 + LABELS.index(label),
                "second opinion": label if rng.random() < 0.8 else rng.choice(LABELS),
                "serial": f"s{i}",
            }
        )
    sql = measured(corpus_file(rows), shard_rows=400)
    assert sql("SELECT DISTINCT field FROM metadata_stats ORDER BY 1") == [
        ("annotator",),
        ("batch/no~",),
    ]
    neutral = sum(row["label"] == "neutral" for row in rows[7::30])
    assert sql("SELECT field, value, label, n, n_both FROM metadata_stats WHERE significant") == [
        ("annotator", "a7", "neutral", 50, neutral)
    ]
    (finding,) = (f for f in sql.findings() if f.kind == "metadata")
    assert "“a7”" in finding.sentence


@pytest.mark.parametrize(
    "typed", [["Neutral", "entailment", "neutral"], "['neutral', 'E', 'neutral']", "neutral; e;N"]
)
def test_votes_are_read_however_they_are_listed(measured, corpus_file, typed):
    rows = [
        {"premise": "A.", "hypothesis": "B.", "label": "neutral", "raters": typed},
        {"premise": "C.", "hypothesis": "D.", "label": "entailment"},
    ]
    sql = measured(corpus_file(rows), votes_column="raters")
    assert sql("SELECT pair, votes, n_agreeing, unanimous FROM pair_votes") == [
        (0, ["neutral", "entailment", "neutral"], 2, False)
    ]


def test_a_votes_column_that_holds_no_labels_is_refused(measured, corpus_file):
    rows = [{"premise": "A.", "hypothesis": "B.", "label": label, "n": 5} for label in "xy"]
    with pytest.raises(CorpusStatsError, match="needs a list of labels"):
        measured(corpus_file(rows), votes_column="n")
