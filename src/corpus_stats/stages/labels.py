"""The corpus's labels, and how its files spell them."""

from pathlib import Path

import polars as pl

from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.tables import write


@stage(version=1)
def describe_labels(out: Path, labels: list[str], label_map: dict[str, str | None]) -> None:
    """The corpus's labels, and which of the files' spellings stands for each."""
    positions = [(label, position) for position, label in enumerate(labels, 1)]
    schema = {"label": pl.String, "position": pl.Int64}
    write(pl.DataFrame(positions, schema=schema, orient="row"), out, "labels")
    schema = {"raw_label": pl.String, "label": pl.String}
    write(pl.DataFrame(sorted(label_map.items()), schema=schema, orient="row"), out, "label_map")


def add(audit: AuditBuilder) -> None:
    outputs = audit.run("Naming labels", [describe_labels(audit.labels, audit.label_map)])
    for split in audit.splits:
        audit.tables.add_outputs(split.name, outputs)
