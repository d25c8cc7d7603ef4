"""The repairs that fit models, and the proof that goes with each."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from corpus_stats import kinds
from corpus_stats.analyses.repairs import findings as verdicts
from corpus_stats.analyses.repairs import section as proof_page
from corpus_stats.analyses.repairs import versions
from corpus_stats.analyses.repairs.proof import prove
from corpus_stats.analyses.repairs.split import SHORTCUTS, Split, compact, labelled_splits
from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.messages import progress
from corpus_stats.pipeline.subsets import needs_a_full_run, require_baselines
from corpus_stats.report.blocks import Finding, Section
from corpus_stats.settings.export import Export
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stats import repair
from corpus_stats.stats.held_out import Each
from corpus_stats.workspace.runner import Runner, threads
from corpus_stats.workspace.views import Views

_KEEP = 0.7
#: More rounds overshoot less. A large split gets fewer, so that all of them judge this many pairs.
_JUDGED, _FEWEST_ROUNDS, _MOST_ROUNDS = 300_000, 3, 10
_RICHEST = """
    SELECT source FROM usable_information WHERE $here AND source IN $sources
    ORDER BY bits DESC, source DESC LIMIT 1"""


@dataclass(frozen=True)
class Repaired:
    #: split, pair and weight, for the first pair of each example that is kept.
    rows: pl.DataFrame = field(default_factory=pl.DataFrame)
    #: What was done, in sentences.
    summary: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)


@contextmanager
def _side_by_side() -> Iterator[Each]:
    with ThreadPoolExecutor(threads()) as pool:
        yield pool.map


def _loaded(views: Views) -> dict[str, Split]:
    return labelled_splits(AuditBuilder.reopened(views.manifest, Runner(views.workspace)))


def _aim(views: Views, request: Export) -> tuple[str, str]:
    """The shortcut to repair, and how it is called."""
    against: str | None = request.against
    if not against and not (found := views.rows(_RICHEST, sources=list(SHORTCUTS))):
        raise needs_a_full_run(views.manifest, f"A repair without {option('against')}")
    source, side = against or found[0]["source"], kinds.of(views).sides.hypothesis
    name = {"hypothesis": f"the {side}", "cues": "the cues", "both": f"the {side} and the cues"}
    return source, name[source] + ("" if against else ", where more of the label's bits are")


def repaired(views: Views, request: Export, chosen: pl.DataFrame) -> Repaired:
    """Balance or weigh the split of `views`. `chosen` has the pairs to start from."""
    what = option("weights", True) if request.weights else option("subset", request.subset)
    require_baselines(views.manifest, what)
    if not views.info.labelled:
        raise CorpusStatsError(f"{what} needs labels, and the split {views.split!r} has none.")
    splits, kind = _loaded(views), kinds.of(views)
    split = splits[views.split]
    if not (keep := split.units_with(chosen["pair"])).any():
        raise CorpusStatsError(f"No labelled row is in the subset {request.subset!r}.")
    source, name = _aim(views, request)
    with _side_by_side() as each:
        weights = _weakened(split, source, request, keep, each)
        three = versions.reweighed(split.rows.labels, weights)
        aims = SHORTCUTS if source == "both" else (source,)
        findings, sections = _proved(views, splits, three, aims, each)
    summary = [f"Aimed at {name}."]
    if request.weights:
        size, noun = three[1].effective, kind.example
        summary.append(
            f"Effective size: {size:,.0f} {noun}s, or {size / len(keep):.1%} of the labelled ones. "
            f"The largest weight is {weights.max():.2f}."
        )
    firsts = split.pair[split.rows.firsts]
    rows = pl.DataFrame({"split": split.name, "pair": firsts, "weight": weights})
    return Repaired(rows.filter(pl.col("weight") > 0), summary, findings, sections)


def _weakened(
    split: Split, source: str, request: Export, keep: np.ndarray, each: Each
) -> np.ndarray:
    matrix = compact(split.matrix(source))
    if request.subset == "balanced":
        rounds = int(np.clip(_JUDGED // len(split.pair), _FEWEST_ROUNDS, _MOST_ROUNDS))
        with progress("Dropping the most predictable rows", rounds) as advance:
            keep = repair.balanced(matrix, split.rows, request.keep or _KEEP, rounds, each, advance)
    if not request.weights:
        return keep.astype(float)
    with progress("Weighing the rows", 1):
        return repair.weights(matrix, split.rows, keep, each)


def relabelled(views: Views, changes: pl.DataFrame) -> Repaired:
    """The proof of changed labels: for the training split if it has any, else for another."""
    manifest, changes = views.manifest, changes.drop_nulls("label")
    if changes.is_empty() or not any(m.name == "hypothesis_only" for m in manifest.models):
        return Repaired()
    name = views.split if views.split in changes["split"] else changes["split"][0]
    splits, changes = _loaded(views), changes.filter(split=name)
    before = splits[name].rows.labels
    after, at = before.copy(), np.searchsorted(splits[name].pair, changes["pair"].to_numpy())
    after[at] = [manifest.labels.index(label) for label in changes["verdict"]]
    with _side_by_side() as each:
        both = versions.relabelled(before, after)
        findings, sections = _proved(views.on(name), splits, both, (), each)
    # New labels promise nothing about shortcuts, so only the page says how those fare.
    return Repaired(findings=[f for f in findings if f.badge == "new shortcut"], sections=sections)


def _proved(
    views: Views,
    splits: dict[str, Split],
    compared: list[versions.Version],
    aims: tuple[str, ...],
    each: Each,
) -> tuple[list[Finding], list[Section]]:
    proof = prove(views, splits, compared, each)
    findings = verdicts.findings(proof, aims, kinds.of(views))
    return findings, proof_page.sections(views.manifest, splits[views.split], proof, findings)
