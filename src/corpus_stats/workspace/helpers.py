"""More processes for small jobs, whose time goes in Python and so is not shared among threads.

A helper only fills the cache, and whatever it cannot do, its parent does instead. It ends when its
pipe closes. The standard library's pools would run a user's script again, and can outlive a parent
that is killed.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from corpus_stats.version import VERSION
from corpus_stats.workspace.cache import Job, Output, kept

#: With fewer splits or jobs, a helper would take longer to start than it saves.
WORTH_A_HELPER = 8
_ON_ONE_CORE = dict.fromkeys(("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
#: The package may have been upgraded since the parent loaded it.
_READY = f"corpus-stats {VERSION}\n".encode()


class Helpers:
    """Up to `most` processes, which start when they are first offered enough work."""

    def __init__(self, workspace: Path, most: int = 0) -> None:
        self.workspace, self.most = workspace, most
        self._started: dict[subprocess.Popen[bytes], threading.Thread] = {}
        self._idle: deque[subprocess.Popen[bytes]] = deque()

    def offer(self, jobs: Sequence[Job]) -> set[str]:
        """The names of those that they would take: the small ones that are still to do, if many."""
        cache, jobs = self.workspace / "cache", jobs if self.most else ()
        small = [job for job in jobs if job.is_small and not (cache / job.name).exists()]
        if len(small) < WORTH_A_HELPER:
            return set()
        with suppress(OSError):
            while len(self._started) < self.most:
                self._start(small[0].stage.__module__)
        return {job.name for job in small}

    def _start(self, module: str) -> None:
        helper = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | _ON_ONE_CORE | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        )
        self._started[helper] = threading.Thread(target=self._wait_for, args=[helper], daemon=True)
        self._started[helper].start()

    def _wait_for(self, helper: "subprocess.Popen[bytes]") -> None:
        if helper.stdout and helper.stdout.readline() == _READY:
            self._idle.append(helper)

    def run(self, job: Job) -> Output | None:
        """None if no helper is idle, or if the job cannot be sent or fails."""
        if not self._idle:
            return None
        with suppress(Exception):
            sealed = pickle.dumps((job, self.workspace))
            if pipe := (helper := self._idle.pop()).stdin:
                pickle.dump(sealed, pipe)
                pipe.flush()
                self._wait_for(helper)
        output = kept(self.workspace, job.name)
        return output and replace(output, reused=False)

    def close(self) -> None:
        for helper, waiting in self._started.items():
            helper.kill()
            waiting.join()
            with suppress(OSError):
                helper.communicate()


def _serve(module: str) -> None:
    gc.set_threshold(400_000)
    # Whatever a library prints must not reach the parent.
    parent = os.dup(1)
    os.dup2(2, 1)
    import_module(module)
    while os.write(parent, _READY):
        sealed = pickle.load(sys.stdin.buffer)
        with suppress(Exception):
            job, workspace = pickle.loads(sealed)
            job.run(workspace)


if __name__ == "__main__":
    _serve(sys.argv[1])
