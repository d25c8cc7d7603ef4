"""`predict`: write a model's predictions."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from corpus_stats.cli.options import Workspace
from corpus_stats.cli.train import Vectors


def command(
    model: Annotated[
        str,
        Argument(
            metavar="MODEL",
            help="A folder that `train` saved, or a Hugging Face classifier's name or folder.",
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
    label_names: Annotated[
        str | None,
        Option(metavar="A,B,C", help="A Hugging Face model's labels, if its config lacks them."),
    ] = None,
    workspace: Workspace = None,
) -> None:
    """Write a model's predictions, ready for `join`.

    Example: corpus-stats predict cross-encoder/nli-deberta-v3-xsmall test.jsonl --output p.jsonl
    """
    from corpus_stats.errors import CorpusStatsError
    from corpus_stats.formats.writing import write_table
    from corpus_stats.models.kinds import load_model
    from corpus_stats.pipeline.model_pairs import read_corpus, refuse_to_replace, split_of
    from corpus_stats.settings.folders import workspace_folder

    names = [name.strip() for name in label_names.split(",")] if label_names else None
    if input_ and not corpus and not split:
        from corpus_stats.shared_task.container import predict_folder

        print(f"Wrote {predict_folder(load_model(model, vectors, names), input_, output)}")
        return
    if input_ or not corpus:
        raise CorpusStatsError("Give either a CORPUS, with any --split, or --input DIR.")
    refuse_to_replace(output, corpus, workspace_folder(workspace))
    pairs = split_of(read_corpus(corpus, workspace_folder(workspace)), split, "test")
    ids = [] if pairs["pair_id"].has_nulls() else ["pair_id"]
    predictions = load_model(model, vectors, names).predict(pairs)
    write_table(pairs.select(*ids, "premise", "hypothesis").hstack(predictions), output)
    print(f"Wrote {len(pairs):,} predictions to {output}")
