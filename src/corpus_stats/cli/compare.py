"""corpus-stats compare"""

from typing import Annotated

from typer import Argument, Option

from corpus_stats.cli import options


def command(
    corpora: Annotated[
        list[str],
        Argument(metavar="CORPUS...", help="Two or more corpora, each compared with the first."),
    ],
    name: Annotated[str | None, Option(help="The report's name. Default: A-vs-B.")] = None,
    open_: options.Open = False,
    workspace: options.Workspace = None,
    reports: options.Reports = None,
) -> None:
    """Compare the shortcuts of two or more corpora.

    Example: corpus-stats compare mine mine-filtered
    """
    from corpus_stats.cli.printing import show_lines, show_report
    from corpus_stats.pipeline.compare import compare_corpora
    from corpus_stats.settings.folders import reports_folder, workspace_folder

    folders = workspace_folder(workspace), reports_folder(reports)
    path, findings = compare_corpora(corpora, *folders, name)
    show_lines(findings)
    show_report(path, open_)
