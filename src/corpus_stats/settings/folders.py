"""Where the workspace and the reports are."""

import os
from pathlib import Path

Location = str | Path | None


def location(given: Location, variable: str, default: str) -> Path:
    """A folder from its flag, else its environment variable, else its default."""
    return Path(given or os.environ.get(variable) or default).expanduser().absolute()


def workspace_folder(given: Location = None) -> Path:
    return location(given, "CORPUS_STATS_WORKSPACE", ".corpus-stats")


def reports_folder(given: Location = None) -> Path:
    return location(given, "CORPUS_STATS_REPORTS", "reports")
