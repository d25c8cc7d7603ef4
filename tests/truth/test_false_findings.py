"""Each sentence is true of the corpus, by a recount or by what was planted."""

import csv
import gzip
import random
import re
from pathlib import Path

import pytest

import corpus_stats

pytestmark = pytest.mark.slow

E, N, C = LABELS = ("entailment", "neutral", "contradiction")


@pytest.fixture
def counted(null):
    """Pairs with exact counts: for each word of the hypothesis, so many of each label."""

    def make(counts, seed=0):
        rng = random.Random(seed)

        def sentence():
            return " ".join(f"w{rng.randrange(60)}" for _ in range(6))

        rows = [
            {"premise": sentence(), "hypothesis": f"{sentence()} {word or 'so'}", "label": label}
            for word, own in counts.items()
            for label, n in zip(LABELS, own, strict=False)
            for _ in range(n)
        ]
        return rng.sample(rows, len(rows))

    return make


def about(lines, subject):
    return [line for line in lines if line.removeprefix("- ").startswith(f"{subject} [")]


def test_forty_cues_on_random_labels_give_no_finding(audited, strong):
    rng, words = random.Random(1), [f"w{i}" for i in range(40)]
    rows = [
        {
            "premise": f"p{i}",
            "hypothesis": " ".join(rng.sample(words, 8)),
            "label": rng.choice(LABELS),
        }
        for i in range(600)
    ]
    cues = [{"name": f"cue_{word}", "words": word, "label": C} for word in words]
    audit = audited({"train": rows}, cue=cues)
    # One cue at a time, two would pass at 5%.
    base = sum(row["label"] == C for row in rows) / len(rows)
    having = ([r["label"] == C for r in rows if w in r["hypothesis"].split()] for w in words)
    z = [abs(sum(own) - base * len(own)) / (len(own) * base * (1 - base)) ** 0.5 for own in having]
    assert sorted(z)[-2] > 1.96
    assert strong(audit) == []


def test_refusing_at_random_is_no_dislike_of_any_position(noise, audited):
    items, rng = noise("items", 400), random.Random(0)
    answers = [item["answer"] if rng.random() < 0.5 else "I cannot say." for item in items]
    audit = audited({"test": items}, quick=True).join(answers, "shy", unparsed="wrong")
    (said,) = about(audit.findings, "shy")
    assert said.startswith("shy [no clear pattern]")
    assert f"{sum(len(answer) == 1 for answer in answers)} of 400" in said


#: Negation marks contradiction, and then neutral.
BEFORE = {"not": (50, 30, 120), "": (250, 270, 180)}
AFTER = {"not": (35, 125, 40), "": (265, 175, 260)}


def moves(lines):
    """The badge of each finding on negation, by its label."""
    found = (re.search(r"\[(\w+)\].*? are (\w+) ", line) for line in about(lines, "negation"))
    return {m[2]: m[1] for m in found}


def test_a_comparison_says_which_label_a_cue_left_and_which_it_took(counted, audited, cli):
    audited({"train": counted(BEFORE)}, "a", quick=True)
    audited({"train": counted(AFTER, 1)}, "b", quick=True)
    assert moves(cli("compare", "a", "b").out.splitlines()) == {C: "weaker", N: "stronger"}
    assert moves(cli("compare", "b", "a").out.splitlines()) == {C: "stronger", N: "weaker"}


def test_what_moved_says_so_too(counted, audited):
    audited({"train": counted(BEFORE)}, quick=True)
    again = audited({"train": counted(AFTER, 1)}, quick=True)
    moved = again.sql("SELECT text FROM findings WHERE kind = 'moved'")["text"]
    assert moves(moved) == {C: "weaker", N: "stronger"}


def test_a_shortcut_that_is_gone_is_not_stronger_for_another_label(counted, audited, cli):
    audited({"train": counted({"not": (40, 160), "": (260, 140)})}, "a", quick=True)
    audited({"train": counted({"not": (104, 96), "": (196, 204)}, 1)}, "b", quick=True)
    assert moves(cli("compare", "a", "b").out.splitlines()) == {N: "weaker"}
    assert moves(cli("compare", "b", "a").out.splitlines()) == {N: "stronger"}


def test_a_change_in_bits_is_a_finding(counted, audited, cli):
    audited({"train": counted({"": (100, 100, 100)})}, "a")
    audited({"train": counted({"x": (100,), "y": (0, 100), "z": (0, 0, 100)}, 1)}, "b")
    (said,) = about(cli("compare", "a", "b").out.splitlines(), "bits in the hypothesis")
    before, after = map(float, re.findall(r"-?\d\.\d+", said))
    assert "[stronger]" in said
    assert before == pytest.approx(0, abs=0.05)
    assert after == pytest.approx(1.585, abs=0.1)


