"""Stages: functions that fill a folder, which is then kept under a key made of their inputs."""

import dataclasses
import hashlib
import json
import shutil
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Concatenate, Generic, ParamSpec

from pydantic import BaseModel

from corpus_stats.errors import CorpusStatsError
from corpus_stats.messages import log
from corpus_stats.workspace import notes
from corpus_stats.workspace.files import (
    SMALL,
    File,
    sha256,
    strict_stamp,
    sync,
    unchanged,
    write_text,
)

P = ParamSpec("P")
Facts = dict[str, Any]
_RECORD = "stage.json"
#: In bytes. A job that reads less spends most of its time in Python.
_SMALL_INPUT = 2_000_000


@dataclass(frozen=True)
class Output:
    """What a stage left: its files by name without suffix, and the facts that it returned."""

    files: dict[str, File]
    facts: Facts
    reused: bool = dataclasses.field(default=False, compare=False)

    def __getitem__(self, name: str) -> File:
        return self.files[name]

    def cache_key(self) -> list[object]:
        return [self.files, self.facts]


def _plain(value: object) -> object:
    if hasattr(value, "cache_key"):
        return value.cache_key()
    if isinstance(value, BaseModel):
        return dict(value)
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return dict(value)
    # Paths land here on purpose: a key made from one would outlive an edit of the file.
    raise TypeError(f"A {type(value).__name__} cannot be part of a key; wrap a path in File.")


def content_key(*values: object) -> str:
    """A hash of JSON values, settings, dataclasses and objects with a `cache_key` method."""
    return _hashed(values, _plain)


def _hashed(values: object, plain: Callable[[object], object]) -> str:
    text = json.dumps(values, default=plain, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:32]


class Stage(Generic[P]):
    """A cached function. Calling it runs nothing: it gives a Job, for a runner to run anywhere."""

    def __init__(self, function: Callable[Concatenate[Path, P], Facts | None], version: int):
        self.function, self.version = function, version
        self.name: str = function.__name__
        self.__module__, self.__doc__ = function.__module__, function.__doc__

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> "Job":
        return Job(self, args, kwargs)

    def __reduce__(self) -> str:
        # Pickled by name, so that a worker imports the stage from its own copy of the package.
        return self.name


def stage(version: int) -> Callable[[Callable[Concatenate[Path, P], Facts | None]], Stage[P]]:
    """Make `function(folder, ...)` a stage. Raise `version` whenever its output would change."""
    return lambda function: Stage(function, version)


@dataclass(frozen=True)
class Job:
    """A stage with its arguments."""

    stage: Stage[...]
    args: tuple[Any, ...]
    kwargs: dict[str, Any]

    @cached_property
    def _keyed(self) -> tuple[str, list[File]]:
        """Its key, and the files that went into it."""
        inputs = []

        def visit(value: object) -> object:
            if isinstance(value, File):
                inputs.append(value)
            return _plain(value)

        return _hashed((self.stage.name, self.stage.version, self.args, self.kwargs), visit), inputs

    @property
    def name(self) -> str:
        """The stage's name and the job's key, which together name its folder in the cache."""
        return f"{self.stage.name}-{self._keyed[0]}"

    @property
    def is_small(self) -> bool:
        with suppress(OSError):
            return sum(file.path.stat().st_size for file in self._keyed[1]) < _SMALL_INPUT
        return False

    def run(self, workspace: Path) -> Output:
        """The kept output if it is whole, else a new one."""
        folder, inputs = workspace / "cache" / self.name, [f for f in self._keyed[1] if f.stamp]
        for file in inputs:
            notes.remember(workspace, file.path, "read", file.sha256)
        if found := kept(workspace, self.name):
            return found
        draft = folder.with_name(f"tmp-{uuid.uuid4().hex}")
        try:
            draft.mkdir(parents=True)
            # Otherwise new content would be kept for ever under the old content's key.
            with unchanged(inputs):
                facts = self.stage.function(draft, *self.args, **self.kwargs) or {}
            return _publish(draft, folder, facts)
        except Exception as error:
            # Polars, Arrow and DuckDB each wrap the system's error in a class of their own.
            if isinstance(error, PermissionError) or "No space left" in str(error):
                reason = getattr(error, "strerror", None) or "No space left on device"
                raise CorpusStatsError(
                    f"Cannot write to the workspace {workspace}: {reason}. Earlier results are "
                    "kept, and `corpus-stats remove --old` frees space."
                ) from None
            raise
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def _output(folder: Path, record: dict[str, Any], reused: bool) -> Output:
    files = {Path(name).stem: File(folder / name, hash_) for name, hash_ in record["files"].items()}
    return Output(files, record["facts"], reused)


def kept(workspace: Path, job: str) -> Output | None:
    """The output of the job of that name, if the cache has it whole."""
    folder = workspace / "cache" / job
    try:
        record = json.loads((folder / _RECORD).read_bytes())
        if content_key(record["files"], record["facts"]) != record["check"]:
            return None
        stamps = {name: strict_stamp(folder / name) for name in record["files"]}
        touched = [name for name in stamps if stamps[name] != record.get("stamps", {}).get(name)]
        doubted = {*touched, *(name for name in stamps if stamps[name][0] < SMALL)}
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return None
    if not all(File(folder / name, record["files"][name]).intact() for name in doubted):
        return None
    if touched:  # As after a copy. Once is enough to hash them.
        with suppress(CorpusStatsError):
            write_text(folder / _RECORD, json.dumps(record | {"stamps": stamps}))
    return _output(folder, record, reused=True)


def _publish(draft: Path, folder: Path, facts: Facts) -> Output:
    stamps = {path.name: strict_stamp(path) for path in sorted(draft.iterdir())}
    files = {name: sha256(draft / name) for name in stamps}
    facts = json.loads(json.dumps(facts))
    record = {"files": files, "facts": facts, "check": content_key(files, facts), "stamps": stamps}
    (draft / _RECORD).write_text(json.dumps(record), encoding="utf-8")
    for name in (name for name in stamps if stamps[name][0] >= SMALL):
        sync(draft / name)
    try:
        draft.rename(folder)
    except OSError:
        if not folder.exists():
            raise
        if theirs := kept(
            folder.parents[1], folder.name
        ):  # Another run finished the same job first.
            return theirs
        log.warning("The cached files in %s were damaged, and have been rebuilt.", folder.name)
        # File by file, record last: a reader may hold the names of the undamaged ones.
        for name in [*files, _RECORD]:
            (draft / name).replace(folder / name)
    return _output(folder, record, reused=False)
