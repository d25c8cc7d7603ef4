"""`train`: fit a model and save it."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from corpus_stats.cli.options import ReadingFlags, Workspace, with_reading_flags

Vectors = Annotated[
    str | None,
    Option(
        metavar="FILE|NAME",
        help="Word vectors: a GloVe text file or a spaCy pipeline. Default: those that the model "
        "was trained with, or en_core_web_lg for a new one.",
    ),
]
Size = Annotated[
    str | None,
    Option(
        metavar="cpu|paper",
        help="LSTM units in each direction: 128 (cpu) or 2,048 (paper). Default: cpu",
    ),
]
Epochs = Annotated[
    int | None, Option(metavar="N", min=1, help="The most epochs to train for. Default: 20")
]
Recipe = Annotated[
    str | None,
    Option(
        metavar="adam|paper",
        help="How to train. paper uses the authors' optimiser, learning-rate schedule, classifier "
        "and sentence boundary tokens. Default: adam",
    ),
]


@with_reading_flags
def command(
    kind: Annotated[str, Argument(metavar="KIND", help="bow, infersent, lexical or neural.")],
    corpus: Annotated[
        list[str],
        Argument(metavar="CORPUS...", help="Files or a folder, or a name in the workspace."),
    ],
    output: Annotated[Path, Option(metavar="DIR", help="Where the model is saved.")],
    split: Annotated[
        str | None,
        Option(metavar="NAME", help="The split to learn from. Default: train, or the only one."),
    ] = None,
    mix: Annotated[
        list[str] | None,
        Option(metavar="CORPUS", help="Add this corpus's train and dev pairs. Repeatable."),
    ] = None,
    start: Annotated[
        Path | None, Option(metavar="DIR", help="Fine-tune this saved bow or infersent model.")
    ] = None,
    vectors: Vectors = None,
    size: Size = None,
    epochs: Epochs = None,
    recipe: Recipe = None,
    classifier: Annotated[
        str | None,
        Option(metavar="NAME", help="The Hugging Face NLI classifier, if KIND is neural."),
    ] = None,
    encoder: Annotated[
        str | None,
        Option(metavar="NAME", help="The Hugging Face sentence encoder, if KIND is neural."),
    ] = None,
    language: Annotated[str, Option(metavar="CODE", help="The language of the texts.")] = "en",
    seed: Annotated[int, Option(metavar="N", min=0, max=2**32 - 1, help="The random seed.")] = 0,
    reading: ReadingFlags = None,
    workspace: Workspace = None,
) -> None:
    """Train a model on a corpus.

    If the training of a bow or infersent model is interrupted, the same command resumes it.

    Example: corpus-stats train infersent train.jsonl dev.jsonl --output my-model
    """
    from corpus_stats.models.kinds import Training, check, train_model
    from corpus_stats.pipeline.model_pairs import mixed, read_corpus, train_and_dev
    from corpus_stats.settings.base import checked
    from corpus_stats.settings.folders import workspace_folder
    from corpus_stats.settings.reading import Reading
    from corpus_stats.text.languages import spacy_code

    folder = workspace_folder(workspace)
    training = Training(
        kind=kind,
        seed=seed,
        language=spacy_code(language),
        vectors=vectors,
        size=size,
        epochs=epochs,
        start=start,
        recipe=recipe,
        classifier=classifier,
        encoder=encoder,
        checkpoints=folder / "checkpoints",
    )
    check(training)
    parts = [train_and_dev(read_corpus(corpus, folder, checked(Reading, reading or {})), split)]
    parts += [train_and_dev(read_corpus([other], folder)) for other in mix or []]
    train_model(training, *mixed(*parts), output)
    print(f"Saved the {kind} model in {output}")
