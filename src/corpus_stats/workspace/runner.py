"""Who runs the jobs. The pipeline hands them to a runner and does not know where they go."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from corpus_stats.messages import progress
from corpus_stats.workspace.cache import Job, Output

#: Each thread holds a shard in memory, and Polars spreads each one over the cores as well.
_MOST_THREADS = 4


class Runner:
    """Runs jobs on threads of this process. Prefect's runner overrides `execute`."""

    def __init__(self, workspace: Path) -> None:
        self.workspace = workspace
        #: How many jobs of each stage were computed, not found in the cache.
        self.computed: Counter[str] = Counter()
        #: The name of every job so far, computed or not.
        self.jobs: list[str] = []

    def run(self, title: str, jobs: Iterable[Job]) -> list[Output]:
        """The outputs of independent jobs, in their order."""
        batch = list(jobs)
        if not batch:
            return []
        with progress(title, len(batch)) as advance:
            outputs = self.execute(batch, lambda: advance(1))
        self.jobs += [job.name for job in batch]
        self.computed.update(
            job.stage.name for job, out in zip(batch, outputs, strict=True) if not out.reused
        )
        return outputs

    def one(self, title: str, job: Job) -> Output:
        return self.run(title, [job])[0]

    def fetch(self, source: str) -> None:
        """Download a named corpus ahead of reading it. A flow does so, in order to retry."""

    def execute(self, jobs: Sequence[Job], done: Callable[[], None]) -> list[Output]:
        def work(job: Job) -> Output:
            output = job.run(self.workspace)
            done()
            return output

        if len(jobs) == 1 or threads() == 1:
            return [work(job) for job in jobs]
        pool = ThreadPoolExecutor(threads())
        try:
            return list(pool.map(work, jobs))
        finally:
            pool.shutdown(cancel_futures=True)


def threads() -> int:
    asked = os.environ.get("POLARS_MAX_THREADS", "")
    return min(int(asked) if asked.isdigit() and int(asked) else os.cpu_count() or 1, _MOST_THREADS)
