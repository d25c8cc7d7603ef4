"""The rows whose labels are least likely, and each family's data map."""

from collections.abc import Iterable

import altair as alt

from corpus_stats import kinds
from corpus_stats.analyses.review.stage import caution
from corpus_stats.report.blocks import Block, Figure, Grid, Section, Text
from corpus_stats.report.style import chart, percent_axis, tooltips, unchecked
from corpus_stats.workspace.views import Views

_SHOWN, _LONGEST = 20, 300
#: Not by `rank`, which would sort the whole split.
_TOP = f"""
    SELECT {{}}
    FROM (
        SELECT pair, label, suggested, score, judged_by, array_to_string(votes, ', ') AS votes
        FROM rows_to_review WHERE $here ORDER BY score DESC, pair LIMIT {_SHOWN}
    )
    JOIN (
        SELECT pair, left(premise, {_LONGEST}) AS premise,
            left(hypothesis, {_LONGEST}) AS hypothesis
        FROM pairs WHERE $here
    ) USING (pair)
    ORDER BY score DESC, pair"""
_STEP = 0.025
_CELLS = f"""
    SELECT family, least(floor(variability / {_STEP}), 19) * {_STEP} AS x,
        least(floor(confidence / {2 * _STEP}), 19) * {2 * _STEP} AS y,
        x + {_STEP} AS x2, y + {2 * _STEP} AS y2, count(*) AS n, round(avg(correctness), 4) AS share
    FROM data_map WHERE $here GROUP BY family, x, y ORDER BY family, x, y"""
_MAP = (
    "Rows at the top left are easy for every model, those on the right are ambiguous, and those at "
    "the bottom left are hard for all, which makes their labels worth a look."
)


def _top(views: Views) -> list[Block]:
    words = kinds.words(views.manifest.kind)
    headings = {
        "pair": "Pair",
        "premise": words.premise,
        "hypothesis": words.hypothesis,
        "label": "Label",
        "suggested": "Suggested",
        "votes": "Votes",
        "score": "Score",
        "judged_by": "Judged by",
    }
    columns = {shown.capitalize(): name for name, shown in headings.items() if shown}

    def sql(shown: Iterable[str]) -> str:
        return _TOP.format(", ".join(f'{columns[heading]} AS "{heading}"' for heading in shown))

    if (rows := views.frame(sql(columns))).is_empty():
        return []
    rows = rows if rows["Votes"].count() else rows.drop("Votes")
    caption = (
        "The score is −ln p(label). A high one may mean a doubtful label, or only a hard row. "
        "`export --subset suspect` writes more of them as a sheet to fill in."
    )
    warning = caution(views.split, rows["Judged by"].unique().sort().to_list())
    query = views.shown(sql(rows.columns))
    table = Grid("The least likely labels", rows, caption, query, missing="–")
    return [Text(warning, "warning"), table] if warning else [table]


@unchecked
def _maps(views: Views) -> list[Block]:
    blocks: list[Block] = []
    for split in sorted({model.split for model in views.manifest.models if model.family}):
        for cells in views.on(split).frame(_CELLS).partition_by("family"):
            across = alt.Axis(title="Variability: its standard deviation", tickCount=5)
            up = percent_axis("Confidence: mean probability of the label")
            scale = alt.Scale(type="log", scheme="viridis", reverse=True)
            drawn = (
                chart(cells, width="container", height=320)
                .mark_rect()
                .encode(
                    x=alt.X("x:Q", axis=across, scale=alt.Scale(domain=[0, 0.5])),
                    y=alt.Y("y:Q", axis=up, scale=alt.Scale(domain=[0, 1])),
                    x2=alt.X2("x2:Q"),
                    y2=alt.Y2("y2:Q"),
                    color=alt.Color("n:Q", scale=scale, title="Rows"),
                    tooltip=tooltips(n="Rows #", share="Answers that are right %"),
                )
            )
            blocks.append(Figure(f"Data map of {cells['family'][0]} on {split}", drawn, _MAP))
    return blocks


def section(views: Views) -> Section:
    judged = views.manifest.has("information", "judgements")
    return Section("Rows to review", [*(_top(views) if judged else ()), *_maps(views)])
