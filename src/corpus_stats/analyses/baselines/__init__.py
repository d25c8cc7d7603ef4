"""How far do the shortcuts alone get a model?"""

from corpus_stats.analyses.analysis import Analysis, in_full
from corpus_stats.analyses.baselines import stage
from corpus_stats.kinds import Trait

#: Over the commonest label or, where each example has options of its own, over chance.
_GAIN = """
    SELECT split, m.model AS subject, m.accuracy - coalesce(majority.accuracy, m.chance) AS value
    FROM model_scores AS m
    LEFT JOIN (FROM model_scores WHERE model = 'majority') AS majority USING (corpus, split)
    WHERE m.model = '{}'"""

ANALYSIS = Analysis(
    __name__,
    Trait.CLOSED,
    after_cues=[in_full(stage.add)],
    gates={
        "max_hypothesis_only_gain": _GAIN.format("hypothesis_only"),
        "max_cues_gain": _GAIN.format("all_cues"),
    },
)
