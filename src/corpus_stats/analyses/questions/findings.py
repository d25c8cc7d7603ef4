"""An answer that is far too common, answers that stand in their questions, and models' scores."""

from collections import Counter
from dataclasses import replace

import polars as pl

from corpus_stats.analyses.models.findings import together, with_drops
from corpus_stats.report.finding import Effect, Finding, listing
from corpus_stats.report.wording import count, in_split, right
from corpus_stats.schema import ALPHA, FEW_PAIRS, OR
from corpus_stats.stats.significance import mcnemar_exact
from corpus_stats.text.answers import canonical, holds
from corpus_stats.workspace.once import once
from corpus_stats.workspace.views import Views

#: An answer is far too common if it is clearly right for more than this share of the questions.
_TOO_COMMON = 0.1
#: Where nearly every answer is in its question's passage, finding it there is the task.
_BY_DESIGN = 0.9
_MOST_TESTED, _MOST_PARTS = 20_000, 8
#: In an order that has nothing to do with the file's, and each question once.
_QUESTIONS = """
    SELECT hypothesis, min(gold) AS gold, min(part) AS part
    FROM examples JOIN pairs USING (corpus, split, pair)
    WHERE $here AND gold IS NOT NULL GROUP BY hypothesis ORDER BY md5(hypothesis)"""
_SCORES = "FROM model_scores WHERE corpus = $corpus AND accuracy IS NOT NULL ORDER BY split, model"
_NO_HABITS = "SELECT '' AS model, '' AS way, '' AS cue WHERE false"


def findings(views: Views) -> list[Finding]:
    return shortcuts(views) + _models(views)


@once
def shortcuts(views: Views) -> list[Finding]:
    """In each split or, where the pooled test finds nothing, in each of its parts."""
    found = []
    for split in (info.name for info in views.manifest.splits if info.labelled):
        own = views.on(split)
        rows = own.frame(_QUESTIONS).with_columns(pl.col("gold").str.split(OR))
        parts = rows.drop_nulls("part").sort("part", maintain_order=True).partition_by("part")
        for test in (_common, _given_away):
            noun = f"{in_split(own)}question"
            pooled = test(rows, noun, "", ALPHA)
            by_part = [
                _in_part(finding, part["part"][0], len(part) / len(rows))
                for part in parts
                for finding in test(part, noun, f" of {part['part'][0]}", ALPHA / len(parts))
                if not any(finding.subject == other.subject for other in pooled)
            ]
            found += [replace(finding, split=split) for finding in pooled + by_part[:_MOST_PARTS]]
    if not found and views.info.labelled:
        sentence = (
            f"No one answer is clearly right for more than {_TOO_COMMON:.0%} of the questions, and "
            "a question does not hold its own answer clearly more often than another's"
            + (", in any part." if views.manifest.has("parts") else ".")
        )
        found.append(Finding("no shortcut found", "the answers", sentence, kind="questions"))
    return found


def _in_part(finding: Finding, part: str, share: float) -> Finding:
    return replace(
        finding,
        subject=f"{finding.subject} in {part}",
        lead=f"{finding.lead}, in {part}",
        effect=finding.effect and finding.effect._replace(coverage=share),
        counts=tuple(listing(None, **own.keys, part=part) for own in finding.counts),
    )


def _common(rows: pl.DataFrame, noun: str, of_part: str, level: float) -> list[Finding]:
    from scipy.special import bdtrc

    spelt = (set(map(canonical, gold)) for gold in rows["gold"].to_list())
    counts, n = Counter(answer for own in spelt for answer in own), len(rows)
    answer, k = min(counts.items(), key=lambda item: (-item[1], item[0]))
    if k < FEW_PAIRS or bdtrc(k - 1, n, _TOO_COMMON) > level:
        return []
    sentence = (
        f"A model that always says “{answer}” gets {k:,} of {count(n, f'distinct {noun}')}"
        f"{of_part} right ({k / n:.1%})."
    )
    return [
        Finding(
            "far too common",
            f"the answer “{answer}”",
            sentence,
            True,
            "questions",
            lead=f"Always saying “{answer}”",
            brief=f"{k / n:.1%} right, where {_TOO_COMMON:.0%} is too common",
            faults=("a common answer",),
            effect=Effect(k / n, _TOO_COMMON),
        )
    ]


def _given_away(rows: pl.DataFrame, noun: str, of_part: str, level: float) -> list[Finding]:
    """Chance is how often a question holds the answer to another."""
    texts, golds = (rows[name].head(_MOST_TESTED).to_list() for name in ("hypothesis", "gold"))
    own, other = ([holds(text, golds[n - back]) for n, text in enumerate(texts)] for back in (0, 1))
    only = Counter(zip(own, other, strict=True))
    k, chance, n = sum(own), sum(other), len(texts)
    if (
        k < max(FEW_PAIRS, 1.1 * chance)
        or mcnemar_exact(only[True, False], only[False, True]) > level
    ):
        return []
    sentence = (
        f"The answer stands in the question in {k:,} of {count(n, noun)}{of_part} ({k / n:.1%}), "
        f"against {chance / n:.1%} for the answer to another question."
    )
    strong = k < _BY_DESIGN * n or bool(of_part)
    badge = "gives answers away" if strong else "the answers are extracts"
    return [
        Finding(
            badge,
            "answer_in_question",
            sentence,
            strong,
            "questions",
            lead="The answer stands in the question",
            brief=f"in {k / n:.1%}, against {chance / n:.1%} by chance",
            faults=("answers in their questions",) * strong,
            effect=Effect(k / n, chance / n),
            counts=(listing(None, cue="answer_in_question"),),
        )
    ]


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
            brief=f"{row['accuracy']:.1%} right",
            counts=(
                listing(None, model=row["model"], result="wrong"),
                listing(round(row["n_correct"]), model=row["model"], result="right"),
                listing(row["n"], model=row["model"], rows="labelled"),
            ),
        )
        for row in views.rows(_SCORES)
    ]
    # The ranks speak for many models.
    return [f for f in together(views, with_drops(views, found), _NO_HABITS) if f.kind == "score"]
