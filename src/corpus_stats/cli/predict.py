"""`predict`: write a model's predictions."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from corpus_stats.cli.options import ReadingFlags, Workspace, with_reading_flags
from corpus_stats.cli.train import Vectors

Prompt = Annotated[
    Path | None,
    Option(
        metavar="FILE", help="A prompt for a language model, with {premise} and {hypothesis} in it."
    ),
]
Windows = Annotated[
    bool,
    Option("--windows", help="Read a long premise in overlapping windows, without truncating it."),
]
OutputNames = Annotated[
    str | None,
    Option(metavar="A,B,C", help="The model's labels in order, if it does not name them."),
]


@with_reading_flags
def command(
    model: Annotated[
        str,
        Argument(
            metavar="MODEL",
            help="A folder that `train` saved, a Hugging Face name or folder, or module:function.",
        ),
    ],
    output: Annotated[
        Path,
        Option(metavar="FILE", help="Its suffix sets the format. With --input, it is a folder."),
    ],
    corpus: Annotated[
        list[str] | None,
        Argument(metavar="[CORPUS...]", help="Files or a folder, or a name in the workspace."),
    ] = None,
    split: Annotated[
        str | None,
        Option(metavar="NAME", help="The split to predict. Default: test, or the only one."),
    ] = None,
    input_: Annotated[
        Path | None,
        Option("--input", metavar="DIR", help="A folder of shared-task files, in place of CORPUS."),
    ] = None,
    vectors: Vectors = None,
    label_names: OutputNames = None,
    prompt: Prompt = None,
    windows: Windows = False,
    reading: ReadingFlags = None,
    workspace: Workspace = None,
) -> None:
    """Write a model's predictions, ready for `join`.

    Example: corpus-stats predict cross-encoder/nli-deberta-v3-xsmall test.jsonl --output p.jsonl
    """
    from tempfile import TemporaryDirectory

    import polars as pl

    from corpus_stats.errors import CorpusStatsError
    from corpus_stats.formats.writing import write_table
    from corpus_stats.models.loading import load_model
    from corpus_stats.pipeline.model_pairs import read_corpus, split_of
    from corpus_stats.pipeline.outputs import guarded
    from corpus_stats.schema import CONTRADICTION, ENTAILMENT, NEUTRAL, in_label_order
    from corpus_stats.settings.base import checked
    from corpus_stats.settings.folders import workspace_folder
    from corpus_stats.settings.reading import Reading

    names = [name.strip() for name in label_names.split(",")] if label_names else None
    opened = partial(load_model, model, vectors, names, prompt=prompt, windows=windows)
    if input_ and not (corpus or split or reading):
        from corpus_stats.shared_task.container import predict_folder
        from corpus_stats.shared_task.predictions import FILE_NAME

        # A container may write to its output folder alone, so no answers are kept.
        method = opened(labels=(ENTAILMENT, NEUTRAL, CONTRADICTION))
        with guarded(output / FILE_NAME, workspace_folder(workspace), [prompt]):
            print(f"Wrote {predict_folder(method, input_, output)}")
        return
    if input_ or not corpus:
        raise CorpusStatsError(
            "Give either a CORPUS, with any flags for reading it, or --input DIR."
        )
    folder = workspace_folder(workspace)
    with guarded(output, folder, [*corpus, prompt]):
        with TemporaryDirectory() as scratch:  # So that a wrong suffix costs no predictions.
            write_table(pl.DataFrame({"predicted": [""]}), Path(scratch, output.name))
        whole = read_corpus(corpus, folder, checked(Reading, reading or {}), wants_labels=False)
        pairs = split_of(whole, split, "test")
        ids = [] if pairs["pair_id"].has_nulls() else ["pair_id"]
        labels = in_label_order(whole["label"].drop_nulls().unique())
        predictions = opened(labels=labels, workspace=folder).predict(pairs)
        write_table(pairs.select(*ids, "premise", "hypothesis").hstack(predictions), output)
    print(f"Wrote {len(pairs):,} predictions to {output}")
