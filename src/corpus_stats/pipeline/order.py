"""The analyses, in the order of the findings and of the page, and the order of all the steps."""

from collections.abc import Callable, Sequence
from typing import Any

from corpus_stats import kinds
from corpus_stats.analyses import (
    baselines,
    choices,
    cues,
    defects,
    discovery,
    grading,
    hypothesis,
    information,
    leakage,
    ledger,
    metadata,
    models,
    options,
    overlap,
    parts,
    probes,
    questions,
    ranks,
    reliance,
    review,
    scores,
    surface,
    words,
    worth,
)
from corpus_stats.analyses.analysis import Analysis, Part, Step
from corpus_stats.kinds import Kind
from corpus_stats.stages import (
    answers,
    attach,
    count,
    describe,
    examples,
    features,
    find_cues,
    group_cells,
    labels,
    measure,
    rank,
    read,
    shared_hypotheses,
    tokenise,
)
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stages.parts import add as divide
from corpus_stats.workspace.cache import Job
from corpus_stats.workspace.views import Views

ANALYSES = (
    cues.ANALYSIS,
    overlap.ANALYSIS,
    scores.ANALYSIS,
    words.ANALYSIS,
    options.ANALYSIS,
    questions.ANALYSIS,
    discovery.ANALYSIS,
    surface.ANALYSIS,
    parts.ANALYSIS,
    baselines.ANALYSIS,
    information.ANALYSIS,
    hypothesis.ANALYSIS,
    worth.ANALYSIS,
    leakage.ANALYSIS,
    defects.ANALYSIS,
    metadata.ANALYSIS,
    models.ANALYSIS,
    reliance.ANALYSIS,
    choices.ANALYSIS,
    probes.ANALYSIS,
    review.ANALYSIS,
    ranks.ANALYSIS,
    grading.ANALYSIS,
    ledger.ANALYSIS,
)


def analyses_of(kind: Kind) -> list[Analysis]:
    return [analysis for analysis in ANALYSES if analysis.applies_to(kind)]


def of_analyses(part: Part, views: Views) -> list[Any]:
    """That part of the page, or of a paper, from each analysis that applies."""
    return [drawn for one in analyses_of(kinds.of(views)) for drawn in one.drawer(part)(views)]


def _of_each(steps: Callable[[Analysis], Sequence[Step]]) -> Step:
    def run(audit: AuditBuilder) -> None:
        for analysis in analyses_of(audit.kind):
            for step in steps(analysis):
                step(audit)

    return run


def _overlapping(later: Callable[[AuditBuilder], list[Job]], *steps: Step) -> Step:
    """Steps in order. Meanwhile, a start is made on the jobs that `later` plans for the last."""

    def run(audit: AuditBuilder) -> None:
        with audit.runner.ahead(later(audit)):
            for step in steps:
                step(audit)

    return run


#: From files to rows. Predictions come before the slow steps, so that a mistake is told at once.
INGEST: tuple[Step, ...] = (read.add, labels.add, find_cues.choose, attach.add)
#: All else that depends on the corpus alone.
MEASURE: tuple[Step, ...] = (
    _overlapping(tokenise.first_jobs, shared_hypotheses.add, examples.add, divide, tokenise.add),
    measure.add,
    _overlapping(find_cues.first_jobs, rank.add, _of_each(lambda a: a.before_cues), find_cues.add),
    describe.add,
    _overlapping(features.first_jobs, count.add, group_cells.add, _of_each(lambda a: a.after_cues)),
)
#: What follows, and is done again whenever the models change.
MODELS: tuple[Step, ...] = (answers.add, _of_each(lambda a: a.after_models))
