from pathlib import Path

import polars as pl
import pytest

from corpus_stats import CorpusStatsError

ROWS = [
    {
        "premise": "A dog is in front of it.",
        "hypothesis": "A cat. Why?",
        "label": "yes",
        "genre": "pets",
    },
    {
        "premise": "Room 101 is hot.",
        "hypothesis": "It is IN FRONT OF 7 dogs.",
        "label": "no",
        "genre": "x",
    },
    {
        "premise": "A cat sits in",
        "hypothesis": "front of a hot dog'); DROP",
        "label": "no",
        "genre": "x",
    },
]
CUES = """
[[cue]]
name = "phrase"
words = ["in front of", "cat"]
side = "hypothesis"

[[cue]]
name = "new"
words = "is"
side = "hypothesis_new"

[[cue]]
name = "digits"
regex = '\\d+'
label = "YES"
direction = "against"

[[cue]]
name = "animals"
pairs = [["cat", "dog"], ["room 101", "7 dogs"]]

[[cue]]
name = "condition"
sql = "(metadata ->> 'genre') = 'pets' OR hypothesis LIKE '%''); DROP'"
"""


def test_every_kind_of_cue_reaches_the_views(cli, query, corpus_file):
    Path("cues.toml").write_text(CUES)
    cli("run", corpus_file(ROWS), "--cues", "cues.toml")
    hits = query(
        "SELECT cue, pair, evidence FROM cue_hits JOIN cues USING (corpus, split, cue) "
        "WHERE origin = 'user' ORDER BY ALL"
    )
    assert [tuple(row.values()) for row in hits] == [
        ("animals", 0, "dog/cat"),
        ("animals", 1, "room 101/7 dogs"),
        ("animals", 2, "cat/dog"),
        ("condition", 0, ""),
        ("condition", 2, ""),
        ("digits", 1, "101, 7"),
        ("phrase", 0, "cat"),
        ("phrase", 1, "in front of"),
    ]
    assert query("SELECT target_label, direction FROM cues WHERE cue = 'digits'") == [
        {"target_label": "yes", "direction": "against"}
    ]
    assert query("SELECT DISTINCT n_cue FROM cue_stats WHERE cue = 'new'") == [{"n_cue": 0}]


@pytest.mark.parametrize(
    ("definition", "reason"),
    [
        ('regex = "("', "unclosed group"),
        ('sql = "no_such_column > 1"', "no_such_column"),
        ("sql = \"label = 'yes'\"", "its columns are"),
        ('sql = "overlap"', "not true or false"),
        ('sql = "true; DROP TABLE x"', "Parser Error"),
        ("words = []", "at least 1"),
        ('words = "a"\nregex = "b"', "exactly one"),
        ('words = "a"\nlabel = "maybe"', "no label 'maybe'"),
        ('wrods = "a"', "the nearest is words"),
        ('words = "a"\n[[cue]]\nname = "mine"\nwords = "b"', "that name already"),
    ],
)
def test_a_bad_cue_is_refused_with_its_name_and_the_reason(cli, corpus_file, definition, reason):
    Path("cues.toml").write_text(f'[[cue]]\nname = "mine"\n{definition}\n')
    error = cli("run", corpus_file(ROWS), "--cues", "cues.toml", code=2).err
    assert "'mine'" in error
    assert reason in error


def test_an_expression_over_other_pairs_is_refused(measured):
    length = pl.col("hypothesis_length")
    with pytest.raises(CorpusStatsError, match="'long' depends on other pairs"):
        measured("demo", cue=[{"name": "long", "expression": length > length.median()}])


@pytest.mark.parametrize("name", ["same_words", "negation"])
def test_a_users_cue_takes_the_place_of_a_built_in_one(measured, corpus_file, name):
    rows = [("It is not.", "It is not.", "yes"), ("A cat.", "A dog.", "no")]
    sql = measured(corpus_file(rows), cue=[{"name": name, "words": ["cat"]}])
    assert sql(f"SELECT origin FROM cues WHERE cue = '{name}'") == [("user",)]
    assert sql(f"SELECT pair, evidence FROM cue_hits WHERE cue = '{name}'") == [(1, "cat")]
