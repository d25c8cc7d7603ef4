"""What was read, and what was said while reading it."""

import polars as pl

from corpus_stats import kinds
from corpus_stats.report.blocks import Block, Grid, Section, Text
from corpus_stats.report.grids import grid
from corpus_stats.workspace.views import Views

_MOST_SKIPPED = 200
_LEDGER = """
    SELECT split AS "Split", rows_read AS "Read", skipped AS "Skipped", kept AS "Kept",
        labelled AS "Labelled", {judged}, empty AS "Empty",
        duplicated AS "Duplicated", conflicting AS "Conflicting labels",
        shared AS "Shared between splits"
    FROM ledger{join}
    WHERE corpus = $corpus
    ORDER BY kept DESC, split"""
_LABELS_ONLY = {"judged": 'unlabelled AS "Unlabelled"', "join": ""}
_WITH_SCORES = {
    "judged": 'scored AS "Scored", neither AS "No label or score"',
    "join": """
    JOIN (
        SELECT corpus, split, count(score) AS scored,
            count(*) FILTER (label IS NULL AND score IS NULL) AS neither
        FROM pairs GROUP BY ALL
    ) USING (corpus, split)""",
}


def sections(views: Views) -> list[Section]:
    manifest = views.manifest
    scored = any(split.scored for split in manifest.splits)
    unjudged = "Rows with no label or score" if scored else "Unlabelled rows"
    caption = (
        f"{unjudged} are stored, and left out of every rank and denominator. Duplicated rows "
        "repeat all the texts of an earlier row; they are kept and counted. Conflicting labels "
        "counts every row of a set of duplicates that disagree."
    )
    if not (kind := kinds.of(views)).one_pair:
        caption = f"A row is one {kind.example}. {caption}"
    sql = _LEDGER.format(**_WITH_SCORES if scored else _LABELS_ONLY)
    blocks: list[Block] = [grid(views, "Rows", sql, caption=caption)]
    blocks += [Text(text, "warning") for text in manifest.warnings]
    blocks += [Text(f"{m.name}: {text}", "warning") for m in manifest.models for text in m.warnings]
    blocks += [Text(text, "note") for text in manifest.notes]
    skipped = [row for split in manifest.splits for row in split.skipped]
    frame = pl.DataFrame(skipped[:_MOST_SKIPPED], schema=["File", "Line", "Reason"], orient="row")
    cut = (
        f"The first {_MOST_SKIPPED}; the manifest has more." if len(skipped) > _MOST_SKIPPED else ""
    )
    return [Section("Data", [*blocks, Grid("Skipped rows", frame, cut, searchable=True)])]
