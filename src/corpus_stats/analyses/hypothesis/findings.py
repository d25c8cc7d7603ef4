"""Whether the hypothesis alone gives the label away."""

from typing import Any

from corpus_stats.report.finding import Effect, Finding, listing
from corpus_stats.report.wording import Row, bits, of_split
from corpus_stats.workspace.views import Views

#: Below this share of the labels' entropy, bits that are surely there are still negligible.
_NEGLIGIBLE = 0.005
_STRONG = "gives labels away"
_HYPOTHESIS = """
    SELECT split, m.n_correct, m.accuracy, b.accuracy AS majority, u.bits, u.bits_low,
        u.label_entropy, is_training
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
        f"{row['majority']:.1%} for the commonest "
        f"{'' if row['is_training'] else 'training '}label. {it} recovers {bits(row['bits'])} of "
        f"the {row['label_entropy']:.2f} bits of information in the label."
    )


def _effect(row: Row) -> Effect:
    """To fall short of the commonest label is no gain."""
    return Effect(row["accuracy"], row["majority"], float(row["accuracy"] > row["majority"]))


def _briefly(row: Row) -> str:
    given = bits(row["bits"]) if _badge(row) == _STRONG else _badge(row)
    return f"{row['accuracy']:.1%} right, against {row['majority']:.1%} ({given})"


def findings(views: Views) -> list[Finding]:
    return [
        Finding(
            _badge(row),
            "the hypothesis alone",
            f"A model that never sees the premise {scores(row, 'pair')}",
            _badge(row) == _STRONG,
            "information",
            row["split"],
            model="hypothesis_only",
            lead="The hypothesis alone",
            brief=_briefly(row),
            effect=_effect(row),
            counts=(listing(int(row["n_correct"]), model="hypothesis_only", result="right"),),
        )
        for row in hypothesis_alone(views)
    ]
