import csv
import html
import re
from pathlib import Path

import pytest

COLUMNS = (
    "LanguagePair",
    "Reference",
    "Translation",
    "EntailmentScore",
    "SemanticScore",
    "ReferenceSource",
    "TranslationSource",
)
README = """\
# Method

- **Author:** Test Author
- **Affiliation:** Test Lab

## Method

It counts words.

## Links

[Code](https://example.org/code)

## Auxiliary data

{auxiliary}
"""


@pytest.fixture
def task_file():
    """Write rows under as many of the protocol's columns as they fill."""

    def write(rows, name="gold.csv"):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([COLUMNS[: len(rows[0])], *rows])
        return path

    return write


@pytest.fixture
def predictions_file():
    """Write a column of entailment and one of semantics; either may be None."""

    def write(name, entailment, semantics):
        blank = [""] * len(entailment or semantics)
        lines = zip(entailment or blank, semantics or blank, strict=True)
        Path(name).write_text("".join(f"{a}, {b}\n" for a, b in lines))
        return Path(name)

    return write


@pytest.fixture
def method(cli, predictions_file):
    """A complete submission in the folder `task`."""

    def write(name, entailment=(1, 0), semantics=None, auxiliary="None"):
        folder = Path("task", name)
        cli("task", "scaffold", folder)
        (folder / "README.md").write_text(README.format(auxiliary=auxiliary), encoding="utf-8")
        predictions_file(folder / "predictions.txt", entailment, semantics)
        return folder

    return write


@pytest.fixture
def tables():
    """Each table of a page, as a list of dictionaries."""

    def cells(row):
        found = re.findall(r"<t[hd][ >].*?</t[hd]>", row)
        return [html.unescape(re.sub(r"<[^>]*>", "", cell)) for cell in found]

    def read(path):
        page = Path(path).read_text(encoding="utf-8")
        grids = (
            [cells(row) for row in re.findall(r"<tr>.*?</tr>", table)]
            for table in re.findall(r"(?s)<table>\s*<thead>.*?</table>", page)
        )
        return [[dict(zip(grid[0], row, strict=True)) for row in grid[1:]] for grid in grids]

    return read
