"""What the files of one corpus add up to: its splits, its labels and what to tell the user."""

import shlex
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

import polars as pl

from corpus_stats.corpora import first_example, label_files, labels
from corpus_stats.corpora.layouts.open_questions import ADDED
from corpus_stats.corpora.layouts.options import FIXED
from corpus_stats.corpora.locating import Found, Part
from corpus_stats.corpora.records import Summary, Tally, read_records
from corpus_stats.corpora.splits import DEFAULT_SPLIT, split_order, told_apart
from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.formats.label_names import is_integer
from corpus_stats.formats.source import Source
from corpus_stats.formats.stream import shown
from corpus_stats.schema import in_label_order
from corpus_stats.settings.reading import Frame, Reading
from corpus_stats.workspace.manifest import SplitInfo

_ROLES = ("premise", "hypothesis", "label", "score", "pair_id", "split")
_ROLE_NAMES = {
    "items": {"premise": "question", "hypothesis": "option", "label": "answer", "pair_id": "id"},
    "texts": {"hypothesis": "text"},
    "questions": {"hypothesis": "question"},
}
_Share = tuple[Part, Summary, Tally]


@dataclass(frozen=True)
class Corpus:
    splits: list[SplitInfo]
    #: Where each split's rows are: the number of its group, and its value in the split column.
    places: dict[str, tuple[int, str]]
    #: Every label as typed, to its stored name or to None for "unlabelled".
    label_map: dict[str, str | None]
    labels: list[str]
    notes: list[str]
    warnings: list[str]
    #: The lines that show the first example as it was read.
    example: list[str]


class Rows(Protocol):
    """Where one split's rows go as they are read: to memory, or to the workspace's shards."""

    def add(self, frame: pl.DataFrame) -> None: ...

    def finish(self) -> pl.LazyFrame: ...


R = TypeVar("R", bound=Rows)


def read_group(
    parts: Sequence[Sequence[Source | Frame]], reading: Reading, new_split: Callable[[int], R]
) -> tuple[list[Summary], dict[str, R]]:
    """Read the files of one split, or those with a split column. Gives the rows by its value."""
    summaries, splits = [Summary() for _ in parts], dict[str, R]()
    for sources, summary in zip(parts, summaries, strict=True):
        for value, frame in read_records(sources, reading, summary):
            _require_one_kind(str(parts[0][0]), summaries[0], str(sources[0]), summary)
            splits.setdefault(value, new_split(len(splits))).add(frame)
    for value, rows in splits.items():
        first = next(summary.splits[value] for summary in summaries if value in summary.splits)
        first.repeated_ids = _repeated_ids(rows.finish())
    return summaries, splits


def _require_one_kind(name: str, summary: Summary, other_name: str, other: Summary) -> None:
    if summary.kind != other.kind:
        raise CorpusStatsError(
            f"{name} holds {summary.kind}, but {other_name} holds {other.kind}. "
            "Run them as two corpora, or say which columns to read."
        )


def groups_of(found: Found, reading: Reading) -> list[list[Part]]:
    """The files that are read together. --split puts them all into one split."""
    return [[part for group in found.groups for part in group]] if reading.split else found.groups


def _named_by_files(
    groups: list[list[Part]], summaries: Sequence[Sequence[Summary]]
) -> dict[int, str]:
    """By its number, the split of each group of files that has no split column."""
    parts = {n: g[0] for n, g in enumerate(groups) if any("" in s.splits for s in summaries[n])}
    names = told_apart([p.place for p in parts.values()], [p.split for p in parts.values()])
    return dict(zip(parts, names, strict=True))


def how_read(summary: Summary) -> dict[str, str]:
    names = _ROLE_NAMES.get(summary.kind, {})
    own = {role for role, name in summary.roles.items() if name not in ADDED.values()}
    roles = [f"{names.get(r, r)} = {summary.roles[r]}" for r in _ROLES if r in own]
    return summary.how | {"columns": ", ".join(roles)}


def _repeated_ids(ids: pl.LazyFrame) -> str | None:
    """The end of a warning about ids that several rows share, if any do."""
    ids = ids.filter(option=0) if "option" in ids.collect_schema() else ids
    # Hashes take a fraction of the memory, and two of 64 bits all but never collide.
    hashes = ids.select(pl.col("pair_id").drop_nulls().hash()).collect().to_series().sort()
    again = (hashes == hashes.shift()).fill_null(False)
    if not again.any():
        return None
    example = ids.filter(pl.col("pair_id").hash() == hashes[again.arg_max() or 0]).select("pair_id")
    count = (again | again.shift(-1)).sum()
    return (
        f"{count:,} rows share an id with another, such as "
        f"{shown(example.head(1).collect().item())}. All are kept."
    )


