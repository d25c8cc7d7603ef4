import json
from pathlib import Path

import polars as pl
import pytest

ROWS = [
    {"id": "007", "premise": "a", "hypothesis": "Café à Brno, č. 1", "label": "neutral"},
    {"id": "123456789012345678", "premise": "b", "hypothesis": "=1+1", "label": "neutral"},
    {"id": "1-2", "premise": "c", "hypothesis": "three", "label": "entailment"},
    {"id": "x", "premise": "d", "hypothesis": "four", "label": "contradiction"},
]


@pytest.fixture
def relabel(cli, measured, corpus_file, save):
    measured(corpus_file(ROWS), quick=True)

    def run(content, code=0):
        result = cli(
            "export", "c", "--relabel", save(content, "s.csv"), "--output", "o.jsonl", code=code
        )
        if code:
            assert not Path("o.jsonl").exists()
            return result.err
        return [json.loads(line) for line in Path("o.jsonl").read_text().splitlines()]

    return run


def test_a_sheet_is_read_as_a_spreadsheet_saved_it(relabel):
    verdicts = ["entailment", "contradiction", "neutral", "contradiction"]
    expected = [row | {"label": label} for row, label in zip(ROWS, verdicts, strict=True)]
    mangled = (
        "Review;;;;\r\n;;;;\r\nSplit;Pair;Pair_ID;Hypothesis;Verdict\r\n"
        "data;2;01.02.2026;three; Neutral \r\n;;;;\r\ndata;3;x;four;\r\n"
        "data;0,00;7;Café à Brno, č. 1;ENTAILMENT\r\ndata;1;1,23457E+17;2;contradiction\r\n"
    )
    for encoding in ("utf-8-sig", "utf-16", "cp1252"):
        assert relabel(mangled.encode(encoding, "replace")) == expected
    own = "id,verdict\n7,entailment\n123456789012345678,contradiction\n1-2,neutral\n"
    assert relabel(own) == expected


def test_a_verdict_that_cannot_be_trusted_is_refused_with_its_line(relabel, cli):
    for content, reason in {
        "pair_id,verdict\nx,neutral\nnobody,neutral\n": "line 3: in 'c', there is no id 'nobody'",
        "pair,pair_id,verdict\n3,y,neutral\n": "the id 'y' is not",
        "pair,verdict\n4,neutral\n": "no pair '4'",
        "pair,verdict\n-1,neutral\n": "no pair '-1'",
        "split,pair,verdict\ndev,0,neutral\n": "no split 'dev'",
        "pair,verdict\n0,maybe\n": "'maybe' is not a label",
        "pair,verdict\n0,neutral\n0,entailment\n": "already has the verdict",
        "pair,hypothesis,verdict\n3,three,neutral\n": "another text",
        "pair,premise,hypothesis,verdict\n3,c,four,neutral\n": "another text, 'd'",
        "pair,label\n0,neutral\n": "needs the columns verdict",
    }.items():
        assert reason in relabel(content, code=2)
    for output in ("s.csv", "corpus.jsonl"):
        assert (
            "left alone" in cli("export", "c", "--relabel", "s.csv", "--output", output, code=2).err
        )


def test_flipped_labels_lead_the_sheet_and_its_suggestions_restore_them(
    cli, measured, corpus_file, random_rows
):
    true = [(p, f"{h} {label}", label) for p, h, label in random_rows(400, labels=("a", "b"))]
    flipped = [(p, h, "ab"[(y == "a") == (i % 50 == 0)]) for i, (p, h, y) in enumerate(true)]
    measured(corpus_file(flipped))
    cli("export", "c", "--subset", "suspect", "--keep", 0.02, "--output", "s.csv")
    sheet = pl.read_csv("s.csv")
    assert sorted(sheet["pair"]) == list(range(0, 400, 50))
    assert sheet["verdict"].count() == 0
    sheet.with_columns(verdict="suggested").write_excel("s.xlsx")
    said = cli("export", "c", "--relabel", "s.xlsx", "--output", "o.csv").out
    assert pl.read_csv("o.csv").rows() == true
    assert "Labels changed: 8." in said
    assert Path("reports/c-o-csv-proof.html").exists()


def test_a_filled_sheet_is_kept_and_its_relabelling_gets_no_verdict(
    cli, measured, corpus_file, random_rows
):
    measured(corpus_file(random_rows(150)))
    export = ("export", "c", "--subset", "suspect", "--keep", 0.3, "--output", "r.csv")
    cli(*export)
    pl.read_csv("r.csv").with_columns(verdict="suggested").write_csv("r.csv")
    assert "has been edited" in cli(*export, code=2).err
    assert "Verdict" not in cli("export", "c", "--relabel", "r.csv", "--output", "o.csv").out


def test_verdicts_for_other_splits_are_counted_and_not_applied(cli, measured, corpus_file, save):
    measured(corpus_file(ROWS, "train.jsonl"), corpus_file(ROWS, "test.jsonl"), quick=True)
    save("split,pair,verdict\ntrain,0,entailment\ntest,1,entailment\ntest,2,neutral\n", "s.csv")
    result = cli("export", "c", "--split", "train", "--relabel", "s.csv", "--output", "o.csv")
    assert "for other splits, and so were not applied: 2." in result.err
    labels = ["entailment", "neutral", "entailment", "contradiction"]
    assert pl.read_csv("o.csv")["label"].to_list() == labels
