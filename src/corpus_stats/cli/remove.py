"""corpus-stats remove"""

from typing import Annotated

from typer import Argument, Option

from corpus_stats.cli import options
from corpus_stats.errors import CorpusStatsError


def command(
    corpus: Annotated[
        str | None, Argument(help="The corpus to remove, or to remove a model or old results from.")
    ] = None,
    model: Annotated[str | None, Option(help="Remove only this model.")] = None,
    split: Annotated[str | None, Option(help="Remove the model from this split only.")] = None,
    old: Annotated[
        bool,
        Option(
            "--old",
            help="Remove only earlier results, and cached work that no corpus uses.",
        ),
    ] = False,
    workspace: options.Workspace = None,
    reports: options.Reports = None,
) -> None:
    """Remove a corpus, a model, or old results.

    Your source files are never touched.

    Example: corpus-stats remove snli --model bert
    """
    from corpus_stats.pipeline import removal
    from corpus_stats.settings.folders import reports_folder, workspace_folder

    folder, pages = workspace_folder(workspace), reports_folder(reports)
    if (old and model) or (split and not model):
        raise CorpusStatsError("--split needs --model, and neither can be used with --old.")
    if old:
        print(removal.remove_old(folder, corpus))
    elif corpus is None:
        raise CorpusStatsError("Name a corpus, or pass --old. `corpus-stats list` shows them.")
    elif model:
        from corpus_stats.pipeline.join import remove_model
        from corpus_stats.workspace.runner import Runner

        remove_model(corpus, model, split, Runner(folder), pages)
        print(f"Removed {model} from {corpus}.")
    else:
        print(removal.remove_corpus(folder, corpus, pages))
