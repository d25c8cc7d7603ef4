"""How a corpus's files are read."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    model_validator,
)

from corpus_stats.errors import option
from corpus_stats.settings.base import (
    Column,
    FilePath,
    LabelNames,
    Many,
    NotBlank,
    Settings,
    as_text,
)

AnswerForm = Literal["letter", "from-0", "from-1", "text"]
#: A corpus's own answers may also be its options' labels, or a preference between two options.
KeyForm = Literal[AnswerForm, "label", "1-is-first", "negative-is-first", "positive-is-first"]
MinusOne = Literal["label", "unlabelled"]


def _yes_or_no(value: object) -> object:
    return ("yes" if value else "no") if isinstance(value, bool) else as_text(value)


def _only_one(value: object) -> object:
    if not isinstance(value, list | tuple):
        return value
    if len(value) != 1:
        raise ValueError(
            "give one column. For the majority of several annotators' columns, leave this out if "
            f"they are named annotator1, annotator2 and so on, or pass {option('select')} with "
            "SELECT *, list_mode([a, b, c]) AS answer FROM source"
        )
    return value[0]


class Dialect(Settings):
    """How a file is saved. Whatever is left out is detected."""

    encoding: str | None = None
    separator: str | None = None
    quoting: Literal["csv", "none"] | None = None
    #: "yes", "no", or the number of the line that holds the header.
    header: Annotated[str, BeforeValidator(_yes_or_no)] | None = None
    sheet: Column | None = None
    #: A DuckDB query over the table `source`, whose result is read in place of the records.
    select: NotBlank | None = None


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
    #: For each data file, a file with the label or answer of each of its records on a line.
    labels: Annotated[tuple[FilePath, ...], Many] = ()
    #: What -1 means beside the labels 0 and 1.
    minus_one: MinusOne | None = None
    #: Count every response in an export that does not say which were submitted.
    all_responses: bool = False
    text_column: Column | None = None
    question_column: Column | None = None
    #: One column of lists, or a column for each option.
    options_column: Annotated[tuple[Column, ...], Many] = ()
    answer_column: Annotated[Column, BeforeValidator(_only_one)] | None = None
    #: How an answer names its option, where the answers themselves do not tell.
    answer_form: KeyForm | None = None

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        of_items = self.options_column or self.answer_column or self.question_column
        if self.text_column and (of_items or self.premise_column or self.hypothesis_column):
            raise ValueError(
                "a text column is for a corpus of single texts. Drop it, or the other columns of "
                "text"
            )
        if of_items and self.hypothesis_column:
            raise ValueError("the options take the place of a hypothesis column. Drop one of them")
        if self.question_column and self.premise_column:
            raise ValueError("the question takes the place of a premise column. Drop one of them")
        if self.labels and (self.label_column or self.answer_column):
            raise ValueError("a file of labels takes the place of their column. Drop one of them")
        return self


class ReadingWithPaths(Reading):
    """A reading that also makes columns of the dotted paths that later stages were given."""

    paths: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Frame:
    """A table in memory, which stands where a file could. `formats.frames` makes these."""

    #: A Polars frame.
    rows: Any
    sha256: str
    split: str | None
    class_names: dict[str, list[str]]

    @property
    def name(self) -> str:
        return f"table {self.split}" if self.split else "table"

    title = name

    def __str__(self) -> str:
        return self.name

    def cache_key(self) -> tuple[str, bool]:
        return self.sha256, self.split is None
