"""The only package that imports Prefect. Import `flow` from here, and telemetry stays off."""

import os

for _name, _value in {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
    # A first start migrates a database, which can take longer than Prefect's own 20 seconds.
    "PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS": "180",
}.items():
    os.environ.setdefault(_name, _value)

from prefect import flow  # noqa: E402

from corpus_stats.flows.backends import prefect_api  # noqa: E402
from corpus_stats.flows.steps import ingest, join, measure, report  # noqa: E402

__all__ = ["flow", "ingest", "join", "measure", "prefect_api", "report"]
