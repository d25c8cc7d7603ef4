"""The paper's suites of minimal pairs, and its experiments."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import polars as pl

from corpus_stats.api.running import runner_for
from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.experiments.settings import ExperimentSettings
from corpus_stats.experiments.suites import generate as suites
from corpus_stats.experiments.suites.vocabulary import coverage, drawn_from
from corpus_stats.formats.writing import write_table
from corpus_stats.messages import log
from corpus_stats.pipeline.model_pairs import (
    read_corpus,
    training_text,
)
from corpus_stats.pipeline.opening import workspace_at
from corpus_stats.pipeline.outputs import guarded
from corpus_stats.settings.base import checked
from corpus_stats.settings.folders import Location, reports_folder
from corpus_stats.settings.options import (
    ExperimentOptions,
    Forms,
)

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
    corpus, folder, words = option("vocabulary"), workspace_at(workspace), None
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


def experiment(
    name: str, *, prefect: bool = False, **options: Unpack[ExperimentOptions]
) -> "Finished":
    """Repeat one of the paper's experiments. The result has `report` and `markdown()`."""
    from corpus_stats.experiments.run import run_experiment

    folder = workspace_at(options.pop("workspace", None))
    pages = reports_folder(options.pop("reports", None))
    settings = checked(ExperimentSettings, {**options, "name": name})
    if not prefect:
        return run_experiment(settings, runner_for(folder), pages)
    from corpus_stats.flows.experiments import run_as_flow

    return run_as_flow(settings, folder, pages)
