"""The repairs that change what a model would learn, and the proof that goes with each."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from corpus_stats import kinds
from corpus_stats.analyses.repairs import findings, section, versions
from corpus_stats.analyses.repairs.proof import Aim, prove
from corpus_stats.analyses.repairs.split import (
    SHORTCUTS,
    Split,
    compact,
    labelled_splits,
    words_only,
)
from corpus_stats.analyses.repairs.targets import Target, cues_of, targets
from corpus_stats.analyses.repairs.verdict import verdict
from corpus_stats.analyses.repairs.versions import ORIGINAL, RESULT, Version
from corpus_stats.corpora.splits import is_test
from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.messages import progress
from corpus_stats.pipeline.roles import is_for_evaluation
from corpus_stats.pipeline.subsets import has_baselines, needs_a_full_run, require_baselines
from corpus_stats.report import wording
from corpus_stats.report.blocks import Finding, Section
from corpus_stats.settings.export import Export
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stats import raking, repair
from corpus_stats.stats.held_out import Each
from corpus_stats.workspace.runner import Runner, threads
from corpus_stats.workspace.views import Views

_KEEP, _GENTLE = 0.7, 0.5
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


def _tests(views: Views, request: Export) -> list[str]:
    others = [s.name for s in views.manifest.splits if s.labelled and s.name != views.split]
    if unknown := [name for name in request.evaluate_on if name not in others]:
        raise CorpusStatsError(
            f"{option('evaluate_on')} takes a labelled split other than the one that is repaired, "
            f"and {listing(unknown)} is not one. "
            + (f"There are {listing(others)}." if others else "Run its file with the corpus's.")
        )
    if is_for_evaluation(views.split) and not request.delete_word:
        return list(dict.fromkeys(request.evaluate_on))
    tests = [*filter(is_test, others), *request.evaluate_on]
    return (
        list(dict.fromkeys(tests)) or [*filter(is_for_evaluation, others), *others, views.split][:1]
    )


def _broad_target(views: Views, request: Export) -> tuple[str, str]:
    """The shortcut to repair where no cue is named, and how it is called."""
    kind, given = kinds.of(views), next(iter(request.against), None)
    if not given and not kind.sides.premise:
        cues = cues_of(views).filter("valid")["cue"]
        raise CorpusStatsError(
            "A single text is the whole task, so there is no shortcut to aim at by default. Name a "
            f"cue that should not matter with {option('against')}, or remove a word with "
            f"{option('delete_word')}."
            + (f" The strongest cues are {listing(cues, 8)}." if len(cues) else "")
        )
    if not given and not (found := views.rows(_RICHEST, sources=list(SHORTCUTS))):
        raise needs_a_full_run(views.manifest, f"A repair without {option('against')}")
    source, side = given or found[0]["source"], kind.sides.hypothesis
    name = {"hypothesis": f"the {side}", "cues": "the cues", "both": f"the {side} and the cues"}
    return source, name[source] + ("" if given else ", where more of the label's bits are")


def _behind(views: Views, split: Split, sources: Sequence[str]) -> list[str]:
    """The valid cues that these sources can see."""
    cue, seen = pl.col("cue"), pl.lit(False)
    if "hypothesis" in sources:
        seen |= ~pl.col("compares_sides") & ~cue.str.starts_with("premise")
    if "cues" in sources:
        seen |= cue.is_in(split.named)
    return cues_of(views).filter("valid", seen)["cue"].to_list()


def _named(
    views: Views, splits: dict[str, Split], names: list[str], keep: np.ndarray
) -> list[Target]:
    found, split = {t.cue: t for t in targets(views, splits, names)}, splits[views.split]
    noun, labels = kinds.of(views).example, split.rows.labels
    for name in names:
        applies, has_label = found[name].outcomes(split) if name in found else (~keep, keep)
        outcomes = (labels if split.rows.correct is None else has_label)[applies & keep]
        if not len(outcomes):
            raise CorpusStatsError(f"The cue {name!r} applies to no labelled {noun} here.")
        if outcomes.min() == outcomes.max():
            raise CorpusStatsError(
                f"The cue {name!r} has no counterexample among its "
                f"{wording.count(len(outcomes), noun)}, so no weights can offset it. Remove it "
                f"with {option('delete_word')} or {option('uniform')}, or leave those out with a "
                f"condition in {option('subset')}."
            )
    return list(found.values())


def _by_cues(
    split: Split, named: list[Target], request: Export, keep: np.ndarray, strength: float
) -> np.ndarray:
    fired = [target.fired(split) for target in named]
    if request.subset == "balanced":
        keep = raking.thinned(fired, split.rows, keep)
    if not request.weights:
        return keep.astype(float)
    full = raking.raked(fired, split.rows, keep)
    return repair.softened(full, strength, raking.strata_of(split.rows))


def _by_a_model(
    split: Split, source: str, request: Export, keep: np.ndarray, strength: float, each: Each
) -> np.ndarray:
    matrix = repair.by_part(compact(split.matrix(source)), split.rows)
    if request.subset == "balanced":
        rounds = int(np.clip(_JUDGED // len(split.pair), _FEWEST_ROUNDS, _MOST_ROUNDS))
        with progress("Dropping the most predictable rows", rounds) as advance:
            keep = repair.balanced(matrix, split.rows, request.keep or _KEEP, rounds, each, advance)
    if not request.weights:
        return keep.astype(float)
    with progress("Weighing the rows", 1):
        full = repair.weights(matrix, split.rows, keep, each)
    return repair.softened(full, strength, split.rows.strata)


def _rates(views: Views, split: Split, target: Target, weights: np.ndarray) -> str:
    applies, has_label = target.outcomes(split)
    before, after = has_label[applies].mean(), np.average(has_label, weights=weights * applies)
    if split.rows.correct is None:
        base, what = np.average(has_label, weights=weights), views.labels[target.label]
        said = f"With {target.cue}, {before:.1%} were {what}, and now {after:.1%} are"
        return f"{said}, against {base:.1%} of all."
    chance = raking.singled_out(target.fired(split), split.rows)[2]
    said = f"The one option with {target.cue} was right in {before:.1%}, and now is in {after:.1%}"
    return f"{said}, against {np.average(chance, weights=weights * applies):.1%} by chance."


def repaired(views: Views, request: Export, chosen: pl.DataFrame) -> Repaired:
    """Balance or weigh the split of `views`. `chosen` has the pairs to start from."""
    what = option("weights", True) if request.weights else option("subset", request.subset)
    require_baselines(views.manifest, what)
    if not views.info.labelled:
        raise CorpusStatsError(f"{what} needs labels, and the split {views.split!r} has none.")
    tests, cues = _tests(views, request), request.cues_aimed_at
    splits = labelled_splits(AuditBuilder.reopened(views.manifest, Runner(views.workspace)))
    split = splits[views.split]
    if not (keep := split.units_with(chosen["pair"])).any():
        raise CorpusStatsError(f"No labelled row is in the subset {request.subset!r}.")
    usual = 1.0 if len(cues) == 1 else _GENTLE
    strength = usual if request.strength is None else request.strength
    with ThreadPoolExecutor(threads()) as pool:
        if cues:
            aim = Aim((), named := _named(views, splits, cues, keep), tests)
            weights = _by_cues(split, named, request, keep, strength)
            summary = [f"Aimed at {wording.joined(cues)}."]
            summary += [_rates(views, split, target, weights) for target in named]
        else:
            source, name = _broad_target(views, request)
            sources = SHORTCUTS if source == "both" else (source,)
            aim = Aim(sources, targets(views, splits, _behind(views, split, sources)), tests)
            weights = _by_a_model(split, source, request, keep, strength, pool.map)
            summary = [f"Aimed at {name}."]
        three = versions.reweighed(split, weights)
        found, sections = _proved(views, splits, three, aim, request, strength, pool.map)
    if request.weights:
        size, noun = three[1].effective, kinds.of(views).example
        summary.append(
            f"Effective size: {size:,.0f} {noun}s, or {size / len(keep):.1%} of the labelled ones. "
            f"At the strength {strength:g}, the largest weight is {weights.max():.2f}."
        )
    firsts = split.pair[split.rows.firsts]
    rows = pl.DataFrame({"split": split.name, "pair": firsts, "weight": weights})
    return Repaired(rows.filter(pl.col("weight") > 0), summary, found, sections)


def reworded(views: Views, request: Export, kept: pl.Series, texts: pl.DataFrame) -> Repaired:
    """The proof of deleted words. `texts` has pair, premise and hypothesis, where they changed."""
    tests, kind = _tests(views, request), kinds.of(views)
    if not (has_baselines(views.manifest) and views.info.labelled):
        return Repaired(summary=["There is no verdict, since the run fitted no models to compare."])
    audit = AuditBuilder.reopened(views.manifest, Runner(views.workspace))
    language = views.language
    splits = {n: words_only(audit, s, language, None) for n, s in labelled_splits(audit).items()}
    before = splits[views.split]
    if not (keep := before.units_with(kept)).any():
        return Repaired()
    both = [
        Version(ORIGINAL, before, np.ones(len(keep))),
        Version(RESULT, words_only(audit, before, language, texts), keep * 1.0),
    ]
    sides = [kind.word_cues, *["premise:"] * (kinds.Trait.TWO_TEXTS in kind.traits)]
    cues = [side + word.strip().lower() for word in request.delete_word for side in sides]
    with ThreadPoolExecutor(threads()) as pool:
        aim = Aim((), targets(views, splits, cues), tests)
        found, sections = _proved(views, splits, both, aim, request, 1, pool.map)
    return Repaired(findings=found, sections=sections)


def _proved(
    views: Views,
    splits: dict[str, Split],
    compared: list[Version],
    aim: Aim,
    request: Export,
    strength: float,
    each: Each,
) -> tuple[list[Finding], list[Section]]:
    proof, kind = prove(views, splits, compared, aim, each), kinds.of(views)
    found = [verdict(proof, kind, request, strength), *findings.findings(proof, kind)]
    return found, section.sections(views.manifest, proof, found)
