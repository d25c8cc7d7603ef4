"""A workspace's manifests and locks: what is current, who may write, and what can go.

corpora/NAME.json      a corpus's current manifest, replaced last
history/NAME/*.json    its earlier manifests
cache/STAGE-KEY/       what one job wrote
readers/*.txt          the jobs that an open connection reads
paths/                 what was last read from, and written to, each of the user's paths
"""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from corpus_stats.errors import CorpusStatsError, listing, option, spelled
from corpus_stats.messages import log
from corpus_stats.workspace.files import SMALL, File, stamp, sync, write_text
from corpus_stats.workspace.manifest import FORMAT, Entry, Manifest

#: In the migrated view of a read-only workspace, a file that names that workspace.
STANDS_FOR = "stands-for.txt"
_IRREPLACEABLE = ("predictions", "probes", "probe_flips")


class DamagedError(CorpusStatsError):
    """A manifest or a cached file is not what was written."""


def names(workspace: Path) -> list[str]:
    return sorted(path.stem for path in (workspace / "corpora").glob("[!.]*.json"))


def outdated(workspace: Path) -> list[str]:
    """The corpora that an earlier release stored."""
    found = []
    for name in names(workspace):
        with suppress(OSError, ValueError, KeyError, TypeError):
            stored = json.loads((workspace / "corpora" / f"{name}.json").read_bytes())
            found += [name] if stored["format"] < FORMAT else []
    return found


def require(workspace: Path, name: str) -> None:
    if name not in (known := names(workspace)):
        raise CorpusStatsError(
            f"There is no corpus {name!r} in {workspace}. It holds: {listing(known)}. "
            f"Add one with `{spelled('corpus-stats run', 'corpus_stats.audit')}`."
        )


def read(workspace: Path, name: str, oldest: int = FORMAT) -> Manifest:
    require(workspace, name)
    return parse(workspace / "corpora" / f"{name}.json", oldest)


def read_all(workspace: Path) -> list[Manifest]:
    """Every corpus's manifest. One that is damaged is left out, with a warning."""
    manifests = []
    for name in names(workspace):
        try:
            manifests.append(parse(workspace / "corpora" / f"{name}.json"))
        except FileNotFoundError:  # Removed since it was listed.
            continue
        except DamagedError as error:
            log.warning("The corpus %r is left out. %s", name, error)
    return manifests


def read_previous(workspace: Path, manifest: Manifest) -> Manifest | None:
    """The result before the input last changed, if it is still kept whole."""
    if manifest.previous is None:
        return None
    try:
        previous = parse(workspace / manifest.previous)
        verify(workspace, previous.name, previous.files)
    except (FileNotFoundError, DamagedError):
        return None
    return previous


def parse(path: Path, oldest: int = FORMAT) -> Manifest:
    try:
        values = json.loads(path.read_bytes())
        if values["format"] > FORMAT:
            raise CorpusStatsError(
                f"{path} has workspace format {values['format']}, and this version reads up to "
                f"{FORMAT}. Upgrade corpus-stats, or use another {option('workspace')}."
            )
        if values["format"] < oldest:
            raise DamagedError(f"{path} could not be brought up to date. Run that corpus again.")
        return Manifest.model_validate(values)
    except FileNotFoundError:
        raise
    except OSError as error:
        raise DamagedError(f"The manifest {path} cannot be read: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError):
        raise DamagedError(
            f"The manifest {path} is damaged. Run that corpus again, or remove it."
        ) from None


def write(workspace: Path, manifest: Manifest) -> None:
    """What no rerun could rebuild is put on disk first: users' predictions, and their probes."""
    own = {model.name for model in manifest.models if model.origin == "baseline"}
    for item in manifest.files:
        if item.table in _IRREPLACEABLE and item.model not in own and item.stamp[0] < SMALL:
            with suppress(OSError):  # A migrated view's files are in a read-only workspace.
                sync(workspace / item.path)
    write_text(workspace / "corpora" / f"{manifest.name}.json", manifest.model_dump_json(indent=1))


def archive(workspace: Path, manifest: Manifest) -> str:
    """Keep a manifest, and with it its files, after it stops being current."""
    path = f"history/{manifest.name}/{manifest.created.replace(':', '')}.json"
    write_text(workspace / path, manifest.model_dump_json(indent=1))
    return path


def entry(workspace: Path, file: File, table: str, split: str, model: str | None = None) -> Entry:
    path = file.path.relative_to(workspace).as_posix()
    return Entry(
        table=table, split=split, model=model, path=path, sha256=file.sha256, stamp=stamp(file.path)
    )


def file_of(workspace: Path, entry: Entry) -> File:
    return File(workspace / entry.path, entry.sha256)


def verify(workspace: Path, corpus: str, entries: list[Entry]) -> None:
    """Refuse files that have changed since they were written."""
    for item in entries:
        file = file_of(workspace, item)
        large = item.stamp[0] >= SMALL and file.path.is_file()
        if not ((large and stamp(file.path) == item.stamp) or file.intact()):
            raise DamagedError(
                f"The cached file {item.path} of {corpus!r} is damaged or missing. "
                "Run that corpus again to rebuild it."
            )


@contextmanager
def holding(workspace: Path, name: str, waiting: str) -> Iterator[None]:
    from filelock import FileLock, Timeout

    if (workspace / STANDS_FOR).exists():
        raise CorpusStatsError(
            f"Cannot write to the workspace {(workspace / STANDS_FOR).read_text('utf-8')}: it is "
            f"read-only. Give another {option('workspace')}."
        )
    try:
        (workspace / "locks").mkdir(parents=True, exist_ok=True)
        lock = FileLock(workspace / "locks" / f"{name}.lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            log.info("Waiting for %s to finish.", waiting)
            lock.acquire()
    except OSError as error:
        raise CorpusStatsError(
            f"Cannot write to the workspace {workspace}: {error.strerror}. Give another "
            f"{option('workspace')}."
        ) from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def writing(workspace: Path, name: str) -> Iterator[None]:
    """Be the only writer of one corpus, and keep `clean` from deleting work in progress."""
    for other in names(workspace):
        # A newer version's workspace is refused whole: its cache may follow other rules.
        try:
            parse(workspace / "corpora" / f"{other}.json")
        except (DamagedError, FileNotFoundError):
            continue
    with holding(workspace, name, f"another run on {name!r}"):
        with holding(workspace, ".cleaning", "a clean-up of the workspace"):
            pass
        yield


def remove(workspace: Path, name: str) -> None:
    """Forget a corpus and its history. The caller holds its lock; `clean` frees the space."""
    (workspace / "corpora" / f"{name}.json").unlink(missing_ok=True)
    shutil.rmtree(workspace / "history" / name, ignore_errors=True)


def forget_history(workspace: Path, name: str) -> int:
    earlier = history(workspace, name)
    shutil.rmtree(workspace / "history" / name, ignore_errors=True)
    return len(earlier)


def history(workspace: Path, name: str) -> list[Path]:
    return sorted((workspace / "history" / name).glob("[!.]*.json"))
