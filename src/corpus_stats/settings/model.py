"""How a model's predictions are read."""

import re
from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from corpus_stats.settings.base import Column, FilePath, LabelNames, Many, NotBlank
from corpus_stats.settings.reading import AnswerForm, Dialect

ModelName = Annotated[NotBlank, Field(max_length=200)]


def _pattern(text: str) -> str:
    try:
        re.compile(text)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"this is not a regular expression ({error})") from None
    return text


def _as_rules(value: object) -> object:
    return [f"{old}={new}" for old, new in value.items()] if isinstance(value, Mapping) else value


def _sides(rule: str) -> tuple[str, str]:
    old, _, new = rule.rpartition("=")
    return old.strip(), new.strip()


def _rule(rule: str) -> str:
    if not all(_sides(rule)):
        raise ValueError(f"{rule!r} is not of the form FROM=TO, as in yes=entailment")
    if re.fullmatch(r"([^=,]+=[^=,]+,)+[^=,]+=[^=,]+", rule):
        raise ValueError(f"{rule!r} holds several rules. Give each FROM=TO on its own")
    return rule


class ModelSettings(Dialect):
    """One model's predictions for one split. `file` is left out for a table in memory."""

    name: ModelName
    #: Several files each answer a subtask.
    file: FilePath | Annotated[tuple[FilePath, ...], Field(min_length=1)] | None = None
    split: str | None = None
    label_names: LabelNames | None = None
    prediction_column: Column | None = None
    id_column: Column | None = None
    #: The file's own verdict on each answer, which is held against the corpus's.
    correct_column: Column | None = None
    allow_partial: bool = False
    #: Join rows that look misaligned with the corpus all the same.
    as_given: bool = False
    #: The model was not fitted on this split, and so may judge its labels.
    held_out: bool = False
    #: The answer is this pattern's first group, at its last match.
    extract: Annotated[NotBlank, AfterValidator(_pattern)] | None = None
    #: FROM=TO rules, or a mapping, from answers to the corpus's labels. `*` is the rest.
    map: Annotated[
        tuple[Annotated[str, AfterValidator(_rule)], ...], Many, BeforeValidator(_as_rules)
    ] = ()
    #: What becomes of an answer that names no label. By default it stops the join.
    unparsed: Literal["wrong", "skip"] | None = None
    #: How an answer names an option of an item, where the answers themselves do not tell.
    answer_form: AnswerForm | None = None
    #: The name that it shares with other seeds or checkpoints of one model.
    family: ModelName | None = None

    @property
    def rules(self) -> tuple[tuple[str, str], ...]:
        return tuple(_sides(rule) for rule in self.map)
