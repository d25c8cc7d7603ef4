"""The named arguments of the Python API. Each is the field of that name in the job's settings."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypedDict

from corpus_stats.settings.export import Against, Layout, Leak
from corpus_stats.settings.folders import Location
from corpus_stats.settings.reading import AnswerForm, KeyForm, MinusOne

#: A path or a name, or several.
Sources = str | Path | Sequence[str | Path]
#: A column's name, or its position from 1.
Column = str | int | None
Names = str | Sequence[str] | None
Size = Literal["cpu", "paper"]
Recipe = Literal["adam", "paper"]
Forms = Literal["paper", "table-1"]


class Folders(TypedDict, total=False):
    workspace: Location
    reports: Location


class FileOptions(TypedDict, total=False):
    split: str | None
    label_names: Names
    id_column: Column
    encoding: str | None
    separator: str | None
    quoting: Literal["csv", "none"] | None
    header: bool | int | str | None
    sheet: Column
    select: str | None


class ReadingOptions(FileOptions, total=False):
    premise_column: Column
    hypothesis_column: Column
    text_column: Column
    options_column: Column | Sequence[str | int]
    question_column: Column
    answer_column: Column
    answer_form: KeyForm | None
    labels: Sources | None
    minus_one: MinusOne | None
    all_responses: bool
    label_column: Column
    score_column: Column
    split_column: Column
    skip_bad_rows: bool


class CorpusOptions(ReadingOptions, Folders, total=False):
    name: str | None
    top: int | str | Sequence[int | str] | None
    quick: bool
    language: str | None
    by: Column
    group_column: Column
    votes_column: Column
    smoothing: float | None
    measure: Names
    parser: str | None
    shard_rows: int | None
    #: A cue file, or Polars expressions by name.
    cues: Location | Mapping[str, Any]
    negation_words: Names
    antonym_pairs: Sequence[Sequence[str]] | None
    edits: Mapping[str, Sequence[Sequence[str]]] | None
    #: These four take a study file's tables.
    cue: Sequence[Mapping[str, Any]] | None
    model: Sequence[Mapping[str, Any]] | None
    probe: Sequence[Mapping[str, Any]] | None
    gate: Mapping[str, float] | None


class AnswerOptions(FileOptions, total=False):
    prediction_column: Column
    allow_partial: bool
    as_given: bool
    extract: str | None
    map: Names | Mapping[str, str]


class JoinOptions(AnswerOptions, total=False):
    wide: bool
    correct_column: Column
    held_out: bool
    unparsed: Literal["wrong", "skip"] | None
    answer_form: AnswerForm | None
    family: str | None


class AskingOptions(TypedDict, total=False):
    vectors: str | None
    windows: bool
    prompt: Location
    generate: bool
    max_tokens: int | None
    endpoint: str | None
    api_key_env: str | None
    concurrency: int | None
    timeout: float | None


class PredictOptions(ReadingOptions, AskingOptions, total=False):
    allow_partial: bool


class ProbeOptions(AnswerOptions, AskingOptions, total=False):
    name: str | None
    predictions: Location
    edit: Names
    limit: int | None
    seed: int | None


class ExportOptions(TypedDict, total=False):
    subset: str | None
    split: str | None
    layout: Layout | None
    cue: Names
    kind: Leak | Sequence[Leak] | None
    keep: float | None
    weights: bool
    against: Against | None
    relabel: Location


class ExperimentOptions(Folders, total=False):
    corpus: Sources | None
    model: Sources | None
    prompt: Location
    suite: Location
    predictions: Sources | None
    label_names: Names
    split: str | None
    vocabulary: Location
    parser: Location
    vectors: Location
    size: Size | None
    epochs: int | None
    recipe: Recipe | None
    forms: Forms | None
    seed: int | Sequence[int] | None
