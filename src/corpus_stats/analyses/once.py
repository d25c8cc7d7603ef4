"""Answers that the findings and the page both need, asked of DuckDB once."""

import functools
from collections.abc import Callable, Hashable
from typing import Concatenate, ParamSpec, TypeVar, cast
from weakref import WeakKeyDictionary

from corpus_stats.workspace.views import Views

_Given, _Answer = ParamSpec("_Given"), TypeVar("_Answer")


def once(
    ask: Callable[Concatenate[Views, _Given], _Answer],
) -> Callable[Concatenate[Views, _Given], _Answer]:
    """Keep a function's answers while their connection lasts. Callers must not edit them."""
    kept: WeakKeyDictionary[object, dict[Hashable, _Answer]] = WeakKeyDictionary()

    def asked(views: Views, /, *given: _Given.args, **named: _Given.kwargs) -> _Answer:
        own = kept.setdefault(views.connection, {})
        if (key := (views.corpus, views.split, given, *named.items())) not in own:
            own[key] = ask(views, *given, **named)
        return own[key]

    return cast("Callable[Concatenate[Views, _Given], _Answer]", functools.wraps(ask)(asked))
