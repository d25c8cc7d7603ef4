"""The order of the stages. Each one's `add` plans its jobs, and a runner decides where they run."""

from collections.abc import Callable

from corpus_stats.kinds import Kind
from corpus_stats.stages import (
    attach,
    baselines,
    count,
    describe,
    discover,
    evaluate,
    features,
    find_cues,
    group_cells,
    groups,
    information,
    labels,
    leakage,
    ledger,
    measure,
    metadata,
    paired,
    rank,
    read,
    review,
    shortcuts,
    text_lengths,
    tokenise,
    votes,
)
from corpus_stats.stages.draft import Draft
from corpus_stats.stages.items import choices, gather, tally
from corpus_stats.stages.probes import probe
from corpus_stats.workspace.cache import Job

Step = Callable[[Draft], None]


def in_full(step: Step) -> Step:
    """A step that `--quick` leaves out."""
    return lambda audit: None if audit.settings.quick else step(audit)


def only(kind: Kind, step: Step) -> Step:
    """A step for one kind of corpus."""
    return lambda audit: step(audit) if audit.kind == kind else None


def by_pair(step: Step) -> Step:
    """A step that judges each row by its own label, which an item's options do not have."""
    return lambda audit: None if audit.kind == "items" else step(audit)


def overlapping(later: Callable[[Draft], list[Job]], *steps: Step) -> Step:
    """Steps in order. Meanwhile, a start is made on the jobs that `later` plans for the last."""

    def run(audit: Draft) -> None:
        with audit.runner.ahead(later(audit)):
            for step in steps:
                step(audit)

    return run


#: What reads the user's files.
INGEST: tuple[Step, ...] = (
    read.add,
    labels.add,
    find_cues.choose,
    attach.add,  # Before the slow stages, so that a mistake in predictions is reported at once.
)
#: What depends on the corpus alone.
MEASURE: tuple[Step, ...] = (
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
