"""What leaks between splits."""

from corpus_stats import kinds
from corpus_stats.report.blocks import Section
from corpus_stats.report.grids import grid
from corpus_stats.workspace.views import Views

_LEAKS = """
    SELECT split AS "Split", other_split AS "Found in", kind AS "Kind", count(*) AS "Leaking",
        count(*) / any_value(kept) AS "Share of the split %"
    FROM leakage
    JOIN ledger USING (corpus, split)
    WHERE corpus = $corpus AND NOT named_for_training(split)
    GROUP BY split, other_split, kind
    ORDER BY other_split <> $split, split, other_split, kind
    LIMIT {most_rows}"""


def sections(views: Views) -> list[Section]:
    if not views.manifest.has("leakage"):
        return []
    kind = kinds.of(views)
    title = f"{kind.nouns['Examples']} that another split has too"
    return [Section("Leakage", [grid(views, title, _LEAKS, caption=kind.about_leaks)])]
