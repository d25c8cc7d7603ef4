"""A user's own cues."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    model_validator,
)

from corpus_stats.settings.base import Column, NotBlank, Settings, Words, cue_name


class CueSettings(Settings):
    """A user's cue: exactly one of `words`, `regex`, `pairs`, `sql` and `expression`."""

    name: Annotated[str, AfterValidator(cue_name)]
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


def _sentences(row: tuple[str, ...]) -> tuple[str, ...]:
    if len(row) not in (2, 4):
        raise ValueError(
            "give a sentence with the cue and its placebo, or four: what the premise and the "
            "hypothesis gain with the cue, and what they gain under the placebo"
        )
    return tuple(text.strip() for text in row)


Sentences = Annotated[tuple[str, ...], AfterValidator(_sentences)]


class CueFile(Settings):
    """A `--cues` file. A study's corpus takes the same keys."""

    cue: tuple[CueSettings, ...] = ()
    negation_words: Words | None = None
    antonym_pairs: Annotated[tuple[tuple[str, str], ...], Field(min_length=1)] | None = None
    #: Sentences with which `probe` edits pairs, by the name of their cue.
    edits: dict[str, Annotated[tuple[Sentences, ...], Field(min_length=1)]] | None = None
