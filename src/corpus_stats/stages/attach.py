"""Users' predictions: matched to a corpus's pairs, and kept while those stay the same."""

import hashlib
import shlex
from pathlib import Path

import polars as pl

from corpus_stats.errors import CorpusStatsError, readable
from corpus_stats.kinds import Kind
from corpus_stats.messages import log
from corpus_stats.schema import BASELINES, FINAL_ANSWER, REPORTED, SIDES, SWAPPED, TRUNCATED
from corpus_stats.settings.model import ModelSettings
from corpus_stats.stages.answers import stored_form
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.workspace.cache import Facts, stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.manifest import Input, Manifest, ModelInfo
from corpus_stats.workspace.tables import InMemory, Tables, read, with_labels, write

_CARRIED = (SWAPPED, REPORTED, TRUNCATED, FINAL_ANSWER, "credit")


@stage(version=5)
def match_predictions(
    out: Path,
    kind: Kind,
    source: list[File] | InMemory,
    splits: dict[str, list[File]],
    label_map: File,
    labels: list[str],
    settings: ModelSettings,
) -> Facts:
    """Read predictions, and find each one's example."""
    pairs = {name: with_labels(files, label_map) for name, files in splits.items()}
    given = source.frame if isinstance(source, InMemory) else [file.path for file in source]
    aligned = kind.align(given, pairs, labels, settings)
    carried = [cells for cells in aligned.frame if cells.name in _CARRIED]
    write(stored_form(aligned.frame).with_columns(carried), out, "predictions")
    return {key: getattr(aligned, key) for key in ("split", "how", "unparsed", "notes", "warnings")}


def attach(
    audit: AuditBuilder, settings: ModelSettings, origin: str, table: pl.DataFrame | None = None
) -> ModelInfo:
    """Add a model's predictions, in place of any of that name on that split."""
    tables, splits = audit.tables, [split.name for split in audit.splits]
    if settings.name in BASELINES:
        raise CorpusStatsError(
            f"{settings.name!r} is the name of a built-in baseline. Give the model another."
        )
    source: list[File] | InMemory
    if table is not None:
        source, read_from = InMemory(table), None
        if isinstance(path := settings.file, Path):  # The table is one model's part of that file.
            read_from = Input(name=readable(path.name), sha256=File.at(path).sha256)
    elif settings.file is not None:
        paths = settings.file if isinstance(settings.file, tuple) else [settings.file]
        source = [File.at(path) for path in paths]
        read_from = Input(name=readable(paths[0].name), sha256=source[0].sha256)
        if source[1:]:
            name = f"{read_from.name} and {len(source) - 1:,} more"
            hashes = "".join(file.sha256 for file in source).encode()
            read_from = Input(name=name, sha256=hashlib.sha256(hashes).hexdigest())
    else:
        raise CorpusStatsError(f"Model {settings.name!r} needs a file or a table of predictions.")
    job = match_predictions(
        audit.kind,
        source,
        {split: tables.files("pairs", split) for split in splits},
        tables.file("label_map", splits[0]),
        audit.labels,
        settings.model_copy(update={"file": None, "family": None, "held_out": False}),
    )
    # Not through `audit.run`: what it says belongs to the model, and goes when that does.
    output = audit.runner.one(f"Joining {settings.name}", job)
    audit.jobs.append(job.name)
    said = settings.model_dump(
        mode="json", exclude_defaults=True, exclude={"name", "file", "split", "family"}
    )
    model = ModelInfo(
        name=settings.name,
        origin=origin,
        family=settings.family,
        input=read_from,
        settings=said,
        **output.facts,
    )
    stale = ("predictions", model.name, model.split)  # Its probes stay.
    tables.entries = [e for e in tables.entries if (e.table, e.model, e.split) != stale]
    tables.add_outputs(model.split, [output], model.name)
    audit.add_model(model)
    return model


def _require_same_texts(tables: Tables, before: Manifest | None, model: ModelInfo) -> None:
    """Refuse a study's unchanged predictions if they would now answer other sentences."""

    def identity(m: ModelInfo) -> object:
        return m.name, m.split, m.input and m.input.sha256, m.settings

    if before is None or identity(model) not in map(identity, before.models):
        return
    old, new = (
        (t.files("pairs", model.split), t.files("predictions", model.split, model.name))
        for t in (Tables(tables.workspace, list(before.files)), tables)
    )
    if old == new or not all(file.intact() for files in old for file in files):
        return
    columns = [*SIDES, "predicted", "predicted_score"]
    was, now = (
        read(pairs).join(read(answers), on="pair").select(columns) for pairs, answers in (old, new)
    )
    if moved := now.join(was, on=columns, how="anti", nulls_equal=True).collect().height:
        raise CorpusStatsError(
            f"The predictions of {model.name!r} are unchanged, but {moved:,} of the pairs that "
            f"they answer in {model.split!r} have changed. Predict again. If they still apply, "
            f"first run `corpus-stats remove {before.name} --model {shlex.quote(model.name)}`."
        )


def _carry_over(audit: AuditBuilder, before: Manifest) -> None:
    """Keep the models that were joined to an earlier run, where their split's rows are the same."""
    tables, earlier = audit.tables, Tables(audit.tables.workspace, list(before.files))
    taken = {(model.name, model.split) for model in audit.models}
    for model in before.models:
        if model.origin != "joined" or (model.name, model.split) in taken:
            continue
        files = earlier.files("predictions", model.split, model.name)
        if not all(file.intact() for file in files):
            reason = "its cached predictions are damaged"
        elif not same_rows(earlier, tables, model.split):
            reason = f"the rows of {model.split!r} have changed"
        else:
            tables.add("predictions", model.split, files, model.name)
            audit.models.append(model)
            continue
        log.warning("Model %r is no longer joined, since %s. Join it again.", model.name, reason)


def same_rows(earlier: Tables, now: Tables, split: str) -> bool:
    old, new = ([*t.files("pairs", split), *t.files("label_map", split)] for t in (earlier, now))
    if [file.sha256 for file in old] == [file.sha256 for file in new]:
        return True
    if not new or not all(file.intact() for file in old):
        return False
    # Saved another way, or with other metadata, but perhaps the same pairs.
    one, other = (
        with_labels(files[:-1], files[-1]).drop("metadata", "record", "padding", strict=False)
        for files in (old, new)
    )
    return one.collect().equals(other.collect())


def add(audit: AuditBuilder) -> None:
    """A study's models, and those that were joined to the result before."""
    for settings in audit.settings.model:
        count = len(audit.models)
        model = attach(audit, settings, "study")
        if len(audit.models) == count:
            raise CorpusStatsError(f"Two models on {model.split!r} are named {model.name!r}.")
        _require_same_texts(audit.tables, audit.before, model)
    if audit.before:
        _carry_over(audit, audit.before)
