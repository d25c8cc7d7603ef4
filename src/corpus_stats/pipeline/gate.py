"""A dataset's own CI: which of a study's thresholds the corpus crosses."""

from pathlib import Path

from corpus_stats.errors import CorpusStatsError
from corpus_stats.settings.corpus import Gate
from corpus_stats.workspace.manifest import Manifest

_GAIN = """
SELECT split, m.model AS subject, m.accuracy - majority.accuracy AS value
FROM model_scores AS m
JOIN model_scores AS majority USING (corpus, split)
WHERE m.model = '{}' AND majority.model = 'majority'
"""

#: For each threshold, the values that it limits: split, subject and value.
_VALUES = {
    "max_hypothesis_only_gain": _GAIN.format("hypothesis_only"),
    "max_cues_gain": _GAIN.format("all_cues"),
    # Only lifts that chance does not explain: a cue on a dozen pairs can have any lift.
    "max_lift": """
        SELECT split, cue || ' for ' || label AS subject,
            CASE WHEN n_cue >= few_pairs() AND wilson_bound(n_both, n_cue, -z_99_9()) > base_rate
                THEN lift ELSE 0 END AS value
        FROM cue_stats WHERE subset = 'all' AND n_cue IS NOT NULL AND n > 0""",
    "max_z": """
        SELECT split, cue || ' for ' || label AS subject,
            CASE WHEN significant THEN z ELSE 0 END AS value
        FROM discovered_cues""",
    "max_probe_effect": """
        SELECT split, model || ' under ' || edit AS subject,
            CASE WHEN uses THEN effect WHEN NOT uses THEN 0 END AS value
        FROM probe_effects WHERE cue IS NOT NULL""",
}


def crossed(workspace: Path, manifest: Manifest, gate: Gate) -> list[str]:
    """A sentence for each threshold that any split crosses, with its worst case."""
    limits = gate.model_dump(exclude_none=True)
    if not limits:
        return []
    from corpus_stats.workspace.database import connect_to, query

    sentences = []
    with connect_to(workspace, {manifest.name: manifest}) as connection:
        for name, limit in limits.items():
            worst = "WHERE value IS NOT NULL ORDER BY value DESC, split, subject LIMIT 1"
            found = query(connection, f"FROM ({_VALUES[name]}) {worst}")
            if found.is_empty():
                raise CorpusStatsError(
                    f"The gate's {name} cannot be checked: {manifest.name!r} has too few labelled "
                    "pairs to measure it."
                )
            split, subject, value = found.row(0)
            if value > limit:
                sentences.append(f"{name} is {limit:g}, and {subject} has {value:.3f} on {split}.")
    return sentences
