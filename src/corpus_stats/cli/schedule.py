"""corpus-stats schedule"""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from corpus_stats.cli import options
from corpus_stats.errors import CorpusStatsError


def command(
    study: Annotated[Path, Argument(help="A study.toml. It is read afresh at each run.")],
    cron: Annotated[
        str | None, Option(metavar="EXPR", help="When to run, as a cron expression.")
    ] = None,
    every: Annotated[
        float | None, Option(metavar="SECONDS", min=1, help="Run at this interval instead.")
    ] = None,
    timezone: Annotated[str, Option(metavar="ZONE", help="The time zone of --cron.")] = "UTC",
    workspace: options.Workspace = None,
    reports: options.Reports = None,
) -> None:
    """Run a study on a schedule, until stopped.

    It uses the Prefect server at $PREFECT_API_URL, or else starts one on this machine only.

    Example: corpus-stats schedule study.toml --cron "0 2 * * *"
    """
    from corpus_stats.settings.folders import reports_folder, workspace_folder
    from corpus_stats.settings.study import Study, load

    if (cron is None) == (every is None):
        raise CorpusStatsError("Give either --cron or --every.")
    settings = load(Study, study)

    from corpus_stats.flows.schedule import serve
    from corpus_stats.flows.timetable import timetable

    folder = workspace_folder(workspace or settings.workspace)
    pages = reports_folder(reports or settings.reports)
    with suppress(KeyboardInterrupt):
        serve(study.absolute(), timetable(cron, every, timezone), folder, pages)
