"""How a corpus's files are read."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    model_validator,
)

from corpus_stats.settings.base import Column, LabelNames, Many, NotBlank, Settings, as_text

AnswerForm = Literal["letter", "from-0", "from-1", "text"]


def _yes_or_no(value: object) -> object:
    return ("yes" if value else "no") if isinstance(value, bool) else as_text(value)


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
    text_column: Column | None = None
    #: One column of lists, or a column for each option.
    options_column: Annotated[tuple[Column, ...], Many] = ()
    answer_column: Column | None = None
    #: How an answer names its option, where the answers themselves do not tell.
    answer_form: AnswerForm | None = None

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        of_items = self.options_column or self.answer_column
        if self.text_column and (of_items or self.premise_column or self.hypothesis_column):
            raise ValueError(
                "a text column is for a corpus of single texts. Drop it, or the other columns of "
                "text. An item's question is its premise column"
            )
        if of_items and self.hypothesis_column:
            raise ValueError("the options take the place of a hypothesis column. Drop one of them")
        return self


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
