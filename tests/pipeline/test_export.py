import json
from pathlib import Path

import pytest
from statsmodels.stats.proportion import confint_proportions_2indep

from corpus_stats.corpora.pairs import read_pairs


def ids(path):
    return read_pairs([path])["pair_id"].to_list()


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "parquet", "xlsx"])
def test_an_export_reads_back_as_the_same_corpus(cli, measured, corpus_file, suffix):
    rows = [
        {
            "uid": "007",
            "sentence1": '=1+1 "x",\ny',
            "gold_label": "neutral",
            "sentence2": "N/A",
            "genre": "a",
        },
        {"uid": "8", "sentence1": "é", "gold_label": "-", "sentence2": "b", "genre": "b"},
    ]
    last = [rows[0] | {"gold_label": "entailment"}]
    columns = (
        "SELECT split, pair, pair_id, premise, hypothesis, label, metadata FROM pairs ORDER BY ALL"
    )
    sql = measured(corpus_file(rows, "train.jsonl"), corpus_file(last, "test.jsonl"), quick=True)
    cli("export", "c", "--output", f"out.{suffix}")
    assert measured(f"out.{suffix}", name="again", quick=True)(columns) == sql(columns)


def test_an_export_keeps_the_original_columns_and_their_types(cli, measured, corpus_file):
    rows = [
        {"votes": ["a", "b"], "id": "x", "premise": "a", "hypothesis": "b", "n": 3, "label": "yes"},
        {"votes": [], "id": "y", "premise": "c", "hypothesis": "d", "n": None, "label": "no"},
    ]
    measured(corpus_file(rows), quick=True)
    cli("export", "c", "--output", "out.jsonl")
    written = [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]
    assert [list(row.items()) for row in written] == [list(row.items()) for row in rows]


def test_each_subset_has_the_pairs_that_define_it(cli, measured, demo_rows):
    sql = measured("demo")

    def exported(*flags):
        cli("export", "c", "--output", "out.jsonl", "--subset", *flags)
        return [int(name.removeprefix("demo-")) - 1 for name in ids("out.jsonl")]

    negated = [
        i
        for i, (p, h, _) in enumerate(demo_rows)
        if any(x in p + h for x in (" no ", " not ", "n't"))
    ]
    misleading = [i for i in negated if demo_rows[i][2] != "contradiction"]
    assert exported("counterexamples", "--cue", "negation") == misleading
    assert set(exported("counterexamples")) > set(misleading)
    guesses = dict(sql("SELECT pair, predicted FROM predictions WHERE model = 'hypothesis_only'"))
    assert exported("hard") == [i for i, row in enumerate(demo_rows) if guesses[i] != row[2]]
    assert exported("'negation' IN cues AND label <> 'contradiction'") == misleading
    assert len(exported("top_100")) == 100


@pytest.mark.slow
def test_a_comparison_shows_a_cue_that_an_export_removed(
    cli, query, measured, corpus_file, random_rows
):
    rows = [
        (p, f"{h} planted" if i % (4 if label == "neutral" else 40) == 0 else h, label)
        for i, (p, h, label) in enumerate(random_rows(3000))
    ]
    measured(corpus_file(rows))
    some = "NOT list_contains(cues, 'hypothesis:planted') OR label <> 'neutral' OR pair % 40 = 0"
    cli("export", "c", "--subset", some, "--output", "f.jsonl")
    measured("f.jsonl", name="f")
    assert "hypothesis:planted" in cli("compare", "c", "f").out
    (row,) = query(
        "FROM cue_differences WHERE corpus = 'f' AND cue = 'hypothesis:planted' "
        "AND label = 'neutral' AND subset = 'all'"
    )
    counts = (row[name] for name in ("n_both", "n_cue", "other_n_both", "other_n_cue"))
    expected = confint_proportions_2indep(*counts, method="newcomb")
    assert (row["difference_low"], row["difference_high"]) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (["--subset", "hard"], "without --quick"),
        (["--subset", "hardest"], "--subset takes"),
        (["--subset", "overlap > 2"], "No pair"),
        (["--subset", "counterexamples", "--cue", "x"], "'negation'"),
        (["--split", "x"], "'data'"),
        (["--output", "corpus.jsonl"], "is a source"),
    ],
)
def test_a_mistaken_export_writes_nothing(cli, measured, corpus_file, demo_rows, flags, reason):
    measured(corpus_file(demo_rows), quick=True)
    assert reason in cli("export", "c", "--output", "out.jsonl", *flags, code=2).err
    assert not Path("out.jsonl").exists()
