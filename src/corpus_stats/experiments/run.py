"""The order of an experiment's steps, written once for every runner."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from corpus_stats.experiments import designs
from corpus_stats.experiments.bench import Bench, Design
from corpus_stats.experiments.diagnose import diagnose
from corpus_stats.experiments.page import experiment_page
from corpus_stats.experiments.results import evaluate
from corpus_stats.experiments.settings import ExperimentSettings
from corpus_stats.experiments.validity import cue_validity
from corpus_stats.experiments.warned import warnings_logged
from corpus_stats.report.blocks import Grid
from corpus_stats.report.page import plain, write_page
from corpus_stats.report.plain_tables import as_markdown
from corpus_stats.workspace import store
from corpus_stats.workspace.runner import Runner

DESIGNS: dict[str, Callable[[Bench], Design]] = {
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
    bench = Bench(settings, runner)
    name = f"experiment-{settings.name}"
    # The lock also keeps `remove --old` from deleting the steps of a run under way.
    with store.writing(runner.workspace, name), warnings_logged() as warnings:
        design = DESIGNS[settings.name](bench)
        results = evaluate(settings.name, design, runner)
        more = [cue_validity(bench, reports)] if settings.name == "retrain" else []
    report = reports / f"{name}.html"
    write_page(experiment_page(bench, design, results, warnings, more), report)
    return Finished(report, results.headline)
