import functools
import gc
import json
import os
import random
import subprocess
import sys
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

# The tests already fill the cores, so idle BLAS threads and eager garbage collection only cost.
os.environ.setdefault("OMP_NUM_THREADS", "1")
gc.set_threshold(50_000)
# Waiting for the disk guards against a power cut, which no test in this process can see.
os.fsync = lambda descriptor: None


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


@pytest.fixture(scope="session")
def demo_rows(root):
    """The demo's (premise, hypothesis, label) rows."""
    lines = (root / "src/corpus_stats/data/demo/train.tsv").read_text("utf-8").splitlines()
    return [tuple(line.split("\t")[1:]) for line in lines[1:]]


@pytest.fixture(scope="session")
def random_rows():
    """Rows of nonsense words, with Zipf's frequencies, whose labels mean nothing."""
    words = [f"w{i}" for i in range(400)]
    frequencies = [1 / (i + 1) for i in range(400)]

    def make(n, seed=0, labels=("entailment", "neutral", "contradiction"), weights=None):
        rng = random.Random(seed)

        def sentence():
            return " ".join(rng.choices(words, frequencies, k=rng.randint(3, 9)))

        return [(sentence(), sentence(), rng.choices(labels, weights)[0]) for _ in range(n)]

    return make


@pytest.fixture
def measured(tmp_path):
    """Audit a file with no report, which is quicker. Gives a function from SQL to row tuples."""
    from corpus_stats.pipeline.audit import audit_corpus
    from corpus_stats.pipeline.findings import findings_of
    from corpus_stats.settings.base import checked
    from corpus_stats.settings.corpus import CorpusSettings
    from corpus_stats.workspace import catalogue, database
    from corpus_stats.workspace.runner import Runner
    from corpus_stats.workspace.views import opened

    def run(*sources, name="c", **options):
        settings = checked(CorpusSettings, {"name": name, "sources": sources, **options})
        runner = Runner(tmp_path / ".corpus-stats")
        outcome = audit_corpus(settings, runner, None)

        result = runner.workspace, {name: outcome.manifest}
        connection = functools.cache(lambda: database.connect_to(*result, []))

        def rows(sql):
            database.add_views(connection(), *result, catalogue.views_in(sql))
            return connection().sql(sql).fetchall()

        def findings():
            with opened(*result) as views:
                return findings_of(views)

        rows.outcome, rows.computed, rows.findings = outcome, runner.computed, findings
        return rows

    return run


@pytest.fixture
def start():
    """Start a command as a process of its own. Any that are left at the end are killed."""
    started = []

    def launch(*arguments, env=None, **options):
        command = [sys.executable, "-m", "corpus_stats", *map(str, arguments)]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True} | options
        started.append(subprocess.Popen(command, env=os.environ | (env or {}), **options))
        return started[-1]

    yield launch
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture(scope="session")
def every_view():
    """All the rows of all the views of a workspace, in an order that can be compared."""
    from corpus_stats.workspace import catalogue

    def dump(connection):
        return {
            view: sorted(connection.sql(f"FROM {view}").fetchall(), key=repr)
            for view in catalogue.view_names()
        }

    return dump


@pytest.fixture
def save(tmp_path):
    """Write text or bytes exactly as given."""

    def write(content, name="corpus.txt"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(save):
    """The pairs in a path, or in a file of this content."""
    from corpus_stats.corpora.pairs import read_pairs
    from corpus_stats.settings.reading import Reading

    def pairs(content, name="corpus.txt", **flags):
        path = save(content, name) if isinstance(content, str | bytes) else content
        return read_pairs([path], Reading(**flags))

    return pairs


@pytest.fixture
def triples(read):
    return lambda *args, **flags: (
        read(*args, **flags).select("premise", "hypothesis", "label").rows()
    )


@pytest.fixture
def refusal(read, monkeypatch):
    """The message with which reading fails, as a command spells it."""
    from corpus_stats.errors import CorpusStatsError, front_end

    def message(*args, **flags):
        monkeypatch.setattr(front_end, "command_line", True)
        with pytest.raises(CorpusStatsError) as caught:
            read(*args, **flags)
        return str(caught.value)

    return message


def pytest_itemcollected(item):
    if "data" in item.fixturenames:
        item.add_marker(pytest.mark.slow)
