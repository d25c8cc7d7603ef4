import hashlib
import re
from collections import Counter
from pathlib import Path

import polars as pl
import pytest

from corpus_stats.experiments.suites.generate import SUITES, generate
from corpus_stats.experiments.suites.vocabulary import Vocabulary

SENTENCE = re.compile(r"the (.+) is ((?:not )?(?:more|less)) (.+) than the (.+) \.")


@pytest.fixture(scope="module")
def suites():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("corpus_stats.experiments.suites.generate.EXPOSURE", 200)
        patch.setattr("corpus_stats.experiments.suites.generate.GENERALISATION", 100)
        return {name: generate(name) for name in SUITES}


def things(pairs):
    return {part for text in set(pairs["premise"]) for part in SENTENCE.match(text).group(1, 4)}


def patterns(pairs):
    """Type, both relations, whether the subject is kept, and label."""
    rows = pairs["type", "premise", "hypothesis", "label"].iter_rows()
    parsed = ((t, SENTENCE.match(p), SENTENCE.match(h), label) for t, p, h, label in rows)
    return Counter((t, p[2], h[2], p[1] == h[1], label) for t, p, h, label in parsed)


@pytest.mark.parametrize("name", SUITES)
def test_every_form_is_labelled_as_if_nothing_ties_and_has_a_twin(suites, name):
    pairs, above = suites[name].group_by("split").head(600), ("more", "not less")
    found = patterns(pairs)
    for _, stated, asked, same_subject, label in found:
        assert (label == "entailment") == (((stated in above) == (asked in above)) == same_subject)
    assert {stated for _, stated, *_ in found} == {"more", "less", "not more", "not less"}
    twins = pairs.group_by("split", "premise", pl.col("hypothesis").str.split(" ").list.sort())
    assert (twins.agg(share=(pl.col("label") == "entailment").mean())["share"] == 0.5).all()
    assert pairs["pair_id"].is_unique().all()


def test_comparisons_has_the_authors_patterns_in_their_proportions(suites, data):
    theirs = patterns(pl.read_ndjson(data / "comparisons/paper_comparisons.jsonl.gz"))
    assert dict(patterns(suites["comparisons"])) == pytest.approx(dict(theirs), rel=0.05)


def test_half_of_comparisons_is_long_and_the_zero_shot_phrases_stay_new(suites):
    pairs = suites["comparisons"]
    short = pairs.group_by("split").agg(pl.col("premise").str.contains(r"^the \S+ is ").mean())
    assert short["premise"].to_list() == pytest.approx([0.5] * 3, abs=0.001)
    assert Counter(pairs["split"]) == {"train": 40_002, "dev": 2_004, "test": 2_004}
    sentences = pairs.unpivot(["premise", "hypothesis"], index="split")["split", "value"].unique()
    assert sentences["value"].is_unique().all()
    assert not things(pairs) & things(suites["zero-shot"])


def test_the_groups_of_phrases_share_their_words_one_way_and_not_the_other(suites):
    def shared(way):
        groups = (suites["biased-exposure"].filter(split=f"{way}-{g}") for g in ("t0", "tstar"))
        first, second = ({w for phrase in things(g) for w in phrase.split()} for g in groups)
        return first & second

    assert len(shared("train-c1")) > 140
    assert shared("apart-train-c1") <= {"the", "in", "on", "at", "with", "near"}


def test_corpus_adjectives_are_in_the_corpus_and_not_in_comparisons():
    wanted = "tall happy expensive sad noisy ugly lucky rural polite honest hungry".split()
    seen = frozenset([*wanted, "table", "runs", "cheerful"])
    pairs = generate("type-violation", vocabulary=Vocabulary(seen=seen))
    assert things(pairs.filter(split="corpus-adjectives")) == set(wanted)


@pytest.mark.parametrize(
    ("name", "digest"),
    [
        ("comparisons", "61f0693e166bf59e"),
        ("zero-shot", "a690c6c9afd066cf"),
        ("type-violation", "ac4c6fc761026966"),
        ("biased-exposure", "a6818b533ca430f9"),
    ],
)
def test_the_files_in_table_1s_form_stay_the_same_byte_for_byte(cli, name, digest):
    cli("generate", name, "--forms", "table-1")
    assert hashlib.sha256(Path(f"{name}.jsonl").read_bytes()).hexdigest().startswith(digest)
