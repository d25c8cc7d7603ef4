"""Add a model to a corpus that has been run, or take one away."""

from pathlib import Path

import polars as pl

from corpus_stats.errors import CorpusStatsError, listing
from corpus_stats.pipeline.publish import Outcome
from corpus_stats.pipeline.reopen import finish, reopened
from corpus_stats.settings.model import ModelSettings
from corpus_stats.stages.attach import attach
from corpus_stats.workspace.runner import Runner


def join_model(
    corpus: str,
    settings: ModelSettings,
    runner: Runner,
    reports: Path | None,
    table: pl.DataFrame | None = None,
) -> Outcome:
    """Join predictions from `settings.file` or `table`. A failure changes nothing."""
    with reopened(corpus, runner) as audit:
        attach(audit, settings, "joined", table)
        return finish(audit, reports)


def remove_model(
    corpus: str, name: str, split: str | None, runner: Runner, reports: Path | None
) -> Outcome:
    """Take a model off one split, or off all."""
    with reopened(corpus, runner) as audit:
        gone = {
            (m.name, m.split) for m in audit.models if m.name == name and split in (None, m.split)
        }
        if not gone:
            known = listing(f"{m.name} ({m.split})" for m in audit.models)
            raise CorpusStatsError(f"{corpus!r} has no such model. Its models are: {known}.")
        audit.tables.entries = [e for e in audit.tables.entries if (e.model, e.split) not in gone]
        audit.models = [m for m in audit.models if (m.name, m.split) not in gone]
        return finish(audit, reports)
