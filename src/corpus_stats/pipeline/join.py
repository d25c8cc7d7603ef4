"""Add a model to a corpus that has been run, or take one away."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import polars as pl

from corpus_stats.errors import CorpusStatsError, listing, option, readable
from corpus_stats.formats.containers import data_files
from corpus_stats.kinds import Trait
from corpus_stats.pipeline.publish import Outcome
from corpus_stats.pipeline.reopen import finish, reopened
from corpus_stats.settings.base import checked
from corpus_stats.settings.model import ModelSettings
from corpus_stats.settings.reading import Dialect
from corpus_stats.stages.attach import attach
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.workspace.manifest import ModelInfo
from corpus_stats.workspace.runner import Runner
from corpus_stats.workspace.tables import read

_NO_ANSWERS = re.compile(
    r"(results(_\d{4}-.*)?|logs|run_spec|scenario|stats|per_instance_stats|instances|config"
    r"|display_\w+|eval-set)\.json"
)
_DATED_LOG = re.compile(r"samples_.+_\d{4}-\d\d-\d\dT.*")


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
    """Join each file as a model, all with the same `options`. One failure changes nothing.

    Files that answer different subtasks are one model.
    """
    from corpus_stats.predictions import wide

    in_folders = any(path.expanduser().is_dir() for path in files)
    options, files = dict(options), [file for path in files for file in _inside(path)]
    is_wide = options.pop("wide", False)
    first = checked(ModelSettings, {**options, "name": name or "model", "file": files[0]})
    with reopened(corpus, runner) as audit:
        tables = {}
        if is_wide and files[1:]:
            raise CorpusStatsError(f"{option('wide', True)} takes one file at a time.")
        if is_wide:
            tables = wide.by_column(files[0].expanduser(), first)
        elif Trait.OPEN in audit.kind.traits and not (files[1:] or first.prediction_column):
            tables = wide.by_object(files[0].expanduser(), first)
        if tables:
            read_with = {
                key: own for key, own in options.items() if key not in Dialect.model_fields
            }
            for column, table in tables.items():
                named = {"name": f"{name}-{column}" if name else column, "file": files[0]}
                settings = checked(ModelSettings, {**read_with, **named})
                attach(audit, settings, "joined", table)
            return finish(audit, reports)
        groups: list[tuple[str | None, list[Path]]] = [(None, [file]) for file in files]
        if files[1:] and len({file.absolute() for file in files}) == len(files):
            groups = _as_models(audit, files, first, named=name is not None)
        if in_folders:
            groups = [(own or _folder_of_log(paths[0]), paths) for own, paths in groups]
        names = [name] if name is not None and len(groups) == 1 else _names(groups, name)
        models = [
            checked(
                ModelSettings, {**options, "name": own, "file": paths if paths[1:] else paths[0]}
            )
            for own, (_, paths) in zip(names, groups, strict=True)
        ]
        if name is None:
            models = _apart_from_other_families(models, audit.models)
        for settings in models:
            attach(audit, settings, "joined")
        return finish(audit, reports)


def _inside(path: Path) -> list[Path]:
    """A folder's files of answers. Evaluation tools put summaries beside their logs."""
    if not (folder := path.expanduser()).is_dir():
        return [path]
    files = sorted({source.path for _, source in data_files(folder)[0]})
    return [file for file in files if not _NO_ANSWERS.fullmatch(file.name)] or files


def _folder_of_log(path: Path) -> str | None:
    """The harness names a log after its task and date, and its folder after the model."""
    return path.absolute().parent.name if _DATED_LOG.fullmatch(path.name) else None


def _as_models(
    audit: AuditBuilder, files: Sequence[Path], settings: ModelSettings, named: bool
) -> list[tuple[str | None, list[Path]]]:
    from corpus_stats.predictions.subtasks import as_models

    splits = [split.name for split in audit.splits]
    splits = [settings.split] if settings.split in splits else splits
    counts = (
        read(audit.tables.files("examples", split)).select(pl.len(), pl.count("gold"))
        for split in splits
    )
    sizes = {size for count in counts for size in count.collect().row(0)}
    return as_models([file.expanduser() for file in files], settings, named, splits, sizes)


def _names(groups: Sequence[tuple[str | None, list[Path]]], prefix: str | None) -> list[str]:
    """Each file's name or, as for seed1/test.txt and seed2/test.txt, what tells the paths apart."""
    files = [own[0] for _, own in groups]
    paths = [file.absolute() for file in files]
    names = [name or path.stem for (name, _), path in zip(groups, paths, strict=True)]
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
