"""The small tables that tell SQL what a split's labels, settings and cues are."""

from pathlib import Path

import polars as pl

from corpus_stats.cues.cue import Cue
from corpus_stats.pipeline.tables import write
from corpus_stats.workspace.cache import stage

CueRow = tuple[str, str, str, str | None, str | None, str, bool]


def cue_row(cue: Cue, unavailable_because: str | None) -> CueRow:
    claim = (cue.label, cue.direction)
    return (cue.name, cue.origin, cue.definition, unavailable_because, *claim, cue.compares_sides)


@stage(version=1)
def describe_labels(out: Path, labels: list[str], label_map: dict[str, str | None]) -> None:
    """The corpus's labels, and which of the files' spellings stands for each."""
    positions = [(label, position) for position, label in enumerate(labels, 1)]
    schema = {"label": pl.String, "position": pl.Int64}
    write(pl.DataFrame(positions, schema=schema, orient="row"), out, "labels")
    schema = {"raw_label": pl.String, "label": pl.String}
    write(pl.DataFrame(sorted(label_map.items()), schema=schema, orient="row"), out, "label_map")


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
