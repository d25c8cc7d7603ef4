"""A corpus's records as its files have them: the same columns, order, types and spelling."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase

import polars as pl

from corpus_stats.corpora.layouts import evidence, open_questions, options, single_text
from corpus_stats.corpora.splits import split_value
from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats import editing, records
from corpus_stats.formats.json_records import from_records, parse
from corpus_stats.formats.source import Source
from corpus_stats.formats.stream import Batch, Context, line_numbers
from corpus_stats.workspace import notes
from corpus_stats.workspace.files import sha256
from corpus_stats.workspace.manifest import Input, Manifest, SplitInfo

#: The layouts in which each record of a file is one example.
_ONE_TO_ONE = {
    *(layout.NAME for layout in (evidence, open_questions, options, single_text)),
    *("", "STS benchmark", "GLUE", "with the gold label last"),
}
#: The column of stored pairs that holds each role.
_ROLES = {"label": "raw_label"} | {
    r: r for r in ("pair_id", "premise", "hypothesis", "score", "split")
}


@dataclass(frozen=True, eq=False)
class SavedFile:
    source: Source
    how: dict[str, str]
    batch: Batch
    #: The places of the records that were left out as bad rows.
    bad: list[int]


@dataclass(frozen=True)
class Records:
    """Those of a run of one split's examples, from `first` on."""

    split: SplitInfo
    first: int
    batch: Batch
    how: dict[str, str]
    #: The file that holds them, and their places in it. Without one, they are the workspace's.
    file: SavedFile | None = None
    places: Sequence[int] = ()


def _source(workspace: Path, given: Input) -> Source | None:
    path = notes.place_of(workspace, given.sha256, given.name)
    if path and path.is_file() and sha256(path) == given.sha256:
        return Source(path, given.name.partition("/")[2] or None)
    return None


def is_one_to_one(manifest: Manifest) -> bool:
    """Whether each example is a record of some file, with its label in it."""
    return "select" not in manifest.settings and all(
        {*given.how.get("layout", "").split(", ")} <= _ONE_TO_ONE
        and given.how.get("format") in editing.FORMATS
        and not given.how.keys() & {"votes", "labels from"}
        for given in manifest.inputs
    )


def from_files(
    workspace: Path, manifest: Manifest, splits: Sequence[SplitInfo]
) -> list[Records] | None:
    """None unless every file that they need is still where it was read, and as it was."""
    found: dict[str, list[Records]] = {split.name: [] for split in splits}
    skipped = {(name, line) for split in manifest.splits for name, line, _ in split.skipped}
    for given in manifest.inputs:
        if not (own := [split for split in splits if split.name in given.splits.values()]):
            continue
        if not (source := _source(workspace, given)):
            return None
        try:
            batch = editing.saved(source, given.how)
        except CorpusStatsError:  # Its records were found only with the help of the run's flags.
            return None
        bad = batch.lines.is_in([line for name, line in skipped if name == source.name])
        file = SavedFile(source, given.how, batch, bad.arg_true().to_list())
        for split in own:
            mine = ~bad
            if "" not in given.splits:
                cells = batch.frame[split.columns["split"]]
                named = [
                    c
                    for c in cells.unique()
                    if given.splits.get(split_value(c or "")) == split.name
                ]
                mine &= cells.is_in(named).fill_null(False)
            places, first = mine.arg_true().to_list(), sum(len(r.places) for r in found[split.name])
            rows = records.taken(batch, places)
            found[split.name].append(Records(split, first, rows, given.how, file, places))
    if any(sum(len(run.places) for run in found[s.name]) != s.examples for s in splits):
        return None
    return [run for runs in found.values() for run in runs]


def from_workspace(how: dict[str, str], split: SplitInfo, pairs: pl.DataFrame) -> Records:
    """The records as they were read, after any query or tool's layout. `pairs` are the split's."""
    if "record" in pairs.columns:
        return Records(split, 0, _parsed(pairs["record"].drop_nulls()), how)
    pairs = pairs.with_columns(pl.col("score").cast(pl.String), split=pl.lit(split.name))
    roles = {name: pairs[_ROLES[role]] for role, name in split.columns.items() if role in _ROLES}
    literal = {
        name: cells.fill_null("").str.contains(f"{records.NUMBER}|^(true|false|)$")
        for name, cells in roles.items()
        if name in split.numeric
    }
    frame = pl.DataFrame(roles).fill_null("")
    batch = Batch(frame, line_numbers(1, len(pairs)), literal)
    if (pairs["metadata"] != "{}").any():
        batch = records.beside(_parsed(pairs["metadata"]), batch)
    names = [n for n in (*split.column_order, *batch.frame.columns) if n in batch.frame.columns]
    own = {name: name for name in names if name not in open_questions.ADDED.values()}
    return Records(split, 0, records.renamed(batch, own), how)


def _parsed(objects: pl.Series) -> Batch:
    # The extra member keeps a run of empty objects from being refused.
    rows = ((n, parse(text) | {"\0": ""}) for n, text in enumerate(objects))
    batch = records.stacked([*from_records(rows, Context("The workspace"))])
    return records.renamed(batch, {name: name for name in batch.frame.columns if name != "\0"})


def usual_names(split: SplitInfo) -> dict[str, str]:
    """For the columns of a file that had no header, names by which they are found again."""
    usual = {role: role for role in _ROLES}
    if split.kind == "items":
        usual |= {"premise": "question", "label": "answer", "pair_id": "id"}
    elif "premise" not in split.columns:
        usual["hypothesis"] = "text"
    found = {split.columns[role]: name for role, name in usual.items() if role in split.columns}
    if split.kind == "items":
        own = split.columns["hypothesis"].split(" | ")
        if not own[1:]:
            names = ["options"]
        elif split.fixed_order:
            names = ["correct_answer", *(f"distractor{n}" for n in range(1, len(own)))]
        else:
            names = [f"option_{end}" for end in (range(1, 100) if own[26:] else ascii_lowercase)]
        found |= dict(zip(own, names, strict=False))
    return {position: name for position, name in found.items() if position.isdigit()}


def how_read(manifest: Manifest, split: str) -> dict[str, str]:
    own = (given for given in manifest.inputs if split in given.splits.values())
    return next(own, manifest.inputs[0]).how
