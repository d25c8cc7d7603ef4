import unicodedata

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_stats.cues.spans import evidence_spans
from corpus_stats.text import offsets
from corpus_stats.text.tokens import plain_spelling, words

OWN = [
    {"name": "hedge", "words": ["well, maybe", "café"], "side": "hypothesis"},
    {"name": "digits", "regex": r"[[:digit:]]+(, \d+)?|it's", "side": "premise"},
    {"name": "rooms", "pairs": [["room 101", "and/or"]]},
    {"name": "wordy", "sql": "hypothesis_length > 0"},
]
# Brackets show the marks, and are taken out of the texts.
CASES = [
    ("negation", "No, it is[n’t] a no-go.", "I can[not] knot. It is not. Yes"),
    ("negation_broad", "He ca[n't]. She left.", "Nothings go."),
    ("antonym", "A [white] cat, [White] and black.", "A [black] cat is white-ish."),
    ("antonym_strict", "She [Opened]. It.", "She [closes] it."),
    ("high_overlap", '["][A] [b]["] [c] e', '["][a] [B]["]  [c] f'),
    ("subsequence", "A dog. The [cat, it] seems, it.", "[Cat it]."),
    ("short_hypothesis", "2 tokens", "2 tokens"),
    ("hedge", "A café.", " A\u00ad [cafe\u0301]? [Well,\n maybe]. Well."),
    ("digits", "\ufeffe\u0301 [10, 20]: [it’s] 😀 [3]", "10"),
    ("rooms", "[Room 101] and/or room 1.", "Tea [and/or] milk."),
    ("wordy", "A.", "B."),
]


def bare(text):
    return text.replace("[", "").replace("]", "")


def shown(text, spans):
    for start, end in reversed(spans):
        text = f"{text[:start]}[{text[start:end]}]{text[end:]}"
    return text


def marked(rows, settings, language):
    hits = pl.DataFrame(rows, schema=["cue", "premise", "hypothesis", "evidence"], orient="row")
    found = evidence_spans(hits, settings, language)
    return [
        (cue, shown(premise, left), shown(hypothesis, right))
        for (cue, premise, hypothesis, _), (left, right) in zip(rows, found, strict=True)
    ]


def test_just_the_words_that_fired_are_marked(measured, corpus_file):
    rows = [(bare(p), bare(h), "ab"[i % 2]) for i, (_, p, h) in enumerate(CASES)]
    sql = measured(corpus_file(rows), cue=OWN)
    evidence = {(i, cue): text for i, cue, text in sql("SELECT pair, cue, evidence FROM cue_hits")}
    hits = [(cue, *rows[i][:2], evidence[i, cue]) for i, (cue, *_) in enumerate(CASES)]
    assert marked(hits, sql.outcome.manifest.settings, "en") == CASES


@pytest.mark.parametrize(
    ("language", "cue", "premise", "hypothesis", "evidence"),
    [
        ("en", "hypothesis:, and", "a, and b", "a[, and] b and", ", and"),
        ("en", "premise:dog", "Dogs' [dog]", "dog", "dog"),
        ("en", "hypothesis_new:is", "x", "This [is]n't", "is"),
        ("zh", "hypothesis:没 有", "没有", "桌上[没有]苹果", "没 有"),
        ("en", None, "a", "b", None),
    ],
)
def test_a_discovered_cue_is_marked_on_its_side(language, cue, premise, hypothesis, evidence):
    row = (cue, bare(premise), bare(hypothesis), evidence)
    assert marked([row], {}, language) == [(cue, premise, hypothesis)]


def test_no_hits_have_no_spans():
    assert marked([], {}, "en") == []


@given(st.lists(st.sampled_from([*"ae\"'’“`.( \n\u00a0\u00ad\u0301\u0323中\u1112\u1161", "n't"])))
def test_each_token_is_traced_to_the_characters_that_it_came_from(parts):
    text = "x" + "".join(parts).replace("\u0301", "e\u0301").replace("\u0323", "a\u0323")
    plain, tokens = plain_spelling(pl.Series([text]))[0], words(pl.Series([text]))[0]
    spans = offsets.in_original(text, plain, offsets.token_spans(plain, tokens))
    for token, (start, end) in zip(tokens, spans, strict=True):
        written = unicodedata.normalize("NFC", text[start:end].replace("\u00ad", ""))
        written = written.replace("’", "'").replace("“", '"')
        assert written == token or (token in ("``", "''") and written in ('"', "''"))
