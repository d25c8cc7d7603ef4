"""Add a model to a corpus that has been run, or take one away."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import polars as pl

from corpus_stats.errors import CorpusStatsError, listing, option, readable
from corpus_stats.pipeline.publish import Outcome
from corpus_stats.pipeline.reopen import finish, reopened
from corpus_stats.settings.base import checked
from corpus_stats.settings.model import ModelSettings
from corpus_stats.stages.attach import attach
from corpus_stats.workspace.manifest import ModelInfo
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


def join_files(
    corpus: str,
    files: Sequence[Path],
    name: str | None,
    options: Mapping[str, object],
    runner: Runner,
    reports: Path | None,
) -> Outcome:
    """Join each file as a model, all with the same `options`. One failure changes nothing."""
    names = [name] if name is not None and len(files) == 1 else _names(files, name)
    models = [
        checked(ModelSettings, {**options, "name": own, "file": file})
        for own, file in zip(names, files, strict=True)
    ]
    with reopened(corpus, runner) as audit:
        if name is None:
            models = _apart_from_other_families(models, audit.models)
        for settings in models:
            attach(audit, settings, "joined")
        return finish(audit, reports)


def _names(files: Sequence[Path], prefix: str | None) -> list[str]:
    """Each file's name or, as for seed1/test.txt and seed2/test.txt, what tells the paths apart."""
    paths = [file.absolute() for file in files]
    names = [path.stem for path in paths]
    if len(set(names)) < len(names):
        backwards = [path.parts[::-1] for path in paths]
        differ = [n for n, parts in enumerate(zip(*backwards, strict=False)) if len({*parts}) > 1]
        names = ["-".join(parts[n] for n in reversed(differ)) for parts in backwards]
    if twice := [file for file, name in zip(files, names, strict=True) if names.count(name) > 1]:
        raise CorpusStatsError(
            f"{listing(twice)} would be joined under one name. Give each file once, or join them "
            f"one at a time with {option('model')}."
        )
    return [readable(f"{prefix}-{name}" if prefix else name) for name in names]


def _apart_from_other_families(
    models: list[ModelSettings], joined: list[ModelInfo]
) -> list[ModelSettings]:
    """So that roberta/seed1.txt does not replace bert/seed1.txt, it becomes roberta-seed1."""
    family, held = models[0].family, {model.name: model.family for model in joined}
    if family is None or not any(
        held.get(m.name) not in (None, family) or held.get(f"{family}-{m.name}") == family
        for m in models
    ):
        return models
    return [model.model_copy(update={"name": f"{family}-{model.name}"}) for model in models]


def remove_model(
    corpus: str, name: str, split: str | None, runner: Runner, reports: Path | None
) -> Outcome:
    """Take a model off one split, or off all."""
    with reopened(corpus, runner) as audit:
        # From the tables, since a model may have been probed and never joined.
        held = sorted({(e.model, e.split) for e in audit.tables.entries if e.model})
        gone = {(model, where) for model, where in held if model == name and split in (None, where)}
        if not gone:
            known = listing(f"{model} ({where})" for model, where in held)
            raise CorpusStatsError(f"{corpus!r} has no such model. Its models are: {known}.")
        audit.tables.entries = [e for e in audit.tables.entries if (e.model, e.split) not in gone]
        audit.models = [m for m in audit.models if (m.name, m.split) not in gone]
        return finish(audit, reports)
