"""Blank score sheets: a workbook of pairs to score, with the two rubrics."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl
from xlsxwriter import Workbook

from corpus_stats.corpora import protocol
from corpus_stats.errors import CorpusStatsError
from corpus_stats.workspace.files import replacing

#: Excel's limits on a cell's characters and a sheet's rows.
_LONGEST_TEXT, _MOST_ROWS = 32_767, 1_048_575
_TEXT_WIDTH = 60
_RUBRICS = {
    protocol.ENTAILMENT_SCORE: ("Does it follow from the reference?", protocol.ENTAILMENT_RUBRIC),
    protocol.SEMANTIC_SCORE: ("How close are the two in meaning?", protocol.SEMANTIC_RUBRIC),
}
_INSTRUCTIONS = (
    "Give each translation both scores, on your own. Judge the meaning, not the style. "
    "Leave a row blank if you cannot judge it. You may sort the rows, but do not edit the texts."
)


def write_sheets(pairs: pl.DataFrame, paths: Sequence[Path]) -> None:
    """One workbook at each path. `pairs` has LanguagePair, Reference and Translation only."""
    for path in paths:
        if path.suffix.lower() != ".xlsx":
            raise CorpusStatsError(f"A score sheet is a workbook: end {path} with .xlsx.")
        if path.exists():
            raise CorpusStatsError(f"{path} exists, and may hold scores. Choose another name.")
    longest = max(len(text) for row in pairs.iter_rows() for text in row)
    if longest > _LONGEST_TEXT or pairs.height > _MOST_ROWS:
        raise CorpusStatsError(
            f"A workbook holds {_MOST_ROWS:,} pairs and {_LONGEST_TEXT:,} characters a text. "
            "Divide the data or its longest passages."
        )
    for path in paths:
        with replacing(path) as draft, draft.open("wb") as stream, Workbook(stream) as book:
            _add_pairs(book, pairs)
            _add_rubrics(book)


def _add_pairs(book: Any, pairs: pl.DataFrame) -> None:
    sheet = book.add_worksheet("Scores")
    wrapped = book.add_format({"text_wrap": True, "valign": "top"})
    boxed = book.add_format({"border": 1, "border_color": "#BBBBBB", "bg_color": "#FFF9E5"})
    sheet.write_row(0, 0, [*pairs.columns, *_RUBRICS], book.add_format({"bold": True}))
    sheet.freeze_panes(1, 0)
    for column, width in enumerate((14, _TEXT_WIDTH, _TEXT_WIDTH, 17, 17)):
        sheet.set_column(column, column, width)
    for row, texts in enumerate(pairs.iter_rows(), 1):
        for column, text in enumerate(texts):
            # write_string, so that a text that starts with "=" is never a formula.
            sheet.write_string(row, column, text, wrapped)
        sheet.write_row(row, pairs.width, [None] * len(_RUBRICS), boxed)
    for column, (name, (_, rubric)) in enumerate(_RUBRICS.items(), pairs.width):
        sheet.data_validation(1, column, pairs.height, column, _validation(name, rubric))


def _validation(name: str, rubric: Mapping[int, str]) -> dict[str, object]:
    message = f"A whole number from {min(rubric)} to {max(rubric)}. See the Rubrics tab."
    return {
        "validate": "integer",
        "criteria": "between",
        "minimum": min(rubric),
        "maximum": max(rubric),
        "input_title": name,
        "input_message": message,
        "error_message": message,
    }


def _add_rubrics(book: Any) -> None:
    sheet = book.add_worksheet("Rubrics")
    bold = book.add_format({"bold": True})
    sheet.set_column(0, 0, 17, book.add_format({"align": "center"}))
    sheet.set_column(1, 1, 90, book.add_format({"text_wrap": True}))
    sheet.write_string(0, 1, _INSTRUCTIONS)
    row = 2
    for name, (question, rubric) in _RUBRICS.items():
        sheet.write_row(row, 0, [name, question], bold)
        for offset, line in enumerate(rubric.items(), 1):
            sheet.write_row(row + offset, 0, line)
        row += len(rubric) + 2
