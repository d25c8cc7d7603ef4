"""The order of the stages. Each one's `add` plans its jobs, and a runner decides where they run."""

from collections.abc import Callable

from corpus_stats.stages import (
    attach,
    baselines,
    count,
    describe,
    discover,
    evaluate,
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
    shortcuts,
    tokenise,
    votes,
)
from corpus_stats.stages.draft import Draft
from corpus_stats.stages.probes import probe

Step = Callable[[Draft], None]


def in_full(step: Step) -> Step:
    """A step that `--quick` leaves out."""
    return lambda audit: None if audit.settings.quick else step(audit)


#: What depends on the corpus alone.
CORPUS: tuple[Step, ...] = (
    read.add,
    labels.add,
    find_cues.choose,
    attach.add,  # Before the slow stages, so that a mistake in predictions is reported at once.
    groups.add,
    ledger.add,
    tokenise.add,
    measure.add,
    rank.add,
    in_full(votes.add),
    in_full(metadata.add),
    in_full(leakage.add),
    in_full(discover.add),
    find_cues.add,
    describe.add,
    count.add,
    group_cells.add,
    in_full(baselines.add),
    in_full(information.add),
    probe.add,
)
#: What follows, and is done again whenever the models change.
MODELS: tuple[Step, ...] = (
    groups.add,  # Only a result of version 0.1 lacks them here.
    evaluate.add,
    paired.add,
    shortcuts.add,
)
