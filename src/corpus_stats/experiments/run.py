"""The order of an experiment's steps, written once for every runner."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from logging.handlers import BufferingHandler
from pathlib import Path

from corpus_stats.experiments import designs
from corpus_stats.experiments.context import Design, ExperimentContext
from corpus_stats.experiments.diagnose import diagnose
from corpus_stats.experiments.page import experiment_page
from corpus_stats.experiments.results import evaluate
from corpus_stats.experiments.settings import ExperimentSettings
from corpus_stats.experiments.validity import cue_validity
from corpus_stats.messages import log
from corpus_stats.report.blocks import Grid
from corpus_stats.report.page import plain, write_page
from corpus_stats.report.plain_tables import as_markdown
from corpus_stats.workspace import store
from corpus_stats.workspace.runner import Runner

DESIGNS: dict[str, Callable[[ExperimentContext], Design]] = {
    "diagnose": diagnose,
    "fine-tune": designs.fine_tune,
    "retrain": designs.retrain,
    "zero-shot": designs.zero_shot,
    "type-violation": designs.type_violation,
    "biased-exposure": designs.biased_exposure,
}


@dataclass(frozen=True)
class Finished:
    report: Path
    tables: list[Grid]

    def markdown(self) -> str:
        return "\n".join(f"{table.title}\n\n{as_markdown(plain(table))}" for table in self.tables)


def run_experiment(settings: ExperimentSettings, runner: Runner, reports: Path) -> Finished:
    context = ExperimentContext(settings, runner)
    name = f"experiment-{settings.name}"
    # The lock also keeps `remove --old` from deleting the steps of a run under way.
    with store.writing(runner.workspace, name), _captured_warnings() as records:
        design = DESIGNS[settings.name](context)
        results = evaluate(settings.name, design, runner)
        more = [cue_validity(context, reports)] if settings.name == "retrain" else []
        warnings = [record.getMessage() for record in records]
    report = reports / f"{name}.html"
    write_page(experiment_page(context, design, results, warnings, more), report)
    return Finished(report, results.headline)


@contextmanager
def _captured_warnings() -> Iterator[list[logging.LogRecord]]:
    """Yield a list that gains each warning, for the page. They are still logged."""
    handler = BufferingHandler(sys.maxsize)
    handler.setLevel(logging.WARNING)
    log.addHandler(handler)
    try:
        yield handler.buffer
    finally:
        log.removeHandler(handler)
