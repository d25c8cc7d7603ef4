"""A probe's edited items."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np
import polars as pl

from corpus_stats.analyses.probes import edited
from corpus_stats.analyses.probes.plan import chosen_split
from corpus_stats.cues import surface
from corpus_stats.cues.edits import options as changes
from corpus_stats.cues.options import POSITION
from corpus_stats.errors import CorpusStatsError, listing
from corpus_stats.kinds.choice import places
from corpus_stats.kinds.choice.index import ItemIndex
from corpus_stats.kinds.choice.items import are_replies
from corpus_stats.settings.probe import Editing
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.workspace.cache import Facts, stage
from corpus_stats.workspace.code import hash_of_code
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import read, with_labels
from corpus_stats.workspace.views import opened

REORDERED, BLIND, PADDED = "reordered_options", "without_question", "padded_reply"
#: How many of a corpus's surface cues a probe tries unasked, and which one if it has none.
_MOST_MARKS, _USUAL_MARK = 3, "ends_full_stop"
_MARKS = """
    SELECT cue, direction FROM option_cues
    WHERE $here AND origin = 'surface' AND verdict = 'valid' ORDER BY p_adjusted, cue"""
_ABOUT = {
    REORDERED: (
        "the order of the options",
        "Each item is asked in every rotation of its options, so that each stands in each place "
        "once. An option that speaks of the others keeps its place, as do those that it names.",
    ),
    BLIND: (
        "the options alone",
        "The question is left out, and the options are shuffled. The effect is accuracy above "
        "chance.",
    ),
    PADDED: (
        "a reply's length",
        "The worse reply repeats itself until it is the longer. The placebo is the item as it was.",
    ),
}


class _Item(NamedTuple):
    pair: int
    group: int
    question: str
    options: list[str]
    key: int


class _Row(NamedTuple):
    question: str
    options: list[str]
    #: The place that each option has in the corpus.
    order: list[int]
    arm: str
    #: The place, as shown, of the option that the edit is about.
    target: int | None = None


def edited_items(audit: AuditBuilder, editing: Editing) -> edited.Edited:
    split, tables = chosen_split(audit, editing.split), audit.tables
    with opened(audit.runner.workspace, {audit.settings.name: audit.manifest()}) as views:
        telling = dict(views.frame(_MARKS).iter_rows())
    known = [*_ABOUT, *changes.MOVABLE]
    if unknown := [name for name in editing.edit if name not in known]:
        raise CorpusStatsError(
            f"Items have no edit {unknown[0]!r}. Choose from {listing(known, 60)}."
        )
    marks = [cue for cue in telling if cue in changes.MOVABLE][:_MOST_MARKS]
    judged = are_replies(read(tables.files("pairs", split)).head(100).collect())
    usual = [REORDERED, BLIND, *([*marks, PADDED] if judged else marks or [_USUAL_MARK])]
    files = {table: tables.files(table, split) for table in ("pairs", "label_map", "examples")}
    names = [name for name in known if name in (editing.edit or usual)]
    job = edit_items(files, split, names, telling, editing, hash_of_code("cues/edits"))
    return edited.Edited.of(split, audit.run(f"Editing items of {split}", [job])[0])


@stage(version=1)
def edit_items(
    out: Path,
    files: dict[str, list[File]],
    split: str,
    names: list[str],
    telling: dict[str, str],
    editing: Editing,
    code: str,
) -> Facts:
    """`telling` has the direction of each surface cue that is valid in the corpus."""
    items, rows, made = _usable(files, editing.seed), [], {}
    for name in names:
        each = ((item, _rows(name, item, telling, editing.seed)) for item in items)
        kept = list(islice(((item, own) for item, own in each if own), editing.limit))
        made[name] = len(kept)
        rows += [
            row._asdict()
            | {"label": ascii_uppercase[row.order.index(item.key)], "edit": name}
            | {"source_pair": item.pair, "group": item.group}
            for item, own in kept
            for row in own
        ]
    needs = "An item needs one right answer, and up to 26 options that differ and can be changed."
    edited.require_examples(made, bool(editing.edit), f"item of {split!r}", needs)
    examples = pl.DataFrame(rows, schema_overrides={"target": pl.Int64}, infer_schema_length=None)
    turned = examples.filter(edit=REORDERED)["options"].list.len().max() or 0
    edits = [*(_about(name, telling) for name in names), *_positions(int(str(turned)))]
    return edited.written(out, split, examples, edits)


def _usable(files: dict[str, list[File]], seed: int) -> list[_Item]:
    """In a seeded order, with one of each group before any second."""
    index = ItemIndex(with_labels(files["pairs"], files["label_map"][0]))
    groups = read(files["examples"]).select("example", "group_id").collect()
    groups = groups[np.random.default_rng(seed).permutation(len(groups))]
    drawn = groups.sort(pl.int_range(pl.len()).over("group_id"), maintain_order=True)
    return [
        _Item(index.first_pairs[n], group, index.questions[n], own, index.right[n][0])
        for n, group in drawn.iter_rows()
        if len(index.right[n]) == 1
        if 1 < len({*(own := index.options[n])}) == len(own) <= len(ascii_uppercase)
    ]


def _rows(name: str, item: _Item, telling: dict[str, str], seed: int) -> list[_Row]:
    """None, if the item cannot take this edit."""

    def row(options: list[str], order: list[int], arm: str, target: int | None = None) -> _Row:
        shown = None if target is None else order.index(target)
        question = "" if name == BLIND else item.question
        return _Row(question, [options[place] for place in order], order, arm, shown)

    if name == REORDERED:
        orders = places.rotations(item.options)
        arms = ["original", *(f"rotated by {turn}" for turn in range(1, len(orders)))]
        return [row(item.options, *own) for own in zip(orders, arms, strict=True) if orders[1:]]
    # In the file's order, a model's favourite place would pass for an effect.
    random = Random(f"{seed} {name} {item.pair}")
    order, free = places.shuffled(item.options, random), places.movable(item.options)
    if name == BLIND:
        # Where the key keeps its place, a favourite place would still pass.
        usable = item.key in free and free[1:] and item.question.strip()
        return [row(item.options, order, "changed", item.key)] if usable else []
    if not (wrongs := [place for place in free if place != item.key]):
        return []
    wrong = random.choice(wrongs)
    both = (
        (changes.padded(item.options, wrong), item.options)
        if name == PADDED
        else changes.marked(item.options, wrong, name, changes.placebo_of(name, telling))
    )
    arms = ["cue", "placebo"]
    return [row(own, order, arm, wrong) for own, arm in zip(both or (), arms, strict=False)]


def _about(name: str, telling: dict[str, str]) -> dict[str, object]:
    if name in _ABOUT:
        in_words, description = _ABOUT[name]
    else:
        names = name, changes.placebo_of(name, telling)
        in_words, placebo = ((surface.described(own) or (own,))[0] for own in names)
        description = (
            f"Every option loses {in_words}, and a wrong one gains it. Under the placebo that "
            f"option gains {placebo}."
        )
    said: dict[str, object] = {"edit": name, "in_words": in_words, "description": description}
    if name == REORDERED:
        return said
    target = "the key" if name == BLIND else "the edited option"
    return said | {"tests": name, "target_label": target, "direction": telling.get(name, "to")}


def _positions(n: int) -> Iterator[dict[str, object]]:
    for place, letter in enumerate(ascii_uppercase[:n], 1):
        name, description = f"{POSITION}{place}", "From the rotations: its picks above chance."
        yield {"edit": name, "in_words": f"place {letter}", "description": description} | {
            "tests": name,
            "target_label": f"option {letter}",
            "direction": "to",
        }
