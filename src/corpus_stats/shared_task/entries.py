"""The methods to be scored: where their predictions are, and what each is called."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from corpus_stats.errors import CorpusStatsError
from corpus_stats.messages import log
from corpus_stats.shared_task.predictions import FILE_NAME, read_predictions
from corpus_stats.shared_task.submission import DOCKERFILE, README


@dataclass(frozen=True)
class Entry:
    name: str
    #: entailment and semantics, as `read_predictions` gives them.
    predictions: pl.DataFrame
    #: The method's folder, if the predictions are in one that has a README.
    folder: Path | None


def read_entries(sources: Iterable[str | Path], rows: int) -> list[Entry]:
    """A source is a predictions file, a method's folder, or a folder of methods' folders."""
    found = [file for source in sources for file in _files(Path(source).expanduser())]
    files = list({file.resolve(): file for file in found}.values())
    if not files:
        raise CorpusStatsError("Give one or more predictions files.")
    names = [_name(file) for file in files]
    shared = {name for name, count in Counter(names).items() if count > 1}
    return [
        Entry(
            file.as_posix() if name in shared else name,
            read_predictions(file, rows),
            file.parent if file.name == FILE_NAME and (file.parent / README).is_file() else None,
        )
        for name, file in zip(names, files, strict=True)
    ]


def _name(file: Path) -> str:
    in_folder = file.name == FILE_NAME and file.parent.name not in ("", "..")
    return file.parent.name if in_folder else file.stem


def _files(source: Path) -> list[Path]:
    if not source.is_dir():
        return [source]
    if (source / FILE_NAME).exists():
        return [source.resolve() / FILE_NAME if source.name in ("", "..") else source / FILE_NAME]
    files = sorted(source.glob(f"*/{FILE_NAME}"))
    if not files:
        raise CorpusStatsError(
            f"{source} has no {FILE_NAME}, nor has any folder in it. Give the predictions files."
        )
    for outline in sorted(source.glob(f"*/{DOCKERFILE}")):
        if outline.with_name(FILE_NAME) not in files:
            log.warning("%s is left out: it has no %s.", outline.parent, FILE_NAME)
    return files
