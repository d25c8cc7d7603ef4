"""A model's answers to the edited pairs: asked for here, or read from a file."""

import json
from functools import partial
from pathlib import Path

import polars as pl

from corpus_stats.analyses.probes.editing import EditedPairs, edited_pairs
from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.messages import log
from corpus_stats.models.function import Function
from corpus_stats.models.interface import CUT
from corpus_stats.models.loading import load_model
from corpus_stats.predictions.align import align
from corpus_stats.predictions.naming import Naming
from corpus_stats.settings.base import checked
from corpus_stats.settings.model import ModelSettings
from corpus_stats.settings.probe import Answers, Editing, ProbeSettings
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.workspace.files import write_text
from corpus_stats.workspace.tables import read

#: Edited pairs, and the corpus's label that the model gave each row, or NULL.
Answered = tuple[EditedPairs, pl.Series]


def asked(audit: AuditBuilder, settings: ProbeSettings, function: Function | None) -> Answered:
    edited = edited_pairs(audit, settings.editing)
    model = load_model(
        function or settings.model,
        settings.vectors,
        settings.label_names,
        prompt=settings.prompt,
        labels=audit.labels,
        windows=settings.windows,
        workspace=audit.runner.workspace,
        name=settings.name,
    )
    answers = model.answers(read(edited.pairs).collect(), partial(_meanings, audit, settings))
    if model.folder:
        audit.jobs.append(model.folder.name)  # So that a clean-up leaves them.
    meant = _meanings(audit, settings, answers)
    if cut := answers[CUT].sum():
        log.warning(
            "%s edited pairs are too long for %s, which may not have seen the edit, so they are "
            "left out. With --windows it reads all of a long premise.",
            *(f"{cut:,}", settings.name),
        )
    labels = pl.when(~pl.col(CUT)).then(pl.col("predicted").replace_strict(meant))
    return edited, answers.select(labels).to_series()


def _meanings(
    audit: AuditBuilder, settings: ProbeSettings, answers: pl.DataFrame
) -> dict[str, str | None]:
    """The corpus's label for each of the model's."""
    if "predicted" not in answers.columns:
        raise CorpusStatsError(f"{settings.name} gives scores only, and a probe tests labels.")
    naming = Naming(audit.labels)
    meant = {typed: naming.label(typed) for typed in answers["predicted"].unique().sort()}
    if unknown := [typed for typed, label in meant.items() if label is None]:
        raise CorpusStatsError(
            f"{settings.name} answers {listing(unknown, 5)}, but the corpus's labels are "
            f"{listing(audit.labels)}. If its outputs are numbered, name them with "
            f"{option('label_names')}."
        )
    return meant


def _notes(audit: AuditBuilder) -> Path:
    return audit.runner.workspace / "probes" / audit.settings.name


def remember(audit: AuditBuilder, editing: Editing, edited: EditedPairs, rows: int) -> None:
    """Note how a file of edited pairs was made, so that its answers can be told from others."""
    note = {"editing": editing.model_dump() | {"split": edited.split}, "rows": rows}
    write_text(_notes(audit) / f"{edited.fingerprint}.json", json.dumps(note))


def _written(audit: AuditBuilder) -> dict[str, tuple[Editing, int]]:
    """How each file was made and how many rows it had, by fingerprint, the latest first."""
    found = {}
    for path in sorted(_notes(audit).glob("[!.]*.json"), key=lambda p: -p.stat().st_mtime_ns):
        try:
            note = json.loads(path.read_bytes())
            found[path.stem] = Editing(**note["editing"]), int(note["rows"])
        except (OSError, ValueError, KeyError, TypeError):
            log.warning("%s is damaged. Give --split, --edit, --limit and --seed as before.", path)
    return found


def read_back(audit: AuditBuilder, settings: ProbeSettings, file: Path) -> Answered:
    """Answers to whichever of the written files they fit, among those that the settings allow."""
    written = _written(audit)
    stated = {key: getattr(settings, key) for key in settings.model_fields_set}
    stated = {key: value for key, value in stated.items() if key in Editing.model_fields}
    allowed = [e for e, _ in written.values() if e.model_copy(update=stated) == e]
    problems = []
    for editing in dict.fromkeys(allowed or [settings.editing]):
        try:
            edited = edited_pairs(audit, editing)
            return edited, _matched(audit, settings, file, edited, written)
        except CorpusStatsError as error:
            problems.append(error)
    raise CorpusStatsError(
        f"{file.name} cannot be read as answers to the edited pairs of {audit.settings.name!r}. "
        f"{problems[0]} Answers fit only the pairs that `probe {option('output')}` wrote, and "
        "only while the corpus and its cues stay the same."
    )


def _matched(
    audit: AuditBuilder,
    settings: ProbeSettings,
    file: Path,
    edited: EditedPairs,
    written: dict[str, tuple[Editing, int]],
) -> pl.Series:
    pairs = (
        read(edited.pairs)
        .select("pair_id", "premise", "hypothesis", "label", pair=pl.int_range(pl.len()))
        .with_columns(score=pl.lit(None, pl.Float64), metadata=pl.lit(None, pl.String))
        .collect()
    )
    reading = {
        key: getattr(settings, key) for key in (*Answers.model_fields, "name", "label_names")
    }
    reading["unparsed"] = "skip" if settings.allow_partial else None
    aligned = align(
        file, {"edited pairs": pairs.lazy()}, audit.labels, checked(ModelSettings, reading)
    )
    as_long = [key for key, (_, rows) in written.items() if rows == len(pairs)]
    if "position" in aligned.how and as_long != [edited.fingerprint]:
        raise CorpusStatsError(
            "It has neither ids nor texts, and its length does not say which pairs it answers. "
            "Keep the pair_id column beside the answers."
        )
    log.info("Read the answers of %s %s.", settings.name, aligned.how)
    for note in aligned.notes:
        log.info("%s", note)
    for warning in aligned.warnings:
        log.warning("%s", warning)
    return pairs.join(aligned.frame, on="pair", how="left", maintain_order="left")["predicted"]
