"""Whether the hypothesis alone gives the label away."""

from corpus_stats.stages.findings.finding import Finding
from corpus_stats.workspace.views import Views


def findings(views: Views) -> list[Finding]:
    sql = """
        SELECT split, m.accuracy, m.accuracy_low > b.accuracy_high AS beats, b.accuracy AS majority
        FROM model_scores AS m
        JOIN model_scores AS b USING (corpus, split)
        JOIN splits USING (corpus, split)
        WHERE corpus = $corpus AND m.model = 'hypothesis_only' AND b.model = 'majority'
        ORDER BY split = 'test' DESC, is_training, split LIMIT 1"""
    return [
        Finding(
            "gives labels away" if row["beats"] else "no clear effect",
            "the hypothesis alone",
            f"A model that never sees the premise gets {row['accuracy']:.1%} of held-out "
            f"{'' if row['split'] == 'data' else row['split'] + ' '}pairs right, against "
            f"{row['majority']:.1%} for the commonest label.",
            strong=row["beats"],
            kind="information",
            split=row["split"],
        )
        for row in views.rows(sql)
    ]
