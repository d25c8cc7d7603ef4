"""The one way to a workspace, by which whatever an earlier release stored there is migrated."""

from pathlib import Path

from corpus_stats.settings.folders import Location, workspace_folder
from corpus_stats.workspace import store


def workspace_at(given: Location) -> Path:
    if not store.outdated(folder := workspace_folder(given)):
        return folder
    from corpus_stats.pipeline.migration import (
        migrate,  # It needs every stage, which `sql` does not.
    )

    return migrate(folder)
