"""Which shortcuts does a sentence-pair corpus teach, and which models learned them?"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from corpus_stats import api
from corpus_stats.errors import CorpusStatsError as CorpusStatsError

if TYPE_CHECKING:
    from corpus_stats.api import *  # noqa: F403
else:
    __getattr__ = api.__getattr__
    # `import *` must not hide the built-in `open` and `list`.
    __all__ = ["CorpusStatsError", *sorted(set(api.__all__) - {"list", "open", "queries"})]


def __dir__() -> Iterable[str]:
    return {"CorpusStatsError", *api.__all__} - {"queries"}
