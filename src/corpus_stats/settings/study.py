"""A study file: several corpora and their models."""

import tomllib
from pathlib import Path
from typing import Annotated, Self

from pydantic import (
    Field,
    model_validator,
)

from corpus_stats.errors import CorpusStatsError, listing
from corpus_stats.settings.base import FilePath, S, Settings, checked
from corpus_stats.settings.corpus import CorpusSettings
from corpus_stats.settings.cues import CueFile

FORMAT = 1


class Study(Settings):
    """A study.toml: several corpora and their models."""

    format: int = FORMAT
    workspace: FilePath | None = None
    reports: FilePath | None = None
    corpus: Annotated[tuple[CorpusSettings, ...], Field(min_length=1)]
    #: Names of corpora to set side by side in one more report.
    compare: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        names = [corpus.name for corpus in self.corpus]
        if twice := sorted({name for name in names if names.count(name) > 1}):
            raise ValueError(f"more than one corpus is named {listing(twice)}")
        if len(set(self.compare)) == 1:
            raise ValueError("compare needs two or more corpora")
        return self


def typed_text(path: Path) -> str:
    """A file that a person wrote, as any editor saves it."""
    try:
        data = path.read_bytes()
        return data.decode("utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig")
    except OSError as error:
        raise CorpusStatsError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise CorpusStatsError(f"{path} is not UTF-8. Save it again in that encoding.") from None


def load(kind: type[S], path: Path) -> S:
    """Read a study or cue file."""
    path = path.expanduser().absolute()
    try:
        values = tomllib.loads(typed_text(path))
    except tomllib.TOMLDecodeError as error:
        raise CorpusStatsError(f"{path} is not valid TOML: {error}.") from None
    if isinstance(values.get("format"), int) and values["format"] > FORMAT:
        raise CorpusStatsError(
            f"{path} has format {values['format']}, and this version reads up to {FORMAT}. "
            "Upgrade corpus-stats."
        )
    return checked(kind, values, path)


def with_cue_file(settings: CorpusSettings) -> CorpusSettings:
    """The settings with what their `cues` file says written into them."""
    if settings.cues is None:
        return settings
    file = load(CueFile, settings.cues)
    if file == CueFile():
        raise CorpusStatsError(f"{settings.cues} defines no cues. Add a [[cue]] table.")
    merged = {
        "cues": None,
        "cue": (*settings.cue, *file.cue),
        "negation_words": settings.negation_words or file.negation_words,
        "antonym_pairs": settings.antonym_pairs or file.antonym_pairs,
        "edits": (file.edits or {}) | (settings.edits or {}) or None,
    }
    return checked(CorpusSettings, dict(settings) | merged)
