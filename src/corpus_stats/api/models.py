"""The jobs that need no audit: generate pairs, train a model, predict, and experiment."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Unpack

import polars as pl

from corpus_stats.api.running import runner_for
from corpus_stats.errors import CorpusStatsError, option, require_range
from corpus_stats.experiments.settings import ExperimentSettings
from corpus_stats.experiments.suites import generate as suites
from corpus_stats.experiments.suites.vocabulary import coverage, drawn_from
from corpus_stats.formats.writing import write_table
from corpus_stats.messages import log
from corpus_stats.models.function import Function
from corpus_stats.models.kinds import Training, check, train_model
from corpus_stats.models.loading import load_model
from corpus_stats.pipeline.model_pairs import (
    mixed,
    read_corpus,
    split_of,
    train_and_dev,
    training_text,
)
from corpus_stats.pipeline.outputs import guarded
from corpus_stats.schema import CONTRADICTION, ENTAILMENT, NEUTRAL, SIDES, in_label_order
from corpus_stats.settings.base import checked, source_names, split_names
from corpus_stats.settings.folders import Location, reports_folder, workspace_folder
from corpus_stats.settings.options import (
    ExperimentOptions,
    Forms,
    ReadingOptions,
    Recipe,
    Size,
    Sources,
)
from corpus_stats.settings.reading import Reading
from corpus_stats.shared_task.container import predict_folder
from corpus_stats.shared_task.predictions import FILE_NAME
from corpus_stats.text.languages import spacy_code

if TYPE_CHECKING:
    from corpus_stats.experiments.run import Finished


@dataclass(frozen=True)
class Suite:
    pairs: pl.DataFrame
    #: By split, how many of its words the `vocabulary` corpus has, and how many it has in all.
    coverage: dict[str, tuple[int, int]]


def generate(
    suite: str,
    output: Location = None,
    *,
    seed: int = 0,
    forms: Forms = "paper",
    vocabulary: Location = None,
    parser: str | None = None,
    workspace: Location = None,
) -> Suite:
    """Minimal pairs that no bag of words can solve, written to `output` too if there is one."""
    corpus, folder, words = option("vocabulary"), workspace_folder(workspace), None
    if parser and not vocabulary:
        raise CorpusStatsError(f"{option('parser')} goes with {corpus}. Give both or neither.")
    with guarded(output, folder, [vocabulary]):
        if vocabulary:
            words = drawn_from(training_text(read_corpus(vocabulary, folder)), parser)
        pairs = suites.generate(suite, seed, words, forms)
        if output:
            write_table(pairs, Path(output))
    if suite == "zero-shot" and not words:
        log.info("To check the held-out words against your training data, give %s.", corpus)
    splits = pairs.partition_by("split")
    return Suite(pairs, {s["split"][0]: coverage(s, words.seen) for s in splits if words})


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
    folder, split = workspace_folder(workspace), reading.pop("split", None)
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
    vectors: str | None = None,
    prompt: Location = None,
    windows: bool = False,
    workspace: Location = None,
    **reading: Unpack[ReadingOptions],
) -> pl.DataFrame:
    """A model's predictions for `split`, ready for `join`. `label_names` are the model's own.

    With `input`, a folder of shared-task data, `output` is the folder for predictions.txt.
    """
    folder, split = workspace_folder(workspace), reading.pop("split", None)
    names, asked = split_names(reading.pop("label_names", None)), Path(prompt) if prompt else None
    load = partial(load_model, model, vectors, names, prompt=asked, windows=windows)
    if input and output and not (corpus or split or reading):
        # A container may write to its output folder alone, so no answers are kept.
        method = load(labels=(ENTAILMENT, NEUTRAL, CONTRADICTION))
        with guarded(Path(output, FILE_NAME), folder, [prompt]):
            return predict_folder(method, Path(input), Path(output))
    if input or corpus is None:
        raise CorpusStatsError(
            f"Give either a corpus, with any options for reading it, or {option('input', 'DIR')} "
            f"and {option('output', 'DIR')}."
        )
    with guarded(output, folder, [*source_names(corpus), prompt]):
        if output:
            with TemporaryDirectory() as scratch:  # So that a wrong suffix costs no predictions.
                write_table(pl.DataFrame({"predicted": [""]}), Path(scratch, Path(output).name))
        whole = read_corpus(corpus, folder, checked(Reading, reading), wants_labels=False)
        pairs = split_of(whole, split, "test")
        ids = [] if pairs["pair_id"].has_nulls() else ["pair_id"]
        labels = in_label_order(whole["label"].drop_nulls().unique())
        answers = load(labels=labels, workspace=folder).predict(pairs)
        predictions = pairs.select(*ids, *SIDES).hstack(answers)
        if output:
            write_table(predictions, Path(output))
    return predictions


def experiment(
    name: str, *, prefect: bool = False, **options: Unpack[ExperimentOptions]
) -> "Finished":
    """Repeat one of the paper's experiments. The result has `report` and `markdown()`."""
    from corpus_stats.experiments.run import run_experiment

    folder = workspace_folder(options.pop("workspace", None))
    pages = reports_folder(options.pop("reports", None))
    settings = checked(ExperimentSettings, {**options, "name": name})
    if not prefect:
        return run_experiment(settings, runner_for(folder), pages)
    from corpus_stats.flows.experiments import run_as_flow

    return run_as_flow(settings, folder, pages)
