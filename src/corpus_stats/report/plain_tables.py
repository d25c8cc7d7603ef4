"""Tables as CSV, Markdown and LaTeX, for `sql --format` and for the copy buttons of a page."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

_NUMBER = re.compile(r"[+-]?[0-9][0-9,]*\.?[0-9]*(e[+-]?[0-9]+)?%?")
_LATEX = str.maketrans(
    {
        **{char: "\\" + char for char in "&%$#_{}"},
        # Brackets and stars are braced: after a row's \\ they would be read as its arguments.
        **{char: "{" + char + "}" for char in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "–": "--",
        "−": "$-$",
        "×": r"$\times$",
    }
)


@dataclass(frozen=True)
class PlainTable:
    """Cells that are already text. `numeric` columns are set flush right."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    numeric: Sequence[bool]


def starts_formula(cell: str) -> bool:
    risky = cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r"))
    return risky and not _NUMBER.fullmatch(cell)


def as_csv(table: PlainTable) -> str:
    """A cell that a spreadsheet would run as a formula gets an apostrophe in front."""
    text = io.StringIO()
    csv.writer(text).writerows(
        ["'" + cell if starts_formula(cell) else cell for cell in row]
        for row in (table.header, *table.rows)
    )
    return text.getvalue()


def markdown_text(text: str) -> str:
    # An underscore inside a word is not emphasis, and column names are full of them.
    special = r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])"
    return re.sub(special, r"\\\g<0>", _one_line(text))


def as_markdown(table: PlainTable) -> str:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(map(markdown_text, cells)) + " |\n"

    rule = "|" + "|".join("---:" if right else "---" for right in table.numeric) + "|\n"
    return line(table.header) + rule + "".join(map(line, table.rows))


def as_latex(table: PlainTable) -> str:
    """A tabular with the rules of the booktabs package."""

    def line(cells: Sequence[str]) -> str:
        return " & ".join(_one_line(cell).translate(_LATEX) for cell in cells) + " \\\\\n"

    columns = "".join("r" if right else "l" for right in table.numeric)
    return (
        f"\\begin{{tabular}}{{{columns}}}\n\\toprule\n{line(table.header)}\\midrule\n"
        f"{''.join(map(line, table.rows))}\\bottomrule\n\\end{{tabular}}\n"
    )


def _one_line(cell: str) -> str:
    return " ".join(cell.splitlines())


FORMATS: dict[str, Callable[[PlainTable], str]] = {
    "CSV": as_csv,
    "Markdown": as_markdown,
    "LaTeX": as_latex,
}
