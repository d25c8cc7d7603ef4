"""How many bits of the label each source holds."""

from corpus_stats.report.blocks import Section, Text
from corpus_stats.report.grids import grid
from corpus_stats.workspace.views import Views

_BITS = """
    SELECT split AS "Split", source AS "Source", bits AS "Bits",
        printf('%.3f to %.3f', bits_low, bits_high) AS "95% interval",
        label_entropy AS "Bits in the label"
    FROM usable_information
    WHERE corpus = $corpus
    ORDER BY split <> $split, split, bits DESC, source"""
_READING = {
    "pairs": "Only the whole pair should hold any, so bits in another source are a shortcut.",
    "items": "The label is whether an option is right. The source `hypothesis` is the option "
    "alone, and `pair` is the option with its question. Bits in any but the latter are a shortcut.",
    "texts": "The source `hypothesis` is the text's words, and `cues` is its length, negation and "
    "any cues of your own.",
}


def section(views: Views) -> Section:
    formats = dict.fromkeys(("Bits", "Bits in the label"), ".3f")
    table = grid(views, "Bits of the label in each source", _BITS, formats=formats)
    lead = Text(
        "This is what a calibrated linear model learns about the label from one source, on pairs "
        "that it never saw. It is a lower bound: a stronger model may find more. "
        + _READING[views.manifest.kind]
    )
    return Section("Usable information", [lead, table] if len(table.frame) else [])
