"""Which shortcuts does a sentence-pair corpus teach, and which models learned them?"""

from importlib import import_module
from typing import TYPE_CHECKING

from corpus_stats.errors import CorpusStatsError

if TYPE_CHECKING:
    from corpus_stats.api import Audit, audit, connect
    from corpus_stats.shared_task.scoring import score

__all__ = ["Audit", "CorpusStatsError", "audit", "connect", "score"]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that the command line starts without Polars or DuckDB.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "shared_task.scoring" if name == "score" else "api"
    return getattr(import_module(f"{__name__}.{module}"), name)


def __dir__() -> list[str]:
    return list(__all__)
