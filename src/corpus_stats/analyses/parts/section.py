"""The parts of a corpus: which cues hold in which, and how each model does in each."""

from typing import Any

import altair as alt
import polars as pl

from corpus_stats import kinds
from corpus_stats.report import names
from corpus_stats.report.blocks import Block, Figure, Section
from corpus_stats.report.grids import grid
from corpus_stats.report.style import Drawing, layers, tooltips, unchecked
from corpus_stats.schema import ALPHA
from corpus_stats.workspace.views import Views

_MOST_CUES, _MOST_PARTS = 16, 80
_CHARTED = f"""
    WITH own AS (FROM part_cues WHERE $here AND n >= few_pairs() AND z IS NOT NULL)
    SELECT part, cue, label, n, rate, chance, rate - chance AS excess, verdict FROM own
    JOIN (SELECT cue, max(abs(z)) AS of_cue FROM own GROUP BY cue
        ORDER BY of_cue DESC, cue LIMIT {_MOST_CUES}) USING (cue)
    JOIN (SELECT part, max(abs(z)) AS of_part FROM own GROUP BY part
        ORDER BY of_part DESC, part LIMIT {_MOST_PARTS}) USING (part)
    ORDER BY of_part DESC, part, of_cue DESC, cue"""
_VALID = """
    SELECT split AS "Split", part AS "Part", cue AS "Cue", label AS "Label", n AS "Applies to",
        k AS "With that label", rate AS "Rate %", chance AS "Chance %", p_adjusted AS "p adjusted"
    FROM part_cues WHERE corpus = $corpus AND verdict = 'valid'
    ORDER BY abs(z) DESC, split, part, cue"""
_SIZES = """
    SELECT split AS "Split", part AS "Part", count(*) AS "{Examples}",
        count(*) FILTER ((split, example) IN (
            SELECT (split, example) FROM defects WHERE corpus = $corpus)) AS "With a defect"
    FROM examples WHERE corpus = $corpus AND part IS NOT NULL
    GROUP BY ALL ORDER BY ALL"""
_SCORES = """
    SELECT split AS "Split", part AS "Part", model AS "Model", n AS "{Examples}",
        accuracy AS "Accuracy %"{chance}
    FROM model_part_scores WHERE corpus = $corpus
    ORDER BY split, part, model LIMIT 3000"""


def sections(views: Views) -> list[Section]:
    if not views.manifest.has("parts"):
        return []
    kind, blocks = kinds.of(views), list[Block]()
    if len(charted := views.frame(_CHARTED)):
        caption = (
            "The shade is how far the cue's rate is from chance in that part, and a dot marks a "
            "valid shortcut. A cue that applies to too few is left blank."
        )
        blocks.append(Figure("Parts by cues", _chart(names.shown(views, charted)), caption))
    scores = _SCORES.format(chance="" if kind.one_pair else ', chance AS "Chance %"', **kind.nouns)
    blocks += [
        grid(views, "Shortcuts within parts", _VALID, searchable=True),
        grid(views, "Sizes", _SIZES.format(**kind.nouns), searchable=True, folded=True),
        grid(views, "Each model in each part", scores, searchable=True, folded=True),
    ]
    return [Section("Parts", blocks)]


def methods(views: Views) -> list[str]:
    if not views.manifest.has("part_counts"):
        return []
    return [
        "Each cue was also tested within each part, against that part's own chance rate, by an "
        f"exact binomial test at {ALPHA} (Bonferroni, over all parts and cues)."
    ]


@unchecked
def _chart(frame: pl.DataFrame) -> Drawing:
    parts, cues = (frame[name].unique(maintain_order=True).to_list() for name in ("part", "cue"))
    bare: dict[str, Any] = {"title": None, "ticks": False, "domain": False, "labelLimit": 240}
    base = alt.Chart().encode(
        x=alt.X("cue:N", sort=cues, axis=alt.Axis(orient="top", labelAngle=-45, **bare)),
        y=alt.Y("part:N", sort=parts, axis=alt.Axis(**bare)),
        tooltip=tooltips(
            part="Part",
            cue="Cue",
            label="Label",
            n="Applies to #",
            rate="Rate %",
            chance="Chance %",
            verdict="Verdict",
        ),
    )
    shade = alt.Scale(domain=[-0.4, 0, 0.4], range=["#2166ac", "#f7f7f7", "#b2182b"], clamp=True)
    legend = alt.Legend(title="Over chance", format="+.0%")
    cells = base.mark_rect(stroke="white").encode(
        color=alt.Color("excess:Q", scale=shade, legend=legend)
    )
    dots = base.mark_circle(color="#102a43", opacity=1).transform_filter("datum.verdict == 'valid'")
    return layers(frame, cells, dots, width=28 * len(cues), height=16 * len(parts))
