"""Which cues predict the label?"""

from corpus_stats.analyses.analysis import Analysis
from corpus_stats.analyses.cues import findings
from corpus_stats.kinds import Trait

#: Only lifts that chance does not explain: a cue on a dozen pairs can have any lift.
_LIFT = """
    SELECT split, cue || ' for ' || label AS subject,
        CASE WHEN n_cue >= few_pairs() AND z > z_among(n_tests * n_labels) THEN lift ELSE 0 END
            AS value
    FROM internal.cue_rates JOIN internal.cue_tests USING (corpus, split)
    WHERE subset = 'all' AND n_cue IS NOT NULL AND n > 0"""
#: The baselines learn from the training split, and so miss a shortcut that only another has.
_CLEAR = """
    SELECT split, cue || ' alone' AS subject, {} AS value
    FROM internal.cue_rates JOIN internal.cue_tests USING (corpus, split)
    WHERE subset = 'all' AND n_cue >= few_pairs()
    GROUP BY split, cue HAVING bool_or(z > z_among(n_tests * n_labels))"""
_GAIN = _CLEAR.format("(max(n_both) + max(n_label - n_both) - max(n_label)) / max(n)")
_BITS = _CLEAR.format("sum(label_bits)")

ANALYSIS = Analysis(
    __name__,
    Trait.CLASSES,
    findings=findings.findings,
    gates={"max_lift": _LIFT, "max_cues_gain": _GAIN, "max_cues_bits": _BITS},
)
