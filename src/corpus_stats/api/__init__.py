"""Every job, typed. Each loads on first use, so that `--help` needs neither Polars nor DuckDB."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from corpus_stats.api import queries, task
    from corpus_stats.api.audits import Audit, export, open
    from corpus_stats.api.experiments import experiment, generate
    from corpus_stats.api.models import predict, train
    from corpus_stats.api.queries import connect
    from corpus_stats.api.studies import audit, run, schedule
    from corpus_stats.api.task import score
    from corpus_stats.api.workspace import compare, list, remove

__all__ = ["Audit", "audit", "compare", "connect", "experiment", "export", "generate", "list"]
__all__ += ["open", "predict", "queries", "remove", "run", "schedule", "score", "task", "train"]
_HOMES = {
    "audits": ("Audit", "export", "open"),
    "experiments": ("experiment", "generate"),
    "models": ("predict", "train"),
    "queries": ("connect", "queries"),
    "studies": ("audit", "run", "schedule"),
    "task": ("score", "task"),
    "workspace": ("compare", "list", "remove"),
}


def __getattr__(name: str) -> object:
    for home in (home for home, names in _HOMES.items() if name in names):
        module = import_module(f"{__name__}.{home}")
        return module if name == home else getattr(module, name)
    raise AttributeError(f"module 'corpus_stats' has no attribute {name!r}")
