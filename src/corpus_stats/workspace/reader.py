"""Asks the views of some results, and asks no question twice.

An answer is known by its query and by the hashes of the tables that the query reads. So it holds
for a later result too, for as long as those tables stay as they are.
"""

import io
import threading
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import polars as pl

from corpus_stats.workspace import catalogue, database
from corpus_stats.workspace.cache import content_key, kept
from corpus_stats.workspace.code import hash_of_code
from corpus_stats.workspace.files import File
from corpus_stats.workspace.manifest import Manifest

#: Small, and read by many queries.
_COMPUTED_ONCE = (
    "internal.conditionals",
    "internal.model_conditionals",
    "internal.cue_rates",
    "internal.comparable_rates",
    "cues",
    "cue_claims",
    "label_shares",
    "model_scores",
    "model_reliance",
    "model_shortcuts",
)
_MEMORY = "700MB"
#: The bytes of the largest answer that is kept.
_LARGEST = 2_000_000
SAVED = "asked"


@dataclass(frozen=True)
class Remembered:
    """What an earlier reader saved, as a stage's argument. It saves time and changes no output."""

    file: File | None = None

    @classmethod
    def by(cls, workspace: Path, manifest: Manifest | None) -> Self:
        """What was asked for that result's page."""
        pages = [job for job in manifest.jobs if job.startswith("draw_report-")] if manifest else []
        output = kept(workspace, pages[-1]) if pages else None
        return cls(output.files.get(SAVED) if output else None)

    def cache_key(self) -> None:
        return None


def _table_keys(manifests: Mapping[str, Manifest]) -> dict[str, str]:
    files: dict[str, list[tuple[str | None, ...]]] = {}
    for corpus, manifest in manifests.items():
        for entry in manifest.files:
            files.setdefault(entry.table, []).append(
                (corpus, entry.split, entry.model, entry.sha256)
            )
    return {table: content_key(own) for table, own in files.items()}


class Reader:
    def __init__(self, workspace: Path, manifests: Mapping[str, Manifest]) -> None:
        self.workspace, self.manifests = workspace, manifests
        self._keys = _table_keys(manifests)
        #: The tables behind all that was asked.
        self._read: set[str] = set()
        self._answers: dict[str, pl.DataFrame] = {}
        self._earlier: zipfile.ZipFile | None = None
        self._asking = threading.Lock()

    @cached_property
    def _connection(self) -> database.Connection:
        return database.for_our_queries(_MEMORY)

    def turn_to(self, workspace: Path, manifests: Mapping[str, Manifest]) -> bool:
        """Read these results from now on, if they have the tables that were read so far."""
        keys = _table_keys(manifests)
        if workspace != self.workspace or any(
            keys.get(table) != self._keys.get(table) for table in self._read
        ):
            return False
        self.manifests, self._keys = manifests, keys
        return True

    def frame(self, sql: str, parameters: Mapping[str, object]) -> pl.DataFrame:
        """A parameter that is a frame is a table of that name, for this query alone."""
        with self._asking:
            return self._frame(sql, parameters)

    def _frame(self, sql: str, parameters: Mapping[str, object]) -> pl.DataFrame:
        views = catalogue.relations_in(sql)
        self._read.update(tables := catalogue.tables_behind(views))
        frames = {
            name: own for name in views if isinstance(own := parameters.get(name), pl.DataFrame)
        }
        if frames:
            return self._asked(sql, parameters, frames)
        used = database.used_by(sql, parameters)
        key = content_key(hash_of_code(), sql, used, [self._keys.get(table) for table in tables])
        found = self._recalled(key)
        if found is None:
            found = self._asked(sql, used, {})
        if found.estimated_size() <= _LARGEST:
            self._answers[key] = found
        return found.clone()

    def _asked(
        self,
        sql: str,
        parameters: Mapping[str, object],
        frames: Mapping[str, pl.DataFrame],
    ) -> pl.DataFrame:
        connection, views = self._connection, catalogue.relations_in(sql)
        database.add_views(connection, self.workspace, self.manifests, views, _COMPUTED_ONCE)
        for name, frame in frames.items():
            connection.register(name, frame.to_arrow())
        try:
            return database.query(connection, sql, **parameters)
        finally:
            for name in frames:
                connection.unregister(name)

    def _recalled(self, key: str) -> pl.DataFrame | None:
        if key in self._answers or self._earlier is None:
            return self._answers.get(key)
        with suppress(KeyError):
            return pl.read_ipc_stream(self._earlier.read(key))
        return None

    def recall(self, remembered: Remembered) -> None:
        """Use the answers that an earlier reader saved."""
        if remembered.file and not self._earlier and remembered.file.intact():
            self._earlier = zipfile.ZipFile(io.BytesIO(remembered.file.path.read_bytes()))

    def save(self, folder: Path) -> None:
        with zipfile.ZipFile(folder / f"{SAVED}.zip", "w") as saved:
            for key, frame in self._answers.items():
                saved.writestr(zipfile.ZipInfo(key), frame.write_ipc_stream(None).getvalue())

    def close(self) -> None:
        if "_connection" in vars(self):
            self._connection.close()
