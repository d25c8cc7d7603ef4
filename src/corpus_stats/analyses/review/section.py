"""The rows whose labels are least likely, and each family's data map."""

from collections.abc import Iterable

import altair as alt

from corpus_stats import kinds
from corpus_stats.analyses.review.stage import MODELS_NEEDED, least_likely
from corpus_stats.report.blocks import Block, Figure, Grid, Section, Text
from corpus_stats.report.style import chart, percent_axis, tooltips, unchecked
from corpus_stats.workspace.views import Views

_SHOWN, _LONGEST = 20, 300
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
    kind = kinds.of(views)
    texts = {
        name.capitalize(): f"shortened({side}, {_LONGEST})"
        for side, name in kind.shown_sides.items()
    }
    number = kind.example.capitalize() if kind.sides.premise else "Row"
    columns = {
        **({"Split": "$split"} if views.manifest.splits[1:] else {}),
        "Id": "pair_id",
        number: "example",
        **texts,
        "Label": "label",
        "Suggested": "suggested",
        "Votes": "array_to_string(votes, ', ')",
        "Models' votes": "model_votes",
        "Score": "score",
        "Judged by": "judged_by",
    }

    def sql(shown: Iterable[str]) -> str:
        named = ", ".join(f'{columns[heading]} AS "{heading}"' for heading in shown)
        return least_likely(kind, named, _SHOWN)

    if (rows := views.frame(sql(columns))).is_empty():
        return []
    rows = rows.drop(name for name in ("Id", "Votes", "Models' votes") if not rows[name].count())
    voted = "the share of votes for the best rival, less that for the label"
    caption = (
        "The score is "
        f"{voted if views.manifest.entries('model_votes', views.split) else '−ln p(label)'}. A "
        "high one may mean a doubtful label, or only a hard row. `export --subset suspect` "
        "writes those of every split as a sheet to fill in."
    )
    query = views.shown(sql(rows.columns))
    where = f" in {views.split}" * bool(views.manifest.splits[1:])
    table = Grid(
        f"The least likely labels{where}", rows, caption, query, missing="–", numbers=number
    )
    return [table]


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


def sections(views: Views) -> list[Section]:
    manifest, classes = views.manifest, kinds.Trait.CLASSES in kinds.of(views).traits
    voted = [split.name for split in manifest.splits if manifest.entries("model_votes", split.name)]
    own = [views.split] * (classes and manifest.has("information", "judgements"))
    blocks = [block for split in dict.fromkeys(voted + own) for block in _top(views.on(split))]
    if not classes and not voted and views.info.labelled:
        blocks.append(Text(MODELS_NEEDED, "note"))
    return [Section("Rows to review", [*blocks, *_maps(views)])]
