"""A dataset's own CI: which of a study's thresholds the corpus crosses."""

from pathlib import Path

from corpus_stats import kinds
from corpus_stats.errors import CorpusStatsError
from corpus_stats.pipeline.order import analyses_of
from corpus_stats.settings.corpus import Gate
from corpus_stats.workspace.manifest import Manifest
from corpus_stats.workspace.views import opened


def crossed(workspace: Path, manifest: Manifest, gate: Gate) -> list[str]:
    """A sentence for each threshold that any split crosses, with its worst case."""
    limits = gate.model_dump(exclude_none=True)
    if not limits:
        return []
    kind, sentences = kinds.of(manifest), []
    with opened(workspace, {manifest.name: manifest}) as views:
        for name, limit in limits.items():
            worst = "WHERE value IS NOT NULL ORDER BY value DESC, split, subject LIMIT 1"
            values = [f"({one.gates[name]})" for one in analyses_of(kind) if name in one.gates]
            if not values:
                raise CorpusStatsError(f"The gate's {name} does not apply to {kind.example}s.")
            found = views.frame(f"FROM ({' UNION ALL '.join(values)}) {worst}")
            if found.is_empty():
                raise CorpusStatsError(
                    f"The gate's {name} cannot be checked: {manifest.name!r} has too few labelled "
                    f"{kind.example}s or splits to measure it."
                )
            split, subject, value = found.row(0)
            if value > limit:
                sentences.append(f"{name} is {limit:g}, and {subject} has {value:.3f} on {split}.")
    return sentences
