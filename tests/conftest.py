import json
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")

# Tests never reach a user's own Prefect server, or the official SNLI host.
os.environ.pop("PREFECT_API_URL", None)
os.environ["PREFECT_HOME"] = str(
    Path(tempfile.gettempdir()) / f"corpus-stats-prefect-{os.getpid()}"
)
os.environ["CORPUS_STATS_SNLI_URL"] = "file:///nowhere/snli_1.0.zip"


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    """Every test starts in an empty folder, so the default workspace and reports land there."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CORPUS_STATS_WORKSPACE", raising=False)
    monkeypatch.delenv("CORPUS_STATS_REPORTS", raising=False)


@pytest.fixture(scope="session")
def root():
    """The checkout."""
    return Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def data(root):
    """The folder of real corpora and predictions."""
    folder = os.environ.get("CORPUS_STATS_TEST_DATA")
    if not folder:
        pytest.skip("needs real corpora: set CORPUS_STATS_TEST_DATA")
    return (root / folder).resolve()


@dataclass
class Result:
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Run a command in this process. It must exit with `code`."""
    from corpus_stats.cli import main

    def run(*arguments, code=0):
        capsys.readouterr()
        try:
            main([str(argument) for argument in arguments])
            status = 0
        except SystemExit as stop:
            status = stop.code or 0
        result = Result(status, *capsys.readouterr())
        assert status == code, result
        return result

    return run


@pytest.fixture
def query(cli):
    """Rows of a SQL query over the default workspace, as dictionaries."""
    return lambda sql, *flags: json.loads(cli("sql", sql, "--format", "json", *flags).out)


@pytest.fixture
def corpus_file(tmp_path):
    """Write (premise, hypothesis, label) rows as JSON Lines."""

    def write(rows, name="corpus.jsonl"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        keys = ("premise", "hypothesis", "label")
        records = (
            row if isinstance(row, dict) else dict(zip(keys, row, strict=True)) for row in rows
        )
        path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
        return path

    return write
