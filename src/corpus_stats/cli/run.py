"""corpus-stats run"""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from corpus_stats.cli import options
from corpus_stats.errors import CorpusStatsError

if TYPE_CHECKING:
    from corpus_stats.settings.study import Study

#: The flags that say where and how to run, not what: these may go with a study file.
_HOW = ("workspace", "reports", "open_", "prefect", "dask")


@options.with_reading_flags
def command(
    sources: Annotated[
        list[str] | None,
        Argument(
            metavar="[SOURCE]...",
            help="Files, a folder or an archive; snli, to download it; or a study.toml. "
            "With none, the bundled demo.",
        ),
    ] = None,
    name: Annotated[str | None, Option(help="The corpus's name. Default: from the source.")] = None,
    split: Annotated[str | None, Option(help="The split's name. Default: from the file.")] = None,
    top: Annotated[
        list[str] | None,
        Option(
            metavar="N|P%", help="A high-overlap subset; repeatable. Default: 10000, 1000, 100."
        ),
    ] = None,
    quick: Annotated[bool, Option("--quick", help="The paper's measures only.")] = False,
    cues: Annotated[Path | None, Option(metavar="FILE", help="Your own cues, in TOML.")] = None,
    language: Annotated[
        str | None, Option(metavar="CODE", help="Such as de or zh; xx splits at punctuation.")
    ] = None,
    reading: options.ReadingFlags = None,
    group_column: Annotated[
        str | None,
        Option(
            metavar="COLUMN",
            help="Rows with one value here belong together. Default: one premise, or one item.",
        ),
    ] = None,
    votes_column: Annotated[str | None, options.column("each annotator's label, as a list")] = None,
    smoothing: Annotated[
        float | None,
        Option(metavar="K", help="Pairs a label added to each n-gram's PMI. Default: 100."),
    ] = None,
    measure: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="Add lexical_distance or syntactic_distance to pair_features.",
        ),
    ] = None,
    parser: Annotated[
        str | None, Option(metavar="PIPELINE", help="The spaCy pipeline for syntactic_distance.")
    ] = None,
    prefect: Annotated[bool, Option("--prefect", help="Run as a Prefect flow.")] = False,
    dask: Annotated[
        str | None, Option(metavar="local|ADDRESS", help="Run the flow's shards on Dask.")
    ] = None,
    open_: options.Open = False,
    workspace: options.Workspace = None,
    reports: options.Reports = None,
) -> None:
    """Measure a corpus's shortcuts, and write its report.

    Exits with 1 if a study's gate is crossed.

    Example: corpus-stats run train.csv test.csv --name mine --open
    """
    settings = {key: value for key, value in locals().items() if key not in _HOW}
    settings |= settings.pop("reading") or {}

    from corpus_stats.cli.printing import show_outcome, show_report
    from corpus_stats.settings.folders import reports_folder, workspace_folder

    study = _study({k: v for k, v in settings.items() if v is not None and v is not False})
    folder = workspace_folder(workspace or study.workspace)
    pages = reports_folder(reports or study.reports)
    if prefect or dask or os.environ.get("PREFECT_API_URL"):
        from corpus_stats.flows.audit import run_as_flow

        outcome = run_as_flow(study, folder, pages, dask)
    else:
        from corpus_stats.pipeline.study_run import run_study
        from corpus_stats.workspace.runner import Runner

        outcome = run_study(study, Runner(folder), pages)
    for corpus in outcome.corpora:
        show_outcome(corpus, open_)
    if outcome.comparison:
        show_report(outcome.comparison, open_)
    for text in outcome.crossed:
        print(f"gate crossed: {text}", file=sys.stderr)
    if outcome.crossed:
        raise typer.Exit(1)


def _study(given: dict[str, Any]) -> "Study":
    from corpus_stats.settings.base import checked
    from corpus_stats.settings.corpus import CorpusSettings
    from corpus_stats.settings.study import Study, load
    from corpus_stats.stages.read import default_name

    sources = given.pop("sources", None) or ["demo"]
    if not any(source.lower().endswith(".toml") for source in sources):
        name = given.get("name") or default_name(sources)
        return Study(corpus=(checked(CorpusSettings, given | {"name": name, "sources": sources}),))
    if len(sources) > 1:
        raise CorpusStatsError("A study file must be the only source.")
    if given:
        raise CorpusStatsError(
            f"With a study file, set {', '.join(given)} in the file, not as a flag."
        )
    return load(Study, Path(sources[0]))
