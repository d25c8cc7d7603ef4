"""The repeated and broken examples, by id."""

from corpus_stats import kinds
from corpus_stats.analyses.defects.findings import NAMED, counted
from corpus_stats.report.blocks import Grid, Section, Text
from corpus_stats.report.grids import grid
from corpus_stats.workspace.views import Views

_MOST_OF_A_KIND = 300
_COUNTS = """
    SELECT split AS "Split", kind AS "Defect", count(*) AS "{Examples}",
        count(*) / any_value(kept) AS "Share %"
    FROM defects JOIN ledger USING (corpus, split) WHERE corpus = $corpus
    GROUP BY split, kind ORDER BY split, kind"""
#: The limit is never reached. Without it, DuckDB would gather every pair's texts for the join.
_LISTED = f"""
    SELECT split AS "Split", kind AS "Defect", example AS "Number", id AS "Id",
        other_id AS "Copy of", {{parts}}
        shortened(coalesce(nullif(premise, ''), hypothesis), 120) AS "Text"
    FROM (
        FROM ({NAMED})
        QUALIFY row_number() OVER (PARTITION BY kind ORDER BY split, example) <= {_MOST_OF_A_KIND}
        LIMIT {100 * _MOST_OF_A_KIND}
    )
    JOIN pairs USING (corpus, split, pair)
    ORDER BY kind, split, example"""
_OVERLAPS = """
    SELECT split AS "Split", part AS "Part", other_part AS "Also in", k AS "Shared",
        n AS "Size of the part", share AS "Share %"
    FROM part_overlaps WHERE corpus = $corpus
    ORDER BY share DESC, split, part, other_part LIMIT 200"""


def sections(views: Views) -> list[Section]:
    if not counted(views):
        clean = f"No {kinds.of(views).example} is repeated or broken."
        return [Section("Defects", [Text(clean, "note")])]
    parts = 'part AS "Part", other_part AS "Its part",' * views.manifest.has("parts")
    caption = (
        f"Up to {_MOST_OF_A_KIND} of each kind; the defects view has all. An id such as #12 is a "
        "position in the split, from 0, and law#12 is one in the part law."
    )
    listed = grid(
        views,
        "Each one",
        _LISTED.format(parts=parts),
        caption=caption,
        missing="–",
        searchable=True,
        numbers="Number",
    )
    return [
        Section("Defects", [*card(views), grid(views, "Parts that overlap", _OVERLAPS), listed])
    ]


def card(views: Views) -> list[Grid]:
    return [grid(views, "Defects", _COUNTS.format(**kinds.of(views).nouns))]
