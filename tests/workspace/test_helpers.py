import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from corpus_stats.workspace import helpers, store
from corpus_stats.workspace import runner as module
from corpus_stats.workspace.runner import Runner

STAGES = """
import os, time
from corpus_stats.workspace.cache import stage

@stage(version=1)
def square(out, number, parent, mishap=None):
    helper = os.getpid() != parent
    print("noise")
    if helper and mishap == "death":
        os._exit(1)
    if mishap == "error" and number == 99:
        raise ValueError("ninety-nine")
    return {"square": number**2, "process": os.getpid()}
"""


@pytest.fixture
def square(tmp_path, monkeypatch):
    (tmp_path / "squaring.py").write_text(STAGES)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(module, "threads", lambda: 2)
    return __import__("squaring").square


@pytest.fixture
def ready(monkeypatch):
    """No job is begun until the helpers have started, however slow the machine."""
    offer = helpers.Helpers.offer

    def patient(self, jobs):
        names = offer(self, jobs)
        for waiting in self._started.values():
            waiting.join()
        return names

    monkeypatch.setattr(helpers.Helpers, "offer", patient)
    monkeypatch.setattr(module, "threads", lambda: 2)


def squares(runner, square, mishap=None, splits=8):
    with runner.helped(splits):
        outputs = runner.run("Squaring", (square(n, os.getpid(), mishap) for n in range(100)))
    assert [output.facts["square"] for output in outputs] == [n * n for n in range(100)]
    return {output.facts["process"] for output in outputs} - {os.getpid()}


def is_running(process):
    status = Path(f"/proc/{process}/status")
    return status.exists() and "zombie" not in status.read_text()


def test_a_helper_shares_the_work_and_is_gone_after_it(tmp_path, square, ready):
    runner = Runner(tmp_path)
    (helper,) = squares(runner, square)
    assert runner.computed == {"square": 100}
    assert not is_running(helper)


def test_none_starts_for_few_splits_or_for_work_that_is_done(tmp_path, square, monkeypatch):
    monkeypatch.setattr(subprocess, "Popen", None)
    assert not squares(Runner(tmp_path), square, splits=7)
    assert not squares(Runner(tmp_path), square, splits=8)


def test_the_parent_does_what_a_dead_helper_has_left(tmp_path, square, ready):
    assert not squares(Runner(tmp_path), square, "death")


def test_a_job_that_fails_raises_its_own_error(tmp_path, square, ready):
    with pytest.raises(ValueError, match="ninety-nine"):
        squares(Runner(tmp_path), square, "error")


def test_a_helper_of_another_version_gets_no_work(tmp_path, square, ready, monkeypatch):
    monkeypatch.setattr(helpers, "_READY", b"corpus-stats 0.0.1\n")
    assert not squares(Runner(tmp_path), square)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_script_is_not_run_again_and_its_helper_ends_when_it_is_killed(tmp_path, square):
    Path("script.py").write_text(
        """
import os, pathlib, time
from corpus_stats.workspace.helpers import Helpers
from squaring import square
with open("starts", "a") as starts:
    starts.write("once")
own = Helpers(pathlib.Path.cwd(), 1)
own.offer([square(n, 0) for n in range(8)])
while not (output := own.run(square(0, 0))):
    time.sleep(0.05)
print(output.facts["process"], flush=True)
time.sleep(100)
"""
    )
    with subprocess.Popen([sys.executable, "script.py"], stdout=subprocess.PIPE) as script:
        helper = int(script.stdout.readline())
        assert is_running(helper)
        script.send_signal(signal.SIGKILL)
    for _ in range(600):
        time.sleep(0.05 * is_running(helper))
    assert not is_running(helper)
    assert Path("starts").read_text() == "once"


@pytest.mark.slow
def test_many_splits_give_the_same_result_with_helpers(
    corpus_file, demo_rows, cli, every_view, ready, monkeypatch
):
    import corpus_stats

    keys = ("premise", "hypothesis", "label", "split")
    rows = [dict(zip(keys, (*row, f"s{n // 54}{copy}"), strict=True))
            for copy in "ab" for n, row in enumerate(demo_rows)]  # fmt: skip
    taken, run = [], helpers.Helpers.run
    monkeypatch.setattr(helpers.Helpers, "run", lambda *a: taken.append(own := run(*a)) or own)
    cli("run", corpus_file(rows), "--name", "c", "--workspace", "helped")
    assert sum(map(bool, taken)) > 20
    monkeypatch.setattr(module, "threads", lambda: 1)
    cli("run", corpus_file(rows), "--name", "c", "--workspace", "alone")
    helped, alone = (every_view(corpus_stats.connect(name)) for name in ("helped", "alone"))
    assert helped == alone
    assert len(store.read(Path("helped"), "c").splits) == 8
