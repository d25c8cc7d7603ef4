"""The sheet of rows to review, and the verdicts in it once a spreadsheet has saved it."""

import math
import re
import unicodedata
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from corpus_stats import kinds
from corpus_stats.analyses.metadata.votes import label_spelt, spellings_of
from corpus_stats.corpora.items import answers
from corpus_stats.corpora.splits import split_value
from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.formats import columns
from corpus_stats.formats.label_names import fold
from corpus_stats.formats.table import Table, read_table
from corpus_stats.formats.writing import suffix_of
from corpus_stats.kinds.choice.items import letters_of
from corpus_stats.messages import log
from corpus_stats.report.plain_tables import starts_formula
from corpus_stats.schema import SIDES
from corpus_stats.workspace.manifest import Manifest
from corpus_stats.workspace.tables import Tables, read

#: The headings of each column that is read back.
_HEADINGS = {
    "verdict": ("verdict",),
    "split": ("split",),
    "pair": ("pair", "item"),
    "pair_id": columns.ROLES["pair_id"],
    "premise": ("premise", "question"),
    "hypothesis": ("hypothesis", "text"),
}
#: What a spreadsheet turns into a date or a time, or works out as a sum.
_REWRITTEN = re.compile(r"\d{1,4}([-/.:]\d{1,4}){1,2}|[=+-][\d\W]*")
#: What it shows for other text that starts like a formula.
_FAILED = re.compile(r"#\S+[?!]|#N/A|Err:\d+")
#: A spreadsheet cuts a cell off soon after this many characters.
_LONGEST_CELL = 30_000


def as_text(sheet: pl.DataFrame, path: Path) -> pl.DataFrame:
    """In a CSV or TSV file, whatever a spreadsheet would run as a formula gets an apostrophe."""
    if suffix_of(path) not in (".csv", ".tsv"):
        return sheet
    return sheet.with_columns(
        pl.Series(c.name, [f"'{x}" if x and starts_formula(x) else x for x in c], pl.String)
        for c in sheet.select(pl.col(pl.String))
    )


def _number(cell: str) -> float | None:
    plain = re.sub(r"[,.\s'’](?=\d{3}(?!\d|e))", "", cell.strip().lower().removeprefix("'"))
    try:
        return float(plain.replace(",", "."))
    except ValueError:
        return None


def _letters(text: str, ascii_only: bool) -> str:
    form: Any = "NFC" if ascii_only else "NFKD"
    plain = unicodedata.normalize(form, text).casefold()
    return re.sub(r"[\W_]+", "", plain, flags=re.ASCII if ascii_only else re.UNICODE)


def _is_saved_form(cell: str, own: str) -> bool:
    """Whether a spreadsheet could have made `cell` of `own`."""
    if _REWRITTEN.fullmatch(own.strip()):
        return True
    if own.strip().startswith(tuple("=+@-")) and _FAILED.fullmatch(cell):
        return True
    if (number := _number(own)) is not None and (saved := _number(cell)) is not None:
        # Long numbers are rounded to 15 digits, or shown as 1.23E+17.
        return math.isclose(number, saved, rel_tol=0.005 if "e" in cell.lower() else 1e-14)
    lossy = cell.count("?") > own.count("?")  # An encoding lacked some of its letters.
    saved_text, own_text = _letters(cell, lossy), _letters(own, lossy)
    return own_text.startswith(saved_text) if len(cell) > _LONGEST_CELL else saved_text == own_text


