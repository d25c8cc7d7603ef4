"""The kinds of model, and how one is trained, saved and opened.

A kind is a module of this package, imported on use, with two functions:

    train(pairs, dev, training, folder) -> settings
    load(folder, settings) -> Model

`pairs` and `dev` have premise, hypothesis, label and score; the last two may be null, and `dev`
may be empty. `train` writes plain files into `folder`, never pickles, and returns JSON values,
which `load` gets back.
"""

from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

import polars as pl

from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.models import saved


@dataclass(frozen=True)
class Kind:
    module: str
    #: The fields of Training that it reads, beyond the seed and the language.
    options: tuple[str, ...] = ()
    needs_extra: bool = True


_NETWORK_OPTIONS = ("vectors", "size", "epochs", "start", "recipe")
KINDS = {
    "bow": Kind("encoders", _NETWORK_OPTIONS),
    "infersent": Kind("encoders", _NETWORK_OPTIONS),
    "lexical": Kind("lexical", needs_extra=False),
    "neural": Kind("neural", ("classifier", "encoder")),
}


@dataclass(frozen=True)
class Training:
    """What to train. An option that is None takes the kind's default."""

    kind: str
    seed: int = 0
    language: str = "en"
    #: A GloVe text file, or a spaCy pipeline's name or folder.
    vectors: str | None = None
    size: str | None = None
    #: The most passes over the training pairs.
    epochs: int | None = None
    #: A saved model to go on from.
    start: Path | None = None
    #: Hugging Face names or folders.
    classifier: str | None = None
    encoder: str | None = None
    #: Where unfinished training is kept, so that it can resume.
    checkpoints: Path | None = field(default=None, compare=False)
    #: How a bow or an infersent is trained: "adam" or "paper".
    recipe: str | None = None


def require_extra(purpose: str) -> None:
    """Say what to install, before an import of PyTorch can fail."""
    if not all(find_spec(name) for name in ("torch", "safetensors", "transformers")):
        raise CorpusStatsError(
            f'{purpose} needs the models extra. In a clone, run: pip install ".[models]"'
        )


def check(training: Training) -> None:
    """Refuse what cannot be trained, before any corpus is read."""
    kind = _kind(training.kind)
    others = {option for other in KINDS.values() for option in other.options} - set(kind.options)
    if unused := sorted(option for option in others if getattr(training, option) is not None):
        raise CorpusStatsError(f"The {training.kind} model takes no {option(unused[0])}. Drop it.")


def train_model(training: Training, pairs: pl.DataFrame, dev: pl.DataFrame, folder: Path) -> None:
    """Fit a model and save it in `folder`, which must be new, empty or an earlier model."""
    check(training)
    with saved.saving(folder) as draft:
        settings = module_of(training.kind).train(pairs, dev, training, draft)
        saved.write_record(draft, training.kind, settings)


def _kind(name: str) -> Kind:
    if name not in KINDS:
        raise CorpusStatsError(f"No kind of model is named {name!r}. Choose from {listing(KINDS)}.")
    if KINDS[name].needs_extra:
        require_extra(f"The {name} model")
    return KINDS[name]


def module_of(name: str) -> ModuleType:
    return import_module(f"{__package__}.{_kind(name).module}")
