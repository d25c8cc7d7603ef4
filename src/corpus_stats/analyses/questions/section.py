"""The commonest answers of open questions, and how the models were graded."""

from corpus_stats.analyses.questions.findings import shortcuts
from corpus_stats.report.blocks import Section
from corpus_stats.report.grids import grid
from corpus_stats.workspace.views import Views

_COMMONEST = """
    SELECT shortened(gold, 80) AS "Answer", count(*) AS "Questions",
        count(*) / sum(count(*)) OVER () AS "Share %"
    FROM examples WHERE $here AND gold IS NOT NULL
    GROUP BY gold ORDER BY 2 DESC, gold LIMIT 10"""
_IN_QUESTION = """
    SELECT model AS "Model", count(cue) AS "With the answer in them",
        avg(credit) FILTER (cue IS NOT NULL) AS "Accuracy on those %",
        avg(credit) FILTER (cue IS NULL) AS "On the others %"
    FROM (FROM answers WHERE $here AND credit IS NOT NULL)
    LEFT JOIN (SELECT pair AS example, cue FROM cue_hits WHERE $here AND cue = 'answer_in_question')
        USING (example)
    GROUP BY model ORDER BY model"""


def sections(views: Views) -> list[Section]:
    tables = {"The commonest answers": _COMMONEST, "Questions that hold their answer": _IN_QUESTION}
    return [Section("Answers", [grid(views, *table, missing="–") for table in tables.items()])]


def methods(views: Views) -> list[str]:
    said = (
        "A reply was graded by its final number where the references are numbers, and otherwise by "
        "exact match without letter case, punctuation and articles."
    )
    graded = any("correct_column" not in model.settings for model in views.manifest.models)
    return [said] * graded + [finding.sentence for finding in shortcuts(views)]
