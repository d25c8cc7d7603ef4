"""What can be said about one experiment, by flags or from Python."""

import shlex
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from corpus_stats.errors import listing, option
from corpus_stats.settings.base import LabelNames, Many, Settings

Name = Literal["diagnose", "fine-tune", "retrain", "zero-shot", "type-violation", "biased-exposure"]
Text = Annotated[str, BeforeValidator(str)]
Texts = Annotated[tuple[Text, ...], Many]
#: For these, `model` is where training starts, and not one more to test.
FINE_TUNING = ("fine-tune", "biased-exposure")


class ExperimentSettings(Settings):
    """Each field is the flag of that name."""

    name: Name
    corpus: Texts = ()
    model: Texts = ()
    suite: Text | None = None
    predictions: Texts = ()
    label_names: LabelNames | None = None
    split: str | None = None
    vocabulary: Text | None = None
    parser: Text | None = None
    vectors: Text | None = None
    size: Literal["cpu", "paper"] | None = None
    epochs: Annotated[int, Field(gt=0)] | None = None
    seed: Annotated[tuple[Annotated[int, Field(ge=0, lt=2**32)], ...], Many] = ()
    recipe: Literal["paper", "adam"] | None = None
    forms: Literal["paper", "table-1"] | None = None
    prompt: Text | None = None

    @property
    def seeds(self) -> list[int]:
        return sorted(set(self.seed)) or [0]

    def command(self) -> str:
        words = ["corpus-stats", "experiment", self.name]
        for field, given in self.model_dump(exclude_defaults=True, exclude={"name"}).items():
            given = ",".join(given) if field == "label_names" else given
            for value in given if isinstance(given, tuple) else [given]:
                words += [f"--{field.replace('_', '-')}", str(value)]
        return shlex.join(words)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        diagnose, tuning = self.name == "diagnose", self.name in FINE_TUNING
        trains, corpus = bool(self.corpus) or tuning, option("corpus")
        generates = not self.suite or self.name in ("zero-shot", "type-violation")
        applies = {
            "model": self.name != "retrain",
            "suite": diagnose or (bool(self.corpus) and self.name != "biased-exposure"),
            "predictions": diagnose,
            "prompt": bool(self.model) and not tuning,
            "split": diagnose or self.name in ("fine-tune", "retrain"),
            "vocabulary": generates,
            "forms": generates,
            "parser": bool(self.vocabulary),
            "size": trains and not (tuning and self.model),
            "epochs": trains,
            "seed": trains,
            "recipe": trains,
        }
        if self.name in ("fine-tune", "retrain") and not self.corpus:
            raise ValueError(f"{self.name} needs {corpus}, with a train and a test split")
        if not (self.corpus or self.model or self.predictions):
            ready = f", {option('predictions', 'FILE')}" if diagnose else ""
            raise ValueError(f"give {option('model', 'NAME')}{ready}, or a {corpus} to train on")
        if unused := [option(key) for key, ok in applies.items() if getattr(self, key) and not ok]:
            raise ValueError(f"{listing(unused)} would have no effect on this {self.name}")
        if self.predictions and not self.suite:
            made = "the pairs that they were made for"
            raise ValueError(f"{option('predictions')} needs {option('suite')}, {made}")
        if tuning and len(self.model) > 1:
            raise ValueError(f"{self.name} starts from one {option('model')}")
        return self
