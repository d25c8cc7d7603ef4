"""The evaluation splits without what leaks from training, and what that does to models' scores."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from corpus_stats import kinds
from corpus_stats.analyses.repairs.versions import ORIGINAL, RANDOM, RESULT
from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.pipeline.subsets import needs_a_full_run
from corpus_stats.report import wording
from corpus_stats.report.blocks import Finding, Findings, Grid, Section
from corpus_stats.workspace.manifest import SplitInfo
from corpus_stats.workspace.views import Views

_WHOLE_PAIRS = ("same_pair", "swapped", "near_duplicate")
_LEAKS = "SELECT DISTINCT split, pair FROM leakage WHERE other_split = $training AND kind IN $kinds"
_RIGHT = "SELECT model, example, credit FROM answers WHERE $here AND credit IS NOT NULL"
_VERSIONS = (ORIGINAL, RESULT, RANDOM)


def leaking(views: Views, splits: Sequence[SplitInfo], picked: Sequence[str]) -> pl.DataFrame:
    """split and pair of the rows that the training split has too, in any of the picked ways."""
    manifest = views.manifest
    if not splits or splits[0].name == manifest.training_split:
        raise CorpusStatsError(
            f"{option('subset', 'unleaked')} writes the splits other than "
            f"{manifest.training_split!r}, the training split. Run the training and test files "
            f"together, and name no other {option('split')}."
        )
    if not manifest.training_split or not manifest.has("leakage"):
        raise needs_a_full_run(manifest, option("subset", "unleaked"), "a labelled training split")
    return views.frame(_LEAKS, training=manifest.training_split, kinds=[*picked] or [*_WHOLE_PAIRS])


def proof(views: Views, rows: pl.DataFrame) -> tuple[list[Finding], list[Section]]:
    """`rows` has split, example, label and kept."""
    findings, sections, kind = [], [], kinds.of(views)
    noun = kind.example
    for own in rows.partition_by("split"):
        split, kept = own["split"][0], own["kept"].to_numpy()
        picks = (np.ones_like(kept), kept, np.random.default_rng(0).permutation(kept))
        own = own.with_columns(map(pl.Series, _VERSIONS, picks))
        answers = own.join(views.on(split).frame(_RIGHT), on="example")
        accuracy = answers.group_by(Model="model").agg(
            pl.col("credit").filter(name).mean().alias(name) for name in _VERSIONS
        )
        counts = own.drop_nulls("label").group_by(Label="label").agg(pl.col(_VERSIONS).sum())
        shares = counts.with_columns(pl.col(_VERSIONS) / pl.col(_VERSIONS).sum()).fill_nan(None)
        formats, lost = dict.fromkeys(_VERSIONS, ".1%"), int((~kept).sum())
        scores = views.named(accuracy.sort("Model"))
        blocks = [Grid("Accuracy of each model", scores, formats=formats)]
        if kind.one_pair:
            blocks.append(Grid("Label shares", shares.sort("Label"), formats=formats))
        sections.append(Section(f"The split {split}", blocks))
        said = (
            f"{lost:,} of {wording.count(len(own), noun)} leaked from training, and are left out."
        )
        if not lost:
            said = f"None of its {wording.count(len(own), noun)} leaks in these ways."
        findings.append(Finding("unleaked" if lost else "unchanged", split, said, kind="repair"))
    return findings, [Section("Findings", [Findings("What was left out?", findings)]), *sections]
