"""Settings: what flags, study files and Python calls can say, checked in one place."""

import os
import re
import tomllib
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from corpus_stats.errors import CorpusStatsError, listing
from corpus_stats.schema import SHARD_ROWS

FORMAT = 1
#: Sources that name a known corpus, not a path.
NAMED_SOURCES = ("snli", "demo")


def _resolved(path: Path, info: ValidationInfo) -> Path:
    folder: Path = (info.context or {}).get("folder", Path.cwd())
    # abspath, not resolve: a link's own name says which split the file is.
    return Path(os.path.abspath(folder / path.expanduser()))  # noqa: PTH100


def _source(source: object, info: ValidationInfo) -> object:
    if source in NAMED_SOURCES or not isinstance(source, str | Path):
        return source
    return str(_resolved(Path(source), info))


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


def _cue_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w .+-]{0,99}", _marks_as_hyphens(name)):
        raise ValueError(
            "use up to 100 letters, digits, spaces and _ . + -, and start with a letter or digit"
        )
    return name


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be blank")
    return text


def _top(top: object) -> str:
    text = str(top).replace(",", "").replace("_", "").strip()
    if re.fullmatch(r"[0-9]+", text) and int(text) > 0:
        return str(int(text))
    if re.fullmatch(r"[0-9]*\.?[0-9]+%", text) and 0 < float(text[:-1]) <= 100:
        return f"{float(text[:-1]):g}%"
    raise ValueError(f"{top!r} is neither a count such as 1000 nor a share such as 2%")


def _label_names(names: object) -> object:
    if isinstance(names, str):
        names = names.split(",")
    if not isinstance(names, list | tuple):
        return names
    stripped = [str(name).strip() for name in names]
    if len(stripped) < 2 or not all(stripped):
        raise ValueError("give two or more names, such as entailment,neutral,contradiction")
    return stripped


def _many(value: object) -> object:
    return [value] if isinstance(value, str | int | Path) else value


def _text(value: object) -> object:
    return str(value) if isinstance(value, int) and not isinstance(value, bool) else value


def _yes_or_no(value: object) -> object:
    return ("yes" if value else "no") if isinstance(value, bool) else _text(value)


Many = BeforeValidator(_many)
Name = Annotated[str, AfterValidator(_name)]
FilePath = Annotated[Path, AfterValidator(_resolved)]
#: A column's name, or its position from 1.
Column = Annotated[str, BeforeValidator(_text)]
LabelNames = Annotated[tuple[str, ...], BeforeValidator(_label_names)]
NotBlank = Annotated[str, AfterValidator(_not_blank)]
Words = Annotated[tuple[NotBlank, ...], Many, Field(min_length=1)]


class Settings(BaseModel):
    """Frozen, and strict about unknown keys, so that a typo is never ignored."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Dialect(Settings):
    """How a file is saved. Whatever is left out is detected."""

    encoding: str | None = None
    separator: str | None = None
    quoting: Literal["csv", "none"] | None = None
    #: "yes", "no", or the number of the line that holds the header.
    header: Annotated[str, BeforeValidator(_yes_or_no)] | None = None
    sheet: Column | None = None


class Reading(Dialect):
    """How a file's columns and labels become pairs."""

    split: Annotated[str, Field(min_length=1)] | None = None
    premise_column: Column | None = None
    hypothesis_column: Column | None = None
    label_column: Column | None = None
    score_column: Column | None = None
    id_column: Column | None = None
    split_column: Column | None = None
    label_names: LabelNames | None = None
    skip_bad_rows: bool = False


class ModelSettings(Dialect):
    """One model's predictions for one split. `file` is left out for a table in memory."""

    name: Annotated[NotBlank, Field(max_length=200)]
    file: FilePath | None = None
    split: str | None = None
    label_names: LabelNames | None = None
    prediction_column: Column | None = None
    id_column: Column | None = None
    allow_partial: bool = False


