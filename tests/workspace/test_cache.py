import json
import os
import shutil
from pathlib import Path

import pytest

from corpus_stats.errors import CorpusStatsError
from corpus_stats.workspace import files
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.files import File

WORKSPACE = Path("workspace")
meanwhile = []


@stage(version=1)
def copy(folder, sources):
    while meanwhile:
        meanwhile.pop()()
    (folder / "copy.txt").write_text(sources["nested"][0].path.read_text())


def job():
    return copy({"nested": [File.at(Path("mine.txt"))]})


def swap():
    Path("new.txt").write_text("later")
    Path("new.txt").replace("mine.txt")


def edit_and_backdate():
    before = Path("mine.txt").stat()
    while Path("mine.txt").stat().st_ctime_ns == before.st_ctime_ns:
        Path("mine.txt").write_text("later")
    os.utime("mine.txt", ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize("change", [swap, edit_and_backdate, Path("mine.txt").unlink])
@pytest.mark.parametrize("during", [False, True])
def test_what_is_kept_under_a_key_was_made_from_what_was_hashed(change, during):
    Path("mine.txt").write_text("first")
    planned = job()
    meanwhile.append(change) if during else change()
    with pytest.raises(CorpusStatsError, match=r"mine\.txt changed while"):
        planned.run(WORKSPACE)
    Path("mine.txt").write_text("first")
    assert job().run(WORKSPACE)["copy"].path.read_text() == "first"


def test_a_file_that_was_only_touched_is_read():
    Path("mine.txt").write_text("first")
    planned = job()
    os.utime("mine.txt", (0, 0))
    assert planned.run(WORKSPACE)["copy"].path.read_text() == "first"


def test_a_pipe_is_refused_as_an_input():
    os.mkfifo("mine.txt")
    with pytest.raises(CorpusStatsError, match="only once"):
        job()


def test_a_small_file_that_a_power_cut_emptied_is_made_again(monkeypatch):
    """It is not synced, so its size and dates prove nothing."""
    Path("mine.txt").write_text("first")
    monkeypatch.setattr("corpus_stats.workspace.cache.strict_stamp", lambda path: [5, 0, 0, 0])
    job().run(WORKSPACE)["copy"].path.write_bytes(bytes(5))
    assert job().run(WORKSPACE)["copy"].path.read_text() == "first"


def test_a_large_cached_file_is_hashed_again_only_when_its_stamp_differs(monkeypatch):
    monkeypatch.setattr("corpus_stats.workspace.cache.SMALL", 5)
    Path("mine.txt").write_text("first")
    planned, hashed, sha256 = job(), [], files.sha256
    kept = planned.run(WORKSPACE)["copy"].path
    monkeypatch.setattr(files, "sha256", lambda path: hashed.append(path) or sha256(path))

    def hashes_taken(workspace):
        hashed.clear()
        assert planned.run(workspace).reused
        return len(hashed)

    assert hashes_taken(WORKSPACE) == 0
    moved = shutil.copytree(WORKSPACE, Path("moved"))
    assert [hashes_taken(moved), hashes_taken(moved)] == [1, 0]
    record = json.loads(kept.with_name("stage.json").read_text())
    del record["stamps"]
    kept.with_name("stage.json").write_text(json.dumps(record))
    assert [hashes_taken(WORKSPACE), hashes_taken(WORKSPACE)] == [1, 0]
    before = kept.stat()
    kept.write_text("wrong")
    os.utime(kept, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert planned.run(WORKSPACE)["copy"].path.read_text() == "first"
