"""How a model's predictions are read."""

from typing import Annotated

from pydantic import (
    Field,
)

from corpus_stats.settings.base import Column, FilePath, LabelNames, NotBlank
from corpus_stats.settings.reading import Dialect


class ModelSettings(Dialect):
    """One model's predictions for one split. `file` is left out for a table in memory."""

    name: Annotated[NotBlank, Field(max_length=200)]
    file: FilePath | None = None
    split: str | None = None
    label_names: LabelNames | None = None
    prediction_column: Column | None = None
    id_column: Column | None = None
    allow_partial: bool = False
