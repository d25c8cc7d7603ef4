"""A probe's edited pairs, texts or questions."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.analyses.probes import edited
from corpus_stats.analyses.probes.plan import Claim, Plan, plan
from corpus_stats.cues.cue import Cue
from corpus_stats.cues.edits import drawing, rewrites
from corpus_stats.cues.edits.catalogue import side_of
from corpus_stats.cues.edits.drawing import Edited, Sample, Source
from corpus_stats.cues.edits.edit import Texts
from corpus_stats.cues.shard import Shard
from corpus_stats.schema import ENTAILMENT, SIDES
from corpus_stats.settings.probe import Editing
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stages.tokenise import tokenise
from corpus_stats.workspace.cache import Facts, stage
from corpus_stats.workspace.code import hash_of_code
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import read, read_hits, with_labels, write

#: Characters that the cues look at together, which bounds memory.
_AT_ONCE = 5_000_000
#: Examples from which the frequency of words is taken.
_COUNTED = 20_000
#: The two arms of each source pair are adjacent rows.
_EDITED = {
    **dict.fromkeys((*SIDES, "label", "edit", "arm", "variant"), pl.String()),
    **dict.fromkeys(("source_pair", "group"), pl.Int64()),
}


def edited_pairs(audit: AuditBuilder, editing: Editing) -> edited.Edited:
    planned, tables = plan(audit, editing), audit.tables
    files = {
        table: tables.files(table, planned.split)
        for table in ("pairs", "label_map", "groups", "cue_hits")
    }
    job = edit_pairs(files, planned, editing.limit, editing.seed, hash_of_code("cues/edits"))
    (output,) = audit.run(f"Editing {audit.kind.example}s of {planned.split}", [job])
    return edited.Edited.of(planned.split, output)


@stage(version=3)
def edit_pairs(
    out: Path, files: dict[str, list[File]], planned: Plan, limit: int, seed: int, code: str
) -> Facts:
    pool = _Pool(files, seed, drawing.ROUNDS * drawing.round_size(limit))
    # A SQL condition may read measures, which edited pairs lack.
    cues = [
        claim.cue
        for claim in planned.claims
        if claim.cue and not claim.unavailable_because
        if claim.sentences or "sql" not in claim.cue.options
    ]
    worded = frozenset(
        cue.name
        for cue in cues
        if cue.origin == "surface" or {"phrases", "words"} & cue.options.keys()
    )
    edits: list[dict[str, object]] = []
    samples: list[tuple[Claim, Sample]] = []
    for claim in planned.claims:
        if isinstance(found := planned.edits(claim), str):
            in_words = _in_words(claim.name, claim, planned)
            edits.append(_about(claim) | {"no_edit_because": found, "in_words": in_words})
            continue
        for edit in (edit for edit in found if planned.wants(edit.name)):
            sources = pool.sources(claim.name, entailed=edit.place != "hypothesis")
            samples.append((claim, Sample(edit, claim.name, sources, worded)))
    drawing.fill([sample for _, sample in samples], limit, seed, partial(_firing, cues, planned))
    made = {sample.edit.name: (("cue", "placebo"), sample.kept) for _, sample in samples}
    edits += [_about(claim) | _described(claim, sample, planned) for claim, sample in samples]
    wanted = [own for own in planned.rewrites if planned.wants(own.name) and own.name not in made]
    for word, label in planned.deletions:
        tests = f"{'hypothesis' if planned.single else 'either'}:{word}"
        wanted.append(rewrites.deletion(word, label, tests, pool.counts(), {*planned.telling}))
    for own in wanted:
        said = ("in_words", "description", "target_label", "direction", "tests")
        edits.append({"edit": own.name, "twins": [], **{key: getattr(own, key) for key in said}})
        having = list(pool.sources(having=own.needs))
        made[own.name] = own.arms, drawing.rewritten(own, having, limit, seed)
    noun = planned.kind.example
    edited.require_examples(
        {name: len(kept) for name, (_, kept) in made.items()},
        bool(planned.chosen),
        f"{noun} of {planned.split!r}",
        f"An edit needs labelled {noun}s that lack its cue, and sentences that make it fire; a "
        f"deletion needs {noun}s that have the word.",
    )
    rows = [
        (*texts, one.source.label, name, arm, one.variant, one.source.pair, one.source.group)
        for name, (arms, kept) in made.items()
        for one in kept
        for arm, texts in zip(arms, (one.cue, one.placebo), strict=True)
    ]
    return edited.written(out, planned.split, pl.DataFrame(rows, _EDITED, orient="row"), edits)


def _about(claim: Claim) -> dict[str, object]:
    stated = {key: getattr(claim, key) for key in ("definition", "target_label", "direction")}
    return {"cue": claim.name, **stated}


def _described(claim: Claim, sample: Sample, planned: Plan) -> dict[str, object]:
    edit, side = sample.edit, claim.cue and side_of(claim.cue)
    said: dict[str, object] = {
        "edit": edit.name,
        "in_words": _in_words(edit.name, claim, planned),
        "description": edit.described(planned.single),
        "twins": sample.twins,
    }
    if not (side or planned.single) and edit.place == "both" and edit.is_gain:
        said["in_words"] = f"{said['in_words']} on both sides"
    other = 1 - SIDES.index(side) if side else None
    if other is not None and any(one.cue[other] != one.placebo[other] for one in sample.kept):
        # The model may have answered to the other side, so neither is named.
        bare = claim.name.partition(":")[2] or claim.name.removeprefix("premise_")
        said |= {"tests": f"either:{bare}", "in_words": f"“{bare}” on one side or the other"}
    return said


def _in_words(edit: str, claim: Claim, planned: Plan) -> str:
    phrase = planned.kind.phrase(claim.name, claim.cue.origin if claim.cue else None)
    side = edit.removeprefix(claim.name).lstrip(":")
    return phrase + planned.kind.places.get(side, "")


class _Pool:
    """A split's labelled pairs in a seeded order, with one of each group before any second."""

    def __init__(self, files: dict[str, list[File]], seed: int, most: int) -> None:
        self.hits, self.most = files["cue_hits"], most
        self.pairs = with_labels(files["pairs"], files["label_map"][0])
        if "reference" in self.pairs.collect_schema():
            self.pairs = self.pairs.with_columns(label=pl.col("reference").replace("", None))
        usable = self.pairs.filter(pl.col("label").is_not_null(), pl.col("hypothesis") != "")
        groups = read(files["groups"]).select("pair", "group_id")
        frame = usable.select("pair", "label").join(groups, on="pair").sort("pair").collect()
        frame = frame[np.random.default_rng(seed).permutation(len(frame))]
        self.order = frame.sort(pl.int_range(pl.len()).over("group_id"), maintain_order=True)

    def counts(self) -> dict[str, int]:
        """How many examples have each word."""
        text = pl.concat_str(*SIDES, separator=" ", ignore_nulls=True).str.to_lowercase()
        words = self.pairs.head(_COUNTED).select(
            word=text.str.extract_all(rewrites.WORD).list.unique()
        )
        return dict(words.explode("word").group_by("word").len().collect().iter_rows())

    def sources(
        self, without: str | None = None, entailed: bool = True, having: str = ""
    ) -> Iterator[Source]:
        """Those on which the cue `without` does not fire, and that have a match of `having`."""
        hits = read_hits(self.hits).filter(pl.col("cue") == (without or ""))
        if having:
            hits = self.pairs.filter(~pl.any_horizontal(pl.col(*SIDES).str.contains(having)))
        left_out = hits.select("pair").collect()
        found = self.order.join(left_out, on="pair", how="anti", maintain_order="left")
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