def describe(
    found: Found,
    summaries: Sequence[Sequence[Summary]],
    reading: Reading,
    wants_labels: bool = True,
) -> Corpus:
    """Put together what reading each group of files found."""
    notes, warnings = list(found.notes), list(found.warnings)
    shares: dict[str, list[_Share]] = {}
    places: dict[str, tuple[int, str]] = {}
    groups = groups_of(found, reading)
    by_file = _named_by_files(groups, summaries)
    if renamed := [s for n, s in by_file.items() if s != (groups[n][0].split or DEFAULT_SPLIT)]:
        notes.append(
            f"The splits {listing(renamed)} are named after their files. To read all the files as "
            "one split, pass --split NAME."
        )
    for number, group in enumerate(groups):
        for part, summary in zip(group, summaries[number], strict=True):
            _require_one_kind(groups[0][0].name, summaries[0][0], part.name, summary)
            notes.extend(f"{part.name}: {note}" for note in summary.notes)
            warnings.extend(f"{part.name}: {warning}" for warning in summary.warnings)
            for value, tally in summary.splits.items():
                name = reading.split or value or by_file[number]
                if places.setdefault(name, (number, value)) != (number, value):
                    raise CorpusStatsError(
                        f"{shares[name][0][0].sources[0]} and {part.sources[0]} would both be the "
                        f"split {name!r}. Pass only one, give them different names, or pass "
                        f"{option('split', 'NAME')} to read all the files as one split.",
                        flags=["--split"],
                    )
                shares.setdefault(name, []).append((part, summary, tally))
    shares = {name: shares[name] for name in sorted(shares, key=split_order)}
    places = {name: places[name] for name in shares}
    everything = [share for split in shares.values() for share in split]
    labelling = _labelling(shares, reading)
    splits = [_info(name, split, labelling.mapping) for name, split in shares.items()]
    by_reading: dict[str, dict[str, None]] = {}
    for part, summary, _ in everything:
        how = how_read(summary)
        details = [
            f"{key}: {value}" for key, value in how.items() if key not in ("format", "records")
        ]
        by_reading.setdefault("; ".join([how["format"], *details]), {})[part.name] = None
    notes[:0] = [f"Read {listing(names, 4)} as {how}." for how, names in by_reading.items()]
    for split in splits:
        if wants_labels and not split.labelled and not split.scored:
            said = _no_labels(split, shares[split.name][0][0])
            is_test_set = "label" in split.columns and any(s.labelled for s in splits)
            (notes if is_test_set else warnings).append(said)
        if split.skipped:
            file, line, reason = split.skipped[0]
            warnings.append(
                f"Bad rows left out: {len(split.skipped):,}. "
                f"The first is {file}, line {line}: {reason}."
            )
    names = in_label_order(filter(None, labelling.mapping.values()))
    notes += labelling.notes
    numbers = [name for name in names if is_integer(name)]
    if len(numbers) == len(names) > 3 and not reading.label_column:
        summary = next(summary for _, summary, _ in everything if "label" in summary.roles)
        column = summary.how.get("votes", summary.roles["label"])
        (warnings if len(names) > 4 else notes).append(
            f"The {len(names)} whole numbers in {column!r} are read as classes. If they are "
            f"similarity scores, pass --score-column {shlex.quote(column)}."
        )
    if splits[0].kind in ("pairs", "texts"):  # Other labels are ours, and no file misspelt them.
        warnings += labelling.warnings
    for name, own in shares.items():
        warnings += [f"In the split {name!r}, {t.repeated_ids}" for *_, t in own if t.repeated_ids]
    example = first_example.lines(groups[0][0].name, summaries[0][0], labelling.mapping)
    return Corpus(splits, places, labelling.mapping, names, notes, warnings, example)


def _no_labels(split: SplitInfo, part: Part) -> str:
    said, flags = f"The split {split.name!r} has no labels", "--label-column or --score-column"
    if split.items:
        said, flags = f"{said}: no item has an answer", "--answer-column"
    elif "label" in split.columns:
        said = f"{said}: all its {split.rows:,} rows are unlabelled"
    others = [name for name in split.column_order if name not in split.columns.values()]
    fixes = [f"If one of {listing(others, 8)} holds them, pass {flags}."] if others else []
    if beside := label_files.beside(part.sources[0]):
        fixes.insert(0, f"If {beside} beside it holds them, give that file to --labels.")
    return " ".join(
        [f"{said}.", *(fixes or ["If they are in a file of their own, give it to --labels."])]
    )


def _labelling(shares: dict[str, list[_Share]], reading: Reading) -> labels.Labelling:
    counts = [Counter[str]() for _ in shares]
    places: dict[str, str] = {}
    class_names: dict[tuple[str, ...], None] = {}
    for split_counts, split in zip(counts, shares.values(), strict=True):
        for part, summary, tally in split:
            if summary.class_names:
                class_names[tuple(summary.class_names)] = None
            for label, (count, line) in tally.labels.items():
                split_counts[label] += count
                places.setdefault(label, f"{part.sources[-1].name}, {summary.unit} {line}")
    if reading.label_names and len(class_names) > 1:
        raise CorpusStatsError(
            f"The files name their labels in different ways. Drop {option('label_names')}."
        )
    return labels.resolve(
        counts, places, reading.label_names, next(iter(class_names), ()), reading.minus_one
    )


def _info(name: str, shares: list[_Share], mapping: dict[str, str | None]) -> SplitInfo:
    tallies = [tally for _, _, tally in shares]
    return SplitInfo(
        name=name,
        rows=sum(tally.rows for tally in tallies),
        labelled=sum(
            n for tally in tallies for label, (n, _) in tally.labels.items() if mapping[label]
        ),
        scored=sum(tally.scored for tally in tallies),
        kind=shares[0][1].kind,
        items=sum(tally.items for tally in tallies),
        fixed_order=any(summary.how.get("order") == FIXED for _, summary, _ in shares),
        file_parts=[(p.subject, t.items or t.rows) for p, _, t in shares if p.subject],
        columns={r: c for _, summary, _ in reversed(shares) for r, c in summary.roles.items()},
        column_order=list(dict.fromkeys(c for _, summary, _ in shares for c in summary.columns)),
        numeric=shares[0][1].numeric,
        language_pairs=sorted({(a, b) for tally in tallies for a, b in tally.language_pairs}),
        # A bad row's own split is unknown, so it is listed under the first split of its file.
        skipped=[
            (part.name, line, reason)
            for part, summary, tally in shares
            if tally is next(iter(summary.splits.values()))
            for line, reason in summary.skipped
        ],
    )
