import random
from html import unescape
from pathlib import Path

import pytest

import corpus_stats


def test_a_shortcut_in_only_one_version_is_named(cli, measured, corpus_file, random_rows):
    rows = random_rows(600)
    marked = [(p, h + " zork" * (label == "neutral"), label) for p, h, label in rows]
    n = sum(label == "neutral" for _, _, label in rows)
    measured(corpus_file(rows, "one.jsonl"), name="clean")
    measured(corpus_file(marked, "two.jsonl"), name="marked")
    measured(corpus_file(rows, "one.jsonl"), name="unsearched", quick=True)
    sentence = f"In marked, 100.0% of {n} pairs with “zork” in the hypothesis are neutral"
    assert f"hypothesis:zork [new]: {sentence}" in cli("compare", "clean", "marked").out
    assert f"hypothesis:zork [gone]: {sentence}" in cli("compare", "marked", "clean").out
    assert "zork" not in cli("compare", "unsearched", "marked").out


def test_one_name_with_two_definitions_is_not_compared(cli, query, measured):
    same = [f"word{i}" for i in range(8)]
    measured("demo", name="a", quick=True, negation_words=[*same, "not"])
    measured("demo", name="b", quick=True, negation_words=[*same, "the"])
    assert "negation [not comparable]" in cli("compare", "a", "b").out
    compared = query("SELECT DISTINCT cue FROM cue_differences ORDER BY cue")
    assert [row["cue"] for row in compared] == ["antonym", "high_overlap"]


def test_a_page_of_the_users_own_is_never_written_over(cli, measured):
    for name in "ab":
        measured("demo", name=name, quick=True)
    Path("reports").mkdir()
    Path("reports/notes.html").write_text("mine")
    assert "left alone" in cli("compare", "a", "b", "--name", "notes", code=2).err
    assert Path("reports/notes.html").read_text() == "mine"


@pytest.mark.slow
def test_two_samples_of_one_source_do_not_differ(cli, measured, corpus_file, random_rows):
    for seed in range(6):
        # Words that every sample has, so that there are many cues to compare by chance.
        cues = [{"name": f"c{i}", "words": f"w{i}"} for i in range(12)]
        measured(corpus_file(random_rows(150, seed)), name=f"s{seed}", cue=cues)
    said = cli("compare", *(f"s{seed}" for seed in range(6))).out
    assert said.count("no clear difference") == 5


def test_dropping_a_label_at_random_changes_its_share_and_no_cue(cli, measured, corpus_file):
    counts = {"not": (100, 500, 1400), "so": (2400, 1200, 1400)}
    labels = ("entailment", "neutral", "contradiction")
    rows = [
        (f"p{word}{label}{i}", f"{word} it is", label)
        for word, sizes in counts.items()
        for label, size in zip(labels, sizes, strict=True)
        for i in range(size)
    ]
    measured(corpus_file(rows), name="whole", quick=True)
    fewer = [row for i, row in enumerate(rows) if row[2] != "contradiction" or i % 4 == 0]
    measured(corpus_file(fewer), name="fewer", quick=True)
    said = cli("compare", "whole", "fewer").out
    assert "contradiction from 40.0% to 14.3%" in said
    assert "the cues that both count [no clear difference]" in said
    # The cue's own label keeps its odds against entailment here, and neutral gains.
    shifted = [
        row for i, row in enumerate(rows) if row[1:] != ("so it is", "neutral") or i % 8 == 0
    ]
    measured(corpus_file(shifted), name="shifted", quick=True)
    assert "negation [stronger]: With a negation, 25.0% of 2,000 pairs are neutral" in (
        cli("compare", "whole", "shifted").out
    )


def test_an_options_cue_is_gone_only_where_it_is_rarer(corpus_file):
    def run(name, size, marked):
        rng, items = random.Random(size), []
        for n in range(size):
            options, key = [f"thing {rng.random():.6f}" for _ in range(4)], rng.randrange(4)
            options[key] = options[key].replace("thing", "zorks") if n < marked else options[key]
            items.append({"question": f"Which is {n}?", "choices": options, "answer": "ABCD"[key]})
        corpus_stats.audit(corpus_file(items), name=name)

    def said(other):
        corpus_stats.compare("large", other)
        return unescape(Path(f"reports/large-vs-{other}.html").read_text("utf-8"))

    run("large", 1000, 60), run("rare", 1000, 2), run("small", 10, 8)
    assert "It is clearly rarer in rare than in large." in said("rare")
    assert "rarer in small" not in said("small")


@pytest.mark.slow
def test_what_one_corpus_did_not_count_is_neither_gone_nor_new(corpus_file):
    rng, items = random.Random(0), []
    for n in range(400):
        options = [f"thing {rng.random():.6f}" for _ in range(4)]
        key = 0 if n % 8 == 0 else rng.randrange(4)
        options[key] = options[key].replace("thing", "zorks") if n < 60 else options[key]
        own = {"question": f"Which is {n}?", "choices": options, "answer": "ABCD"[key]}
        items.append(own | {"subject": f"s{n % 8}"})
    file = corpus_file(items)
    corpus_stats.audit(file, name="full", cue=[{"name": "mine", "words": "zorks"}])
    corpus_stats.audit(file, name="other", cue=[{"name": "mine", "words": "blips"}])
    corpus_stats.audit(file, name="quick", quick=True)
    for two in (("full", "quick"), ("quick", "full"), ("full", "other")):
        said = "\n".join(corpus_stats.compare(*two).findings)
        assert "[gone]" not in said and "[new]" not in said
        assert "mine [not comparable]" in said
        assert "parts [not compared]" in said
        assert ("words and bits [not compared]" in said) == ("quick" in two)
        assert ("count of bits" in said) == ("quick" not in two)


@pytest.mark.slow
def test_words_are_not_compared_with_characters(cli, measured):
    measured("demo", name="words")
    measured("demo", name="letters", language="chars")
    said = cli("compare", "words", "letters").out
    assert "cues and bits [not compared]: Only in letters" in said
    assert not any(f"[{badge}]" in said for badge in ("gone", "new", "weaker", "stronger"))
