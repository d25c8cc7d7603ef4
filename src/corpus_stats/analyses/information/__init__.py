"""How many bits of the label does each part of an example hold?"""

from corpus_stats.analyses.analysis import Analysis, in_full
from corpus_stats.analyses.information import stage
from corpus_stats.kinds import Trait

_BITS = """
    SELECT split, 'the source ' || source AS subject, bits AS value
    FROM usable_information WHERE source = '{}'"""

ANALYSIS = Analysis(
    __name__,
    Trait.CLOSED,
    after_cues=[in_full(stage.add)],
    gates={
        "max_hypothesis_bits": _BITS.format("hypothesis"),
        "max_cues_bits": _BITS.format("cues"),
    },
)
