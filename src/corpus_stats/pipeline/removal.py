"""Remove a corpus, or old results. Both are safe beside a running job."""

from pathlib import Path

from corpus_stats.errors import spelled
from corpus_stats.report import index
from corpus_stats.workspace import store
from corpus_stats.workspace.cleaning import clean


def remove_corpus(workspace: Path, name: str, reports: Path) -> str:
    """Forget a corpus, and delete its report, its proofs and the comparisons that it is in.

    Its cached work stays until `remove_old`.
    """
    store.require(workspace, name)
    with store.writing(workspace, name):
        store.remove(workspace, name)
        pages = {
            path: "proof" if page.kind == "repair" else page.kind
            for path, page in index.pages(reports).items()
            if (page.kind == "corpus" and path.stem == name)
            or (page.kind in ("comparison", "repair") and name in page.corpora)
        }
        for path in pages:
            path.unlink(missing_ok=True)
        if pages:
            index.refresh_index(reports)
    also = "".join(
        f", and the {kind} {path.name}" for path, kind in pages.items() if path.stem != name
    )
    how = spelled("corpus-stats remove --old", "corpus_stats.remove(old=True)")
    return f"Removed {name}{also}. `{how}` frees its space."


def remove_old(workspace: Path, name: str | None) -> str:
    """Drop the earlier results of one corpus or of all, then all cached work that nothing uses."""
    if not (workspace / "cache").is_dir():
        return f"There is nothing in {workspace}."
    earlier = 0
    for corpus in store.names(workspace) if name is None else [name]:
        store.require(workspace, corpus)
        with store.writing(workspace, corpus):
            earlier += store.forget_history(workspace, corpus)
    removed = f"Removed {earlier} earlier result{'' if earlier == 1 else 's'}"
    if (freed := clean(workspace)) is None:
        return f"{removed}. A run is going, so no space was freed: try again after it."
    return f"{removed}, and freed {freed / 1e6:,.1f} MB."
