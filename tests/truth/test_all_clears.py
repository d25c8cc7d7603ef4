"""Nothing is called clean unless it is, whichever split it is in."""

import json
import random
from pathlib import Path

import polars as pl
import pytest

pytestmark = pytest.mark.slow


def lines_of(name):
    return [json.loads(line) for line in Path(name).read_text("utf-8").splitlines()]


def test_a_shortcut_in_the_smaller_files_is_found(noise, marked, audited):
    smaller = {name: [*map(marked, noise("items", 60, name))] for name in ("art", "law")}
    audit = audited({"maths": noise("items", 150), **smaller})
    assert not any("no shortcut found" in line for line in audit.findings)
    for name in smaller:
        assert any(
            "indeed" in line and name in line and "60 of 60" in line for line in audit.findings
        )


@pytest.mark.parametrize("n_files", [3, 8])
def test_copies_between_two_small_subjects_cross_the_gate(noise, audited, n_files):
    subjects = ("maths", "art", "law", "logic", "music", "physics", "sport", "war")[:n_files]
    named = {f"{s}_test": noise("items", 80 if s == "maths" else 40, s) for s in subjects}
    named["law_test"][:18] = named["art_test"][:18]
    audit = audited(named, gate={"max_leakage": 0.01})
    (crossed,) = audit.crossed
    assert "0.450" in crossed
    assert any("art" in line and "law" in line and "18" in line for line in audit.findings)


def test_unleaked_is_free_of_every_training_split(noise, audited, cli):
    first, own = noise("pairs", 60, 1), noise("pairs", 40, 2)
    audited({"train_r1": first, "train_r2": noise("pairs", 120, 3), "test": first[:15] + own})
    said = cli("export", "c", "--subset", "unleaked", "--output", "out.jsonl").out
    assert [row["hypothesis"] for row in lines_of("out.jsonl")] == [r["hypothesis"] for r in own]
    assert "15 of 55 pairs leaked" in said


@pytest.fixture
def dev_and_test(noise, audited):
    """The test split's own rows. It also has 15 of dev's."""
    dev, own = noise("pairs", 60, 1), noise("pairs", 120, 2)
    audited({"dev": dev, "test": dev[:15] + own})
    return own


def test_a_test_split_is_not_balanced_unasked(dev_and_test, cli):
    refused = cli("export", "c", "--subset", "balanced", "--output", "out.jsonl", code=2)
    assert "--split" in refused.err
    assert not Path("out.jsonl").exists()


def test_unleaked_cleans_the_test_split_and_not_dev(dev_and_test, cli):
    cli("export", "c", "--subset", "unleaked", "--output", "out.jsonl")
    kept = [row["hypothesis"] for row in lines_of("out.jsonl")]
    assert kept == [row["hypothesis"] for row in dev_and_test]


@pytest.mark.parametrize("split", ["train", "test"])
def test_a_model_that_memorised_the_labels_hides_no_flipped_one(noise, marked, audited, split):
    words = {"positive": "splendid", "negative": "dreadful"}
    records = [marked(record, words[record["label"]]) for record in noise("texts", 400)]
    rng = random.Random(0)
    flipped = set(rng.sample(range(400), 20))
    for i in flipped:
        (records[i]["label"],) = words.keys() - {records[i]["label"]}
    audit = audited({split: records})

    def on_the_sheet():
        return flipped & set(audit.export(subset="suspect", keep=0.1)["pair"])

    assert on_the_sheet() == flipped
    sure = [rng.uniform(0.9, 0.999) for _ in records]
    p = [x if r["label"] == "positive" else 1 - x for r, x in zip(records, sure, strict=True)]
    audit.join(pl.DataFrame({"negative": [1 - x for x in p], "positive": p}), "memoriser")
    assert on_the_sheet() == flipped


def test_a_held_out_model_judges_the_labels_of_a_training_split(noise, audited):
    records, rng = noise("texts", 200), random.Random(0)
    flipped = set(rng.sample(range(200), 10))
    p = [
        0.9 if (r["label"] == "positive") != (i in flipped) else 0.1 for i, r in enumerate(records)
    ]
    answers = pl.DataFrame({"negative": [1 - x for x in p], "positive": p})
    audit = audited({"train": records}).join(answers, "m")
    assert "m" not in audit.export(subset="suspect")["judged_by"]
    audit.join(answers, "m", held_out=True)
    assert set(audit.export(subset="suspect", keep=0.05)["pair"]) == flipped
