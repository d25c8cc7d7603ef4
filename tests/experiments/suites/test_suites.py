import json
import re
from collections import Counter
from pathlib import Path

import polars as pl
import pytest

from corpus_stats.errors import CorpusStatsError
from corpus_stats.experiments.suites import word_lists
from corpus_stats.experiments.suites.generate import SUITES, generate
from corpus_stats.experiments.suites.vocabulary import Vocabulary

SENTENCE = re.compile(r"The (.+) is (not more|more|less) (\w+) than the (.+) \.")


@pytest.fixture(scope="module")
def suites():
    return {name: generate(name, forms="table-1") for name in SUITES}


def things(pairs):
    """Every X and Z."""
    return {part for text in pairs["premise"] for part in SENTENCE.fullmatch(text).group(1, 4)}


def holds(sentence, degree):
    x, relation, _, z = SENTENCE.fullmatch(sentence).groups()
    more, less = degree[x] > degree[z], degree[x] < degree[z]
    return {"more": more, "less": less, "not more": not more}[relation]


def sizes(pairs, *columns):
    return Counter(pairs.select(pl.concat_str(columns, separator=" ")).to_series())


@pytest.mark.parametrize("name", SUITES)
def test_labels_follow_from_what_the_sentences_mean(suites, name):
    for premise, hypothesis, label in suites[name]["premise", "hypothesis", "label"].iter_rows():
        x, z = SENTENCE.fullmatch(premise).group(1, 4)
        worlds = [{x: 1, z: degree} for degree in (0, 1, 2)]
        truths = {holds(hypothesis, world) for world in worlds if holds(premise, world)}
        assert truths == {label == "entailment"}


@pytest.mark.parametrize("name", SUITES)
def test_no_bag_of_words_can_pass_one_half_in_any_split(suites, name):
    balance = Counter()
    for row in suites[name].iter_rows(named=True):
        bags = [tuple(sorted(row[side].split())) for side in ("premise", "hypothesis")]
        balance[row["split"], row["type"], *bags] += 1 if row["label"] == "entailment" else -1
    assert set(balance.values()) == {0}
    assert suites[name]["pair_id"].is_unique().all()
    assert set(Counter(suites[name]["twin"]).values()) == {2}


def test_comparisons_has_the_sizes_of_table_2_and_leaks_nothing(suites):
    pairs = suites["comparisons"]
    assert sizes(pairs, "type") == {"same": 14_670, "more-less": 14_670, "not": 14_670}
    assert sizes(pairs, "split") == {"train": 40_002, "dev": 2_004, "test": 2_004}
    assert pairs["premise", "hypothesis"].is_unique().all()
    sentences = pairs.unpivot(["premise", "hypothesis"], index="split")["split", "value"].unique()
    assert sentences["value"].is_unique().all()
    assert all(" " not in thing for thing in things(pairs))


def test_zero_shot_words_are_new_to_the_corpus_and_to_comparisons(suites):
    made_up = things(suites["zero-shot"].filter(split="made-up-words"))
    seen = frozenset([*word_lists.RARE_NOUNS[::2], *sorted(made_up)[:50]])
    pairs = generate("zero-shot", vocabulary=Vocabulary(seen=seen), forms="table-1")
    assert list(sizes(pairs, "split", "type").values()) == [1000] * 9
    assert not things(pairs) & (seen | things(suites["comparisons"]))
    assert all(len(p.split()) >= 5 for p in things(pairs.filter(split="long-noun-phrases")))


def test_type_violation_puts_the_adjectives_of_comparisons_in_place_of_nouns(suites):
    adjectives = {SENTENCE.fullmatch(text)[3] for text in suites["comparisons"]["premise"]}
    assert things(suites["type-violation"]) <= adjectives - things(suites["comparisons"])
    assert set(sizes(suites["type-violation"], "type").values()) == {1000}


