"""What the rows give away apart from their words: their metadata, and their votes."""

from corpus_stats.report.blocks import Block, Section
from corpus_stats.report.grids import grid
from corpus_stats.workspace.views import Views

_METADATA = """
    SELECT split AS "Split", field AS "Column", value AS "Value", label AS "Favours", n AS "Rows",
        p_label_given_value AS "With that label %", base_rate AS "Base rate %", z
    FROM metadata_stats
    WHERE corpus = $corpus AND significant
    ORDER BY z DESC, split, field, value, label
    LIMIT {most_rows}"""
_VOTES = """
    SELECT split AS "Split", count(*) AS "With several votes", avg(unanimous::INT) AS "Unanimous %",
        avg(agreement ORDER BY pair) AS "Two votes agree %"
    FROM pair_votes
    WHERE corpus = $corpus AND n_votes > 1
    GROUP BY split
    ORDER BY split"""


def sections(views: Views) -> list[Section]:
    blocks: list[Block] = []
    if views.manifest.has("metadata"):
        title = "Metadata values that favour a label"
        blocks.append(grid(views, title, _METADATA, formats={"z": ".1f"}, searchable=True))
    if views.manifest.has("votes"):
        blocks.append(grid(views, "How far the annotators agree", _VOTES))
    return [Section("Metadata and votes", blocks)]
