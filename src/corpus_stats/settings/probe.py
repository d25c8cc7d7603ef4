"""What a probe and a prompt's file can say."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, ValidationInfo, model_validator

from corpus_stats.errors import option
from corpus_stats.settings.base import (
    Column,
    FilePath,
    LabelNames,
    Many,
    NotBlank,
    Settings,
    resolved,
)
from corpus_stats.settings.reading import Dialect

#: Source pairs for each edit, by default and at most.
LIMIT, MOST_PAIRS = 120, 10_000


class PromptFile(Settings):
    """A `--prompt` file in TOML."""

    prompt: NotBlank
    #: The word with which the model gives each label. Default: the label's own name.
    words: dict[str, NotBlank] | None = None


class Editing(Settings):
    """Which edited pairs a probe makes."""

    split: str | None = None
    edit: Annotated[tuple[str, ...], Many] = ()
    limit: Annotated[int, Field(gt=0, le=MOST_PAIRS)] = LIMIT
    seed: Annotated[int, Field(ge=0)] = 0


class Answers(Dialect):
    """How the answers of a model that ran elsewhere are read, as in `join`."""

    prediction_column: Column | None = None
    id_column: Column | None = None
    allow_partial: bool = False
    as_given: bool = False
    extract: str | None = None
    map: Annotated[tuple[str, ...] | dict[str, str], Many] = ()


class ProbeSettings(Editing, Answers):
    """One model's probe. With `predictions`, `model` is only a name."""

    model: NotBlank
    #: What the results call it. Default: `model`, as it was typed.
    name: NotBlank
    predictions: FilePath | None = None
    label_names: LabelNames | None = None
    prompt: FilePath | None = None
    windows: bool = False
    vectors: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _located(cls, values: Any, info: ValidationInfo) -> Any:
        """A model's folder or module is looked for beside the study file."""
        if not isinstance(values, dict) or not isinstance(values.get("model"), str | Path):
            return values
        typed = str(values["model"])
        module, _, function = typed.rpartition(":")
        script = resolved(Path(module.removesuffix(".py") + ".py"), info)
        found = {"model": typed}
        if (folder := resolved(Path(typed), info)).exists():
            found["model"] = str(folder)
        elif module and script.is_file():
            found["model"] = f"{script}:{function}"
        if isinstance(vectors := values.get("vectors"), str):
            path = resolved(Path(vectors), info)
            found["vectors"] = str(path) if path.exists() else vectors
        return {"name": typed, **values, **found}

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        given = self.model_dump(exclude_defaults=True).keys()
        if self.predictions and (idle := sorted(given & {"prompt", "windows", "vectors"})):
            raise ValueError(
                f"{option(idle[0])} is for a model that runs here, not for predictions"
            )
        if not self.predictions and (idle := sorted(given & Answers.model_fields.keys())):
            raise ValueError(f"{option(idle[0])} says how to read predictions, and none are given")
        return self

    @property
    def editing(self) -> Editing:
        return Editing(**{key: getattr(self, key) for key in Editing.model_fields})
