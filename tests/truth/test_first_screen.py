"""The first screen and the methods paragraph, on corpora with a planted fault."""

import csv
import random
from pathlib import Path

import pytest

import corpus_stats
from corpus_stats.kinds.text import Text

pytestmark = pytest.mark.slow

WORDS = [f"w{i}" for i in range(300)]


def texts(n, seed):
    rng = random.Random(seed)
    return [
        [" ".join(rng.choices(WORDS, k=rng.randint(5, 25))) + ".", rng.choice("ab")]
        for _ in range(n)
    ]


def audit(header=("text", "label"), **splits):
    for split, rows in splits.items():
        with Path(f"{split}.csv").open("w", newline="") as file:
            csv.writer(file).writerows([header, *rows])
    return corpus_stats.audit([f"{split}.csv" for split in splits], name="c")


def planted(rows, word, label, n):
    for row in [row for row in rows if row[1] == label][:n]:
        row[0] = f"{word} {row[0]}"
    return rows


def test_a_copy_with_another_label_in_another_split_is_never_cleared(cli):
    train = texts(200, 0)
    flipped = [[text, "b" if label == "a" else "a"] for text, label in train[:12]]
    summary = "\n".join(audit(train=train, test=texts(83, 1) + flipped + train[12:17]).summary)
    assert "Copies in another split with another label: 12 test texts." in summary
    cli("figures", "c", "--output", "figures")
    methods = Path("figures/methods.txt").read_text()
    assert (
        "Of the 100 evaluation texts, 17 have a copy or a near copy in another split. For 12, the "
        "exact copy has another label."
    ) in methods
    assert "a copy with another label;" not in methods


def test_a_leaked_items_key_is_compared_by_its_text(measured, corpus_file):
    def item(n, order, key):
        options = [f"{word} {n}" for word in order]
        return {"question": f"Which is {n}?", "choices": options, "answer": order.index(key)}

    train = [item(n, "xyz", "x") for n in range(30)]
    test = [item(n, "zyx", "x" if n > 1 else "z") for n in range(5)]
    files = corpus_file(train, "train.jsonl"), corpus_file(test, "test.jsonl")
    (leak,) = (f for f in measured(*files).findings() if f.kind == "leakage")
    assert leak.sentence.endswith("For 2, the exact copy has another answer.")


def test_a_fault_of_another_split_names_it_and_a_cue_that_turns_round_says_so():
    train = [[*row, f"p{n % 4}"] for n, row in enumerate(planted(texts(300, 0), "zebra", "a", 60))]
    test = planted(texts(300, 1), "zebra", "b", 60)
    test = [[*row, "x" if row[1] == "a" and n % 2 else "y"] for n, row in enumerate(test)]
    summary = "\n".join(audit(("text", "label", "annotator"), train=train, test=test).summary)
    assert "Where annotator is “x”, in test: 100.0% a" in summary
    (line,) = (line for line in summary.splitlines() if line.startswith("- “zebra”, in test"))
    assert line.endswith("the reverse of train.")


def test_markup_is_named_by_its_word_and_a_full_stop_as_final():
    rows = texts(400, 0)
    for row in [row for row in rows if row[1] == "a"][:110]:
        row[0] += " <br />"
    summary = "\n".join(audit(train=rows).summary)
    assert "- “br”: 100.0% a" in summary
    assert "- A full stop at the end: " in summary
    assert Text().phrase("hypothesis:.") == "a final “.”"
    # Without "br", the brackets would still give the label away.
    assert "--delete-word" not in summary
    assert "--weights --against hypothesis:br" in summary


def test_a_common_word_of_few_bits_is_among_the_largest():
    rows = texts(2000, 0)
    rng = random.Random(1)
    for row in rows:
        words = [f"rare{n}" for n in range(6) if row[1] == "ab"[n % 2] and rng.random() < 0.11]
        words += ["common"] * (rng.random() < (0.62 if row[1] == "a" else 0.38))
        row[0] = " ".join([*words, row[0]])
    summary = audit(train=rows).summary
    assert summary[summary.index("The strongest findings:") + 1].startswith("- “common”")


def methods_of(result):
    result.figures("figures")
    return Path("figures/methods.txt").read_text("utf-8")


def test_the_methods_clear_a_corpus_only_after_a_full_search():
    Path("c.csv").write_text("text,label\n" + "".join(f"{t},{y}\n" for t, y in texts(200, 0)))
    said = methods_of(corpus_stats.audit("c.csv", quick=True))
    assert "No cue was found" not in said
    assert "The search for shortcuts was not complete." in said


def test_the_methods_name_a_shortcut_of_the_test_split_alone():
    said = methods_of(audit(train=texts(300, 0), test=planted(texts(200, 1), "zorp", "a", 50)))
    assert "“zorp”, in test: 100.0% a" in said
