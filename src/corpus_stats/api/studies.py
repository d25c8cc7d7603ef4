"""Run a corpus or a study: here, as a Prefect flow, or on a schedule."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

from corpus_stats.api.audits import Audit
from corpus_stats.api.running import in_a_flow
from corpus_stats.errors import CorpusStatsError, option, require_range
from corpus_stats.pipeline.study_run import StudyRun, is_study_file, planned
from corpus_stats.settings.folders import Location
from corpus_stats.settings.options import CorpusOptions
from corpus_stats.settings.study import Study, load


@dataclass(frozen=True)
class Results:
    audits: dict[str, Audit]
    comparison: Path | None
    crossed: list[str]


def run(
    source: Any = None,
    *,
    prefect: bool = False,
    dask: str | None = None,
    **options: Unpack[CorpusOptions],
) -> Results:
    """Run a study file, or whatever `audit` takes. `dask` is "local" or a scheduler's address."""
    study = planned(source, options)
    if prefect or dask:
        from corpus_stats.flows.audit import run_as_flow

        run_as_flow(study, dask)
    elif in_a_flow():
        from corpus_stats.flows.steps import take_steps

        take_steps(study)
    else:
        with study.locked():
            study.ingest()
            study.report()
    audits = (Audit(outcome, study.runner.workspace, study.reports) for outcome in study.outcomes)
    return Results({own.name: own for own in audits}, study.comparison, study.crossed)


def audit(source: Any = None, **options: Unpack[CorpusOptions]) -> Audit:
    """Measure one corpus and write its report, in place of any of that name.

    `source` is a path, several, "snli", a Polars, pandas or Arrow table, a Hugging Face Dataset
    or DatasetDict, or a dict of split names to tables; None is the demo.
    """
    if is_study_file(source):
        raise CorpusStatsError("audit takes one corpus. Run a study with `corpus_stats.run`.")
    (result,) = run(source, **options).audits.values()
    return result


def schedule(
    study: str | Path,
    *,
    cron: str | None = None,
    every: float | None = None,
    timezone: str = "UTC",
    workspace: Location = None,
    reports: Location = None,
) -> None:
    """Run a study file by a cron expression, or `every` so many seconds, until interrupted."""
    if (cron is None) == (every is None):
        raise CorpusStatsError(f"Give either {option('cron')} or {option('every')}.")
    require_range("every", every, 1)
    first = StudyRun(load(Study, path := Path(study).expanduser().absolute()), workspace, reports)

    from corpus_stats.flows.schedule import serve
    from corpus_stats.flows.timetable import timetable

    serve(path, timetable(cron, every, timezone), first.runner.workspace, first.reports)
