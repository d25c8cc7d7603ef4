"""What becomes of each probed model's choice when the options are reordered."""

from corpus_stats.report.blocks import Section
from corpus_stats.report.grids import grid
from corpus_stats.workspace.views import Views

_REORDERED = """
    SELECT split AS "Split", model AS "Probed model", edit AS "Edit", n AS "Items",
        effect AS "Effect %", percent_range(effect_low, effect_high) AS "95% interval",
        p_adjusted AS "p adjusted"
    FROM probe_effects
    WHERE corpus = $corpus"""
_ROTATIONS = (
    "Each item was asked in every rotation of its options. For a position, the effect is how much "
    "more often than chance it is picked. For reordered_options, it is the share of items in which "
    "the choice changes."
)


def sections(views: Views) -> list[Section]:
    table = grid(views, "With the options reordered", _REORDERED, caption=_ROTATIONS, missing="–")
    return [Section("Probes: whether the order matters", [table])]
