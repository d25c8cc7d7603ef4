"""A probe's edited pairs."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.analyses.probes.plan import Claim, Plan, plan
from corpus_stats.cues.cue import Cue
from corpus_stats.cues.edits import drawing
from corpus_stats.cues.edits.drawing import Edited, Sample, Source
from corpus_stats.cues.edits.edit import Texts
from corpus_stats.cues.shard import Shard
from corpus_stats.errors import CorpusStatsError
from corpus_stats.schema import ENTAILMENT, SIDES
from corpus_stats.settings.probe import Editing
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stages.tokenise import tokenise
from corpus_stats.workspace.cache import Facts, content_key, stage
from corpus_stats.workspace.code import hash_of_code
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import read, read_hits, with_labels, write

#: The arms of a cue's edit, and of a check.
ARMS, CHECK_ARMS = ("cue", "placebo"), ("changed", "original")
#: Characters that the cues look at together, which bounds memory.
_AT_ONCE = 5_000_000
_EDITED = {
    **dict.fromkeys((*SIDES, "label", "edit", "arm"), pl.String()),
    **dict.fromkeys(("source_pair", "group"), pl.Int64()),
    #: How many characters at the start of each side are the source pair's.
    **dict.fromkeys(("premise_kept", "hypothesis_kept"), pl.Int64()),
}
_EDITS = {
    **dict.fromkeys(("edit", "cue", "definition", "target_label", "direction"), pl.String()),
    **dict.fromkeys(("description", "no_edit_because"), pl.String()),
    "twins": pl.List(pl.String),
}


@dataclass(frozen=True)
class EditedPairs:
    split: str
    #: The two arms of each source pair, in adjacent rows; and a row for each edit or cue.
    pairs: File
    edits: File
    #: A hash of the pairs, with which each of their ids starts.
    fingerprint: str


def edited_pairs(audit: AuditBuilder, editing: Editing) -> EditedPairs:
    planned, tables = plan(audit, editing), audit.tables
    files = {
        table: tables.files(table, planned.split)
        for table in ("pairs", "label_map", "groups", "cue_hits")
    }
    job = edit_pairs(files, planned, editing.limit, editing.seed, hash_of_code("cues/edits"))
    (output,) = audit.run(f"Editing pairs of {planned.split}", [job])
    return EditedPairs(
        planned.split, output["edited"], output["edits"], output.facts["fingerprint"]
    )


@stage(version=1)
def edit_pairs(
    out: Path, files: dict[str, list[File]], planned: Plan, limit: int, seed: int, code: str
) -> Facts:
    pool = _Pool(files, seed, drawing.ROUNDS * drawing.round_size(limit))
    edits: list[dict[str, object]] = []
    samples: list[tuple[Claim, Sample]] = []
    for claim in planned.claims:
        if isinstance(found := planned.edits(claim), str):
            edits.append(_about(claim) | {"no_edit_because": found})
            continue
        for edit in (edit for edit in found if planned.wants(edit.name)):
            sources = pool.sources(claim.name, entailed=edit.place != "hypothesis")
            samples.append((claim, Sample(edit, claim.name, sources)))
    # A SQL condition may read measures, which edited pairs lack.
    cues = [
        claim.cue
        for claim in planned.claims
        if claim.cue and not claim.unavailable_because
        if claim.sentences or "sql" not in claim.cue.options
    ]
    drawing.fill([sample for _, sample in samples], limit, seed, partial(_firing, cues, planned))
    rows: list[tuple[object, ...]] = []
    for claim, sample in samples:
        said = {"edit": sample.edit.name, "description": sample.edit.described(planned.single)}
        edits.append(_about(claim) | said | {"twins": sorted(sample.twins or ())})
        rows += _rows(sample.edit.name, ARMS, sample.kept)
    taken = {sample.edit.name for _, sample in samples}
    for check in (c for c in planned.checks if planned.wants(c.name) and c.name not in taken):
        edits.append({"edit": check.name, "description": check.description, "twins": []})
        changed = drawing.checked(check, list(pool.sources()), limit, seed)
        rows += _rows(check.name, CHECK_ARMS, changed)
    if not rows:
        raise CorpusStatsError(
            f"No pair of {planned.split!r} could be edited. An edit needs labelled pairs on which "
            "its cue does not fire, and sentences that make it fire."
        )
    fingerprint = content_key(planned.split, [row[:6] for row in rows])[:8]
    frame = pl.DataFrame(rows, _EDITED, orient="row")
    ids = pl.format("probe-{}-{}", pl.lit(fingerprint), pl.int_range(1, pl.len() + 1))
    write(frame.select(ids.alias("pair_id"), pl.all()), out, "edited")
    write(pl.DataFrame(edits, _EDITS), out, "edits")
    return {"fingerprint": fingerprint}


def _about(claim: Claim) -> dict[str, object]:
    stated = {key: getattr(claim, key) for key in ("definition", "target_label", "direction")}
    return {"cue": claim.name, **stated}


def _rows(edit: str, arms: tuple[str, str], pairs: list[Edited]) -> Iterator[tuple[object, ...]]:
    for source, *versions in pairs:
        kept = [len(text.rstrip()) for text in source.texts]
        for arm, texts in zip(arms, versions, strict=True):
            yield (*texts, source.label, edit, arm, source.pair, source.group, *kept)


class _Pool:
    """A split's labelled pairs in a seeded order, with one of each group before any second."""

    def __init__(self, files: dict[str, list[File]], seed: int, most: int) -> None:
        self.hits, self.most = files["cue_hits"], most
        self.pairs = with_labels(files["pairs"], files["label_map"][0])
        usable = self.pairs.filter(pl.col("label").is_not_null(), pl.col("hypothesis") != "")
        groups = read(files["groups"]).select("pair", "group_id")
        frame = usable.select("pair", "label").join(groups, on="pair").sort("pair").collect()
        frame = frame[np.random.default_rng(seed).permutation(len(frame))]
        self.order = frame.sort(pl.int_range(pl.len()).over("group_id"), maintain_order=True)

    def sources(self, without: str | None = None, entailed: bool = True) -> Iterator[Source]:
        """Those on which the cue `without` does not fire."""
        hits = read_hits(self.hits).filter(pl.col("cue") == (without or "")).select("pair")
        found = self.order.join(hits.collect(), on="pair", how="anti", maintain_order="left")
        found = (found if entailed else found.filter(pl.col("label") != ENTAILMENT)).head(self.most)
        texts = self.pairs.select("pair", pl.col(*SIDES).fill_null(""), "metadata")
        # A part at a time, since most edits need only the first.
        for part in found.iter_slices(self.most // 4):
            wanted = texts.filter(pl.col("pair").is_in(part["pair"].implode())).collect()
            rows = part.join(wanted, on="pair", maintain_order="left").iter_rows()
            for pair, label, group, premise, hypothesis, metadata in rows:
                yield Source(pair, group, label, Texts(premise, hypothesis), metadata)


def _firing(cues: list[Cue], planned: Plan, pairs: list[Edited]) -> list[tuple[set[str], set[str]]]:
    """Tokenise both arms as the corpus was, and ask each cue where it fires."""
    rows = [(*texts, e.source.metadata) for e in pairs for texts in (e.cue, e.placebo)]
    frame = pl.DataFrame(rows, dict.fromkeys((*SIDES, "metadata"), pl.String), orient="row")
    frame = frame.with_columns(pair=pl.int_range(pl.len()), pair_id=pl.lit(None, pl.String))
    size = pl.sum_horizontal(pl.col(*SIDES).str.len_bytes().cast(pl.Int64))
    fired: list[set[str]] = [set() for _ in rows]
    for part in frame.with_columns(part=size.cum_sum() // _AT_ONCE).partition_by("part"):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            write(part, folder, "pairs")
            texts = File.at(folder / "pairs.parquet")
            tokenise.function(folder, texts, planned.language, planned.comparable, "")
            shard = Shard({path.stem: path for path in folder.iterdir()}, planned.language)
            for cue in cues:
                for pair in cue.hits(shard)["pair"]:
                    fired[pair].add(cue.name)
    return list(zip(fired[::2], fired[1::2], strict=True))
