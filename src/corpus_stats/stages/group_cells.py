"""How each cue and label lie in the groups. The views make intervals and verdicts of it."""

from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stages.labelled import LabelledSplit, labelled_splits
from corpus_stats.stats.groups import effective_groups
from corpus_stats.workspace.cache import Facts, stage
from corpus_stats.workspace.tables import write

_FEW_GROUPS = 10
#: This bounds the memory that counting takes.
_GROUPS_AT_ONCE = 2**19
_COUNTS = ("n", "n_cue", "n_label", "n_both")


def _histogram(*columns: np.ndarray) -> np.ndarray:
    """The distinct rows of these columns, none below -1, with how often each occurs at its end."""
    code = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        width = int(column.max(initial=0)) + 2
        if int(code.max(initial=0)) * width >= 2**62:
            code = np.unique(code, return_inverse=True)[1]
        code = code * width + column + 1
    distinct, times = np.unique(code, return_counts=True)
    example = np.zeros(len(distinct), np.int64)
    example[np.searchsorted(distinct, code)] = np.arange(len(code))
    return np.column_stack([*(column[example] for column in columns), times])


def _cells(group: np.ndarray, label: np.ndarray, fired: dict[str, np.ndarray]) -> pl.DataFrame:
    """A place is one label of one group. The label -1 stands for any."""
    width = int(label.max(initial=0)) + 1
    places, place = np.unique(group.astype(np.int64) * width + label, return_inverse=True)
    group_at, label_at = np.divmod(places, width)
    n, n_label = np.bincount(group), np.bincount(place)
    found: dict[str | None, np.ndarray] = {}
    everywhere: list[tuple[str | None, np.ndarray | slice]] = [(None, slice(None))]
    for cue, rows in [*everywhere, *fired.items()]:
        n_cue = np.bincount(group[rows], minlength=len(n))
        n_both = np.bincount(place[rows], minlength=len(n_label))
        whole, at = np.flatnonzero(n_cue), np.flatnonzero(n_cue[group_at])
        parts = (
            _histogram(np.full(len(whole), -1), n[whole], n_cue[whole], n[whole], n_cue[whole]),
            _histogram(label_at[at], n[group_at[at]], n_cue[group_at[at]], n_label[at], n_both[at]),
        )
        found[cue] = np.vstack(parts)
    cues = pl.Series("cue", [cue for cue, cells in found.items() for _ in cells], pl.String)
    names = ["label", *_COUNTS, "groups"]
    return pl.DataFrame(np.vstack(list(found.values())), names, orient="row").with_columns(cues)


@stage(version=2)
def count_group_cells(out: Path, split: LabelledSplit) -> Facts:
    rows = split.load()
    frames = []
    for subset, kept in split.in_subsets():
        group, label, fired = rows.group[kept], rows.label[kept], rows.fired[:, kept]
        for first in range(0, group.max(initial=0) + 1, _GROUPS_AT_ONCE):
            own = np.flatnonzero((first <= group) & (group < first + _GROUPS_AT_ONCE))
            by_cue = dict(zip(rows.cues, fired.take(own, axis=1), strict=True))
            cells = _cells(group[own] - first, label[own], by_cue)
            frames.append(cells.with_columns(subset=pl.lit(subset)))
    names = pl.col("label").replace_strict(dict(enumerate(split.labels)), default=None)
    found = pl.concat(frames).with_columns(names.cast(pl.String))
    keys = ("subset", "cue", "label", *_COUNTS)
    write(found.group_by(keys).sum().sort(keys).select(found.columns), out, "group_cells")

    packed = np.packbits(rows.fired, axis=1)
    overlaps = [
        (cue, other, both / int(np.bitwise_count(packed[i] | packed[j]).sum()))
        for i, cue in enumerate(rows.cues)
        for j, other in enumerate(rows.cues)
        if i != j and (both := int(np.bitwise_count(packed[i] & packed[j]).sum()))
    ]
    schema = {"cue": pl.String, "other": pl.String, "share": pl.Float64}
    write(pl.DataFrame(overlaps, schema=schema, orient="row"), out, "cue_overlaps")
    return {"groups": effective_groups(np.bincount(rows.group)), "rows": len(rows.group)}


def add(audit: AuditBuilder) -> None:
    examples, kind = {split.name: split.examples for split in audit.splits}, audit.kind
    splits = labelled_splits(audit, audit.labelled)
    jobs = {name: [count_group_cells(split)] for name, split in splits.items()}
    for split, (output,) in audit.store_all("Counting the groups", jobs).items():
        facts = output.facts
        if (
            facts["groups"] < _FEW_GROUPS
            and min(facts["rows"], examples[split]) > 10 * facts["groups"]
        ):
            audit.warn(
                f"The rows of {split!r} fall into so few groups that they count as about "
                f"{facts['groups']:.0f} independent rows, and hardly any effect can be told from "
                f"chance. If rows with one {kind.grouped_by} are really unrelated, pass their ids "
                "as --group-column."
            )
