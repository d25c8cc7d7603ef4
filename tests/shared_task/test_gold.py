import csv
from pathlib import Path

import openpyxl
import pytest

from corpus_stats.shared_task.agreement import krippendorff_alpha

PAIRS = [("eng-eng", f"Verse {n} is here.", f"Draft {n} is here.") for n in range(5)]


def rows_of(path):
    return list(csv.reader(Path(path).read_text(encoding="utf-8").splitlines()))[1:]


@pytest.fixture
def sheet(task_file):
    def write(name, scores):
        return task_file([(*pair, *own) for pair, own in zip(PAIRS, scores, strict=False)], name)

    return write


def test_alpha_equals_krippendorffs_worked_example():
    # "Computing Krippendorff's Alpha-Reliability" (2011): four observers, with missing values.
    units = "111 2232 3333 3333 2222 1234 4444 1121 2222 555 11 3".split()
    units = [list(map(int, unit)) for unit in units]
    assert krippendorff_alpha(units, interval=False) == pytest.approx(0.743, abs=5e-4)
    assert krippendorff_alpha(units, interval=True) == pytest.approx(0.849, abs=5e-4)
    assert krippendorff_alpha([[1, 1], [1, 1]], interval=False) is None


def test_blank_sheets_come_back_as_gold_with_their_sources(cli, task_file):
    pairs = [*PAIRS[:2], PAIRS[0], ("eng–heb", "=1+1", "שלום  עולם")]
    master = task_file([(*p, 1, 5, f"Ruth 1:{n}", "draft") for n, p in enumerate(pairs)], "m.csv")
    cli("task", "sheets", master, "--output", "a.xlsx", "--output", "b.xlsx")
    for name in ("a.xlsx", "b.xlsx"):
        book = openpyxl.load_workbook(name)
        assert [row[3:] for row in book["Scores"].values][1:] == [(None, None)] * 4
        assert book["Scores"]["B5"].data_type == "s"
        rubric = [row[0] for row in book["Rubrics"].values if isinstance(row[0], int)]
        assert rubric == [1, 0, -1, 5, 4, 3, 2, 1, 0]
        for n, row in enumerate(book["Scores"].iter_rows(min_row=2)):
            row[3].value, row[4].value = n % 3 - 1, n
        book.save(name)
    cli("task", "gold", "a.xlsx", "b.xlsx", "--master", master, "--output", "gold.csv")
    assert rows_of("gold.csv") == [
        [*PAIRS[0], "-1", "0", "Ruth 1:0", "draft"],
        [*PAIRS[1], "0", "1", "Ruth 1:1", "draft"],
        [*PAIRS[0], "1", "2", "Ruth 1:2", "draft"],
        ["eng-heb", "=1+1", "שלום  עולם", "-1", "3", "Ruth 1:3", "draft"],
    ]
    assert "may hold scores" in cli("task", "sheets", master, "--output", "a.xlsx", code=2).err
    assert ".xlsx" in cli("task", "sheets", master, "--output", "a.csv", code=2).err


def test_only_agreed_rows_are_kept_however_a_sheet_is_sorted(cli, sheet):
    a = sheet("a.csv", [(1, 5), (0, 2), (-1, 3), (1, 4), (0, 0)])
    b = sheet("b.csv", [(1, 5), (1, 2), (-1, 2), ("", ""), (0, 0)])
    c = sheet("c.csv", [(1, 5), (0, 2)])
    header, *lines = b.read_text().splitlines()
    b.write_text("\n".join([header, *reversed(lines)]))
    said = cli("task", "gold", a, b, c, "--output", "gold.csv").out
    assert rows_of("gold.csv") == [[*PAIRS[0], "1", "5"], [*PAIRS[4], "0", "0"]]
    assert said.count("3 (75.0%)") == 2
    assert "scorers differ: 2 (row 2, 3)" in said
    assert "no second score: 1 (row 4)" in said
    cli("task", "gold", a, b, c, "--output", "gold.csv", "--tolerance", 1)
    assert [row[3:] for row in rows_of("gold.csv")] == [["1", "5.0"], ["-1", "2.5"], ["0", "0.0"]]


def test_a_score_that_nobody_gave_is_not_required(cli, sheet):
    sheets = sheet("a.csv", [(1, ""), (0, "")]), sheet("b.csv", [(1, ""), (-1, "")])
    cli("task", "gold", *sheets, "--output", "gold.csv")
    assert rows_of("gold.csv") == [[*PAIRS[0], "1", ""]]


@pytest.mark.parametrize(
    ("scores", "said"),
    [
        ([(1, 5), (0, 6)], "b.csv, line 3: semantics cannot be '6'"),
        (
            [(1, 5), (0, 2), (0, 2)],
            "b.csv, line 4: the row 'eng-eng', 'Verse 2 is here.', 'Draft 2",
        ),
        ([("", ""), ("", "")], "b.csv has no scores"),
        ([(0, 5), (1, 2)], "No row is left"),
        ([(), ()], "has no column 'EntailmentScore', 'SemanticScore'"),
    ],
)
def test_a_faulty_sheet_is_named(cli, sheet, scores, said):
    sheets = sheet("a.csv", [(1, 5), (0, 2)]), sheet("b.csv", scores)
    assert said in cli("task", "gold", *sheets, "--output", "gold.csv", code=2).err
    assert not Path("gold.csv").exists()


def test_a_sheet_neither_confirms_itself_nor_is_overwritten(cli, sheet):
    a, b = sheet("a.csv", [(1, 5)]), sheet("b.csv", [(1, 5)])
    assert "different sheets" in cli("task", "gold", a, a, "--output", "g.csv", code=2).err
    assert "one of the inputs" in cli("task", "gold", a, b, "--output", b, code=2).err