def test_biased_exposure_shows_each_group_only_in_its_contexts(suites):
    pairs = suites["biased-exposure"]
    usual, starred = (
        things(pairs.filter(pl.col("split").str.ends_with(group))) for group in ("t0", "tstar")
    )
    assert (len(usual), len(starred), usual & starred) == (460, 460, set())
    sets = pairs.filter(pl.col("split").str.contains("^(train|test)-"))
    assert list(sizes(sets, "split").values()) == [5000] * 8
    assert sets["premise", "hypothesis"].is_unique().all()
    tested = set(pairs.filter(pl.col("split").str.starts_with("test"))["premise"])
    for condition, context in {
        "control": None,
        "exposed-c1": "more-less",
        "exposed-c2": "same",
    }.items():
        taught = pairs.filter(split=condition)
        assert sizes(taught, "type") == {"more-less": 5000, "same": 5000}
        assert not tested & set(taught["premise"])
        exposed = Counter(
            type_
            for premise, type_ in taught["premise", "type"].iter_rows()
            if SENTENCE.fullmatch(premise)[1] in starred
        )
        assert exposed == ({context: 2500} if context else {})


@pytest.mark.parametrize(
    ("name", "vocabulary", "message"),
    [
        ("comparisons", Vocabulary(("cat", "dog"), ("red",)), "make 1 comparisons"),
        ("biased-exposure", Vocabulary(("cat", "dog"), ("red",)), "40 long noun phrases"),
        ("zero-shot", Vocabulary(seen=frozenset(word_lists.RARE_NOUNS)), "too few"),
        ("comparison", None, "Choose from 'comparisons'"),
    ],
)
def test_a_suite_that_cannot_be_filled_is_refused(name, vocabulary, message):
    with pytest.raises(CorpusStatsError, match=message):
        generate(name, vocabulary=vocabulary)


def test_the_seed_decides_the_file(cli):
    for name, seed in {"a": 1, "b": 1, "c": 2}.items():
        cli("generate", "type-violation", "--seed", seed, "--output", f"{name}.csv")
    a, b, c = (Path(f"{name}.csv").read_bytes() for name in "abc")
    assert a == b != c


def test_a_suite_is_an_ordinary_corpus(cli, query):
    cli("generate", "type-violation")
    cli("run", "type-violation.jsonl", "--quick")
    rows = query("SELECT split, metadata->>'type' AS type, count(*) AS n FROM pairs GROUP BY ALL")
    assert {(row["split"], row["n"]) for row in rows} == {("non-nouns", 1000)}
    assert {row["type"] for row in rows} == {"same", "more-less", "not"}
    assert query("SELECT count(*) AS n FROM pairs WHERE premise LIKE '% not less %'")[0]["n"]


def test_vocabulary_comes_from_the_training_split_by_part_of_speech(cli, corpus_file):
    import spacy

    nouns, adjectives = word_lists.RARE_NOUNS[:30], word_lists.ADJECTIVES[:30]
    tags = dict.fromkeys([*nouns, "zebra"], "NN") | dict.fromkeys([*adjectives, "other"], "JJ")
    pipeline = spacy.blank("en")
    ruler = pipeline.add_pipe("attribute_ruler", name="tagger")
    for word, tag in tags.items():
        ruler.add([[{"LOWER": word}]], {"TAG": tag})
    pipeline.to_disk("tagger")
    rows = [
        (f"The {noun} is {adjective}.", "The other runs.", "neutral")
        for noun, adjective in zip(nouns, adjectives, strict=True)
    ]
    corpus_file(rows, "mine/train.jsonl")
    corpus_file([("A zebra runs.", "It moves.", "entailment")], "mine/test.jsonl")
    flags = "--forms", "table-1", "--vocabulary", "mine", "--parser", Path("tagger").absolute()

    # The corpus lacks "more", "less", "than" and "not".
    assert "the corpus has 63 of their 67 words" in cli("generate", "comparisons", *flags).out
    pairs = pl.DataFrame(map(json.loads, Path("comparisons.jsonl").read_text().splitlines()))
    assert things(pairs) == set(nouns)
    assert {SENTENCE.fullmatch(text)[3] for text in pairs["premise"]} == set(adjectives)
    cli("generate", "zero-shot", *flags)
    held_out = things(pl.read_ndjson("zero-shot.jsonl").filter(split="held-out-nouns"))
    assert held_out == set(word_lists.RARE_NOUNS[30:])
