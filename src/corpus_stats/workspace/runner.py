"""Who runs the jobs. The pipeline hands them to a runner and does not know where they go."""

import functools
import math
import os
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import cast

import polars as pl

from corpus_stats.messages import progress
from corpus_stats.workspace.cache import Job, Output
from corpus_stats.workspace.helper import Helper

#: What a thread may need for one shard's work.
_BYTES_A_THREAD = 700 * 2**20
#: With fewer, a helper would take longer to start than it saves.
_SPLITS_A_HELPER = 8
#: Where Linux states a container's limit on memory, in the two versions of its control groups.
_MEMORY_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


class Runner:
    """Runs jobs on threads of this process. Prefect's runner overrides `execute`."""

    def __init__(self, workspace: Path) -> None:
        self.workspace = workspace
        #: How many jobs of each stage were computed, not found in the cache.
        self.computed: Counter[str] = Counter()
        #: The name of every job so far, computed or not.
        self.jobs: list[str] = []
        self._begun: dict[str, Future[Output]] = {}
        self._helpers: list[Helper] = []
        self._idle: deque[Helper] = deque()
        self._most_helpers = 0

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
            # From the last, since `execute` will start from the first.
            for job in [*jobs][::-1] if threads() > 1 else ():
                self._begun[job.name] = spare.submit(job.run, self.workspace)
            yield
        finally:
            spare.shutdown(cancel_futures=True)
            self._begun.clear()

    @contextmanager
    def helped(self, splits: int) -> Iterator[None]:
        """In this block, processes may share in the small jobs of so many splits."""
        self._most_helpers = min(threads() - 1, splits // _SPLITS_A_HELPER)
        try:
            yield
        finally:
            for helper in self._helpers:
                helper.close()
            self._helpers, self._idle, self._most_helpers = [], deque(), 0

    def fetch(self, source: str) -> None:
        """Download a named corpus ahead of reading it. A flow does so, in order to retry."""

    def execute(self, jobs: Sequence[Job], done: Callable[[], None]) -> list[Output]:
        small = self._for_helpers(jobs)

        def work(job: Job) -> Output:
            begun = self._begun.pop(job.name, None)
            output = begun.result() if begun and not begun.cancel() else None
            output = output or (job.name in small and self._helped(job)) or job.run(self.workspace)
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

    def _for_helpers(self, jobs: Sequence[Job]) -> set[str]:
        """The small jobs that are still to do. The first time that they are many, start helpers."""
        cache = self.workspace / "cache"
        jobs = jobs if self._most_helpers else ()
        small = [job for job in jobs if job.is_small and not (cache / job.name).exists()]
        if len(small) < _SPLITS_A_HELPER:
            return set()
        with suppress(OSError):
            while len(self._helpers) < self._most_helpers:
                self._helpers.append(Helper(small[0], self._idle.append))
        return {job.name for job in small}

    def _helped(self, job: Job) -> Output | None:
        try:
            helper = self._idle.pop()
        except IndexError:
            return None
        try:
            return helper.run(job, self.workspace)
        finally:
            self._idle.append(helper)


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
