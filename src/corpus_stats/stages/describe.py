"""The small tables that tell SQL what a split's settings and cues are."""

from pathlib import Path

import polars as pl

from corpus_stats.cues.cue import Cue
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stages.find_cues import why_not
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.tables import write

CueRow = tuple[str, str, str, str | None, str | None, str, bool]


def cue_row(cue: Cue, unavailable_because: str | None) -> CueRow:
    claim = (cue.label, cue.direction)
    return (cue.name, cue.origin, cue.definition, unavailable_because, *claim, cue.compares_sides)


@stage(version=1)
def describe_split(
    out: Path, cues: list[CueRow], is_training: bool, language: str, smoothing: float
) -> None:
    """One split's cues and settings."""
    texts = "cue origin definition unavailable_because stated_label stated_direction".split()
    schema = dict.fromkeys(texts, pl.String) | {"compares_sides": pl.Boolean}
    write(pl.DataFrame(cues, schema=schema, orient="row"), out, "cues")
    settings = {"is_training": is_training, "language": language, "smoothing": smoothing}
    write(pl.DataFrame([settings]), out, "splits")


def add(audit: AuditBuilder) -> None:
    for split, language in audit.languages.items():
        rows = [cue_row(cue, why_not(audit, split, cue)) for group in audit.cues for cue in group]
        job = describe_split(rows, split == audit.training, language.code, audit.settings.smoothing)
        audit.store(f"Describing {split}", split, [job])
