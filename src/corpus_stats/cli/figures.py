"""corpus-stats figures"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from corpus_stats.cli import options


def command(
    corpus: Annotated[str, Argument(help="The name of a corpus that `run` has audited.")],
    output: Annotated[
        Path | None, Option(metavar="DIR", help="Where the files go. Default: figures/CORPUS")
    ] = None,
    workspace: options.Workspace = None,
) -> None:
    """Write a report's tables and charts for a paper.

    Tables are LaTeX and CSV, and charts are PDF and SVG. There is also a paragraph of methods, and
    a section for a dataset card.

    Example: corpus-stats figures mine --output paper/figures
    """
    from corpus_stats.pipeline.figures import write_figures
    from corpus_stats.settings.folders import workspace_folder

    folder = (output or Path("figures", corpus)).expanduser()
    names = write_figures(workspace_folder(workspace), corpus, folder)
    tables, charts = (sum(name.endswith(suffix) for name in names) for suffix in (".csv", ".pdf"))
    print(f"Wrote {tables} tables (.tex, .csv) and {charts} charts (.pdf, .svg) to {folder},")
    print("with methods.tex, methods.txt and dataset-card.md.")
