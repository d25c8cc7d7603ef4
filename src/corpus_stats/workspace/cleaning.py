"""Freeing the cached work that no corpus, earlier result or open connection uses."""

import re
import shutil
import uuid
import weakref
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from corpus_stats.errors import CorpusStatsError
from corpus_stats.messages import log
from corpus_stats.workspace import store
from corpus_stats.workspace.manifest import Manifest

_JOB = re.compile(r"\b\w+-[0-9a-f]{32}\b")


def keep_for(reader: object, workspace: Path, manifests: Iterable[Manifest]) -> None:
    """Keep these manifests' files from `clean` for as long as the object `reader` lives."""
    jobs = {Path(entry.path).parent.name for manifest in manifests for entry in manifest.files}
    if not jobs:
        return
    claim = workspace.absolute() / "readers" / f"{uuid.uuid4().hex}.txt"
    # The system frees the lock of a process that dies, which shows that its claim has lapsed.
    lock = FileLock(claim.with_suffix(".lock"), thread_local=False)

    def release() -> None:
        lock.release()
        _forget(claim)

    with suppress(OSError):  # Whoever may not write here can still read.
        claim.parent.mkdir(exist_ok=True)
        lock.acquire()
        weakref.finalize(reader, release)
        claim.write_text("\n".join(jobs), encoding="utf-8")


def _forget(claim: Path) -> None:
    for path in (claim, claim.with_suffix(".lock")):
        with suppress(OSError):
            path.unlink()


def _being_read(workspace: Path) -> set[str]:
    for claim in (workspace / "readers").glob("*.txt"):
        with suppress(Timeout, PermissionError), FileLock(claim.with_suffix(".lock"), timeout=0):
            _forget(claim)
    return _named_in((workspace / "readers").glob("*.txt"))


def _named_in(paths: Iterable[Path]) -> set[str]:
    """Jobs are looked for in the text, so that a damaged manifest keeps those that it names."""
    jobs: set[str] = set()
    for path in paths:
        try:
            jobs.update(_JOB.findall(path.read_text(encoding="utf-8", errors="replace")))
        except (FileNotFoundError, IsADirectoryError):
            continue
        except OSError as error:
            raise CorpusStatsError(
                f"Cannot read {path}: {error.strerror}. No space was freed, as it may be in use."
            ) from None
    return jobs


def clean(workspace: Path) -> int | None:
    """Delete cached jobs that nothing uses. Gives the bytes freed; None during a run."""
    with store.holding(workspace, ".cleaning", "another clean-up"), ExitStack() as held:
        try:
            for path in (workspace / "locks").glob("[!.]*.lock"):
                held.enter_context(FileLock(path, timeout=0))
        except Timeout:
            return None
        store.read_all(workspace)  # It refuses a newer format, whose cache may follow other rules.
        used = _named_in([*workspace.glob("corpora/*.json"), *workspace.glob("history/*/*.json")])
        if being_read := _being_read(workspace) - used:
            log.info("Files that an open connection reads are kept. Try again when it has ended.")
        used |= being_read
        freed = 0
        for folder in (workspace / "cache").glob("*-*"):
            # The workspace may be a folder in which the user has a cache/ of their own.
            if _JOB.fullmatch(folder.name) and folder.name not in used:
                freed += sum(path.stat().st_size for path in folder.rglob("*"))
                shutil.rmtree(folder, ignore_errors=True)
        return freed
