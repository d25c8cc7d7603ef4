"""Stored pairs as their files had them: the same columns, in the same order, of the same types."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any

import polars as pl

from corpus_stats.corpora import item_records
from corpus_stats.corpora.layouts.open_questions import ADDED
from corpus_stats.corpora.splits import DEFAULT_SPLIT
from corpus_stats.messages import log
from corpus_stats.workspace.manifest import SplitInfo

_ROLES = ("pair_id", "premise", "hypothesis", "label", "score", "split")
#: Metadata is parsed this many rows at a time, since Python's objects take far more memory.
_BATCH = 50_000


@dataclass(frozen=True)
class Original:
    frame: pl.DataFrame
    #: The same rows for JSON, where a frame cannot hold them exactly.
    records: list[dict[str, Any]] | None = None
    header: bool = True


def as_read(pairs: pl.DataFrame, splits: Sequence[SplitInfo], nested: bool) -> Original:
    """`pairs` has the column split, and may have weight. Items must be whole.

    `nested` says whether the format that is to be written can hold objects.
    """
    items = "record" in pairs.columns
    frame = item_records.table(pairs, nested) if items else _of_pairs(pairs, splits)
    rows = pairs.filter(pl.col("record").is_not_null()) if items else pairs
    bare = items and all(name.isdigit() for name in frame.columns)
    added = {"weight": rows["weight"]} if "weight" in rows.columns else {}
    if "part" in rows.columns and "part" not in frame.columns:
        added = {"part": rows["part"], **added}
    # Without its split, a training split that is run beside a test file could trade places with it.
    named = len(splits) > 1 or (splits[0].name != DEFAULT_SPLIT and not bare)
    if named and "split" not in frame.columns and not any("split" in s.columns for s in splits):
        added = {"split": rows["split"], **added}
    renamed = {}
    if added.keys() & frame.columns:
        free = (f"weight_{n}" for n in range(1, frame.width + 1))
        renamed = {"weight": next(name for name in free if name not in frame.columns)}
        log.warning("The corpus's own column 'weight' is written as %r.", renamed["weight"])
    # Positions are no names, so wherever names are written they give way to the usual ones.
    if bare and (added or nested):
        renamed |= _usual_names(splits[0])
    frame = frame.rename(renamed, strict=False).with_columns(**added)
    if not (items and nested):
        return Original(frame, header=not bare or bool(added))
    records = [
        {renamed.get(key, key): value for key, value in record.items()}
        | {name: cells[i] for name, cells in added.items()}
        for i, record in enumerate(item_records.records(pairs, nested))
    ]
    return Original(frame, records)


def _usual_names(split: SplitInfo) -> dict[str, str]:
    """For the columns of items that had no header, names by which they are found again."""
    options = split.columns["hypothesis"].split(" | ")
    if not options[1:]:
        names = ["options"]
    elif split.fixed_order:
        names = ["correct_answer", *(f"distractor{n}" for n in range(1, len(options)))]
    else:
        names = [f"option_{end}" for end in (range(1, 100) if options[26:] else ascii_lowercase)]
    usual = {"premise": "question", "label": "answer", "pair_id": "id", "split": "split"}
    found = {split.columns[role]: name for role, name in usual.items() if role in split.columns}
    return found | dict(zip(options, names, strict=False))


def _of_pairs(pairs: pl.DataFrame, splits: Sequence[SplitInfo]) -> pl.DataFrame:
    """The first file's columns in its order, then any that only later ones have."""
    names: dict[str, str] = {}
    for split in splits:
        names = split.columns | names
    columns = {names[role]: pairs[role] for role in _ROLES if role in names}
    others = _metadata(pairs["metadata"])
    order = [*(name for split in splits for name in split.column_order), *others, *columns]
    columns = {
        name: cells for name, cells in (others | columns).items() if name not in ADDED.values()
    }
    frame = pl.DataFrame({name: columns[name] for name in dict.fromkeys(order) if name in columns})
    # A file with no header had only positions for names, which no reader would find again.
    usual = {} if "premise" in names else {"hypothesis": "text"}
    return frame.rename({n: usual.get(role, role) for role, n in names.items() if n.isdigit()})


def _metadata(texts: pl.Series) -> dict[str, pl.Series]:
    batches: list[dict[str, pl.Series]] = []
    for start in range(0, len(texts), _BATCH):
        rows = [json.loads(text) for text in texts.slice(start, _BATCH)]
        keys = dict.fromkeys(key for row in rows for key in row)
        batches.append({key: item_records.column([row.get(key) for row in rows]) for key in keys})
    found = {}
    for key in dict.fromkeys(key for batch in batches for key in batch):
        parts = [batch[key] for batch in batches if key in batch]
        if len(parts) == len(batches) and len({part.dtype for part in parts}) == 1:
            found[key] = pl.concat(parts)
        else:
            found[key] = item_records.column([json.loads(text).get(key) for text in texts])
    return found
