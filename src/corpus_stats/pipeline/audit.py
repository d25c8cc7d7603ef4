"""The four steps of one corpus's audit. Whoever takes a step holds the corpus's lock."""

from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from corpus_stats.errors import CorpusStatsError, option, spelled
from corpus_stats.messages import log
from corpus_stats.pipeline import gate, order
from corpus_stats.pipeline.publish import Outcome, PendingCommit, prepare
from corpus_stats.settings.corpus import CorpusSettings
from corpus_stats.settings.study import with_cue_file
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.version import VERSION
from corpus_stats.workspace import store
from corpus_stats.workspace.manifest import Manifest
from corpus_stats.workspace.runner import Runner


def audit_corpus(settings: CorpusSettings, runner: Runner, reports: Path | None) -> Outcome:
    """Take all four steps, and replace any corpus of that name."""
    with store.writing(runner.workspace, settings.name):
        audit = ingest(settings, runner)
        with runner.helped(len(audit.splits)):
            measure(audit)
            join(audit)
        return report(audit, reports).commit()


def ingest(settings: CorpusSettings, runner: Runner) -> AuditBuilder:
    """Read the corpus, and its models' predictions."""
    before = current(runner.workspace, name := settings.name)
    if before is None and name in store.names(runner.workspace):
        log.warning("The manifest of %r was damaged. Join its models again after this run.", name)
    if settings.sources == ("demo",) and before and "demo" not in before.settings:
        reopen = spelled("", f" To reopen it, call corpus_stats.open({name!r}).")
        raise CorpusStatsError(
            f"{name!r} is a corpus of your own, and the demo never replaces one. To run it again, "
            f"give its files. For the demo, give another {option('name')}.{reopen}"
        )
    audit = AuditBuilder.new(with_cue_file(settings), runner, before)
    libraries = ["nltk", "polars", "duckdb", *([] if settings.quick else ["scipy", "scikit-learn"])]
    audit.versions = {"corpus-stats": VERSION, **{each: version(each) for each in libraries}}
    for step in order.INGEST:
        step(audit)
    return audit


def measure(audit: AuditBuilder) -> None:
    for step in order.MEASURE:
        step(audit)


def join(audit: AuditBuilder) -> None:
    """Set every model's answers against the measures."""
    for step in order.MODELS:
        step(audit)


def report(audit: AuditBuilder, reports: Path | None) -> PendingCommit:
    """Check the gate, and draw the page."""
    crossed = gate.crossed(audit.runner.workspace, audit.manifest(), audit.settings.gate)
    pending = prepare(audit, reports)
    return replace(pending, outcome=replace(pending.outcome, crossed=crossed))


def current(workspace: Path, name: str) -> Manifest | None:
    """The result of that name, unless there is none or its manifest is damaged."""
    try:
        return store.read(workspace, name, oldest=1) if name in store.names(workspace) else None
    except store.DamagedError:
        return None
