"""Where a job runs: as tasks if it was called from a Prefect flow, and otherwise on threads."""

import sys
from pathlib import Path

from corpus_stats.workspace.runner import Runner


def in_a_flow() -> bool:
    if "prefect" not in sys.modules:
        return False
    from corpus_stats.flows.runner import inside_a_flow

    return inside_a_flow()


def runner_for(workspace: Path) -> Runner:
    if not in_a_flow():
        return Runner(workspace)
    from corpus_stats.flows.runner import PrefectRunner

    return PrefectRunner(workspace)
