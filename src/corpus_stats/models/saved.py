"""A saved model: a folder of plain files, and a model.json that names them by their hashes."""

import json
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from corpus_stats.errors import CorpusStatsError
from corpus_stats.version import VERSION
from corpus_stats.workspace.files import File, sha256, sync

FORMAT = 1
RECORD = "model.json"
#: The weights after one epoch. An experiment keeps them beside a model, which does not need them.
EPOCH = "epoch-{}.safetensors"


@contextmanager
def saving(folder: Path) -> Iterator[Path]:
    """Yield an empty folder whose files move into `folder`, record last, if the block succeeds."""
    if folder.exists() and not (folder.is_dir() and _ours(folder)):
        raise CorpusStatsError(f"{folder} exists and is not a saved model. Choose a new folder.")
    draft = folder.absolute().parent / f".{uuid.uuid4().hex[:12]}.tmp"
    try:
        draft.mkdir(parents=True)
    except OSError as error:
        raise CorpusStatsError(f"Cannot write {folder}: {error.strerror}.") from None
    try:
        yield draft
        folder.mkdir(exist_ok=True)
        for path in sorted(draft.iterdir(), key=lambda path: path.name == RECORD):
            sync(path)
            path.replace(folder / path.name)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _ours(folder: Path) -> bool:
    try:
        return {"format", "kind"}.issubset(json.loads((folder / RECORD).read_bytes()).keys())
    except (OSError, ValueError, AttributeError):
        return not any(folder.iterdir())


def write_record(folder: Path, kind: str, settings: dict[str, Any]) -> None:
    files = [path for path in sorted(folder.iterdir()) if not path.match(EPOCH.format("*"))]
    record = {
        "format": FORMAT,
        "kind": kind,
        "written_by": f"corpus-stats {VERSION}",
        "settings": settings,
        "files": {path.name: sha256(path) for path in files},
    }
    (folder / RECORD).write_text(json.dumps(record, indent=2) + "\n", "utf-8", newline="\n")


def read_record(folder: Path) -> tuple[str, dict[str, Any]]:
    """The kind and the settings of a model whose files are all as they were saved."""
    path = folder / RECORD
    try:
        record = json.loads(path.read_bytes())
        if record["format"] > FORMAT:
            raise CorpusStatsError(
                f"{path} has format {record['format']}, and this version reads up to {FORMAT}. "
                "Upgrade corpus-stats."
            )
        for name, hash_ in record["files"].items():
            if not File(folder / name, hash_).intact():
                raise CorpusStatsError(
                    f"{folder / name} is missing or has changed. Copy or train the model again."
                )
        return record["kind"], record["settings"]
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        raise CorpusStatsError(
            f"{folder} is not a model that `corpus-stats train` saved: cannot read its {RECORD}."
        ) from None
