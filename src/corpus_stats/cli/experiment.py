"""`experiment`: run one of the paper's experiments."""

from typing import Annotated

from typer import Argument, Option

from corpus_stats.cli.generate import Parser, Vocabulary
from corpus_stats.cli.options import LabelNames, Open, Reports, Workspace
from corpus_stats.cli.predict import Prompt
from corpus_stats.cli.printing import show_report
from corpus_stats.cli.train import Epochs, Size, Vectors


def command(
    name: Annotated[
        str,
        Argument(
            metavar="NAME",
            help="diagnose, fine-tune, retrain, zero-shot, type-violation or biased-exposure.",
        ),
    ],
    corpus: Annotated[
        list[str] | None,
        Option(
            metavar="SOURCE",
            help="The corpus to train the paper's models on: a folder, a name in the workspace, or "
            "a file (repeat the flag for train, dev and test).",
        ),
    ] = None,
    model: Annotated[
        list[str] | None,
        Option(
            metavar="MODEL",
            help="Your own model, as `predict` takes it. Repeatable. In fine-tune and "
            "biased-exposure, the saved bow or infersent to start from.",
        ),
    ] = None,
    prompt: Prompt = None,
    suite: Annotated[
        str | None,
        Option(
            metavar="SOURCE",
            help="Your own minimal pairs, like the paper's Comparisons set, to train and test on. "
            "Default: generated ones.",
        ),
    ] = None,
    predictions: Annotated[
        list[str] | None,
        Option(
            metavar="[NAME=]FILE",
            help="Predictions for --suite that were made elsewhere. Repeatable; FILE may hold a *.",
        ),
    ] = None,
    label_names: LabelNames = None,
    split: Annotated[
        str | None,
        Option(metavar="NAME", help="The suite's or the corpus's split to test on. Default: test"),
    ] = None,
    vocabulary: Vocabulary = None,
    parser: Parser = None,
    vectors: Vectors = None,
    size: Size = None,
    epochs: Epochs = None,
    recipe: Annotated[
        str | None,
        Option(
            metavar="paper|adam",
            help="How to train, as for `train`. Default: paper; a fine-tuned --model keeps its own",
        ),
    ] = None,
    forms: Annotated[
        str | None,
        Option(
            metavar="paper|table-1", help="The forms of premise, as for `generate`. Default: paper"
        ),
    ] = None,
    seed: Annotated[
        list[int] | None,
        Option(metavar="N", help="A seed for training. Repeat it to see the spread. Default: 0"),
    ] = None,
    prefect: Annotated[bool, Option("--prefect", help="Run as a Prefect flow.")] = False,
    open_: Open = False,
    workspace: Workspace = None,
    reports: Reports = None,
) -> None:
    """Repeat one of the paper's experiments.

    The results are shown beside the paper's own.

    Example: corpus-stats experiment zero-shot --corpus snli
    """
    import os

    from corpus_stats.experiments.run import run_experiment
    from corpus_stats.experiments.settings import ExperimentSettings
    from corpus_stats.settings.base import checked
    from corpus_stats.settings.folders import reports_folder, workspace_folder
    from corpus_stats.workspace.runner import Runner

    values = {
        "name": name,
        "corpus": corpus,
        "model": model,
        "prompt": prompt,
        "suite": suite,
        "predictions": predictions,
        "label_names": label_names,
        "split": split,
        "vocabulary": vocabulary,
        "parser": parser,
        "vectors": vectors,
        "size": size,
        "epochs": epochs,
        "seed": seed,
        "recipe": recipe,
        "forms": forms,
    }
    settings = checked(ExperimentSettings, values)
    folder, pages = workspace_folder(workspace), reports_folder(reports)
    if prefect or os.environ.get("PREFECT_API_URL"):
        from corpus_stats.flows.experiments import run_as_flow

        finished = run_as_flow(settings, folder, pages)
    else:
        finished = run_experiment(settings, Runner(folder), pages)
    print(finished.markdown())
    show_report(finished.report, open_)
