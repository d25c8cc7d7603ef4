"""What a probe and a prompt's file can say."""

from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, ValidationInfo, model_validator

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
    #: Whether a local model's chat template is put around it.
    chat: bool = True


def _endpoint(typed: str) -> str:
    """The messages leave the address out, since it may hold a key."""
    url = urlsplit(typed.strip())
    if url.scheme not in ("http", "https") or not url.hostname or url.port == 0:
        raise ValueError("give a whole address, such as http://127.0.0.1:8000/v1")
    if "@" in url.netloc or url.query or url.fragment:
        raise ValueError(f"give the address alone, and any key with {option('api_key_env')}")
    path = url.path.rstrip("/").removesuffix("/chat/completions") if url.path.strip("/") else "/v1"
    return url._replace(path=path).geturl()


class Asking(Settings):
    """How a model is run."""

    #: The names of its numbered outputs, or the labels among which a language model chooses.
    label_names: LabelNames | None = None
    #: Where a saved model's word vectors are, if they have moved since it was trained.
    vectors: str | None = None
    windows: bool = False
    prompt: FilePath | None = None
    #: A local language model writes its answer, in place of giving each answer's likelihood.
    generate: bool = False
    max_tokens: Annotated[int, Field(gt=0)] | None = None
    endpoint: Annotated[str, AfterValidator(_endpoint)] | None = None
    api_key_env: NotBlank | None = None
    concurrency: Annotated[int, Field(gt=0, le=256)] = 4
    timeout: Annotated[float, Field(gt=0)] = 300
    allow_partial: bool = False

    @model_validator(mode="after")
    def _served_or_not(self) -> Self:
        given = self.model_dump(exclude_defaults=True).keys()
        if self.endpoint and (idle := sorted(given & {"windows", "vectors"})):
            raise ValueError(f"{option(idle[0])} is for a model that runs here, not a served one")
        if not self.endpoint and (
            idle := sorted(given & {"api_key_env", "concurrency", "timeout"})
        ):
            raise ValueError(
                f"{option(idle[0])} is for a served model, and needs {option('endpoint')}"
            )
        return self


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


class ProbeSettings(Editing, Answers, Asking):
    """One model's probe. With `predictions`, `model` is only a name."""

    model: NotBlank
    #: What the results call it. Default: `model`, as it was typed.
    name: NotBlank
    predictions: FilePath | None = None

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
        if values.get("endpoint"):  # The name is the server's own.
            pass
        elif (folder := resolved(Path(typed), info)).exists():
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
        running, reading = Asking.model_fields.keys(), Answers.model_fields.keys()
        if self.predictions and (idle := sorted(given & running - reading - {"label_names"})):
            raise ValueError(f"{option(idle[0])} is for a model that is run, not for predictions")
        if not self.predictions and (idle := sorted(given & reading - running)):
            raise ValueError(f"{option(idle[0])} says how to read predictions, and none are given")
        return self

    @property
    def editing(self) -> Editing:
        return Editing(**{key: getattr(self, key) for key in Editing.model_fields})
