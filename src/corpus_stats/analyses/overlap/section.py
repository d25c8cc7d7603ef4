"""Label shares against overlap rank."""

from corpus_stats.analyses.overlap import heuristics, paper
from corpus_stats.report import cue_charts, wording
from corpus_stats.report.blocks import Block, Columns, Figure, Section
from corpus_stats.report.grids import grid
from corpus_stats.workspace.views import Views

_SHARES = """
    SELECT subset AS "Subset", label AS "Label", n_label AS "Pairs", n AS "Of", share AS "Share %"
    FROM label_shares
    WHERE $here AND n > 0"""


def sections(views: Views) -> list[Section]:
    return [_shares(views), heuristics.section(views), paper.section(views)]


def _shares(views: Views) -> Section:
    blocks: list[Block] = []
    curve = views.frame(
        """SELECT n, label, n_label, share FROM overlap_curve WHERE $here
        QUALIFY n >= least(20, max(n) OVER () / 10) ORDER BY n, label"""
    )
    if not curve.is_empty():
        drawn = cue_charts.overlap_curve(curve, views.labels)
        blocks.append(Figure("Label shares against overlap rank", drawn))
    ties = [
        f"{row['subset']} ends at an overlap of {row['lowest_overlap']:.3f}, where it takes "
        f"{row['n_tied_inside']:,} of {wording.count(row['n_tied'], 'tied pair')}."
        for row in views.rows(
            "FROM subsets WHERE $here AND subset <> 'all' ORDER BY n DESC, subset"
        )
    ]
    caption = " ".join([*ties, "Ties go in file order."] if ties else [])
    blocks.append(grid(views, "Label shares", _SHARES, caption=caption))
    return Section("Overlap", [Columns(blocks)])
