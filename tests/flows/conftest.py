"""A server is slow to start, so the tests of a file share the one that `schedule` starts."""

import json

import pytest

import corpus_stats

from .serving import STUDY, Scheduled, eventually, processes_in


@pytest.fixture(scope="module")
def scheduled(tmp_path_factory):
    schedule = Scheduled(tmp_path_factory.mktemp("scheduled"))
    try:
        schedule.start()
        yield schedule
    finally:
        schedule.process.terminate()
        schedule.process.wait()
    eventually(lambda: not processes_in(schedule.folder), seconds=20)


@pytest.fixture
def connected(scheduled, monkeypatch):
    """The shared server's address, as PREFECT_API_URL for this process."""
    from corpus_stats.flows import backends  # isort: skip
    from prefect.settings import PREFECT_API_URL, temporary_settings

    monkeypatch.setenv("PREFECT_API_URL", scheduled.url)
    with temporary_settings({PREFECT_API_URL: scheduled.url}):
        yield scheduled.url
        backends._flush()


@pytest.fixture(scope="module")
def in_process(tmp_path_factory, demo_rows, every_view):
    """A study with a model, and its tables when it is run with no Prefect."""
    folder = tmp_path_factory.mktemp("study")
    records = (dict(zip(("premise", "hypothesis", "label"), r, strict=True)) for r in demo_rows)
    (folder / "corpus.jsonl").write_text("\n".join(map(json.dumps, records)))
    (folder / "m.txt").write_text("\n".join(row[2] for row in reversed(demo_rows)))
    study = folder / "study.toml"
    study.write_text(STUDY + '[[corpus.model]]\nname = "m"\nfile = "m.txt"\n')
    corpus_stats.run(study, workspace=folder / "plain", reports=folder / "reports")
    return study, every_view(corpus_stats.connect(folder / "plain"))
