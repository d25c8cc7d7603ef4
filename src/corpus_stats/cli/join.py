"""corpus-stats join"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from corpus_stats.cli import options


def command(
    corpus: Annotated[str, Argument(help="The name of a corpus that `run` has audited.")],
    file: Annotated[
        list[Path],
        Argument(help="One file for each model: labels, answers, probabilities, logits or scores."),
    ],
    model: Annotated[
        str | None,
        Option(help="The model's name, or a prefix with several files. Default: the file's name."),
    ] = None,
    family: Annotated[
        str | None, Option(metavar="NAME", help="Report the files together, as seeds of one model.")
    ] = None,
    split: Annotated[str | None, Option(help="The split, if more than one would fit.")] = None,
    label_names: options.LabelNames = None,
    prediction_column: Annotated[
        str | None, Option(metavar="COLUMN", help="The column of predictions.")
    ] = None,
    id_column: options.IdColumn = None,
    allow_partial: Annotated[
        bool, Option("--allow-partial", help="Accept predictions for only some of the pairs.")
    ] = False,
    extract: Annotated[
        str | None,
        Option(
            metavar="REGEX",
            help="Take the answer from a text: the first group of this pattern's last match.",
        ),
    ] = None,
    map_: Annotated[
        list[str] | None,
        Option(
            "--map",
            metavar="FROM=TO",
            help="Read the answer FROM as the label TO. * matches other answers. Repeatable.",
        ),
    ] = None,
    unparsed: Annotated[
        str | None,
        Option(
            metavar="wrong|skip",
            help="Count answers that name no label as wrong, or leave them out.",
        ),
    ] = None,
    answer_form: options.AnswerForm = None,
    encoding: options.Encoding = None,
    separator: options.Separator = None,
    quoting: options.Quoting = None,
    header: options.Header = None,
    sheet: options.Sheet = None,
    open_: options.Open = False,
    workspace: options.Workspace = None,
    reports: options.Reports = None,
) -> None:
    """Add a model's predictions to a corpus's report.

    Rows are matched to pairs by id, or failing that by their two texts, or by position. Joining
    under a name that is already in use replaces that model.

    Example: corpus-stats join snli seed*.txt --family bert --split dev --label-names e,n,c
    """
    given = dict(locals(), map=map_)

    from corpus_stats.cli.printing import show_outcome
    from corpus_stats.pipeline.join import join_files
    from corpus_stats.settings.folders import reports_folder, workspace_folder
    from corpus_stats.settings.model import ModelSettings
    from corpus_stats.workspace.runner import Runner

    shared = {key: given[key] for key in ModelSettings.model_fields.keys() - {"name", "file"}}
    runner = Runner(workspace_folder(workspace))
    outcome = join_files(corpus, file, model, shared, runner, reports_folder(reports))
    show_outcome(outcome, open_, only_new=True)
