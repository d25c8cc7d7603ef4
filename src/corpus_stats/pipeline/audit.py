"""Audit one corpus: every stage in order, then the gate, then the report."""

from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from corpus_stats.messages import log
from corpus_stats.pipeline import gate, order
from corpus_stats.pipeline.publish import Outcome, Ready, prepare
from corpus_stats.settings.corpus import CorpusSettings
from corpus_stats.settings.study import with_cue_file
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.version import VERSION
from corpus_stats.workspace import store
from corpus_stats.workspace.manifest import Manifest
from corpus_stats.workspace.runner import Runner


def audit_corpus(settings: CorpusSettings, runner: Runner, reports: Path | None) -> Outcome:
    """Read, measure and report one corpus, in place of any of that name."""
    with store.writing(runner.workspace, settings.name):
        return prepared(settings, runner, reports).commit()


def prepared(settings: CorpusSettings, runner: Runner, reports: Path | None) -> Ready:
    """All of an audit but making it current. The caller holds the corpus's lock."""
    settings = with_cue_file(settings)
    audit = AuditBuilder.new(settings, runner, _current(runner.workspace, settings.name))
    libraries = ["nltk", "polars", "duckdb", *["scipy", "scikit-learn"] * (not settings.quick)]
    audit.versions = {"corpus-stats": VERSION, **{name: version(name) for name in libraries}}
    for step in (*order.INGEST, *order.MEASURE, *order.MODELS):
        step(audit)
    crossed = gate.crossed(runner.workspace, audit.manifest(), settings.gate)
    ready = prepare(audit, reports)
    return replace(ready, outcome=replace(ready.outcome, crossed=crossed))


def _current(workspace: Path, name: str) -> Manifest | None:
    try:
        return store.read(workspace, name) if name in store.names(workspace) else None
    except store.DamagedError:
        log.warning("The manifest of %r was damaged. Join its models again after this run.", name)
        return None
