"""Files with a label or an answer on each line, for the records of another file."""

import csv
import re
from dataclasses import replace
from itertools import chain

import polars as pl

from corpus_stats.errors import CorpusStatsError, option, readable
from corpus_stats.formats import columns, parallel
from corpus_stats.formats.containers import stem
from corpus_stats.formats.source import Source
from corpus_stats.formats.stream import Batch, Batches, Context
from corpus_stats.settings.reading import Frame

GIVEN = "the file that was given"
_NAME = re.compile(r"(?i)(.+?)[-_.](?:labels?|answers?|gold)(?:\.(?:lst|txt))?(?:\.gz)?")
_HEADERS = ("label", "labels", "answer", "answers", "gold", "goldlabel")
_LONGEST_LABEL = 40
#: Fewer lines such as 1,3 may as well be several answers each.
_FEWEST_KEYED = 6


def is_for(name: str, data: str) -> bool:
    """Whether a file is named as the labels of another: dev-labels.lst, or dev_labels.txt."""
    found = _NAME.fullmatch(name)
    own = stem(data)
    return found is not None and found[1] in (own, re.sub("(?i)[-_.]texts?$", "", own))


def holds_labels(file: Source) -> bool:
    """Whether its lines are short and plain, unlike those of a table or of worked answers."""
    lines = file.head().splitlines()
    return bool(lines) and all(len(line) <= _LONGEST_LABEL and b"\t" not in line for line in lines)


def beside(data: Source | Frame) -> str | None:
    """The name of a file that could hold the labels of this one."""
    if isinstance(data, Frame) or data.member:
        return None
    try:
        names = sorted(readable(path.name) for path in data.path.parent.iterdir() if path.is_file())
    except OSError:
        return None
    likely = [name for name in names if re.search("(?i)label|answer|gold", name)]
    plain = [name for name in likely if name.lower().endswith((".txt", ".lst"))]
    found = [name for name in likely if is_for(name, data.name)] or plain
    return next((name for name in found if name != data.name), None)


def attached(batches: Batches, file: Source, context: Context) -> Batches:
    """The rows, with line n of the file as the label of record n."""
    first = next(batches)
    own = Context(context.name, context.dialect, warnings=context.warnings)
    labels = [line.strip() for line in parallel.lines(file, own)]
    if labels and columns.fold(labels[0]) in _HEADERS and labels[0] not in labels[1:]:
        del labels[0]
    by_key = _keyed(labels)
    ids = columns.find(first.frame.columns, columns.ROLES["pair_id"])
    if by_key is not None:
        labels = list(by_key.values())
        if not ids and list(by_key) not in (
            [str(n + i) for n in range(len(labels))] for i in (0, 1)
        ):
            raise CorpusStatsError(
                f"{file} gives each label an id, but {context.name} has no column of ids to match "
                "them with. Give it one named id, or leave only the labels, in the records' order."
            )
    labels = [label[1:-1] if re.fullmatch(r'"[^"]*"', label) else label for label in labels]
    is_given = file.holds_labels == "as given"
    name, renamed = _column(first, labels, is_given, context)
    context.how["labels from"], count = GIVEN if is_given else "the file that is named after it", 0
    for batch in chain([first], batches):
        start, count = count, count + len(batch.lines)
        if count <= len(labels):
            frame = batch.frame.rename(renamed, strict=False)
            own_labels = labels[start:count]
            if by_key is not None and ids:
                own_labels = _looked_up(batch, ids, by_key, file, context)
            frame = frame.with_columns(pl.Series(name, own_labels, pl.String))
            literal = {renamed.get(key, key): marks for key, marks in batch.literal.items()}
            yield replace(batch, frame=frame, literal=literal)
    if count > len(labels) or any(labels[count:]) or context.skipped:
        left_out = f", and {len(context.skipped):,} bad ones" * bool(context.skipped)
        raise CorpusStatsError(
            f"{context.name} has {count:,} records{left_out}, but {file} has {len(labels):,} "
            f"labels. {option('labels')} needs a line for each record, in the same order.",
            flags=["--labels"],
        )


def _keyed(lines: list[str]) -> dict[str, str] | None:
    """The labels by id, if each line has an id of its own and then a label, as a table would."""
    filled = [line for line in lines if line]
    for separator in "\t,;":
        rows = list(csv.reader(filled, delimiter=separator))
        if rows and columns.fold(rows[0][-1]) in _HEADERS:
            del rows[0]
        if len(rows) >= _FEWEST_KEYED and all(len(row) == 2 for row in rows):
            found = {key.strip(): label.strip() for key, label in rows}
            if len(found) > 0.9 * len(rows):
                return found
    return None


def _looked_up(
    batch: Batch, ids: str, by_key: dict[str, str], file: Source, context: Context
) -> list[str]:
    keys = batch.frame[ids].fill_null("").str.strip_chars()
    for line, key in zip(batch.lines, keys, strict=True):
        if key not in by_key:
            raise context.error(
                line,
                f"{file} has no label for the id {key!r}. Give it these records' ids, or leave "
                "only the labels, in the records' order.",
            )
    return [by_key[key] for key in keys]


def _column(
    first: Batch, labels: list[str], is_given: bool, context: Context
) -> tuple[str, dict[str, str]]:
    """The new column's name, and a new name for any column that had it."""
    names = first.frame.columns
    name = "label" if context.named else str(len(names) + 1)
    if name in names and not is_given:  # The two must then agree, as any two such columns must.
        return ("labels" if "labels" not in names else "gold"), {}
    are_scores = "score" in context.roles or any(
        re.fullmatch(r"-?\d*\.\d*[1-9]\d*", c) for c in labels
    )
    if (is_given or not context.named) and not are_scores and not context.dialect.select:
        context.roles.setdefault("label", name)
    return name, {name: "original_label"} if name in names else {}
