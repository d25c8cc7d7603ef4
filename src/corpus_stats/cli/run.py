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
            help="The corpus's files, folder or archive; snli, to download SNLI; or a study file "
            "(.toml). Default: the bundled demo.",
        ),
    ] = None,
    name: Annotated[str | None, Option(help="The corpus's name. Default: from the source.")] = None,
    split: Annotated[str | None, Option(help="The split's name. Default: from the file.")] = None,
    top: Annotated[
        list[str] | None,
        Option(
            metavar="N|P%",
            help="Also report on this many of the pairs with the highest word overlap. "
            "Repeatable. Default: 10000, 1000, 100.",
        ),
    ] = None,
    quick: Annotated[
        bool, Option("--quick", help="Measure only word overlap, antonyms and negation.")
    ] = False,
    cues: Annotated[
        Path | None, Option(metavar="FILE", help="A TOML file of your own cues.")
    ] = None,
    language: Annotated[
        str | None,
        Option(
            metavar="CODE",
            help="The texts' language, such as de or zh. xx splits at spaces and punctuation, and "
            "chars by character.",
        ),
    ] = None,
    reading: options.ReadingFlags = None,
    group_column: Annotated[
        str | None,
        Option(
            metavar="COLUMN",
            help="Rows with the same value in this column are not treated as independent. "
            "Default: rows with the same premise, or of the same item.",
        ),
    ] = None,
    votes_column: Annotated[str | None, options.column("each annotator's label, as a list")] = None,
    smoothing: Annotated[
        float | None,
        Option(metavar="K", help="The add-K smoothing of the n-grams' PMI. Default: 100."),
    ] = None,
    measure: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="Add lexical_distance or syntactic_distance to the pair_features view.",
        ),
    ] = None,
    parser: Annotated[
        str | None, Option(metavar="PIPELINE", help="The spaCy pipeline for syntactic_distance.")
    ] = None,
    prefect: Annotated[bool, Option("--prefect", help="Run as a Prefect flow.")] = False,
    dask: Annotated[
        str | None,
        Option(
            metavar="local|ADDRESS",
            help="Run as a Prefect flow, on a local Dask cluster or the one at ADDRESS.",
        ),
    ] = None,
    open_: options.Open = False,
    workspace: options.Workspace = None,
    reports: options.Reports = None,
) -> None:
    """Measure a corpus's shortcuts, and write its report.

    Exits with 1 if the corpus crosses a threshold in a study file's [corpus.gate] table.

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
