"""The order of the stages. Each one's `add` plans its jobs, and a runner decides where they run."""

from collections.abc import Callable

from corpus_stats.analyses.baselines import stage as baselines
from corpus_stats.analyses.choices import stage as choices
from corpus_stats.analyses.discovery import stage as discover
from corpus_stats.analyses.information import stage as information
from corpus_stats.analyses.leakage import stage as leakage
from corpus_stats.analyses.ledger import stage as ledger
from corpus_stats.analyses.metadata import stage as metadata
from corpus_stats.analyses.metadata import votes
from corpus_stats.analyses.models import stage as paired
from corpus_stats.analyses.options import items as gather
from corpus_stats.analyses.options import stage as tally
from corpus_stats.analyses.probes import stage as probe
from corpus_stats.analyses.reliance import blame as shortcuts
from corpus_stats.analyses.reliance import stage as evaluate
from corpus_stats.analyses.review import stage as review
from corpus_stats.analyses.words import stage as text_lengths
from corpus_stats.kinds import Kind
from corpus_stats.stages import (
    attach,
    count,
    describe,
    features,
    find_cues,
    group_cells,
    groups,
    labels,
    measure,
    rank,
    read,
    tokenise,
)
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.workspace.cache import Job

Step = Callable[[AuditBuilder], None]


def in_full(step: Step) -> Step:
    """A step that `--quick` leaves out."""
    return lambda audit: None if audit.settings.quick else step(audit)


def only(kind: Kind, step: Step) -> Step:
    """A step for one kind of corpus."""
    return lambda audit: step(audit) if audit.kind == kind else None


def by_pair(step: Step) -> Step:
    """A step that judges each row by its own label, which an item's options do not have."""
    return lambda audit: None if audit.kind == "items" else step(audit)


def overlapping(later: Callable[[AuditBuilder], list[Job]], *steps: Step) -> Step:
    """Steps in order. Meanwhile, a start is made on the jobs that `later` plans for the last."""

    def run(audit: AuditBuilder) -> None:
        with audit.runner.ahead(later(audit)):
            for step in steps:
                step(audit)

    return run


#: What depends on the corpus alone.
CORPUS: tuple[Step, ...] = (
    read.add,
    labels.add,
    find_cues.choose,
    attach.add,  # Before the slow stages, so that a mistake in predictions is reported at once.
    only("items", gather.add),
    overlapping(tokenise.first_jobs, groups.add, ledger.add, tokenise.add),
    only("texts", text_lengths.add),
    measure.add,
    overlapping(
        find_cues.first_jobs,
        rank.add,
        in_full(by_pair(votes.add)),
        in_full(by_pair(metadata.add)),
        in_full(leakage.add),
        in_full(by_pair(discover.add)),
        in_full(only("items", tally.discover)),
        find_cues.add,
    ),
    describe.add,
    overlapping(
        features.first_jobs,
        count.add,
        group_cells.add,
        only("items", tally.add),
        in_full(baselines.add),
    ),
    in_full(information.add),
    probe.add,
)
#: What follows, and is done again whenever the models change.
MODELS: tuple[Step, ...] = (
    groups.add,  # Only a result of version 0.1 lacks them here.
    by_pair(evaluate.add),
    by_pair(paired.add),
    by_pair(shortcuts.add),
    by_pair(review.add),
    only("items", choices.add),
)
