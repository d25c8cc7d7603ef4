"""corpus-stats export"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from corpus_stats.cli import options


def command(
    corpus: Annotated[str, Argument(help="A corpus that has been run.")],
    output: Annotated[
        Path, Option(metavar="FILE", help="Ends in .jsonl, .json, .csv, .tsv, .parquet or .xlsx.")
    ],
    subset: Annotated[
        str,
        Option(
            help="all; counterexamples; hard (the hypothesis-only model fails); filtered (without "
            "the strongest cues); a subset such as top_1000; or a SQL condition."
        ),
    ] = "all",
    split: Annotated[
        str | None, Option(help="Only this split. Default: all; for filtered, the training split.")
    ] = None,
    cue: Annotated[
        list[str] | None, Option(help="Counterexamples to this cue, not to any; repeatable.")
    ] = None,
    max_z: Annotated[float, Option(min=1, help="Filter until no n-gram's z is above this.")] = 8.0,
    min_keep: Annotated[
        float, Option(min=0.01, max=1, help="Stop filtering when this share of the pairs is left.")
    ] = 0.65,
    layout: Annotated[
        Literal["original", "aqua", "aqua-public", "aqua-unscored"],
        Option(
            help="The corpus's own columns, or the shared task's: its master file, without the "
            "sources, or without the scores too.",
        ),
    ] = "original",
    workspace: options.Workspace = None,
) -> None:
    """Write a subset of a corpus as a corpus.

    Example: corpus-stats export mine --subset filtered --output mine-filtered.jsonl
    """
    from corpus_stats.cli.printing import show_lines
    from corpus_stats.pipeline.export import Export, export
    from corpus_stats.settings.folders import workspace_folder

    request = Export(corpus, output, subset, split, tuple(cue or ()), layout, max_z, min_keep)
    show_lines(export(request, workspace_folder(workspace)))