class _Corpus:
    """Finds the row that a line of the sheet means."""

    def __init__(self, manifest: Manifest, tables: Tables) -> None:
        self.labels, self.splits, self.kind = manifest.labels, {}, kinds.of(manifest)
        self.spellings: dict[str, str | None] = {}
        for split in manifest.splits:
            rows = read(tables.files("pairs", split.name)).select("pair_id", *SIDES)
            if not self.kind.one_pair:
                rows = (
                    read(tables.files("pairs", split.name))
                    .group_by((pl.col("option") == 0).cum_sum(), maintain_order=True)
                    .agg(pl.first("pair_id", "premise"), options="hypothesis")
                )
            self.splits[split.name] = rows.collect()
            self.spellings |= spellings_of(tables.file("label_map", split.name))

    def label(self, place: tuple[str, int], typed: str) -> str:
        """The label that a verdict spells. An item's is its right options' letters."""
        if self.kind.one_pair:
            label, choices = label_spelt(typed, self.spellings, self.labels), listing(self.labels)
        else:
            options = self._row(place)["options"]
            # A number could count from 0 or from 1, or be an option's text.
            found = answers.positions("letter", typed, options, ())
            whole = len(found) == len(re.findall("[,;|]", typed)) + 1
            label = letters_of(sorted({*found})) if whole else None
            choices = f"the letters A to {letters_of([len(options) - 1])}"
        if label is None:
            raise LookupError(
                f"the verdict {typed!r} is not a label. Write one of {choices}, or leave it empty "
                "to keep the row as it is"
            )
        return label

    @cached_property
    def _by_id(self) -> dict[str, list[tuple[str, int]]]:
        found = defaultdict(list)
        for split, rows in self.splits.items():
            for pair, name in enumerate(rows["pair_id"]):
                if name:
                    found[fold(name).lstrip("0")].append((split, pair))
        return found

    def find(self, cells: dict[str, str]) -> tuple[str, int]:
        splits, given = list(self.splits), cells.get("pair_id", "")
        if typed := cells.get("split"):
            splits = [s for s in splits if s == typed] or [
                s for s in splits if fold(s) == fold(split_value(typed))
            ]
            if not splits:
                raise LookupError(f"there is no split {typed!r}. It has {listing(self.splits)}")
        if typed := cells.get("pair"):
            number = _number(typed)
            pair = int(number) if number is not None and number.is_integer() else -1
            places = [(split, pair) for split in splits if 0 <= pair < len(self.splits[split])]
            if not places:
                raise LookupError(f"there is no pair {typed!r}")
            namesakes = {at for at in self._by_id.get(str(pair).lstrip("0"), ()) if at[0] in splits}
            if namesakes - {*places} and not any(map(cells.get, ("pair_id", *SIDES))):
                raise LookupError(
                    f"{typed} is the position of one row, from 0, and the id of another. Head the "
                    "column pair_id if it holds ids, or else add the ids or the texts"
                )
        elif given:
            places = [at for at in self._by_id.get(fold(given).lstrip("0"), ()) if at[0] in splits]
            places = [at for at in places if self._row(at)["pair_id"] == given] or places
            if not places:
                raise LookupError(f"there is no id {given!r}")
        else:
            raise LookupError("no row can be found for this verdict, which has no pair and no id")
        faults = {at: self._fault(at, cells) for at in places}
        if len(found := [at for at, fault in faults.items() if not fault]) > 1:
            raise LookupError(f"{len(found)} rows could be meant. Keep the columns split and pair")
        if not found:
            raise LookupError(f"{faults[places[0]]}. If it has changed, export a new sheet")
        return found[0]

    def _row(self, place: tuple[str, int]) -> dict[str, Any]:
        return self.splits[place[0]].row(place[1], named=True)

    def _fault(self, place: tuple[str, int], cells: dict[str, str]) -> str | None:
        row, where = self._row(place), f"pair {place[1]} of {place[0]}"
        if (given := cells.get("pair_id")) and not _is_saved_form(given, row["pair_id"] or ""):
            return f"the id {given!r} is not that of {where}"
        for side in SIDES:
            if (text := cells.get(side)) and not _is_saved_form(text, own := row.get(side, text)):
                return f"{where} has another text, {own[:60]!r}"
        return None


def _read(path: Path) -> Table:
    try:
        return read_table(path, expected=("verdict", "suggested", "pair", "item", "pair_id"))
    except CorpusStatsError as error:
        if not error.flags:
            raise
        advice = "`export` has no such flag: save the sheet alone, as .xlsx or as CSV in UTF-8."
        raise CorpusStatsError(f"{error} {advice}") from None


def verdicts(path: Path, manifest: Manifest, tables: Tables) -> pl.DataFrame:
    """split, example and verdict, for each example that has been given one."""
    table = _read(path)
    names = table.frame.columns
    own = [split.columns["pair_id"] for split in manifest.splits if "pair_id" in split.columns]
    headings = _HEADINGS | {"pair_id": (*_HEADINGS["pair_id"], *map(columns.fold, own))}
    found = {role: name for role, usual in headings.items() if (name := columns.find(names, usual))}
    if found.get("pair") == found.get("pair_id"):
        found.pop("pair", None)
    if "verdict" not in found or not found.keys() & {"pair", "pair_id"}:
        raise CorpusStatsError(
            f"{table.name} needs the columns verdict, and pair or pair_id, as "
            f"{option('subset', 'suspect')} writes them. It has {listing(names)}."
        )
    for warning in table.warnings:
        log.warning("%s", warning)
    sheet = pl.DataFrame(
        {
            role: table.frame[name].str.strip_chars().str.replace(r"^'\s*([=+@-])", "$1")
            for role, name in found.items()
        }
    )
    corpus, decided = _Corpus(manifest, tables), dict[tuple[str, int], str]()
    for line, cells in enumerate(sheet.iter_rows(named=True)):
        if not (typed := cells["verdict"]):
            continue
        try:
            label = corpus.label(place := corpus.find(cells), typed)
        except LookupError as fault:
            raise table.error(line, f"in {manifest.name!r}, {fault}.") from None
        if decided.setdefault(place, label) != label:
            raise table.error(line, f"this row already has the verdict {decided[place]!r}.")
    if not decided:
        log.warning("The column verdict of %s is empty, so no label is changed.", table.name)
    schema = {"split": pl.String, "example": pl.Int64, "verdict": pl.String}
    return pl.DataFrame([(*at, label) for at, label in decided.items()], schema, orient="row")
