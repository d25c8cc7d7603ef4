import csv
from pathlib import Path

import polars as pl
import pytest

from corpus_stats.corpora.protocol import to_protocol
from corpus_stats.errors import CorpusStatsError

MASTER = """\
LanguagePair,Reference,Translation,EntailmentScore,SemanticScore,ReferenceSource,ComparisonSource
eng–eng,A fox ran.,No fox ran.,-1,3,Ruth 1:1,draft
eng-fra,A fox ran.,Un renard a couru.,1,5,Ruth 1:2,
eng-eng,A fox ran.,A fox was red.,0,1,,draft
"""


def pairs(label="entailment", score=2.5):
    row = {"premise": "a", "hypothesis": "b", "label": label, "score": score, "metadata": "{}"}
    return pl.DataFrame([row])


@pytest.mark.parametrize(
    ("language", "pair"), [("en", "eng-eng"), ("de", "deu-deu"), ("yon", "yon-yon")]
)
def test_any_corpus_gets_the_protocols_columns(language, pair):
    assert to_protocol(pairs(), language, sources=False, scores=True).to_dicts() == [
        {
            "LanguagePair": pair,
            "Reference": "a",
            "Translation": "b",
            "EntailmentScore": 1,
            "SemanticScore": 2.5,
        }
    ]


@pytest.mark.parametrize(
    ("frame", "said"),
    [(pairs(label="non-entailment"), "no EntailmentScore"), (pairs(score=80.0), "from 0 to 5")],
)
def test_what_the_protocol_cannot_say_is_refused(frame, said):
    with pytest.raises(CorpusStatsError, match=said):
        to_protocol(frame, "en", sources=False, scores=True)
    assert to_protocol(frame, "en", sources=False, scores=False).width == 3


def test_a_master_file_is_audited_and_exported(cli, query):
    Path("master.csv").write_text(MASTER, encoding="utf-8")
    cli("run", "master.csv", "--quick")
    labels = [row["label"] for row in query("SELECT label FROM pairs ORDER BY pair")]
    assert labels == ["contradiction", "entailment", "neutral"]
    assert query("SELECT available FROM cues WHERE cue = 'high_overlap'") == [{"available": False}]
    header = "LanguagePair Reference Translation EntailmentScore SemanticScore".split()
    whole = [
        [*header, "ReferenceSource", "TranslationSource"],
        ["eng-eng", "A fox ran.", "No fox ran.", "-1", "3", "Ruth 1:1", "draft"],
        ["eng-fra", "A fox ran.", "Un renard a couru.", "1", "5", "Ruth 1:2", ""],
        ["eng-eng", "A fox ran.", "A fox was red.", "0", "1", "", "draft"],
    ]
    for form, width in [("aqua", 7), ("aqua-public", 5), ("aqua-unscored", 3)]:
        cli("export", "master", "--layout", form, "--output", f"{form}.csv")
        written = csv.reader(Path(f"{form}.csv").read_text(encoding="utf-8").splitlines())
        assert list(written) == [row[:width] for row in whole]
