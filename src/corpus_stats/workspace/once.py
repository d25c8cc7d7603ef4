"""What the findings and the page both work out from the views, worked out once."""

import functools
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

_Question = TypeVar("_Question", bound=Callable[..., Any])


def once(ask: _Question) -> _Question:
    """Keep what a function of `Views` gives while their reader lasts. Do not edit an answer."""
    kept: WeakKeyDictionary[object, dict[Hashable, Any]] = WeakKeyDictionary()

    @functools.wraps(ask)
    def asked(views: Any, *given: Hashable) -> Any:
        own = kept.setdefault(views.reader, {})
        if (key := (views.corpus, views.split, given)) not in own:
            own[key] = ask(views, *given)
        return own[key]

    return cast("_Question", asked)
