import json
from pathlib import Path

import pytest

UNSPACED = Path(__file__).parent / "unspaced"
OVERLAPS = "SELECT round(overlap, 3) FROM pair_features ORDER BY pair"


def said(sql):
    manifest = sql.outcome.manifest
    return " ".join(manifest.notes), " ".join(manifest.warnings)


def test_chinese_is_split_by_character_without_a_flag(measured):
    sql = measured(UNSPACED / "zh.jsonl", quick=True)
    assert [rate for (rate,) in sql(OVERLAPS)] == [
        0.824,
        0.857,
        0.824,
        0.619,
        0.438,
        0.824,
        0.933,
        1,
    ]
    assert sql("SELECT cue, count(*) FROM cue_hits GROUP BY cue") == [("high_overlap", 6)]
    assert sql("SELECT cue FROM cues WHERE available") == [("high_overlap",)]
    notes, warnings = said(sql)
    assert "split by character" in notes
    assert "English" not in warnings


@pytest.mark.parametrize("language", [None, "xx"])
def test_japanese_is_split_by_character_without_a_segmenter(measured, language):
    rows = map(json.loads, (UNSPACED / "ja.jsonl").read_text("utf-8").splitlines())
    texts = [(row["sentence1"], row["sentence2"]) for row in rows]
    expected = [(sum(c in b for c in a) + sum(c in a for c in b)) / len(a + b) for a, b in texts]
    sql = measured(UNSPACED / "ja.jsonl", quick=True, language=language)
    assert [rate for (rate,) in sql(OVERLAPS)] == pytest.approx(expected, abs=0.001)
    assert "split by character" in said(sql)[0]


def test_english_pairs_keep_their_words_beside_chinese_ones(measured, corpus_file):
    rows = [("A cat sat.", "A cat ran.", "yes"), ("猫在睡觉", "猫在吃饭", "no")]
    assert measured(corpus_file(rows), quick=True)(OVERLAPS) == [(0.75,), (0.5,)]


def test_real_chinese_gives_what_the_flag_gives(measured, data):
    path = data / "stsb/stsb-zh-dev.csv"
    assert measured(path, quick=True)(OVERLAPS) == measured(path, quick=True, language="zh")(
        OVERLAPS
    )


@pytest.mark.parametrize(
    ("premise", "noted"), [("He left. She sat.", True), ("Dr. Li sat.", False)]
)
def test_several_sentences_get_a_note(measured, corpus_file, premise, noted):
    sql = measured(corpus_file([(premise, "A.", "yes"), (premise, "B.", "no")]), quick=True)
    assert ("several sentences" in said(sql)[0]) is noted
