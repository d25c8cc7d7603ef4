"""Each model's doubtful answers: how many, and which."""

from typing import Any

from corpus_stats.analyses.models.selection import model_splits, title_of
from corpus_stats.report.blocks import Section
from corpus_stats.report.grids import grid
from corpus_stats.workspace.views import Views

_MOST_SHOWN = 200
_COUNTS = """
    SELECT model AS "Model", n_unparsed AS "Unparsed", n_truncated AS "Cut off",
        n_regraded AS "Graded otherwise by its log", accuracy AS "Accuracy %",
        reported_accuracy AS "By its log %", could_gain AS "Could gain %",
        could_lose AS "Could lose %"
    FROM model_grading WHERE $here AND n_doubtful > 0 ORDER BY n_doubtful DESC, model"""
_LISTED = f"""
    SELECT model AS "Model", example AS "Number", example_id AS "Id", status AS "Status",
        shortened(answer, 80) AS "Read as", shortened(gold, 80) AS "Right answer",
        credit AS "Credit", reported_credit AS "Its log's"
    FROM (FROM answers WHERE $here) JOIN examples USING (corpus, split, example)
    WHERE credit IS NOT NULL AND (status <> 'answered' OR abs(credit - reported_credit) > 1e-6)
    ORDER BY row_number() OVER (PARTITION BY model ORDER BY example), model LIMIT {_MOST_SHOWN}"""


def sections(views: Views) -> list[Section]:
    if all(model.origin == "baseline" for model in views.manifest.models):
        return []
    caption = f"Up to {_MOST_SHOWN}. The answers view has all."
    options: dict[str, Any] = {
        "caption": caption,
        "missing": "–",
        "folded": True,
        "searchable": True,
        "numbers": "Number",
    }
    return [
        Section(
            title_of(views, split),
            [
                grid(views.on(split), "Doubts about the grading", _COUNTS, missing="–"),
                grid(views.on(split), "The answers in doubt", _LISTED, **options),
            ],
            split,
        )
        for split in model_splits(views)
    ]
