"""What is said of a model of any kind."""

from dataclasses import replace

from corpus_stats.report.finding import Finding
from corpus_stats.workspace.views import Views

#: Each model's best other split, where its accuracy is clearly, and five points or more, higher.
_DROPS = """
    SELECT model, a.split, b.split AS other, b.accuracy
    FROM model_scores AS a JOIN model_scores AS b USING (corpus, model)
    WHERE corpus = $corpus AND b.accuracy_low > a.accuracy_high AND b.accuracy >= a.accuracy + 0.05
        AND NOT named_for_training(b.split)
    QUALIFY row_number() OVER (PARTITION BY model, a.split ORDER BY b.accuracy DESC, b.split) = 1"""


def with_drops(views: Views, findings: list[Finding]) -> list[Finding]:
    """A fall from one evaluation split to another is a finding, whatever the cues show."""
    own = [model.name for model in views.manifest.models if model.origin != "baseline"]
    if len(set(own)) == len(own):
        return findings
    drops = {(row["model"], row["split"]): row for row in views.rows(_DROPS) if row["model"] in own}
    found = []
    for finding in findings:
        if drop := drops.get((finding.model, finding.split)):
            fall = f"falls from {drop['other']}"
            finding = replace(
                finding,
                badge=f"{fall}; {finding.badge}" if finding.strong else fall,
                sentence=f"{finding.sentence} On {drop['other']} it gets {drop['accuracy']:.1%}.",
                strong=True,
            )
        found.append(finding)
    return found
