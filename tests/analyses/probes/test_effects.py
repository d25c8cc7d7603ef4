import re
import zlib

import pytest

from corpus_stats.errors import CorpusStatsError

LABELS = ["entailment", "neutral", "contradiction"]


def noise(premise, hypothesis):
    """Upset by any edit at all."""
    return LABELS[zlib.crc32(f"{premise}|{hypothesis}".encode()) % 3]


def words(text):
    return re.findall(r"\w+|[^\w\s]", text.lower())


def overlap(premise, hypothesis):
    one, other = words(premise), words(hypothesis)
    return sum(word in one and word in other for word in one + other) / len(one + other)


def negated(premise, hypothesis):
    return re.search(r"\b(no|not)\b|n't", f"{premise} {hypothesis}")


def used(rows):
    return {row["cue"] for row in rows.values() if row["cue"] and row["uses"]}


def test_each_model_is_found_for_its_own_cue_and_no_other(measured, corpus_file, scenes, probed):
    measured(corpus_file(scenes))
    models = {
        "negation": (negated, "contradiction"),
        "high_overlap": (lambda p, h: overlap(p, h) >= 0.8, "entailment"),
        "hypothesis:sleeping": (lambda p, h: "sleeping" in h, "contradiction"),
        None: (lambda p, h: False, None),
    }
    for cue, (fires, label) in models.items():
        rows = probed(lambda p, h, fires=fires, label=label: label if fires(p, h) else noise(p, h))
        assert used(rows) == {cue} - {None}
        if cue:
            # With the cue the answer is fixed, and under the placebo it is one of three.
            expected = 1 / 3 if cue == "high_overlap" else 2 / 3
            assert rows[cue]["effect"] == pytest.approx(expected, abs=0.12)
    assert all(row["n"] > 60 and row["detectable"] for row in rows.values())
    assert rows["antonym"]["twins"] == ["antonym_strict"]


def test_checks_show_what_a_bag_of_hypothesis_words_ignores(measured, corpus_file, scenes, probed):
    measured(corpus_file(scenes), quick=True)
    checks = {"edit": ["shuffled_words", "other_premise"]}
    bag = probed(lambda p, h: noise("", sorted(words(h))), **checks)
    assert [(row["effect"], row["uses"]) for row in bag.values()] == [(0, False)] * 2
    for row in probed(noise, **checks).values():
        assert row["effect_low"] < 2 / 3 < row["effect_high"]


def test_a_two_way_corpus_collapses_the_answers(measured, corpus_file, scenes, probed):
    rows = [(p, h, label if label == "entailment" else "not_entailment") for p, h, label in scenes]
    measured(corpus_file(rows), quick=True)
    found = probed(lambda p, h: "NEUTRAL" if negated(p, h) else "Entailment", edit="negation")
    assert (found["negation"]["target_label"], found["negation"]["effect"]) == ("non-entailment", 1)
    assert probed(noise, edit="negation", limit=9)["negation"]["uses"] is None
    with pytest.raises(CorpusStatsError, match="answers 'maybe', but the corpus's labels"):
        probed(lambda p, h: "maybe", edit="negation")


def test_another_language_needs_its_own_sentences(measured, corpus_file, scenes, probed, save):
    options = {"quick": True, "language": "de", "negation_words": ["nicht"]}
    measured(corpus_file(scenes), **options)
    with pytest.raises(CorpusStatsError, match="built-in sentences are English"):
        probed(noise, edit="negation")
    sentences = """[edits]
    negation = [["Der Turm ist nicht neu.", "Der Turm ist auch neu."],
                ["Der See ist nicht tief.", "Der See ist nicht flach."]]"""
    measured(corpus_file(scenes), **options, cues=save(sentences, "cues.toml"))
    seen = []

    def model(premise, hypothesis):
        seen.append(hypothesis)
        return "contradiction" if "nicht" in hypothesis else "neutral"

    assert probed(model, edit="negation")["negation"]["effect"] == 1
    # The second placebo has the cue too.
    assert not any("See" in hypothesis for hypothesis in seen)


def test_other_labels_get_only_edits_of_both_sides(measured, corpus_file, scenes, probed):
    rows = [(p, h, "same" if label == "neutral" else "other") for p, h, label in scenes]
    cue = {"name": "fruit", "words": ["kiwi", "blood orange"], "label": "same"}
    measured(corpus_file(rows), cue=[cue])
    found = probed(lambda p, h: "same" if re.search("kiwi|orange", h) else "other", limit=30)
    assert used(found) == {"fruit"}
    assert not {"long_hypothesis", "antonym", "negation:premise"} & found.keys()


def test_other_labels_get_sentences_without_praise(measured, corpus_file, scenes, probed):
    rows = [(p, h, "good" if label == "neutral" else "bad") for p, h, label in scenes]
    measured(corpus_file([*rows, ("A cook.", "It is not so.", "bad")]), quick=True)
    seen = set()
    probed(lambda p, h: seen.update(words(h)) or "good", edit="negation", limit=80)
    assert "wooden" in seen
    assert not {"new", "famous", "popular", "expensive", "modern"} & seen


@pytest.mark.parametrize(
    ("labels", "sentences", "warns"),
    [
        (["same", "other"], ["", "It is not so.", "", "It is also so."], True),
        (["same", "other"], ["It is not so.", "It is also so."], False),
        (LABELS, ["", "It is not so.", "", "It is also so."], False),
    ],
)
def test_a_supplied_edit_of_one_side_is_doubted_unless_the_labels_are_of_inference(
    measured, corpus_file, scenes, probed, caplog, labels, sentences, warns
):
    rows = [(p, h, labels[n % len(labels)]) for n, (p, h, _) in enumerate(scenes[:40])]
    rows.append(("A cook.", "It is not so.", labels[0]))
    measured(corpus_file(rows), quick=True, edits={"negation": [sentences]})
    probed(lambda p, h: labels[0], edit="negation", limit=10)
    assert ("sentences for 'negation' treat the sides unequally" in caplog.text) == warns


def test_pairs_of_one_group_get_an_effect_but_no_verdict(measured, corpus_file, scenes, probed):
    measured(corpus_file([("A cook waits.", h, label) for _, h, label in scenes]), quick=True)
    found = probed(
        lambda p, h: "contradiction" if negated(p, h) else "neutral", edit="negation", limit=40
    )["negation"]
    assert (found["n"], found["effect"]) == (40, 1)
    assert [found[name] for name in ("uses", "p_adjusted", "effect_low")] == [None] * 3
