"""Change a finished audit's models: open it under its lock, and then finish it again."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from corpus_stats.pipeline import order
from corpus_stats.pipeline.publish import Outcome, prepare
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.workspace import store
from corpus_stats.workspace.runner import Runner


@contextmanager
def reopened(corpus: str, runner: Runner) -> Iterator[AuditBuilder]:
    """Nothing that is done to the audit lasts unless `finish` is called inside the block."""
    store.require(runner.workspace, corpus)  # An unknown name must not become a lock file.
    with store.writing(runner.workspace, corpus):
        manifest = store.read(runner.workspace, corpus)
        # A model's tables may be about to be replaced, and so may be damaged without harm.
        store.verify(runner.workspace, corpus, [e for e in manifest.files if e.model is None])
        yield AuditBuilder.reopened(manifest, runner)


def finish(audit: AuditBuilder, reports: Path | None) -> Outcome:
    predictions = [entry for entry in audit.tables.entries if entry.table == "predictions"]
    store.verify(audit.runner.workspace, audit.settings.name, predictions)
    for step in order.MODELS:
        step(audit)
    return prepare(audit, reports).commit()
