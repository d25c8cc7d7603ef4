"""Probe or ask a model on a corpus that has been run, or write its edited pairs."""

from pathlib import Path

from corpus_stats.analyses.probes.keeping import Prober
from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats.writing import write_table
from corpus_stats.models.function import Function
from corpus_stats.models.loading import load_model
from corpus_stats.pipeline.join import join_model
from corpus_stats.pipeline.model_pairs import split_of
from corpus_stats.pipeline.order import analyses_of
from corpus_stats.pipeline.outputs import guarded
from corpus_stats.pipeline.publish import Outcome
from corpus_stats.pipeline.reopen import finish, reopened
from corpus_stats.settings.model import ModelSettings
from corpus_stats.settings.probe import Editing, ProbeSettings
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.workspace import database
from corpus_stats.workspace.runner import Runner

_TEXTS = "SELECT split, premise, hypothesis FROM pairs ORDER BY split, pair"


def _prober(audit: AuditBuilder) -> Prober:
    for analysis in analyses_of(audit.kind):
        if analysis.prober:
            return analysis.prober
    raise CorpusStatsError(f"A corpus of {audit.kind.example}s has no probes.")


def probe_model(
    corpus: str,
    settings: ProbeSettings,
    runner: Runner,
    reports: Path | None,
    function: Function | None = None,
) -> Outcome:
    """A failure changes nothing, but for the answers that are kept so that it can resume."""
    with reopened(corpus, runner) as audit:
        _prober(audit).probe(audit, settings, "joined", function)
        return finish(audit, reports)


def write_edited(corpus: str, settings: Editing, output: Path, runner: Runner) -> int:
    """Write the examples for a model that runs elsewhere. Gives how many there are."""
    with guarded(output, runner.workspace), reopened(corpus, runner) as audit:
        write_table(frame := _prober(audit).edited(audit, settings), output)
    return len(frame)


def predict_and_join(
    corpus: str, function: Function, settings: ModelSettings, runner: Runner, reports: Path | None
) -> Outcome:
    """Ask a function about every pair of a split, and join its answers."""
    with database.connect(runner.workspace, [corpus], ["pairs"]) as connection:
        stored = database.query(connection, _TEXTS)
    pairs = split_of(stored, settings.split, "test")
    model = load_model(
        function, label_names=settings.label_names, workspace=runner.workspace, name=settings.name
    )
    table = model.predict(pairs)
    chosen = settings.model_copy(update={"split": pairs["split"][0], "label_names": None})
    return join_model(corpus, chosen, runner, reports, table)
