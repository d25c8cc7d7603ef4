"""The probe of labelled examples: each is edited to have a cue, and to have its placebo."""

import polars as pl

from corpus_stats.analyses.probes import answers, editing
from corpus_stats.analyses.probes.effects import measure_effects
from corpus_stats.models.function import Function
from corpus_stats.schema import SIDES
from corpus_stats.settings.probe import Editing, ProbeSettings
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.workspace.cache import Job
from corpus_stats.workspace.tables import InMemory, read


def edited(audit: AuditBuilder, settings: Editing) -> pl.DataFrame:
    made = editing.edited_pairs(audit, settings)
    label = pl.when(pl.col("arm") != editing.CHECK_ARMS[0]).then(
        "label"
    )  # A check does not keep it.
    pairs = (
        read(made.pairs).select("pair_id", *SIDES, label, "edit", "arm", "source_pair").collect()
    )
    answers.remember(audit, settings, made, len(pairs))
    return pairs


def effects(
    audit: AuditBuilder, settings: ProbeSettings, origin: str, function: Function | None
) -> tuple[str, Job]:
    if settings.predictions:
        made, labels = answers.read_back(audit, settings, settings.predictions)
    else:
        made, labels = answers.asked(audit, settings, function)
    given = InMemory(labels.cast(pl.String).to_frame("answer"))
    how: dict[str, object] = {"origin": origin, "fingerprint": made.fingerprint}
    return made.split, measure_effects(made.pairs, made.edits, given, how)
