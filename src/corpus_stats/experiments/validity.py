"""The paper's explanation, from the data: what mixing Comparisons in does to each cue."""

from pathlib import Path

from corpus_stats.experiments.context import ExperimentContext, labelled
from corpus_stats.experiments.results import audit
from corpus_stats.pipeline.compare import compare_corpora
from corpus_stats.report.blocks import Grid, Links, Section, Text
from corpus_stats.schema import TRAIN
from corpus_stats.workspace.database import connect, query

ALONE, MIXED = "experiment-retrain-alone", "experiment-retrain-mixed"
_CLAIMS = f"""
SELECT
    cue AS "Cue",
    direction || ' ' || target_label AS "Claim",
    CASE corpus WHEN '{ALONE}' THEN 'alone' ELSE 'mixed' END AS "Corpus",
    n_cue AS "Pairs with cue",
    p_label_given_cue AS "P(label | cue)",
    base_rate AS "Base rate",
    100 * validity AS "Validity",
    verdict AS "Verdict"
FROM cue_claims
WHERE corpus IN ('{ALONE}', '{MIXED}') AND subset = 'all'
ORDER BY "Cue", "Corpus"
"""


def cue_validity(context: ExperimentContext, reports: Path) -> Section:
    """Audit the training pairs of both models, and set the two audits side by side."""
    train, runner = context.learning[0], context.runner
    audit(ALONE, {TRAIN: train}, runner)
    audit(MIXED, {TRAIN: labelled(train, context.comparisons[0])}, runner)
    page, _ = compare_corpora([ALONE, MIXED], runner.workspace, reports, "experiment-retrain-cues")
    with connect(runner.workspace, [ALONE, MIXED], ["cue_claims"]) as connection:
        claims = query(connection, _CLAIMS)
    return Section(
        "What mixing does to the cues",
        [
            Text(
                "The paper's explanation is that a model learns a shortcut because the shortcut "
                "pays off in its training data. In Comparisons, every cue fires on an entailment "
                "as often as on a contradiction. It has no neutral pairs, so a cue can stay valid "
                "in the mixture just by ruling out neutral."
            ),
            Grid(
                "Each cue in the training pairs, alone and with Comparisons mixed in",
                claims,
                caption="Validity is how far P(label | cue) departs from the base rate in the "
                "claimed direction, in points.",
                sql=_CLAIMS.strip(),
                formats={"P(label | cue)": ".1%", "Base rate": ".1%", "Validity": "+.1f"},
            ),
            Links([("The two audits side by side", page.name, "every label and subset")]),
        ],
    )
