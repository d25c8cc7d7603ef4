"""An answer that is far too common, answers that stand in their questions, and models' scores."""

from collections import Counter

from corpus_stats.analyses.models.findings import together, with_drops
from corpus_stats.kinds.open import holds_answer
from corpus_stats.report.finding import Finding
from corpus_stats.report.wording import count, in_split, right
from corpus_stats.schema import ALPHA, FEW_PAIRS, OR
from corpus_stats.stats.significance import mcnemar_exact
from corpus_stats.text.answers import as_number, normalised
from corpus_stats.workspace.views import Views

#: An answer is far too common if it is clearly right for more than this share of the questions.
_TOO_COMMON = 0.1
#: Where nearly every answer is in its question's passage, finding it there is the task.
_BY_DESIGN = 0.9
_MOST_TESTED = 20_000
#: In an order that has nothing to do with the file's, and each question once.
_QUESTIONS = """
    SELECT hypothesis, min(gold) FROM stored.examples JOIN stored.pairs USING (corpus, split, pair)
    WHERE $here AND gold IS NOT NULL GROUP BY hypothesis ORDER BY md5(hypothesis)"""
_SCORES = "FROM model_scores WHERE corpus = $corpus AND accuracy IS NOT NULL ORDER BY split, model"
_NO_HABITS = "SELECT '' AS model, '' AS habit WHERE false"


def findings(views: Views) -> list[Finding]:
    found = []
    for split in (info.name for info in views.manifest.splits if info.labelled):
        own = views.on(split)
        rows = own.frame(_QUESTIONS).rows()
        found += [*_common(own, [gold for _, gold in rows]), *_given_away(own, rows[:_MOST_TESTED])]
    if not found and views.info.labelled:
        sentence = (
            f"No one answer is clearly right for more than {_TOO_COMMON:.0%} of the questions, and "
            "a question does not hold its own answer clearly more often than another's."
        )
        found.append(Finding("no shortcut found", "the answers", sentence, kind="questions"))
    return found + _models(views)


def _common(views: Views, golds: list[str]) -> list[Finding]:
    spelt = {gold: {as_number(x) or normalised(x) for x in gold.split(OR)} for gold in {*golds}}
    counts = Counter(answer for gold in golds for answer in spelt[gold])
    answer, k = min(counts.items(), key=lambda item: (-item[1], item[0]))
    least = views.frame("SELECT wilson_bound($k, $n, -z_among(1))", k=k, n=len(golds)).item()
    if k < FEW_PAIRS or least <= _TOO_COMMON:
        return []
    among = count(len(golds), f"distinct {in_split(views)}question")
    sentence = (
        f"A model that always says “{answer}” gets {k:,} of {among} right ({k / len(golds):.1%})."
    )
    return [
        Finding(
            "far too common", f"the answer “{answer}”", sentence, True, "questions", views.split
        )
    ]


def _given_away(views: Views, rows: list[tuple[str, str]]) -> list[Finding]:
    """Chance is how often a question holds the answer to another."""
    own = [holds_answer(*row) for row in rows]
    other = [holds_answer(rows[n][0], rows[n - 1][1]) for n in range(len(rows))]
    only_own, only_other = (
        sum(a and not b for a, b in zip(*both, strict=True))
        for both in ((own, other), (other, own))
    )
    k, chance, n = sum(own), sum(other), len(rows)
    if k < max(FEW_PAIRS, 1.1 * chance) or mcnemar_exact(only_own, only_other) > ALPHA:
        return []
    sentence = (
        f"The answer stands in the question in {k:,} of {count(n, in_split(views) + 'question')} "
        f"({k / n:.1%}), against {chance / n:.1%} for the answer to another question."
    )
    strong = k < _BY_DESIGN * n
    badge = "gives answers away" if strong else "the answers are extracts"
    return [Finding(badge, "answer_in_question", sentence, strong, "questions", views.split)]


def _models(views: Views) -> list[Finding]:
    found = [
        Finding(
            "graded",
            row["model"] + f" on {row['split']}" * bool(views.manifest.splits[1:]),
            f"{right(row['n_correct'])} of {count(row['n'], 'question')} right "
            f"({row['accuracy']:.1%}).",
            kind="score",
            split=row["split"],
            model=row["model"],
        )
        for row in views.rows(_SCORES)
    ]
    return [f for f in together(views, with_drops(views, found), _NO_HABITS) if f.kind == "score"]
