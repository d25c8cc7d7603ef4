"""What the rows give away apart from their words: leaks between splits, metadata and votes."""

from corpus_stats.report.blocks import Block, Section
from corpus_stats.report.grids import MOST_ROWS, grid
from corpus_stats.workspace.views import Views

_LEAKS = f"""
    SELECT split AS "Split", other_split AS "Found in", kind AS "Kind", count(*) AS "Leaking",
        count(*) / any_value(kept) AS "Share of the split %"
    FROM leakage
    JOIN ledger USING (corpus, split)
    WHERE corpus = $corpus AND split <> $split
    GROUP BY split, other_split, kind
    ORDER BY other_split <> $split, split, other_split, kind
    LIMIT {MOST_ROWS}"""
_METADATA = f"""
    SELECT split AS "Split", field AS "Column", value AS "Value", label AS "Favours", n AS "Rows",
        p_label_given_value AS "With that label %", base_rate AS "Base rate %", z
    FROM metadata_stats
    WHERE corpus = $corpus AND significant
    ORDER BY z DESC, split, field, value, label
    LIMIT {MOST_ROWS}"""
_VOTES = """
    SELECT split AS "Split", count(*) AS "With several votes", avg(unanimous::INT) AS "Unanimous %",
        avg(agreement ORDER BY pair) AS "Two votes agree %"
    FROM pair_votes
    WHERE corpus = $corpus AND n_votes > 1
    GROUP BY split
    ORDER BY split"""
_KINDS = (
    "same_pair: both texts. swapped: both, the other way round. near_duplicate: both, at least 90% "
    "alike. premise, hypothesis: that text, on either side. A pair may count under several."
)
_OF_KIND = {
    "items": "same_pair: the question and all its options. near_duplicate: all, at least 90% "
    "alike. `premise`: the question. An item may count under several.",
    "texts": "same_pair: the same text. near_duplicate: a text that is at least 90% alike.",
}


def section(views: Views) -> Section:
    has = {entry.table for entry in views.manifest.files}
    blocks: list[Block] = []
    if "leakage" in has:
        blocks.append(
            grid(
                views,
                "Pairs that another split has too",
                _LEAKS,
                caption=_OF_KIND.get(views.manifest.kind, _KINDS),
            )
        )
    if "metadata" in has:
        title = "Metadata values that favour a label"
        blocks.append(grid(views, title, _METADATA, formats={"z": ".1f"}, searchable=True))
    if "votes" in has:
        blocks.append(grid(views, "How far the annotators agree", _VOTES))
    return Section("Leakage, metadata and votes", blocks)
