"""Answers that the findings and the page both need, asked of DuckDB once."""

import functools
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

_Question = TypeVar("_Question", bound=Callable[..., Any])


def once(ask: _Question) -> _Question:
    """Keep what a function of `Views` gives while their connection lasts. Do not edit an answer."""
    kept: WeakKeyDictionary[object, dict[Hashable, Any]] = WeakKeyDictionary()

    @functools.wraps(ask)
    def asked(views: Any, *given: Hashable) -> Any:
        own = kept.setdefault(views.connection, {})
        if (key := (views.corpus, views.split, given)) not in own:
            own[key] = ask(views, *given)
        return own[key]

    return cast("_Question", asked)
