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
            help="all; counterexamples; hard (the hypothesis-only model fails); balanced (without "
            "each label's most predictable rows); filtered (without the strongest cues); unleaked "
            "(without what training has too); suspect (a sheet of labels to review); a subset "
            "such as top_1000; or a SQL condition."
        ),
    ] = "all",
    split: Annotated[
        str | None, Option(help="Only this split. Default: all; for a repair, the training split.")
    ] = None,
    cue: Annotated[
        list[str] | None, Option(help="Counterexamples to this cue, not to any; repeatable.")
    ] = None,
    keep: Annotated[
        float | None,
        Option(
            metavar="SHARE",
            help="How much to keep. Default: 0.7 for balanced, and 100 rows a split for suspect.",
        ),
    ] = None,
    weights: Annotated[
        bool, Option("--weights", help="Add a weight column that offsets the shortcuts.")
    ] = False,
    against: Annotated[
        Literal["hypothesis", "cues", "both"] | None,
        Option(help="What balanced and --weights aim at. Default: whichever holds more bits."),
    ] = None,
    kind: Annotated[
        list[str] | None,
        Option(
            "--kind",
            metavar="KIND",
            help="A leak for unleaked to drop: same_pair, swapped, near_duplicate, premise or "
            "hypothesis; repeatable. Default: the first three.",
        ),
    ] = None,
    relabel: Annotated[
        Path | None,
        Option(metavar="FILE", help="Apply the verdicts in a sheet that suspect wrote."),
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
    reports: options.Reports = None,
) -> None:
    """Write a subset of a corpus, or a repair with its proof.

    Example: corpus-stats export mine --subset balanced --output mine-balanced.jsonl
    """
    given = dict(locals())

    from corpus_stats.cli.printing import show_lines, show_report
    from corpus_stats.pipeline.export import export
    from corpus_stats.settings.base import checked
    from corpus_stats.settings.export import Export
    from corpus_stats.settings.folders import reports_folder, workspace_folder

    request = checked(Export, {key: given[key] for key in Export.model_fields})
    done = export(corpus, request, workspace_folder(workspace), reports_folder(reports))
    show_lines(done.summary)
    if done.proof:
        show_report(done.proof)
