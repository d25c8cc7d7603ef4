"""NLTK's Treebank tokeniser, run once for each distinct chunk between spaces.

Its rules never look across a space, except to see whether a chunk starts or ends the text. So a
chunk and those two facts decide its tokens, and a corpus has few distinct chunks.
"""

import builtins
import functools
import threading
from collections.abc import Callable
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import polars as pl

from corpus_stats.text.ragged import Ragged, split_encoded

_FIRST, _LAST, _PLACES = 1, 2, 4
# A word that no rule touches, and then perhaps a comma or a full stop.
_PLAIN = r"^[\p{L}\p{M}0-9]+(-[\p{L}\p{M}0-9]+)*[,.]?$"
_CONTRACTED = r"(?i)cannot|g.mme|gonna|gotta|lemme|wanna"
# Stands for a chunk's neighbours. Plain spelling leaves none, and no rule touches it.
_NEIGHBOUR = "\x00"
#: NLTK gives up on a text after some seconds.
_CHUNKS_A_CALL = 200
_loading = threading.Lock()


def split(texts: pl.Series) -> tuple[pl.Series, Ragged]:
    """Each distinct chunk with spaces between its tokens, and each single-spaced text's chunks."""
    chunks, by_text = split_encoded(texts)
    ends = np.cumsum(by_text.lengths)
    placed = by_text.values.astype(np.intp) * _PLACES
    placed[ends - by_text.lengths] += _FIRST
    placed[ends - 1] += _LAST
    seen = np.zeros(len(chunks) * _PLACES, bool)
    seen[placed] = True
    which, places = np.divmod(np.flatnonzero(seen), _PLACES)
    numbers = np.cumsum(seen, dtype=np.uint32) - 1
    return _spaced(chunks.gather(which), places), Ragged(numbers[placed], by_text.lengths)


def _spaced(chunks: pl.Series, places: np.ndarray) -> pl.Series:
    """Only the chunks that are not plain go through Python, which holds the interpreter's lock."""
    chunk, place = pl.col("chunk"), pl.col("place")
    stop = (place >= _LAST) & chunk.str.contains(r"[^.]\.$")
    plain = chunk.str.contains(_PLAIN) & ~chunk.str.contains(_CONTRACTED)
    splits = stop | (plain & chunk.str.ends_with(","))
    # A text's start matters only to a quotation mark, and its end only to a few other marks.
    first = pl.when(chunk.str.contains("^[\"']|^$")).then(place & _FIRST).otherwise(0)
    last = pl.when(~stop & chunk.str.contains("[.:,]|'$|^$")).then(place & _LAST).otherwise(0)
    frame = pl.DataFrame({"chunk": chunks, "place": places}).select(
        spaced=pl.when(splits).then(chunk.str.head(-1) + " " + chunk.str.tail(1)).otherwise(chunk),
        odd=~plain,
        place=first + last,
    )
    spaced, odd = frame["spaced"], frame.with_row_index().filter("odd")
    for (where,), group in odd.group_by("place"):
        found = _by_nltk(group["spaced"].to_list(), where)
        spaced = spaced.scatter(group["index"], pl.Series(found, dtype=pl.String))
    return spaced


def _by_nltk(chunks: list[str], place: Any) -> list[str]:
    """A call costs far more than a chunk, so those in the middle of a text go in together."""
    if place:
        return [_at_an_end(chunk, place) for chunk in chunks]
    between = f" {_NEIGHBOUR} "
    starts = range(0, len(chunks), _CHUNKS_A_CALL)
    runs = (between.join(chunks[start : start + _CHUNKS_A_CALL]) for start in starts)
    return [spaced for run in runs for spaced in _in_place(run, 0).split(between)]


def _in_place(text: str, place: int) -> str:
    with _loading:
        tokenize = _tokenizer()
    before, after = ([] if place & end else [_NEIGHBOUR] for end in (_FIRST, _LAST))
    tokens = tokenize(" ".join([*before, text, *after]))
    return " ".join(tokens[len(before) : len(tokens) - len(after)])


_at_an_end = functools.lru_cache(maxsize=100_000)(_in_place)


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

    `import nltk` pulls in SciPy and scikit-learn. Even in a thread while the corpus is read, that
    adds a fifth to the CPU time of `run --quick` on 550,152 pairs, and 130 MB to its memory.
    """
    package = find_spec("nltk")
    folder = Path(package.origin or "" if package else "").parent
    spec = spec_from_file_location(name, folder.joinpath(*name.split(".")[1:]).with_suffix(".py"))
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
