"""The probe of items: each is asked once in every rotation of its options.

Every option then stands in every place once, so a model that ignores the order picks each place
equally often, whatever it knows.
"""

import re
import zlib
from pathlib import Path
from string import ascii_uppercase

import numpy as np
import polars as pl

from corpus_stats.analyses.probes.plan import chosen_split
from corpus_stats.cues.options import POSITION
from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.formats.table import read_table
from corpus_stats.kinds.choice.index import ItemIndex
from corpus_stats.kinds.choice.reading import align
from corpus_stats.messages import log
from corpus_stats.schema import CORRECT, FEW_PAIRS, INCORRECT
from corpus_stats.settings.base import checked
from corpus_stats.settings.model import ModelSettings
from corpus_stats.settings.probe import Answers, Editing, ProbeSettings
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stats import groups, significance
from corpus_stats.workspace.cache import Job, stage
from corpus_stats.workspace.tables import InMemory, with_labels, write

EDIT = "reordered_options"
#: The item, the rotation, and a checksum that ties the answer to the item's texts.
_ID = re.compile(r"item(\d+)-turn\d+-[0-9a-f]{8}")
_EFFECTS = {
    "edit": pl.String,
    **dict.fromkeys(("n", "n_changed"), pl.Int64),
    **dict.fromkeys(("effect", "low", "high", "p_value"), pl.Float64),
}


def _index(audit: AuditBuilder, split: str) -> ItemIndex:
    tables = audit.tables
    return ItemIndex(with_labels(tables.files("pairs", split), tables.file("label_map", split)))


def _rotated(own: ItemIndex, items: list[int]) -> pl.DataFrame:
    rows = []
    for item in items:
        question, options, n = own.questions[item], own.options[item], len(own.options[item])
        checksum = zlib.crc32("\0".join([question, *options]).encode())
        for turn in range(n):
            rows.append(
                {
                    "pair_id": f"item{item}-turn{turn}-{checksum:08x}",
                    "question": question,
                    "options": [options[(place + turn) % n] for place in range(n)],
                    "label": ascii_uppercase[(own.right[item][0] - turn) % n],
                    "edit": EDIT,
                    "arm": f"rotated by {turn}" if turn else "original",
                    "source_pair": own.first_pairs[item],
                }
            )
    return pl.DataFrame(rows)


def _usable(own: ItemIndex) -> list[int]:
    return [
        item
        for item, options in enumerate(own.options)
        if len(own.right[item]) == 1 and len({*options}) == len(options) <= len(ascii_uppercase)
    ]


def reordered(audit: AuditBuilder, editing: Editing) -> pl.DataFrame:
    """The items for a model to answer, which are a corpus of items themselves."""
    split = chosen_split(audit, editing.split)
    if others := sorted({*editing.edit} - {EDIT}):
        raise CorpusStatsError(f"Items have no edit {others[0]!r}. Their only one is {EDIT}.")
    if not (usable := _usable(own := _index(audit, split))):
        raise CorpusStatsError(f"No item of {split!r} has distinct options and one right answer.")
    drawn = np.random.default_rng(editing.seed).permutation(usable)[: editing.limit]
    return _rotated(own, sorted(drawn.tolist()))


def effects(
    audit: AuditBuilder, settings: ProbeSettings, origin: str, function: object
) -> tuple[str, Job]:
    """The job that measures a model's answers to a file that `reordered` wrote."""
    split = chosen_split(audit, settings.split)
    if (file := settings.predictions) is None:
        raise CorpusStatsError(
            "A model that runs here sees one option at a time, so their order cannot matter to "
            f"it. Write the reordered items with {option('output', 'FILE')}, and read its answers "
            f"with {option('predictions')}."
        )
    own = _index(audit, split)
    edited = _rotated(own, _answered(file, settings, own, split))
    position = pl.col("label").replace_strict(list(ascii_uppercase), range(len(ascii_uppercase)))
    pairs = (
        edited.with_columns(option=pl.int_ranges(pl.col("options").list.len()))
        .explode("options", "option")
        .rename({"question": "premise", "options": "hypothesis"})
        .with_columns(pair=pl.int_range(pl.len()), right=pl.col("option") == position)
        .with_columns(label=pl.when("right").then(pl.lit(CORRECT)).otherwise(pl.lit(INCORRECT)))
    )
    reading = {key: getattr(settings, key) for key in (*Answers.model_fields, "name")}
    reading["unparsed"] = "skip" if settings.allow_partial else None
    aligned = align(file, {"reordered items": pairs.lazy()}, checked(ModelSettings, reading))
    for said in (*aligned.notes, *aligned.warnings):
        log.info("%s", said)
    picked = pairs.join(aligned.frame, on="pair", how="left", maintain_order="left").select(
        "pair_id", "source_pair", "option", "hypothesis", picked=pl.col("predicted") == CORRECT
    )
    return split, measure_reordering(InMemory(picked), origin)


def _answered(file: Path, settings: ProbeSettings, own: ItemIndex, split: str) -> list[int]:
    for cells in read_table(file, settings).frame:
        found = [_ID.fullmatch(cell.strip()) for cell in cells]
        if all(found):
            items = sorted({int(match[1]) for match in found if match})
            if {*items} <= {*_usable(own)}:
                return items
            raise CorpusStatsError(
                f"{file.name} answers items that {split!r} lacks. Check {option('split')}."
            )
    raise CorpusStatsError(
        f"{file.name} does not say which reordered items it answers. Keep the pair_id column of "
        f"the file that `probe {option('output')}` wrote beside the answers."
    )


@stage(version=1)
def measure_reordering(out: Path, answers: InMemory, origin: str) -> None:
    """Items that lack an answer in any rotation are left out. Options that tie share the pick."""
    rows = answers.frame.filter(pl.col("picked").is_not_null().all().over("source_pair"))
    rows = rows.with_columns(share=pl.col("picked") / pl.col("picked").sum().over("pair_id"))
    steady = pl.col("share").n_unique().over("source_pair", "hypothesis") == 1
    changed = (
        rows.with_columns(changed=~steady).group_by("source_pair").agg(pl.col("changed").any())
    )
    places = rows.group_by("option", "source_pair").agg(move=pl.mean("share") - 1 / pl.len())
    moves = {EDIT: changed.sort("source_pair")["changed"].cast(pl.Float64)}
    for (place,), own in places.sort("option", "source_pair").group_by(
        "option", maintain_order=True
    ):
        moves[f"{POSITION}{int(str(place)) + 1}"] = own["move"].round(12)
    found = []
    for edit, move in moves.items():
        measured: list[float | None] = [None] * 4
        if len(move) >= FEW_PAIRS:
            mean = groups.mean(move.to_numpy(), np.arange(len(move)))
            low, high = mean.interval()
            low = max(low or 0.0, 0.0) if edit == EDIT else low
            measured = [mean.value, low, min(high or 0.0, 1.0), mean.p_value]
        found.append((edit, len(move), int((move != 0).sum()), *measured))
    table = pl.DataFrame(found, _EFFECTS, orient="row")
    adjusted = pl.Series(significance.holm(table["p_value"].to_list()), dtype=pl.Float64)
    write(table.with_columns(p_adjusted=adjusted, origin=pl.lit(origin)), out, "probes")
