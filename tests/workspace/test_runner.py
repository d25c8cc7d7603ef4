import threading

import pytest

from corpus_stats.workspace import runner as module
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.runner import Runner

made, began = [], threading.Event()


@stage(version=1)
def square(out, number):
    made.append(number)
    began.set()
    if number < 0:
        raise ValueError("negative")
    return {"square": number**2}


@pytest.fixture
def runner(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "threads", lambda: 2)
    made.clear()
    began.clear()
    return Runner(tmp_path)


def test_jobs_begun_ahead_are_done_once_and_come_back_in_order(runner):
    with runner.ahead(map(square, range(8))):
        assert began.wait(30)
        outputs = runner.run("Squaring", map(square, range(8)))
    assert [output.facts["square"] for output in outputs] == [0, 1, 4, 9, 16, 25, 36, 49]
    assert sorted(made) == list(range(8))
    assert runner.computed == {"square": 8}


def test_a_job_begun_ahead_fails_only_where_it_is_asked_for(runner):
    with runner.ahead([square(-1)]):
        assert began.wait(30)
    with runner.ahead([square(-2)]), pytest.raises(ValueError, match="negative"):
        runner.one("Squaring", square(-2))
