"""The evaluation splits without what leaks from training, and what that does to models' scores."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from corpus_stats import kinds
from corpus_stats.analyses.repairs.versions import ORIGINAL, RANDOM, RESULT
from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.pipeline.roles import sources_of_leaks
from corpus_stats.pipeline.subsets import needs_a_full_run
from corpus_stats.report import wording
from corpus_stats.report.blocks import Finding, Findings, Grid, Section
from corpus_stats.schema import named_for_training
from corpus_stats.settings.export import Export
from corpus_stats.workspace.manifest import SplitInfo
from corpus_stats.workspace.views import Views

_WHOLE_PAIRS = ("same_pair", "swapped", "near_duplicate")
_LEAKS = "SELECT DISTINCT split, pair FROM leakage WHERE other_split IN $sources AND kind IN $kinds"
_RIGHT = "SELECT model, example, credit FROM answers WHERE $here AND credit IS NOT NULL"
_VERSIONS = (ORIGINAL, RESULT, RANDOM)


def leaking(views: Views, splits: Sequence[SplitInfo], request: Export) -> pl.DataFrame:
    """split and pair of the examples that a model could have met in another split."""
    manifest, unleaked = views.manifest, option("subset", "unleaked")
    names, sources = [split.name for split in manifest.splits], sources_of_leaks(manifest)
    if not splits or not names[1:] or any(map(named_for_training, (s.name for s in splits))):
        raise CorpusStatsError(
            f"{unleaked} writes the splits other than those for training. Run the training and "
            f"test files together, and give no training split as {option('split')}."
        )
    if not sources and not request.split:
        raise CorpusStatsError(
            f"No split of {manifest.name!r} is named for training. Give {option('split')} the one "
            f"of {listing(names)} that is to be free of the others."
        )
    if not manifest.has("leakage"):
        raise needs_a_full_run(manifest, unleaked, "two splits")
    sources = names if request.split in sources else sources or names
    return views.frame(_LEAKS, sources=sources, kinds=[*request.kind] or [*_WHOLE_PAIRS])


def proof(views: Views, rows: pl.DataFrame) -> tuple[list[Finding], list[Section]]:
    """`rows` has split, example, label and kept."""
    findings, sections, kind = [], [], kinds.of(views)
    noun, sources = kind.example, sources_of_leaks(views.manifest)
    for own in rows.partition_by("split"):
        split, kept = own["split"][0], own["kept"].to_numpy()
        source = wording.joined(sources, 3) if sources and split not in sources else "another split"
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
            f"{lost:,} of {wording.count(len(own), noun)} leaked from {source}, and are left out."
        )
        if not lost:
            said = f"None of its {wording.count(len(own), noun)} leaks from {source} in these ways."
        findings.append(Finding("unleaked" if lost else "unchanged", split, said, kind="repair"))
    return findings, [Section("Findings", [Findings("What was left out?", findings)]), *sections]
