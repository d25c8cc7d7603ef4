"""The pipeline's jobs as Prefect tasks."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path
from socket import gethostname
from typing import Any

from prefect import task
from prefect.cache_policies import NO_CACHE
from prefect.context import FlowRunContext
from prefect.futures import PrefectFuture
from prefect.task_runners import ThreadPoolTaskRunner

from corpus_stats.corpora.named import located
from corpus_stats.errors import CorpusStatsError, DownloadError, front_end
from corpus_stats.version import VERSION
from corpus_stats.workspace.cache import Job, Output
from corpus_stats.workspace.files import make_folder
from corpus_stats.workspace.runner import Runner, threads


class _Sealed:
    """Keeps Prefect from walking through a job's arguments, and from copying them."""

    def __init__(self, job: Job) -> None:
        self.job, self.version, self.command_line = job, VERSION, front_end.command_line

    def run(self, workspace: Path) -> Output:
        """A method sees its worker's globals, where a task's function brings the client's along."""
        if self.version != VERSION:  # Its results would be kept as those of the run's version.
            raise CorpusStatsError(
                f"The worker on {gethostname()} has corpus-stats {VERSION}, and this run has "
                f"{self.version}. Install one version on every machine."
            )
        if not (workspace / "cache").is_dir():
            raise CorpusStatsError(
                f"The worker on {gethostname()} cannot see the workspace {workspace}. Put it on a "
                "file system that every machine has under the same path."
            )
        front_end.command_line = self.command_line
        return self.job.run(workspace)


# The workspace's keys do the caching: Prefect's would not notice that a file has changed.
@task(cache_policy=NO_CACHE, persist_result=False)
def _run_job(sealed: _Sealed, workspace: Path) -> Output:
    return sealed.run(workspace)


def _worth_retrying(_task: Any, _run: Any, state: Any) -> bool:
    return isinstance(state.result(raise_on_failure=False), DownloadError)


@task(
    name="download",
    cache_policy=NO_CACHE,
    persist_result=False,
    retries=3,
    retry_delay_seconds=[2, 10, 30],
    retry_condition_fn=_worth_retrying,
)
def _download(source: str) -> None:
    located(source)


def inside_a_flow() -> bool:
    return FlowRunContext.get() is not None


class CallersTaskRunner(ThreadPoolTaskRunner[Any]):
    """Gives a subflow the running task runner of its parent, so that one cluster serves both."""

    def __enter__(self) -> Any:
        parent = FlowRunContext.get()
        return parent.task_runner if parent else super().__enter__()


class PrefectRunner(Runner):
    """Runs each job as a task of the current flow, on that flow's task runner."""

    def ahead(self, jobs: Iterable[Job]) -> Any:
        """Every job is to be a task, so none is begun outside one."""
        return nullcontext()

    def fetch(self, source: str) -> None:
        _download(source)

    def execute(self, jobs: Sequence[Job], done: Callable[[], None]) -> list[Output]:
        context = FlowRunContext.get()
        local = context is None or isinstance(context.task_runner, ThreadPoolTaskRunner)
        # Prefect's own pool would start every shard at once, and hold them all in memory.
        most = threads() if local else len(jobs)
        running: deque[PrefectFuture[Output]] = deque()
        outputs = []
        make_folder(self.workspace / "cache")

        def finish_one() -> None:
            outputs.append(running.popleft().result())
            done()

        try:
            for job in jobs:
                if len(running) == most:
                    finish_one()
                named = _run_job.with_options(name=job.stage.name, task_run_name=job.name[:-24])
                running.append(named.submit(_Sealed(job), self.workspace))
            while running:
                finish_one()
        except Exception:
            for future in running:  # No task may outlive the corpus's lock.
                future.wait()
            raise
        return outputs
