"""Train a model, and ask any model for its predictions."""

from pathlib import Path
from typing import Unpack

import polars as pl

from corpus_stats.errors import CorpusStatsError, option, require_range
from corpus_stats.formats.writing import suffix_of, write_table
from corpus_stats.kinds import prompts
from corpus_stats.models.function import Function
from corpus_stats.models.kinds import Training, check, train_model
from corpus_stats.models.loading import load_model
from corpus_stats.pipeline.model_pairs import mixed, read_corpus, split_of, train_and_dev
from corpus_stats.pipeline.opening import workspace_at
from corpus_stats.pipeline.outputs import guarded
from corpus_stats.pipeline.probe import predicted
from corpus_stats.predictions.naming import THREE_WAY
from corpus_stats.settings.base import checked, source_names
from corpus_stats.settings.folders import Location
from corpus_stats.settings.options import PredictOptions, ReadingOptions, Recipe, Size, Sources
from corpus_stats.settings.probe import Asking
from corpus_stats.settings.reading import Reading
from corpus_stats.shared_task.container import predict_folder
from corpus_stats.text.languages import spacy_code


def train(
    kind: str,
    corpus: Sources,
    output: str | Path,
    *,
    mix: Sources = (),
    start: Location = None,
    vectors: Location = None,
    size: Size | None = None,
    epochs: int | None = None,
    recipe: Recipe | None = None,
    classifier: str | None = None,
    encoder: str | None = None,
    language: str = "en",
    seed: int = 0,
    workspace: Location = None,
    **reading: Unpack[ReadingOptions],
) -> Path:
    """Train a bow, infersent, lexical or neural model on `split`, and give its folder."""
    require_range("epochs", epochs, 1)
    require_range("seed", seed, 0, 2**32 - 1)
    folder, split = workspace_at(workspace), reading.pop("split", None)
    training = Training(
        kind=kind,
        seed=seed,
        language=spacy_code(language),
        vectors=str(vectors) if vectors else None,
        size=size,
        epochs=epochs,
        start=Path(start) if start else None,
        recipe=recipe,
        classifier=classifier,
        encoder=encoder,
        checkpoints=folder / "checkpoints",
    )
    check(training)
    parts = [train_and_dev(read_corpus(corpus, folder, checked(Reading, reading)), split)]
    parts += [train_and_dev(read_corpus(other, folder)) for other in source_names(mix)]
    train_model(training, *mixed(*parts), Path(output))
    return Path(output)


def predict(
    model: str | Path | Function,
    corpus: Sources | None = None,
    output: Location = None,
    *,
    input: Location = None,
    workspace: Location = None,
    **options: Unpack[PredictOptions],
) -> pl.DataFrame:
    """A model's predictions for `split`, ready for `join`. `label_names` are the model's own.

    With `input`, a folder of shared-task data, `output` is the folder for predictions.txt.
    """
    folder, split = workspace_at(workspace), options.pop("split", None)
    how = checked(Asking, {key: own for key, own in options.items() if key in Asking.model_fields})
    reading = {key: own for key, own in options.items() if key not in Asking.model_fields}
    if input and output and not (corpus or split or reading):
        # A container may write to its output folder alone, so no answers are kept.
        method = load_model(model, how, prompts.of_labels(how.label_names or THREE_WAY, True))
        return predict_folder(method, Path(input), Path(output), folder, how.prompt)
    if input or corpus is None:
        raise CorpusStatsError(
            f"Give either a corpus, with any options for reading it, or {option('input', 'DIR')} "
            f"and {option('output', 'DIR')}."
        )
    with guarded(output, folder, [*source_names(corpus), how.prompt]):
        if output:
            suffix_of(Path(output))  # So that a wrong suffix costs no predictions.
        whole = read_corpus(corpus, folder, checked(Reading, reading), wants_labels=False)
        loaded, predictions = predicted(model, how, whole, split_of(whole, split, "test"), folder)
        if output:
            write_table(predictions, Path(output))
    loaded.finished()
    return predictions
