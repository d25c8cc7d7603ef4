"""Everything that can be said about the audit of one corpus."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    PlainValidator,
    ValidationInfo,
    model_validator,
)

from corpus_stats.errors import listing
from corpus_stats.schema import SHARD_ROWS
from corpus_stats.settings.base import (
    NAMED_SOURCES,
    Column,
    FilePath,
    Many,
    Name,
    Settings,
    resolved,
)
from corpus_stats.settings.cues import CueFile
from corpus_stats.settings.model import ModelSettings
from corpus_stats.settings.probe import ProbeSettings
from corpus_stats.settings.reading import Frame, Reading


def _source(source: object, info: ValidationInfo) -> object:
    if isinstance(source, Frame):
        return source
    # A study file's names are looked for beside it. `source_names` has done so for a command's.
    if source in NAMED_SOURCES and not (info.context and resolved(Path(source), info).exists()):
        return source
    if not isinstance(source, str | Path):
        raise ValueError("Input should be a valid string")
    return str(resolved(Path(source), info))


def _top(top: object) -> str:
    text = str(top).replace(",", "").replace("_", "").strip()
    if re.fullmatch(r"[0-9]+", text) and int(text) > 0:
        return str(int(text))
    if re.fullmatch(r"[0-9]*\.?[0-9]+%", text) and 0 < float(text[:-1]) <= 100:
        return f"{float(text[:-1]):g}%"
    raise ValueError(f"{top!r} is neither a count such as 1000 nor a share such as 2%")


class Gate(Settings):
    """Thresholds that make `run` exit with 1. Gains are shares: 0.1 is ten points."""

    max_hypothesis_only_gain: Annotated[float, Field(ge=-1, le=1)] | None = None
    max_cues_gain: Annotated[float, Field(ge=-1, le=1)] | None = None
    max_lift: Annotated[float, Field(gt=0)] | None = None
    max_z: Annotated[float, Field(gt=0)] | None = None
    max_hypothesis_bits: Annotated[float, Field(ge=0)] | None = None
    max_cues_bits: Annotated[float, Field(ge=0)] | None = None
    max_leakage: Annotated[float, Field(ge=0, le=1)] | None = None
    max_shared_sentences: Annotated[float, Field(ge=0, le=1)] | None = None
    max_probe_effect: Annotated[float, Field(ge=0, le=1)] | None = None
    max_duplicates: Annotated[float, Field(ge=0, le=1)] | None = None
    max_defects: Annotated[float, Field(ge=0, le=1)] | None = None


class CorpusSettings(Reading, CueFile):
    """Everything that one `run` says about one corpus."""

    name: Name
    sources: Annotated[
        tuple[Annotated[str | Frame, PlainValidator(_source, json_schema_input_type=str)], ...],
        Many,
        Field(min_length=1),
    ]
    top: Annotated[tuple[Annotated[str, BeforeValidator(_top)], ...], Many] = ()
    language: str | None = None
    by: Column | None = None
    group_column: Column | None = None
    votes_column: Column | None = None
    cues: FilePath | None = None
    measure: Annotated[tuple[Literal["lexical_distance", "syntactic_distance"], ...], Many] = ()
    parser: str | None = None
    encoder: str | None = None
    smoothing: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 100.0
    quick: bool = False
    shard_rows: Annotated[int, Field(gt=0)] = SHARD_ROWS
    model: tuple[ModelSettings, ...] = ()
    probe: tuple[ProbeSettings, ...] = ()
    gate: Gate = Gate()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.quick and (self.cue or self.measure or self.votes_column or self.encoder):
            raise ValueError(
                "quick runs the paper's measures only: drop it, or the cues, measures, votes and "
                "encoder"
            )
        gates = self.gate.model_dump(exclude_none=True).keys()
        if "max_probe_effect" in gates and not self.probe:
            raise ValueError("max_probe_effect needs a [[corpus.probe]] table")
        if self.quick and gates - {"max_lift", "max_probe_effect", "max_duplicates", "max_defects"}:
            raise ValueError(
                "quick skips the stages that this gate tests. With quick, a gate can set only "
                "max_lift, max_probe_effect, max_duplicates and max_defects"
            )
        if missing := [model.name for model in self.model if model.file is None]:
            raise ValueError(f"model {listing(missing)} needs a file")
        return self
