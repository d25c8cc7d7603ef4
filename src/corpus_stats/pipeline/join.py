"""Add a model to a corpus that has been run, or take one away."""

from pathlib import Path

import polars as pl

from corpus_stats.errors import CorpusStatsError, listing
from corpus_stats.pipeline.publish import Outcome, publish, tell
from corpus_stats.settings.model import ModelSettings
from corpus_stats.stages.attach import attach
from corpus_stats.stages.evaluate import evaluate
from corpus_stats.workspace import store
from corpus_stats.workspace.manifest import Manifest, ModelInfo
from corpus_stats.workspace.runner import Runner
from corpus_stats.workspace.tables import Tables


def join_model(
    corpus: str,
    settings: ModelSettings,
    runner: Runner,
    reports: Path | None,
    table: pl.DataFrame | None = None,
) -> Outcome:
    """Join predictions from `settings.file` or `table`. A failure changes nothing."""
    store.require(runner.workspace, corpus)  # An unknown name must not become a lock file.
    with store.writing(runner.workspace, corpus):
        before, tables = _opened(runner.workspace, corpus)
        splits = [split.name for split in before.splits]
        model = attach(tables, splits, before.labels, settings, "joined", runner, table)
        tell(model)
        others = [m for m in before.models if (m.name, m.split) != (model.name, model.split)]
        return _with_models(before, tables, [*others, model], runner, reports)


def remove_model(
    corpus: str, name: str, split: str | None, runner: Runner, reports: Path | None
) -> Outcome:
    """Take a model off one split, or off all."""
    store.require(runner.workspace, corpus)
    with store.writing(runner.workspace, corpus):
        before = store.read(runner.workspace, corpus)
        gone = {
            (m.name, m.split) for m in before.models if m.name == name and split in (None, m.split)
        }
        if not gone:
            known = listing(f"{m.name} ({m.split})" for m in before.models)
            raise CorpusStatsError(f"{corpus!r} has no such model. Its models are: {known}.")
        tables = Tables(
            runner.workspace, [e for e in before.files if (e.model, e.split) not in gone]
        )
        store.verify(runner.workspace, corpus, tables.entries)
        models = [m for m in before.models if (m.name, m.split) not in gone]
        return _with_models(before, tables, models, runner, reports)


def _opened(workspace: Path, corpus: str) -> tuple[Manifest, Tables]:
    manifest = store.read(workspace, corpus)
    # Whatever is about to be made again may be damaged without harm.
    store.verify(workspace, corpus, [entry for entry in manifest.files if entry.model is None])
    return manifest, Tables(workspace, list(manifest.files))


def _with_models(
    before: Manifest, tables: Tables, models: list[ModelInfo], runner: Runner, reports: Path | None
) -> Outcome:
    store.verify(
        runner.workspace, before.name, [e for e in tables.entries if e.table == "predictions"]
    )
    evaluate(tables, models, runner)
    manifest = before.model_copy(update={"models": models, "files": tables.entries})
    return publish(manifest, before, runner, reports)
