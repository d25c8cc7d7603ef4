"""The corpora of a workspace: list, compare and remove them."""

import builtins
from dataclasses import dataclass
from pathlib import Path

from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.pipeline import removal
from corpus_stats.pipeline.compare import compare_corpora
from corpus_stats.pipeline.opening import workspace_at
from corpus_stats.settings.folders import Location, reports_folder
from corpus_stats.workspace import store


@dataclass(frozen=True)
class Listed:
    name: str
    #: When its result last changed, in ISO 8601 and UTC.
    created: str
    #: How many earlier results are kept.
    earlier: int
    #: By split, its size in words and the names of its models.
    splits: dict[str, str]
    models: dict[str, builtins.list[str]]


@dataclass(frozen=True)
class Comparison:
    report: Path
    findings: builtins.list[str]


def list(workspace: Location = None) -> builtins.list[Listed]:
    """The workspace's corpora. One whose manifest is damaged is left out, with a warning."""
    folder = workspace_at(workspace)
    return [
        Listed(
            own.name,
            own.created,
            len(store.history(folder, own.name)),
            {split.name: split.size for split in own.splits},
            {s.name: [m.name for m in own.models if m.split == s.name] for s in own.splits},
        )
        for own in store.read_all(folder)
    ]


def compare(
    *corpora: str, name: str | None = None, workspace: Location = None, reports: Location = None
) -> Comparison:
    """Write one report, `name` or A-vs-B, that sets each of these corpora beside the first."""
    folders = workspace_at(workspace), reports_folder(reports)
    return Comparison(*compare_corpora(corpora, *folders, name))


def remove(
    corpus: str | None = None,
    *,
    model: str | None = None,
    split: str | None = None,
    old: bool = False,
    workspace: Location = None,
    reports: Location = None,
) -> str:
    """Remove a corpus, only a `model` of it, or only `old` results. Says what was removed."""
    folder, pages = workspace_at(workspace), reports_folder(reports)
    if (old and model) or (split and not model):
        raise CorpusStatsError(
            f"{option('split')} needs {option('model')}, and neither can be used with "
            f"{option('old', True)}."
        )
    if old:
        return removal.remove_old(folder, corpus)
    if corpus is None:
        raise CorpusStatsError(f"Name a corpus, or pass {option('old', True)}. `list` shows them.")
    if model is None:
        return removal.remove_corpus(folder, corpus, pages)
    from corpus_stats.api.running import runner_for
    from corpus_stats.pipeline.join import remove_model

    remove_model(corpus, model, split, runner_for(folder), pages)
    return f"Removed {model} from {corpus}."
