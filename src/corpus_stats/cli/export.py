"""corpus-stats export"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from corpus_stats.cli import options


def command(
    corpus: Annotated[str, Argument(help="The name of a corpus that `run` has audited.")],
    output: Annotated[
        Path, Option(metavar="FILE", help="Ends in .jsonl, .json, .csv, .tsv, .parquet or .xlsx.")
    ],
    subset: Annotated[
        str,
        Option(
            help="The rows to write: all; counterexamples (where a cue misleads); hard (where the "
            "hypothesis-only model fails); balanced (without each label's most predictable rows); "
            "filtered (without the strongest cues); unleaked (without rows that leak from the "
            "training split); suspect (a sheet of labels to review); a high-overlap subset such "
            "as top_1000; or a SQL condition."
        ),
    ] = "all",
    split: Annotated[
        str | None, Option(help="Only this split. Default: all; for a repair, the training split.")
    ] = None,
    cue: Annotated[
        list[str] | None,
        Option(help="With --subset counterexamples, use only this cue. Repeatable."),
    ] = None,
    keep: Annotated[
        float | None,
        Option(
            metavar="SHARE",
            help="The share of rows to keep. Default: 0.7 for balanced, and 100 rows of each "
            "split for suspect.",
        ),
    ] = None,
    weights: Annotated[
        bool, Option("--weights", help="Add a weight column that offsets the shortcuts.")
    ] = False,
    against: Annotated[
        Literal["hypothesis", "cues", "both"] | None,
        Option(
            help="The shortcut for --subset balanced or --weights to weaken. Default: the "
            "hypothesis or the cues, whichever gives more of the label away."
        ),
    ] = None,
    kind: Annotated[
        list[str] | None,
        Option(
            "--kind",
            metavar="KIND",
            help="A kind of leak for --subset unleaked to drop: same_pair, swapped, "
            "near_duplicate, premise or hypothesis. Repeatable. Default: the first three.",
        ),
    ] = None,
    relabel: Annotated[
        Path | None,
        Option(metavar="FILE", help="Correct labels from a filled-in sheet of --subset suspect."),
    ] = None,
    max_z: Annotated[
        float, Option(min=1, help="With --subset filtered, the highest z-score an n-gram may keep.")
    ] = 8.0,
    min_keep: Annotated[
        float,
        Option(min=0.01, max=1, help="With --subset filtered, the least share of pairs to keep."),
    ] = 0.65,
    layout: Annotated[
        Literal["original", "aqua", "aqua-public", "aqua-unscored"],
        Option(
            help="The columns to write: the corpus's own (original), or the shared task's (aqua). "
            "aqua-public leaves out the sources, and aqua-unscored the scores too.",
        ),
    ] = "original",
    workspace: options.Workspace = None,
    reports: options.Reports = None,
) -> None:
    """Write a subset of a corpus, or a repaired version.

    A repair weakens the shortcuts, and comes with a report on whether it worked.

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
