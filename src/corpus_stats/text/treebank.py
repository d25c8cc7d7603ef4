"""NLTK's Treebank tokeniser, run once for each distinct chunk between spaces.

Its rules never look across a space, except to see whether a chunk starts or ends the text. So a
chunk and those two facts decide its tokens, and a corpus has few distinct chunks.
"""

import builtins
import functools
import re
import threading
from collections.abc import Callable, Sequence
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import polars as pl
import pyarrow.compute as pc

from corpus_stats.text.ragged import Ragged

_FIRST, _LAST, _PLACES = 1, 2, 4
# A word that no rule touches, and then perhaps a comma or a full stop.
_PLAIN = re.compile(
    r"(?!.*(?:cannot|gimme|gonna|gotta|lemme|wanna))([a-z0-9]+(?:-[a-z0-9]+)*)([,.]?)",
    re.IGNORECASE | re.ASCII,
)
_loading = threading.Lock()


def split(texts: pl.Series) -> tuple[list[Sequence[str]], Ragged]:
    """The tokens of each distinct chunk, and each text's chunks. Texts must be single-spaced."""
    lists = pc.split_pattern(texts.rechunk().to_arrow(compat_level=pl.CompatLevel.oldest()), " ")
    encoded = pc.dictionary_encode(lists.flatten())
    lengths = pl.Series(pc.list_value_length(lists)).to_numpy().astype(np.int64)
    ends = np.cumsum(lengths)
    placed = pl.Series(encoded.indices).to_numpy() * _PLACES
    placed[ends - lengths] += _FIRST
    placed[ends - 1] += _LAST
    chunks = encoded.dictionary.to_pylist()
    seen = np.zeros(len(chunks) * _PLACES, bool)
    seen[placed] = True
    pieces = [_tokens(chunks[n // _PLACES], n % _PLACES) for n in np.flatnonzero(seen).tolist()]
    return pieces, Ragged((np.cumsum(seen) - 1)[placed], lengths)


@functools.lru_cache(maxsize=200_000)
def _tokens(chunk: str, place: int) -> Sequence[str]:
    if plain := _PLAIN.fullmatch(chunk):
        splits = plain[2] == "," or (plain[2] == "." and place & _LAST)
        return plain.groups() if splits else (chunk,)
    before, after = ([] if place & _FIRST else ["x"]), ([] if place & _LAST else ["x"])
    with _loading:
        tokenize = _tokenizer()
    tokens = tokenize(" ".join([*before, chunk, *after]))
    return tokens[len(before) : len(tokens) - len(after)]


@functools.cache
def _tokenizer() -> Callable[[str], list[str]]:
    try:
        module = _load_alone("nltk.tokenize.treebank")
    except (ImportError, OSError, AttributeError):
        import nltk.tokenize.treebank

        module = nltk.tokenize.treebank
    tokenize: Callable[[str], list[str]] = module.TreebankWordTokenizer().tokenize
    return tokenize


@functools.cache
def _load_alone(name: str) -> ModuleType:
    """One of NLTK's modules without NLTK's `__init__`, leaving `sys.modules` as it is.

    `import nltk` pulls in SciPy and scikit-learn, and takes as long as analysing all of SNLI.
    """
    package = find_spec("nltk")
    if package is None or package.origin is None:
        raise ImportError(name)
    file = Path(package.origin).parent.joinpath(*name.split(".")[1:]).with_suffix(".py")
    spec = spec_from_file_location(name, file)
    if spec is None or spec.loader is None:
        raise ImportError(name)
    module = module_from_spec(spec)
    vars(module)["__builtins__"] = vars(builtins) | {"__import__": _import}
    spec.loader.exec_module(module)
    return module


def _import(name: str, globals_: Any, locals_: Any, names: Any, level: int) -> ModuleType:
    if name.startswith("nltk.") and names:
        return _load_alone(name)
    if name == "nltk" and names:
        package = ModuleType(name)
        vars(package).update({child: _load_alone(f"nltk.{child}") for child in names})
        return package
    return __import__(name, globals_, locals_, names, level)
