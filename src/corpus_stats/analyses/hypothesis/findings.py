"""Whether the hypothesis alone gives the label away."""

from typing import Any

from corpus_stats.report.finding import Finding
from corpus_stats.report.wording import Row, bits, of_split
from corpus_stats.workspace.views import Views

#: Below this share of the labels' entropy, bits that are surely there are still negligible.
_NEGLIGIBLE = 0.005
_STRONG = "gives labels away"
_HYPOTHESIS = """
    SELECT split, m.accuracy, b.accuracy AS majority, u.bits, u.bits_low, u.label_entropy,
        is_training
    FROM model_scores AS m
    JOIN model_scores AS b USING (corpus, split)
    JOIN splits USING (corpus, split)
    JOIN usable_information AS u USING (corpus, split)
    WHERE corpus = $corpus AND m.model = 'hypothesis_only' AND b.model = 'majority'
        AND u.source = 'hypothesis' AND u.label_entropy > 0
    ORDER BY split = 'test' DESC, is_training, split"""


def hypothesis_alone(views: Views) -> list[dict[str, Any]]:
    """How it does on a test split or, if it does well only there, on the training split."""
    rows = views.rows(_HYPOTHESIS) if views.manifest.has("bits") else []
    usual = rows[:1] + [row for row in rows if row["is_training"]]
    return [row for row in usual if _badge(row) == _STRONG][:1] or rows[:1]


def _badge(row: Row) -> str:
    if (row["bits_low"] or 0) <= 0:
        return "no clear effect"
    return _STRONG if row["bits"] >= _NEGLIGIBLE * row["label_entropy"] else "negligible"


def scores(row: Row, noun: str) -> str:
    """What follows the model's name, for a row of `hypothesis_alone`."""
    it = "It" if row["accuracy"] > row["majority"] or _badge(row) != _STRONG else "Even so, it"
    return (
        f"gets {row['accuracy']:.1%} of held-out {of_split(row['split'])}{noun}s right, against "
        f"{row['majority']:.1%} for the commonest label. {it} recovers {bits(row['bits'])} of the "
        f"{row['label_entropy']:.2f} bits of information in the label."
    )


def findings(views: Views) -> list[Finding]:
    found = []
    for row in hypothesis_alone(views):
        sentence = f"A model that never sees the premise {scores(row, 'pair')}"
        badge, about = _badge(row), {"split": row["split"], "model": "hypothesis_only"}
        found.append(
            Finding(
                badge, "the hypothesis alone", sentence, badge == _STRONG, "information", **about
            )
        )
    return found
