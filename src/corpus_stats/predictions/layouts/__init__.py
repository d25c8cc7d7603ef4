"""What particular tools write. A layout's `read` gives None for a table that is not its own."""

from corpus_stats.formats.table import Table
from corpus_stats.predictions.layouts import pipeline, trainer, zero_shot
from corpus_stats.predictions.values import Outputs
from corpus_stats.settings.model import ModelSettings

LAYOUTS = (zero_shot, pipeline, trainer)


def read(table: Table, settings: ModelSettings) -> tuple[Table, Outputs | None]:
    """The table with a row a pair and, if a layout has found them, its outputs."""
    for layout in LAYOUTS:
        found: tuple[Table, Outputs | None] | None = layout.read(table, settings)
        if found:
            return found
    return table, None
