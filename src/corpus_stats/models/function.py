"""A Python function as a model."""

import importlib
import inspect
import math
import re
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, reduce
from pathlib import Path
from string import ascii_uppercase
from types import ModuleType
from typing import Any, cast

import polars as pl

from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.models.interface import OPTIONS, REPLY, SCORES
from corpus_stats.models.prompt import Prompt
from corpus_stats.schema import PROBABILITY_PREFIX, in_label_order

#: It takes (premises, hypotheses), (questions, options) or (texts), and answers each example.
Function = Callable[..., Any]
_REFERENCE = re.compile(r"(.+\.py|[\w.-]+):([^\W\d][\w.]*)")


def is_reference(source: str) -> bool:
    """Whether it has the form `module:function` or `path/file.py:function`."""
    return bool(_REFERENCE.fullmatch(source)) and not Path(source).exists()


def imported(reference: str, folder: Path) -> Function:
    """The function, from a module in `folder` or else an installed one."""
    module, _, name = reference.rpartition(":")
    path = folder / Path(module if module.endswith(".py") else f"{module}.py").expanduser()
    if module.endswith(".py") and not path.is_file():
        raise CorpusStatsError(f"There is no file {path}.")
    # It stays on the path, since the function may import its neighbours when it is called.
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    importlib.invalidate_caches()
    with _blamed(f"Importing {module}"):
        found = _run(path) if path.is_file() else importlib.import_module(module)
    function = reduce(lambda owner, part: getattr(owner, part, None), name.split("."), found)
    if not callable(function):
        own = [key for key, value in vars(found).items() if inspect.isfunction(value)]
        raise CorpusStatsError(f"{module} has no function {name!r}. It has: {listing(own)}.")
    return cast(Function, function)


def _run(path: Path) -> Any:
    """The file as it is now, under a name that hides no installed module."""
    module = ModuleType(f"corpus_stats_model_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module


@contextmanager
def _blamed(what: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [f for f in frames if f.filename != __file__ and "importlib" not in f.filename]
        where = f" ({Path(own[0].filename).name}, line {own[0].lineno})" if own else ""
        said = f"{type(error).__name__}: {error}".rstrip(": .")
        raise CorpusStatsError(f"{what} raised {said}{where}.") from error


@dataclass(frozen=True)
class FunctionModel:
    name: str
    function: Function
    #: The names of 0, 1, 2, for a function that answers with numbers.
    label_names: Sequence[str] | None = None
    #: How the corpus asks, which says what an answer must be.
    asking: Prompt | None = None

    @cached_property
    def _parameters(self) -> list[str]:
        """Those that it must be given, where it says."""
        try:
            found = inspect.signature(self.function).parameters.values()
        except (TypeError, ValueError):
            return []
        if any(p.kind == p.VAR_POSITIONAL for p in found):
            return []
        return [p.name for p in found if p.default is p.empty and p.kind != p.VAR_KEYWORD]

    @property
    def takes_items(self) -> bool:
        return self._parameters[1:] == [OPTIONS]

    def predict(self, pairs: pl.DataFrame) -> pl.DataFrame:
        if pairs.is_empty():
            return pl.DataFrame(schema={"predicted": pl.String})
        names = ["premise", OPTIONS if OPTIONS in pairs.columns else "hypothesis"]
        if len(self._parameters) == 1 and names[1] != OPTIONS and not any(pairs["premise"]):
            names = ["hypothesis"]
        with _blamed(self.name):
            answers = self.function(*(pairs[name].to_list() for name in names))
            answers = list(answers) if isinstance(answers, Iterator) else _plain(answers)
        if not isinstance(answers, list | tuple):
            raise self._error(f"returned a {type(answers).__name__}, and not a list of answers")
        if len(answers) != len(pairs):
            raise self._error(f"returned {len(answers):,} answers for {len(pairs):,} examples")
        if OPTIONS in pairs.columns:
            scores = list(map(self._scores, map(_plain, answers), pairs[OPTIONS].to_list()))
            return pl.DataFrame({SCORES: scores}, {SCORES: pl.List(pl.Float64)})
        if self.asking and self.asking.is_open:
            if odd := [a for a in map(_plain, answers) if not isinstance(a, str | int | float)]:
                raise self._error(f"returned {odd[0]!r:.100} for a question")
            return pl.DataFrame({REPLY: [str(_plain(answer)) for answer in answers]})
        read = [self._answer(_plain(answer)) for answer in answers]
        columns = {
            PROBABILITY_PREFIX + label: [p.get(label, 0.0) if p else None for _, p in read]
            for label in in_label_order(label for _, p in read for label in p)
        }
        return pl.DataFrame({"predicted": [label for label, _ in read], **columns})

    def _scores(self, answer: Any, options: list[str]) -> list[float]:
        if isinstance(answer, list | tuple):
            scores = list(map(_plain, answer))
            if len(scores) == len(options) and all(_is_number(score) for score in scores):
                return list(map(float, scores))
        letters = [*ascii_uppercase[: len(options)]]
        for names in (range(len(options)), letters, options):
            if isinstance(answer, str | int) and not isinstance(answer, bool) and answer in names:
                return [float(place == [*names].index(answer)) for place in range(len(options))]
        raise self._error(f"returned {answer!r:.100} for an item of {len(options)} options")

    def _answer(self, answer: Any) -> tuple[str, dict[str, float]]:
        if isinstance(answer, list) and len(answer) == len(self.label_names or ()):
            answer = dict(enumerate(answer))
        if not isinstance(answer, Mapping):
            return self._label(answer), {}
        shares = {self._label(_plain(label)): _plain(p) for label, p in answer.items()}
        valid = all(isinstance(p, int | float) and 0 <= p <= 1.001 for p in shares.values())
        if not valid or not math.isclose(sum(shares.values()), 1, abs_tol=0.02):
            raise self._error(
                f"returned {shares!r:.100}, which are not probabilities that sum to 1"
            )
        return max(shares, key=shares.__getitem__), {k: float(p) for k, p in shares.items()}

    def _label(self, answer: Any) -> str:
        if not isinstance(answer, str | int) or not str(answer).strip():
            raise self._error(f"returned {answer!r:.100} for a pair")
        if self.label_names and answer not in self.label_names:
            numbered = re.fullmatch(r"(?:LABEL_)?([0-9]+)", str(answer).strip())
            answer = int(numbered[1]) if numbered else answer
        if self.label_names and isinstance(answer, int):
            if not 0 <= answer < len(self.label_names):
                raise self._error(f"returned {answer}, which {option('label_names')} does not name")
            return self.label_names[answer]
        return str(answer).strip()

    def _error(self, what: str) -> CorpusStatsError:
        wanted = "a label, or a mapping of labels to probabilities"
        if self.takes_items:
            wanted = "an option's letter, its text or its position from 0, or a score for each"
        elif self.asking and self.asking.is_open:
            wanted = "a text"
        return CorpusStatsError(f"{self.name} {what}. For each example it must return {wanted}.")


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not math.isnan(value)


def _plain(value: Any) -> Any:
    """NumPy's, PyTorch's, pandas' and Polars' values as Python's."""
    if isinstance(value, pl.Series):
        return value.to_list()
    return value.tolist() if hasattr(value, "tolist") else value
