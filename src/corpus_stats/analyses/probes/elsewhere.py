"""The answers of a model that runs elsewhere, and the files of edited examples that they fit."""

import json
from collections.abc import Callable
from pathlib import Path

import polars as pl

from corpus_stats.analyses.probes.edited import Edited
from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.messages import log
from corpus_stats.predictions.align import Aligned
from corpus_stats.settings.base import checked
from corpus_stats.settings.model import ModelSettings
from corpus_stats.settings.probe import Answers, Editing, ProbeSettings
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.workspace.files import write_text
from corpus_stats.workspace.tables import read


def _notes(audit: AuditBuilder) -> Path:
    return audit.runner.workspace / "probes" / audit.settings.name


def remember(audit: AuditBuilder, editing: Editing, edited: Edited, rows: int) -> None:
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


def read_back(
    audit: AuditBuilder,
    settings: ProbeSettings,
    file: Path,
    edit: Callable[[AuditBuilder, Editing], Edited],
    as_pairs: Callable[[pl.DataFrame], pl.DataFrame],
) -> tuple[Edited, pl.DataFrame]:
    """The predictions for each pair of whichever written file they fit, if it is allowed."""
    written = _written(audit)
    stated = {key: getattr(settings, key) for key in settings.model_fields_set}
    stated = {key: value for key, value in stated.items() if key in Editing.model_fields}
    allowed = [e for e, _ in written.values() if e.model_copy(update=stated) == e]
    reading = {
        key: getattr(settings, key) for key in (*Answers.model_fields, "name", "label_names")
    }
    how = checked(ModelSettings, reading | {"unparsed": "skip" if settings.allow_partial else None})
    problems = []
    for editing in dict.fromkeys(allowed or [settings.editing]):
        try:
            edited = edit(audit, editing)
            pairs = as_pairs(examples := read(edited.examples).collect())
            aligned = audit.kind.align(file, {"edited examples": pairs.lazy()}, audit.labels, how)
            as_long = [key for key, (_, rows) in written.items() if rows == len(examples)]
            _accept(aligned, settings.name, by_length=as_long == [edited.fingerprint])
            return edited, pairs.join(aligned.frame, on="pair", how="left", maintain_order="left")
        except CorpusStatsError as error:
            problems.append(error)
    raise CorpusStatsError(
        f"{file.name} cannot be read as answers to the edited {audit.kind.example}s of "
        f"{audit.settings.name!r}. {problems[0]} Answers fit only the file that "
        f"`probe {option('output')}` wrote, and only while the corpus and its cues stay the same."
    )


def _accept(aligned: Aligned, name: str, by_length: bool) -> None:
    if "position" in aligned.how and not by_length:
        raise CorpusStatsError(
            "It has neither ids nor texts, and its length does not say which examples it answers. "
            "Keep the pair_id column beside the answers."
        )
    log.info("Read the answers of %s %s.", name, aligned.how)
    for note in aligned.notes:
        log.info("%s", note)
    for warning in aligned.warnings:
        log.warning("%s", warning)