def test_cues_that_share_half_their_pairs_are_not_twins(counted, audited):
    # "sir" is in 108 of the 200 pairs with negation, and is the stronger of the two.
    rows = counted({"not w1 sir": (12, 12, 84), "not": (26, 26, 40), "": (262, 262, 176)})
    findings = audited({"train": rows}).findings
    assert any("Of 108 pairs" in line and f"{84 / 108:.1%}" in line for line in findings)
    (said,) = about(findings, "negation")
    assert "Of 200 pairs" in said
    assert not re.search("Nearly the same[^.]*sir", said)


def test_errors_in_the_cues_direction_are_called_that(counted, audited):
    rows = [row | {"annotator_labels": [row["label"]] * 3} for row in counted(BEFORE)]
    answers, with_cue = [], 0
    for row in rows:
        has_cue, label = row["hypothesis"].endswith("not"), row["label"]
        with_cue += has_cue
        wrong = (E if label == C else C) if has_cue and with_cue % 2 else label
        answers.append(wrong)
    errors = [a for a, row in zip(answers, rows, strict=True) if a != row["label"]]
    assert errors.count(C) < len(errors)
    (said,) = about(audited({"test": rows}).join(answers, "m").findings, "m")
    assert f"of its {errors.count(C)} errors in the cue's direction" in said


def test_no_more_bits_are_recovered_than_the_label_has(counted, audited, cli):
    train = counted({"x": (270,), "y": (0, 30)})
    audited({"train": train, "test": counted({"x": (50,), "y": (0, 50)}, 1)})
    cli("figures", "c", "--output", "paper")
    (card,) = (text for f in Path("paper").glob("*card*") if (text := f.read_text("utf-8")))
    got, held = map(float, re.search(r"([\d.]+) bits of the ([\d.]+) bits", card).groups())
    assert held == 1
    assert 0.5 < got <= held
    assert "figures are for the train split." not in card


def test_a_fall_on_another_test_split_is_a_finding(noise, audited):
    named = {split: noise("pairs", 200, split) for split in ("test", "test_hard")}
    audit = audited(named, quick=True)
    for split, right in {"test": 172, "test_hard": 110}.items():
        gold = [row["label"] for row in named[split]]
        wrong = [LABELS[LABELS.index(label) - 1] for label in gold]
        audit.join(gold[:right] + wrong[right:], "m", split=split)
    (said,) = about(audit.findings, "m on test_hard")
    assert "[falls from test]" in said
    assert "55.0%" in said
    assert "86.0%" in said


def test_our_own_weights_are_no_leak_and_their_findings_say_unweighted(counted, audited, strong):
    audited({"train": counted(BEFORE)}).export("weighted.jsonl", weights=True)
    again = corpus_stats.audit("weighted.jsonl")
    assert not about(again.findings, "weight")
    said = strong(again, "cue", "information")
    assert said
    assert all("unweighted" in line and "proof" in line for line in said)


def test_a_word_is_counted_beside_a_slash_a_hyphen_or_quotes(noise, marked, audited):
    forms = ("horror", "horror/comedy", "B-horror", "'horror'", "Horror.", "sci-fi/horror,")
    records = noise("texts", 200)
    chosen = [i for i, record in enumerate(records) if record["label"] == "negative"][:60]
    for n, i in enumerate(chosen):
        records[i] = marked(records[i], forms[n % len(forms)])
    findings = audited({"train": records}).findings
    assert any("Of 60 texts with “horror”, 100.0% are negative" in line for line in findings)


def test_horror_is_counted_in_every_imdb_review_that_has_it(data):
    path = data / "items/single/imdb-original-train.tsv.gz"
    with gzip.open(path, "rt", encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    labels = [row["Sentiment"] for row in rows if re.search(r"(?i)\bhorror\b", row["Text"])]
    assert len(labels) == 110
    said = f"Of 110 texts with “horror”, {labels.count('Negative') / 110:.1%} are Negative"
    assert any(said in line for line in corpus_stats.audit(path).findings)


def test_the_papers_three_cues_are_valid_on_snli(data):
    audit = corpus_stats.audit(data / "snli/snli_train_sample.jsonl.gz")
    claims = audit.sql("FROM cue_claims WHERE subset = 'all' AND origin = 'paper'")
    assert set(claims.select("cue", "direction", "target_label", "verdict").rows()) == {
        ("high_overlap", "against", C, "valid"),
        ("antonym", "to", C, "valid"),
        ("negation", "to", C, "valid"),
    }
