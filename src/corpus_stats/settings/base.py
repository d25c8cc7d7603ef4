"""The base of all settings, the types of their fields, and how a mistake in them is told."""

import os
import re
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
)

from corpus_stats.errors import CorpusStatsError, option, spelled

#: Sources that name a known corpus, not a path.
NAMED_SOURCES = ("snli", "demo")


def resolved(path: Path, info: ValidationInfo) -> Path:
    folder: Path = (info.context or {}).get("folder", Path.cwd())
    # abspath, not resolve: a link's own name says which split the file is.
    return Path(os.path.abspath(folder / path.expanduser()))  # noqa: PTH100


def _marks_as_hyphens(name: str) -> str:
    """Python's \\w leaves out accents and vowel signs, which many scripts cannot do without.

    Each becomes a hyphen, so that it counts toward a name's length and cannot come first.
    """
    return "".join("-" if unicodedata.category(char)[0] == "M" else char for char in name)


def _name(name: str) -> str:
    if not re.fullmatch(r"\w[\w.+-]{0,99}", _marks_as_hyphens(name)) or name.lower() == "index":
        raise ValueError(
            f"{name!r} cannot name a file. Use up to 100 letters, digits and _ . + -, "
            "start with a letter or digit, and avoid 'index'"
        )
    return name


def cue_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w .+-]{0,99}", _marks_as_hyphens(name)):
        raise ValueError(
            "use up to 100 letters, digits, spaces and _ . + -, and start with a letter or digit"
        )
    return name


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be blank")
    return text


def source_names(source: object) -> list[str]:
    """One or several paths or names, and none for a table. A Path called snli is still a file.

    So is a name such as snli where the working folder has a file or folder of that name.
    """
    items: Sequence[Any] = source if isinstance(source, list | tuple) else [source]
    if not all(isinstance(item, str | Path) for item in items):
        return []
    items = [Path(i) if i in NAMED_SOURCES and Path(i).exists() else i for i in items]
    return [item if isinstance(item, str) else str(item.expanduser().absolute()) for item in items]


def split_names(names: str | Sequence[object] | None) -> list[str] | None:
    items = names.split(",") if isinstance(names, str) else names or ()
    return [str(name).strip() for name in items] if names else None


def _label_names(names: object) -> object:
    if not isinstance(names, str | list | tuple):
        return names
    stripped = split_names(names) or []
    if len(stripped) < 2 or not all(stripped):
        raise ValueError("give two or more names, such as entailment,neutral,contradiction")
    return stripped


def _many(value: object) -> object:
    return [value] if isinstance(value, str | int | Path) else value


def as_text(value: object) -> object:
    return str(value) if isinstance(value, int) and not isinstance(value, bool) else value


Many = BeforeValidator(_many)
Name = Annotated[str, AfterValidator(_name)]
FilePath = Annotated[Path, AfterValidator(resolved)]
#: A column's name, or its position from 1.
Column = Annotated[str, BeforeValidator(as_text)]
LabelNames = Annotated[tuple[str, ...], BeforeValidator(_label_names)]
NotBlank = Annotated[str, AfterValidator(_not_blank)]
Words = Annotated[tuple[NotBlank, ...], Many, Field(min_length=1)]


class Settings(BaseModel):
    """Frozen, and strict about unknown keys, so that a typo is never ignored."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Named(Settings):
    """The name of a page."""

    name: Name


S = TypeVar("S", bound=Settings)


def checked(kind: type[S], values: Mapping[str, object], file: Path | None = None) -> S:
    """Settings from plain values, where None means "not given". Paths are relative to `file`."""
    given = {key: value for key, value in values.items() if value is not None}
    try:
        return kind.model_validate(given, context={"folder": file.parent} if file else None)
    except ValidationError as error:
        first = error.errors()[0]
        reason = first["msg"].removeprefix("Value error, ")
        if first["type"] == "extra_forbidden":
            reason = "no such setting" + _nearest(str(first["loc"][-1]))
        where = _place(given, first["loc"])
        if file:
            where.insert(0, str(file))
        elif len(where) == 1 and where[0] not in ("name", "sources"):  # These may have no flag.
            where = [spelled(option(where[0]), where[0])]
        raise CorpusStatsError(": ".join([*where, reason]) + ".") from None


def _nearest(key: str) -> str:
    from difflib import get_close_matches

    kinds = Settings.__subclasses__()
    for kind in kinds:
        kinds += kind.__subclasses__()
    known = sorted({name for kind in kinds for name in kind.model_fields} - {"expression"})
    if key in known:
        return " in this table"
    close = get_close_matches(key, known, n=1)
    return f"; the nearest is {close[0]}" if close else ""


def _place(values: Any, location: tuple[int | str, ...]) -> list[str]:
    """An error's location in words, with list items called by their names."""
    parts: list[str] = []
    for step in location:
        try:
            values = values[step]
        except (KeyError, IndexError, TypeError):
            values = None
        if isinstance(step, str):
            parts.append(step)
        elif isinstance(values, dict):
            parts[-1] += f" {values['name']!r}" if "name" in values else f" {step + 1}"
    return parts
