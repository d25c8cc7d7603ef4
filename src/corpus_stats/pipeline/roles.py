"""Which splits a model learns from, as far as their names tell."""

from corpus_stats.corpora.splits import is_test, split_named
from corpus_stats.schema import named_for_training
from corpus_stats.workspace.manifest import Manifest


def _learned_from(names: list[str]) -> list[str]:
    """Those named for training, or else the only split that is not named for evaluation."""
    unnamed = [name for name in names if not split_named(name)]
    return [name for name in names if named_for_training(name)] or (
        unnamed if not unnamed[1:] else []
    )


def split_to_repair(manifest: Manifest) -> str | None:
    """Repairing an evaluation split would change the yardstick, so it has to be asked for."""
    labelled = [split.name for split in manifest.splits if split.labelled]
    found = _learned_from(labelled) if labelled[1:] else labelled or [manifest.splits[0].name]
    return found[0] if len(found) == 1 else None


def sources_of_leaks(manifest: Manifest) -> list[str]:
    """Without a training split, a test split is to be free of whatever a model is tuned on."""
    names = [split.name for split in manifest.splits]
    others = [name for name in names if not is_test(name)]
    return _learned_from(names) or (others if len(others) < len(names) else [])


def is_for_evaluation(split: str) -> bool:
    return bool(split_named(split)) and not named_for_training(split)