class CueSettings(Settings):
    """A user's cue: exactly one of `words`, `regex`, `pairs`, `sql` and `expression`."""

    name: Annotated[str, AfterValidator(_cue_name)]
    words: Words | None = None
    regex: Annotated[str, Field(min_length=1)] | None = None
    pairs: Annotated[tuple[tuple[str, str], ...], Field(min_length=1)] | None = None
    sql: NotBlank | None = None
    #: A Polars expression, from Python only.
    expression: Any = Field(default=None, exclude=True)
    side: Literal["premise", "hypothesis", "hypothesis_new", "either"] = "either"
    label: Column | None = None
    direction: Literal["to", "against"] = "to"

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        kinds = (self.words, self.regex, self.pairs, self.sql, self.expression)
        if sum(kind is not None for kind in kinds) != 1:
            raise ValueError("give exactly one of words, regex, pairs and sql")
        if self.side != "either" and self.words is None and self.regex is None:
            raise ValueError("side goes with words or regex only")
        if self.side == "hypothesis_new" and self.words is None:
            raise ValueError("side = 'hypothesis_new' goes with words only")
        if self.direction == "against" and self.label is None:
            raise ValueError("direction = 'against' needs a label")
        return self


class CueFile(Settings):
    """A `--cues` file. A study's corpus takes the same keys."""

    cue: tuple[CueSettings, ...] = ()
    negation_words: Words | None = None
    antonym_pairs: Annotated[tuple[tuple[str, str], ...], Field(min_length=1)] | None = None


class Gate(Settings):
    """Thresholds that make `run` exit with 1. Gains are shares: 0.1 is ten points."""

    max_hypothesis_only_gain: Annotated[float, Field(ge=-1, le=1)] | None = None
    max_cues_gain: Annotated[float, Field(ge=-1, le=1)] | None = None
    max_lift: Annotated[float, Field(gt=0)] | None = None
    max_z: Annotated[float, Field(gt=0)] | None = None


class CorpusSettings(Reading, CueFile):
    """Everything that one `run` says about one corpus."""

    name: Name
    sources: Annotated[
        tuple[Annotated[str, BeforeValidator(_source)], ...], Many, Field(min_length=1)
    ]
    top: Annotated[tuple[Annotated[str, BeforeValidator(_top)], ...], Many] = ()
    language: str | None = None
    cues: FilePath | None = None
    measure: Annotated[tuple[Literal["lexical_distance", "syntactic_distance"], ...], Many] = ()
    parser: str | None = None
    smoothing: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 100.0
    quick: bool = False
    shard_rows: Annotated[int, Field(gt=0)] = SHARD_ROWS
    model: tuple[ModelSettings, ...] = ()
    gate: Gate = Gate()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.quick and (self.cue or self.measure):
            raise ValueError(
                "quick runs the paper's measures only: drop it, or the cues and measures"
            )
        if self.quick and self.gate.model_dump(exclude_none=True).keys() - {"max_lift"}:
            raise ValueError("quick skips the stages that this gate tests; only max_lift remains")
        if missing := [model.name for model in self.model if model.file is None]:
            raise ValueError(f"model {listing(missing)} needs a file")
        return self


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
        where = [*([str(file)] if file else []), *_place(given, first["loc"])]
        raise CorpusStatsError(": ".join([*where, reason]) + ".") from None


def _nearest(key: str) -> str:
    from difflib import get_close_matches

    kinds = (Study, CorpusSettings, ModelSettings, CueSettings, Gate)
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
    }
    return checked(CorpusSettings, dict(settings) | merged)


def location(given: str | Path | None, variable: str, default: str) -> Path:
    """A folder from its flag, else its environment variable, else its default."""
    return Path(given or os.environ.get(variable) or default).expanduser().absolute()


def workspace_folder(given: str | Path | None = None) -> Path:
    return location(given, "CORPUS_STATS_WORKSPACE", ".corpus-stats")


def reports_folder(given: str | Path | None = None) -> Path:
    return location(given, "CORPUS_STATS_REPORTS", "reports")
