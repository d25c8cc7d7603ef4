"""Who runs the jobs. The pipeline hands them to a runner and does not know where they go."""

import functools
import math
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import cast

import polars as pl

from corpus_stats.messages import progress
from corpus_stats.workspace.cache import Job, Output
from corpus_stats.workspace.helpers import WORTH_A_HELPER, Helpers

#: What a thread may need for one shard's work.
_BYTES_A_THREAD = 700 * 2**20
#: Where Linux states a container's limit on memory, in the two versions of its control groups.
_MEMORY_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


class Runner:
    """Runs jobs on this machine. Prefect's runner overrides `execute`."""

    def __init__(self, workspace: Path) -> None:
        self.workspace = workspace
        #: How many jobs of each stage were computed, not found in the cache.
        self.computed: Counter[str] = Counter()
        #: The name of every job so far, computed or not.
        self.jobs: list[str] = []
        self._begun: dict[str, Future[Output]] = {}
        self._helpers = Helpers(workspace)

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

    @contextmanager
    def ahead(self, jobs: Iterable[Job]) -> Iterator[None]:
        """Begin on jobs that the block will run later, while its first steps leave a core idle."""
        spare = ThreadPoolExecutor(1)
        try:
            # From the last, since `execute` will start from the first. Helpers leave no core idle.
            for job in [*jobs][::-1] if threads() > 1 and not self._helpers.most else ():
                self._begun[job.name] = spare.submit(job.run, self.workspace)
            yield
        finally:
            spare.shutdown(cancel_futures=True)
            self._begun.clear()

    @contextmanager
    def helped(self, splits: int) -> Iterator[None]:
        """In this block, processes may share in the small jobs of so many splits."""
        self._helpers = Helpers(self.workspace, min(threads() - 1, splits // WORTH_A_HELPER))
        try:
            yield
        finally:
            self._helpers.close()
            self._helpers = Helpers(self.workspace)

    def fetch(self, source: str) -> None:
        """Download a named corpus ahead of reading it. A flow does so, in order to retry."""

    def execute(self, jobs: Sequence[Job], done: Callable[[], None]) -> list[Output]:
        small = self._helpers.offer(jobs)

        def work(job: Job) -> Output:
            begun = self._begun.pop(job.name, None)
            if begun and not begun.cancel():
                output = begun.result()
            else:
                output = (job.name in small and self._helpers.run(job)) or job.run(self.workspace)
            done()
            return output

        if len(jobs) == 1 or threads() == 1:
            return [work(job) for job in jobs]
        pool = ThreadPoolExecutor(threads())
        try:
            with _without_blas_threads(jobs):
                return list(pool.map(work, jobs))
        finally:
            pool.shutdown(cancel_futures=True)


def _without_blas_threads(jobs: Sequence[Job]) -> AbstractContextManager[object]:
    """The jobs fill every core, and BLAS's own threads would spin beside them."""
    if jobs[0].is_small:
        return nullcontext()
    from threadpoolctl import threadpool_limits

    return cast("AbstractContextManager[object]", threadpool_limits(1, "blas"))


def threads() -> int:
    """One for each core that this process may use, as far as memory allows.

    Polars' count heeds the process's affinity, a container's quota and POLARS_MAX_THREADS.
    """
    return max(1, int(min(pl.thread_pool_size(), _usable_memory() / _BYTES_A_THREAD)))


@functools.cache
def _usable_memory() -> float:
    limits = [math.inf]
    with suppress(AttributeError, ValueError, OSError):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    for path in _MEMORY_LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(Path(path).read_bytes()))
    return min(limits)
