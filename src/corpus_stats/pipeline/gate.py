"""A dataset's own CI: which of a study's thresholds the corpus crosses."""

from pathlib import Path

from corpus_stats.errors import CorpusStatsError
from corpus_stats.kinds import words
from corpus_stats.settings.corpus import Gate
from corpus_stats.workspace.manifest import Manifest

_GAIN = """
SELECT split, m.model AS subject, m.accuracy - majority.accuracy AS value
FROM model_scores AS m
JOIN model_scores AS majority USING (corpus, split)
WHERE m.model = '{}' AND majority.model = 'majority'
"""
_BITS = """
SELECT split, 'the source ' || source AS subject, bits AS value
FROM usable_information WHERE source = '{}'
"""
_LEAKS = """
SELECT split, 'the share that leaks from training' AS subject, coalesce(k / n, 0) AS value
FROM splits
LEFT JOIN (FROM internal.leaks_from_training WHERE kind = '{}') USING (corpus, split)
WHERE NOT is_training AND corpus IN (SELECT corpus FROM splits WHERE is_training)
"""

#: For each threshold, the values that it limits: split, subject and value.
_VALUES = {
    "max_hypothesis_only_gain": _GAIN.format("hypothesis_only"),
    "max_cues_gain": _GAIN.format("all_cues"),
    "max_hypothesis_bits": _BITS.format("hypothesis"),
    "max_cues_bits": _BITS.format("cues"),
    "max_leakage": _LEAKS.format("pair"),
    "max_shared_sentences": _LEAKS.format("sentence"),
    # Only lifts that chance does not explain: a cue on a dozen pairs can have any lift.
    "max_lift": """
        SELECT split, cue || ' for ' || label AS subject,
            CASE WHEN n_cue >= few_pairs() AND z > z_chosen(n_labels) THEN lift ELSE 0 END AS value
        FROM internal.cue_rates WHERE subset = 'all' AND n_cue IS NOT NULL AND n > 0""",
    "max_z": """
        SELECT split, cue || ' for ' || label AS subject,
            CASE WHEN significant THEN z ELSE 0 END AS value
        FROM discovered_cues""",
    "max_probe_effect": """
        SELECT split, model || ' under ' || edit AS subject,
            CASE WHEN uses THEN effect WHEN NOT uses THEN 0 END AS value
        FROM probe_effects WHERE cue IS NOT NULL""",
}
_OVER_CHANCE = """
SELECT split, model AS subject, accuracy - chance AS value FROM model_item_scores WHERE model = '{}'
"""
#: A corpus of items is judged by its items, against chance.
_OF_ITEMS = {
    "max_hypothesis_only_gain": _OVER_CHANCE.format("hypothesis_only"),
    "max_cues_gain": _OVER_CHANCE.format("all_cues"),
    "max_lift": """
        SELECT split, cue AS subject, CASE WHEN p_adjusted <= alpha()
            THEN greatest(productivity / chance, ratio(1 - productivity, 1 - chance))
            ELSE 0 END AS value
        FROM option_cues WHERE origin <> 'word' AND n_applicable >= few_pairs()""",
    "max_z": """
        SELECT split, cue AS subject, CASE WHEN p_adjusted <= alpha() AND n >= few_pairs()
            THEN abs(k - n * chance) / sqrt(design_effect * n * chance * (1 - chance))
            ELSE 0 END AS value
        FROM stored.option_counts WHERE starts_with(cue, 'option:')""",
    "max_probe_effect": """
        SELECT split, model || ' under ' || edit AS subject,
            CASE WHEN uses THEN effect WHEN NOT uses THEN 0 END AS value
        FROM probe_effects WHERE starts_with(edit, 'position_')""",
}


def crossed(workspace: Path, manifest: Manifest, gate: Gate) -> list[str]:
    """A sentence for each threshold that any split crosses, with its worst case."""
    limits = gate.model_dump(exclude_none=True)
    if not limits:
        return []
    from corpus_stats.workspace.views import opened

    sentences, values = [], _VALUES | (_OF_ITEMS if manifest.kind == "items" else {})
    with opened(workspace, {manifest.name: manifest}) as views:
        for name, limit in limits.items():
            worst = "WHERE value IS NOT NULL ORDER BY value DESC, split, subject LIMIT 1"
            found = views.frame(f"FROM ({values[name]}) {worst}")
            if found.is_empty():
                raise CorpusStatsError(
                    f"The gate's {name} cannot be checked: {manifest.name!r} has too few labelled "
                    f"{words(manifest.kind).record}s or splits to measure it."
                )
            split, subject, value = found.row(0)
            if value > limit:
                sentences.append(f"{name} is {limit:g}, and {subject} has {value:.3f} on {split}.")
    return sentences
