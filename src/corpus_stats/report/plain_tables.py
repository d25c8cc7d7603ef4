"""Tables as CSV, Markdown and LaTeX: for `sql --format`, `figures` and a page's copy buttons."""

import csv
import io
import re
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from corpus_stats.report import latex

_NUMBER = re.compile(r"[+-]?[0-9][0-9,]*\.?[0-9]*(e[+-]?[0-9]+)?%?")
_DECIMAL = re.compile(r"[+-]?[0-9,]+\.([0-9]+)")
_POWER, _MINUS = re.compile(r"([+-]?[0-9.]+)e([+-][0-9]+)"), re.compile(r"^-(?=[0-9])")
_P_VALUE = re.compile(r"(adjusted )?p([ _-]value)?(,? adjusted|_adjusted)?( \(.*\))?", re.I)
#: An underscore inside a word is not emphasis, and column names are full of them.
_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")
#: A p below this is shown as "< 0.001".
_TINY_P = 0.001
#: In characters: a longer cell wraps, in a LaTeX table that is fitted to a page.
_LONG_CELL = 40
_ROWS_ON_A_PAGE = 36


@dataclass(frozen=True)
class PlainTable:
    """Cells that are already text. `numeric` columns are set flush right."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    numeric: Sequence[bool]

    @property
    def narrowest(self) -> int:
        """Its width in characters, if every cell wraps at its spaces."""
        columns = (" ".join(cells).split() for cells in zip(self.header, *self.rows, strict=True))
        return sum(2 + min(max(map(len, words), default=0), 32) for words in columns)


def is_p_value(heading: str) -> bool:
    return bool(_P_VALUE.fullmatch(heading))


def p_text(p: float) -> str:
    return f"< {_TINY_P}" if p < _TINY_P else f"{p:.3f}"


def starts_formula(cell: str) -> bool:
    risky = cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r"))
    return risky and not _NUMBER.fullmatch(cell)


def markdown_text(text: str) -> str:
    return _MARKDOWN.sub(lambda found: "\\" + found[0], " ".join(text.splitlines()))


def _csv_parts(table: PlainTable) -> list[str]:
    def line(cells: Sequence[str]) -> str:
        text = io.StringIO()
        csv.writer(text).writerow("'" + cell if starts_formula(cell) else cell for cell in cells)
        return text.getvalue()

    return [*map(line, (table.header, *table.rows)), ""]


def _markdown_parts(table: PlainTable) -> list[str]:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(map(markdown_text, cells)) + " |\n"

    rule = "|" + "|".join("---:" if right else "---" for right in table.numeric) + "|\n"
    return [line(table.header) + rule, *map(line, table.rows), ""]


def _latex_parts(table: PlainTable, long: Sequence[bool] = ()) -> list[str]:
    """With `long`, which says of each column whether it wraps, headings wrap as well."""
    headings, kinds, columns = [], "", []
    for i, name in enumerate(table.header):
        cells, wraps = [row[i] for row in table.rows], bool(long) and long[i]
        side = "r" if table.numeric[i] else "l"
        kinds += "p{20em}" if wraps else side
        lines = (
            textwrap.wrap(name, max(12, *map(len, cells)), break_long_words=False) if long else []
        )
        stacked = rf"\shortstack[{side}]{{" + r"\\".join(map(latex.escaped, lines)) + "}"
        headings.append(stacked if len(lines) > 1 else latex.escaped(name))
        cells = _latex_numbers(name, cells) if table.numeric[i] else [*map(latex.escaped, cells)]
        columns.append([*map(latex.breakable, cells)] if wraps else cells)
    header, *rows = (" & ".join(row) + " \\\\\n" for row in (headings, *zip(*columns, strict=True)))
    head = f"\\begin{{tabular}}{{{kinds}}}\n\\toprule\n{header}\\midrule\n"
    need = latex.needs_xelatex(header + "".join(rows))
    return [f"% This table {need}\n" * bool(need) + head, *rows, "\\bottomrule\n\\end{tabular}\n"]


def _latex_numbers(heading: str, cells: list[str]) -> list[str]:
    """A column with as many decimals in every cell, true minus signs, and powers of ten."""
    if is_p_value(heading):
        number = re.compile(r"[0-9]\.[0-9]+(e-[0-9]+)?")
        cells = [p_text(float(cell)) if number.fullmatch(cell) else cell for cell in cells]
    decimals = [len(found[1]) if (found := _DECIMAL.fullmatch(cell)) else 0 for cell in cells]
    most = max(decimals, default=0)

    def shown(cell: str, own: int) -> str:
        if power := _POWER.fullmatch(cell):
            return rf"${power[1]} \times 10^{{{int(power[2])}}}$"
        padded = cell + "0" * (most - own) if own else cell
        return latex.escaped(_MINUS.sub("−", padded))

    return list(map(shown, cells, decimals))


def as_csv(table: PlainTable) -> str:
    """A cell that a spreadsheet would run as a formula gets an apostrophe in front."""
    return "".join(_csv_parts(table))


def as_markdown(table: PlainTable) -> str:
    return "".join(_markdown_parts(table))


def as_latex(table: PlainTable) -> str:
    """A tabular with the rules of the booktabs package."""
    return "".join(_latex_parts(table))


def as_fitted_latex(table: PlainTable) -> str:
    """Tabulars that fit a page: long cells wrap, wide tables shrink and long ones are divided."""
    long = [any(len(row[i]) > _LONG_CELL for row in table.rows) for i in range(len(table.header))]
    step = _ROWS_ON_A_PAGE // (3 if any(long) else 1)
    parts = (replace(table, rows=table.rows[i : i + step]) for i in range(0, len(table.rows), step))
    fit = "\\noindent\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n"
    return "\\par\\medskip\n".join(
        fit + "".join(_latex_parts(part, long)).rstrip() + "}%\n" for part in parts
    )


def in_parts(table: PlainTable) -> dict[str, list[str]]:
    """Each format's head, a line for each row, and its foot: a page copies the rows it shows."""
    parts = (_csv_parts(table), _markdown_parts(table), _latex_parts(table))
    return dict(zip(FORMATS, parts, strict=True))


FORMATS: dict[str, Callable[[PlainTable], str]] = {
    "CSV": as_csv,
    "Markdown": as_markdown,
    "LaTeX": as_latex,
}
