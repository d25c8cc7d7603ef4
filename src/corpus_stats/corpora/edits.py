"""From a change of an example to the cells of its record that must change."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from corpus_stats.corpora.original import Records
from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats import columns, records
from corpus_stats.formats.records import Cell, Cells


@dataclass(frozen=True)
class Example:
    premise: str
    #: Its hypothesis, or its options.
    texts: tuple[str, ...]
    #: Its label, or the positions of its right options.
    label: str | None = None
    keys: tuple[int, ...] = ()


@dataclass(frozen=True)
class Edit:
    #: How the user knows the example.
    name: str
    old: Example
    #: With its options still in their old order.
    new: Example
    #: The old position of each option, where they move.
    order: tuple[int, ...] = ()


def spellings(runs: list[Records], labels: Mapping[str, pl.Series]) -> dict[str, Cell]:
    """The commonest cell for each label. `labels` has each split's, by example."""
    counts: Counter[tuple[str, Cell]] = Counter()
    for run in runs:
        if (name := run.split.columns.get("label")) in run.batch.frame.columns and name:
            cells = run.batch.frame[name]
            own = {"label": labels[run.split.name].slice(run.first, len(cells)), "text": cells}
            found = pl.DataFrame(own).with_columns(literal=run.batch.literal.get(name, False))
            for label, text, literal, n in found.drop_nulls().group_by(pl.all()).len().rows():
                counts[label, Cell(text, literal)] += n
    return dict(sorted(counts, key=lambda key: (counts[key], key)))


def _from_class_names(run: Records, label: str) -> Cell | None:
    """A label that no record has may still have its number in the file's own list."""
    for entry in run.how.get("labels", "").split(", ") if run.file else ():
        number, _, name = entry.partition(" is ")
        if columns.fold(name) == columns.fold(label):
            return Cell(number, run.split.columns["label"] in run.batch.literal)
    return None


def of_pairs(
    run: Records, edits: Mapping[int, Edit], spelt: Mapping[str, Cell], raw: Mapping[str, str]
) -> Cells:
    """`edits` are by place in the run. `raw` spells the labels that only other splits have."""
    found: dict[int, dict[str, Cell]] = {}
    for at, edit in edits.items():
        row, old, new = records.row(run.batch, at), edit.old, edit.new
        cells = found[at] = {}
        for role, before, after in (
            ("premise", old.premise, new.premise),
            ("hypothesis", old.texts[0], new.texts[0]),
        ):
            if before != after:
                name = run.split.columns[role]
                if name not in row or row[name].text != before:
                    raise CorpusStatsError(
                        f"The text of {edit.name} is put together from several cells or a list, "
                        "so it cannot be edited here. Change it in the file itself."
                    )
                cells[name] = Cell(after)
        if new.label and new.label != old.label:
            if (name := run.split.columns.get("label", "")) not in run.batch.frame.columns:
                raise CorpusStatsError(
                    f"The split {run.split.name!r} has no column of labels to hold the verdict on "
                    f"{edit.name}. Add an empty one to its file, and run it again."
                )
            typed = raw[new.label]
            unseen = Cell(typed, name in run.split.numeric and typed.lstrip("-").isdigit())
            cells[name] = spelt.get(new.label) or _from_class_names(run, new.label) or unseen
    return found
