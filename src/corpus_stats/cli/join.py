"""corpus-stats join"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from corpus_stats.cli import options


def command(
    corpus: Annotated[str, Argument(help="A corpus that has been run.")],
    file: Annotated[Path, Argument(help="Labels, probabilities, logits or scores.")],
    model: Annotated[str | None, Option(help="The model's name. Default: the file's.")] = None,
    split: Annotated[str | None, Option(help="The split, if more than one would fit.")] = None,
    label_names: options.LabelNames = None,
    prediction_column: Annotated[
        str | None, Option(metavar="COLUMN", help="The column of predictions.")
    ] = None,
    id_column: options.IdColumn = None,
    allow_partial: Annotated[
        bool, Option("--allow-partial", help="Accept predictions for only some of the pairs.")
    ] = False,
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

    They are matched by id, else by the two texts, else by position. The same name replaces a model.

    Example: corpus-stats join snli bert.txt --split dev --label-names e,n,c
    """
    given = dict(locals(), name=model or file.stem)

    from corpus_stats.cli.printing import show_outcome
    from corpus_stats.pipeline.join import join_model
    from corpus_stats.settings.base import checked
    from corpus_stats.settings.folders import reports_folder, workspace_folder
    from corpus_stats.settings.model import ModelSettings
    from corpus_stats.workspace.runner import Runner

    settings = checked(ModelSettings, {key: given[key] for key in ModelSettings.model_fields})
    runner = Runner(workspace_folder(workspace))
    show_outcome(join_model(corpus, settings, runner, reports_folder(reports)), open_)
