"""The one way to open a model, whatever it is."""

from collections.abc import Callable
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

import polars as pl

from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.models import function, kinds, saved
from corpus_stats.models.interface import Model
from corpus_stats.models.prompt import Prompt, chosen_prompt
from corpus_stats.models.scoring import Scorer
from corpus_stats.settings.probe import Asking
from corpus_stats.version import VERSION
from corpus_stats.workspace.cache import content_key
from corpus_stats.workspace.files import sha256

#: Examples at a time: for a function or a language model, a classifier, and a very fast model.
_FEW, _SOME, _MANY = 32, 512, 20_000
#: The longest reply, in tokens, where the answer is one of a few and where it is open.
_SHORT, _LONG = 64, 512
_FOR_LANGUAGE_MODELS = ("prompt", "windows", "generate", "max_tokens")


class Loaded(Model, Protocol):
    """A model as every command uses it."""

    name: str
    #: Where its answers are kept, if anywhere.
    folder: Path | None
    #: Whether it is given an item with all its options, and not one option at a time.
    takes_items: bool

    def answers(
        self, pairs: pl.DataFrame, vet: Callable[[pl.DataFrame], object] = len
    ) -> pl.DataFrame:
        """As `predict`, but with `cut` in place of a refusal. `vet` may refuse a batch at once."""
        ...

    def finished(self) -> None:
        """The job's result is safely stored."""


def load_model(
    source: str | Path | function.Function,
    how: Asking | None = None,
    default: Prompt | None = None,
    *,
    workspace: Path | None = None,
    name: str | None = None,
) -> Loaded:
    """A function, `module:function`, a saved model, a Hugging Face model, or a served one.

    `default` is how the corpus's kind asks a language model. With a `workspace`, the answers of any
    but a function are kept there, so that a job resumes.
    """
    how = how or Asking()
    name = name or (
        getattr(source, "__name__", "The function") if callable(source) else str(source)
    )
    if how.endpoint and not callable(source):
        return _served(str(source), name, how, _prompt(how, default, name), workspace)
    is_function = callable(source) or function.is_reference(str(source))
    folder = Path(str(source)).expanduser()
    if not (is_function or (folder / saved.RECORD).exists()):
        return _hugging_face(str(source), name, how, default, workspace)
    if given := [key for key in (*_FOR_LANGUAGE_MODELS, "endpoint") if getattr(how, key)]:
        raise CorpusStatsError(
            f"{option(given[0])} is for Hugging Face models and served ones, and {name} is neither."
        )
    if is_function:
        called = source if callable(source) else function.imported(str(source), Path.cwd())
        model = function.FunctionModel(name, called, how.label_names, default)
        # Nothing that can be seen of a function says whether it still gives the same answers.
        return Scorer(name, model, _FEW, takes_items=model.takes_items)
    if how.label_names:
        raise CorpusStatsError(f"{source} knows its labels. Drop {option('label_names')}.")
    _require_closed(default, name)
    trained, batch, content = _saved(folder, how.vectors)
    return Scorer(name, trained, batch, _kept(workspace, content), limited=batch == _SOME)


def _require_closed(default: Prompt | None, name: str) -> None:
    if default and default.is_open:
        raise CorpusStatsError(f"{name} chooses among labels, and cannot answer open questions.")


def _prompt(how: Asking, default: Prompt | None, name: str) -> Prompt:
    if default is None:
        raise CorpusStatsError(f"{name} is a language model, which this job cannot use.")
    return chosen_prompt(default, how.prompt)


def _kept(workspace: Path | None, *content: object) -> Path | None:
    return workspace and workspace / "cache" / f"answers-{content_key(VERSION, content)}"


def _served(source: str, name: str, how: Asking, prompt: Prompt, workspace: Path | None) -> Loaded:
    if not find_spec("openai"):
        raise CorpusStatsError(
            f'{option("endpoint")} needs the served extra. In a clone, run: pip install ".[served]"'
        )
    from corpus_stats.models.interview import Interview
    from corpus_stats.models.served import Served

    most = how.max_tokens or (_LONG if prompt.is_open else _SHORT)
    server = Served(source, how, most, wants_logprobs=not prompt.is_open)
    # Outside the cache, since a clean-up must not cost what has been paid for.
    folder = workspace and workspace / "replies" / content_key(how.endpoint, source, most)
    return Interview(name, server, prompt, folder, False, how.allow_partial)


def _hugging_face(
    source: str, name: str, how: Asking, default: Prompt | None, workspace: Path | None
) -> Loaded:
    kinds.require_extra("A Hugging Face model")
    from corpus_stats.models.classifier import Classifier
    from corpus_stats.models.generating import Generating
    from corpus_stats.models.huggingface import revision
    from corpus_stats.models.interview import Interview
    from corpus_stats.models.language_model import writes_text
    from corpus_stats.models.prompted import Prompted

    if not (how.prompt or how.generate or writes_text(source)):
        _require_closed(default, name)
        classifier = Classifier(source, how.label_names, how.windows)
        kept = _kept(workspace, workspace and revision(source), how.windows, how.label_names)
        return Scorer(name, classifier, _SOME, kept, limited=True)
    prompt = _prompt(how, default, name)
    if not (how.generate or prompt.is_open):
        if how.max_tokens:
            raise CorpusStatsError(f"{option('max_tokens')} needs {option('generate', True)}.")
        model = Prompted(source, prompt, how.windows)
        kept = _kept(workspace, workspace and revision(source), prompt, how.windows)
        return Scorer(name, model, _FEW, kept, limited=True, takes_items=prompt.has_options)
    if how.windows:
        raise CorpusStatsError(
            f"A model that writes its reply cannot use {option('windows', True)}."
        )
    most = how.max_tokens or (_LONG if prompt.is_open else _SHORT)
    writer = Generating(source, prompt, most)
    kept = _kept(workspace, workspace and revision(source), replace(prompt, words={}), most)
    return Interview(name, writer, prompt, kept, lasting=True)


def _saved(folder: Path, vectors: str | None) -> tuple[Model, int, list[object]]:
    kind, settings = saved.read_record(folder)
    if vectors and "vectors" in settings:
        settings["vectors"] = vectors
    model: Model = kinds.module_of(kind).load(folder, settings)
    content: list[object] = [sha256(folder / saved.RECORD)]
    if kind != "neural":
        return model, _MANY, content
    from corpus_stats.models.huggingface import revision

    # It holds its two networks by name only.
    return model, _SOME, [*content, revision(settings["classifier"]), revision(settings["encoder"])]
