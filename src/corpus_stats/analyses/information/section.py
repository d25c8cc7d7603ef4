"""How many bits of the label each source holds."""

from corpus_stats import kinds
from corpus_stats.report.blocks import Section, Text
from corpus_stats.report.grids import grid
from corpus_stats.workspace.views import Views

_BITS = """
    SELECT split AS "Split", map($sources, $names)[source] AS "Source", bits AS "Bits",
        printf('%.3f to %.3f', bits_low, bits_high) AS "95% interval",
        label_entropy AS "Bits in the label"
    FROM usable_information
    WHERE corpus = $corpus
    ORDER BY split <> $split, split, bits DESC, source"""


def sections(views: Views) -> list[Section]:
    kind = kinds.of(views)
    formats = dict.fromkeys(("Bits", "Bits in the label"), ".3f")
    named = {"sources": list(kind.sources), "names": list(kind.sources.values())}
    table = grid(views, "Bits of the label in each source", _BITS, named, formats=formats)
    lead = Text(
        "This is what a calibrated linear model learns about the label from one source, on "
        f"{kind.row}s that it never saw. It is a lower bound: a stronger model may find more. "
        + kind.about_sources
    )
    return [Section("Usable information", [lead, table])] if len(table.frame) else []


def methods(views: Views) -> list[str]:
    said = (
        "Usable information (Ethayarajh et al., 2022) comes from such models, calibrated with one "
        "temperature, and is a lower bound."
    )
    return [said] if views.manifest.entries("bits", views.split) else []
