import random
import re

PREMISE = "A woman in a long green coat is waiting for the bus on a rainy morning."
HYPOTHESIS = "Somebody in a coat waits patiently for public transport in the rain."


def test_each_kind_of_leak_is_found_and_no_other(measured, corpus_file, random_rows):
    train = [*random_rows(50), (PREMISE, HYPOTHESIS, "neutral")]
    test = [
        (PREMISE.upper(), HYPOTHESIS[:-1], "neutral"),
        (HYPOTHESIS, PREMISE, "neutral"),
        (PREMISE.replace("green", "grey"), HYPOTHESIS.replace("rain.", "rain today."), "neutral"),
        (PREMISE, "Two dogs dig in the garden.", "contradiction"),
        ("Nothing here was seen before.", "Nor was this.", "entailment"),
    ]
    files = corpus_file(train, "train.jsonl"), corpus_file(test, "test.jsonl")
    sql = measured(*files, shard_rows=20, gate={"max_leakage": 0.5, "max_shared_sentences": 0.6})
    found = sql(
        """SELECT pair, list(kind ORDER BY kind), min(other_pair), any_value(other_split)
        FROM leakage WHERE split = 'test' GROUP BY pair ORDER BY pair"""
    )
    assert found == [
        (0, ["hypothesis", "premise", "same_pair"], 50, "train"),
        (1, ["hypothesis", "premise", "swapped"], 50, "train"),
        (2, ["near_duplicate"], 50, "train"),
        (3, ["premise"], 50, "train"),
    ]
    assert [text.split(",")[0] for text in sql.outcome.crossed] == ["max_leakage is 0.5"]
    (finding,) = (f for f in sql.findings() if f.kind == "leakage")
    assert "3 (60.0%) share a sentence with train" in finding.sentence


def test_nearly_all_lightly_edited_copies_are_found(measured, corpus_file):
    rng, words = random.Random(0), [f"word{i:04}" for i in range(5000)]
    train = [[rng.sample(words, 15), rng.sample(words, 12)] for _ in range(400)]
    test = [[[*p[:-1], "other"], [*h[:-1], "other"]] for p, h in train[:200]]
    test += [[rng.sample(words, 15), rng.sample(words, 12)] for _ in range(200)]
    files = (
        corpus_file([(*map(" ".join, row), "ab"[i % 2]) for i, row in enumerate(rows)], name)
        for name, rows in (("train.jsonl", train), ("test.jsonl", test))
    )
    found = measured(*files)("SELECT pair, other_pair FROM leakage WHERE split = 'test'")
    assert len(found) >= 195
    assert all(pair == other for pair, other in found)


def test_sicks_leaks_and_its_hypotheses_bits(measured, data):
    sql = measured(data / "sick")
    leaks = "FROM leakage WHERE split = 'test' AND other_split = 'train'"
    assert sql(f"SELECT count(*) {leaks} AND kind = 'swapped'") == [(45,)]
    ((shared,),) = sql(f"SELECT count(DISTINCT pair) {leaks} AND kind IN ('premise', 'hypothesis')")
    assert round(shared / 4927, 3) == 0.976
    (alone,) = (f for f in sql.findings() if f.kind == "information")
    assert alone.badge == "gives labels away"
    # One model of all the training pairs finds 0.07. Ours have not seen a test pair's premise.
    assert 0.055 < float(alone.sentence.split("recovers ")[1].split()[0]) < 0.075


def test_the_scorecard_counts_the_splits_whose_slight_leaks_it_does_not_name(
    cli, corpus_file, random_rows
):
    keys, train = ("premise", "hypothesis", "label"), random_rows(300)
    rows = [dict(zip(keys, row, strict=True), split="train") for row in train]
    for n in range(6):
        own = [(f"{p} s{n}", f"{h} t{n}", y) for p, h, y in random_rows(150, seed=n + 1)]
        rows += [dict(zip(keys, row, strict=True), split=f"s{n}") for row in (*own, train[n])]
    done = cli("run", corpus_file(rows))
    (leaks,) = (line for line in done.out.splitlines() if line.startswith("- Leaks"))
    more = re.search(r"in (\d) more splits", leaks)
    assert len({*re.findall(r"\bs\d\b", leaks)}) + int(more[1]) == 6
    assert done.err.count("does not look like English") == 1
