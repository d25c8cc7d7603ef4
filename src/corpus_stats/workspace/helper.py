"""A second process for small jobs, whose time goes in Python and so is not shared among threads.

The standard library's pools would run a user's script again, and can outlive a parent that is
killed. A helper ends when its pipe closes. Whatever it cannot do, its parent does instead.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import IO, cast

from corpus_stats.version import VERSION
from corpus_stats.workspace.cache import Job, Output

_ON_ONE_CORE = dict.fromkeys(("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


class Helper:
    def __init__(self, first: Job, when_ready: Callable[["Helper"], None]) -> None:
        """Start it, and have it load what `first` needs."""
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, first.stage.__module__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | _ON_ONE_CORE | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
        self._jobs = cast("IO[bytes]", self._process.stdin)
        self._outputs = cast("IO[bytes]", self._process.stdout)

        def wait() -> None:
            # The package may have been upgraded since this process loaded it.
            if self._outputs.readline() == _greeting():
                when_ready(self)

        self._waiting = threading.Thread(target=wait, daemon=True)
        self._waiting.start()

    def run(self, job: Job, workspace: Path) -> Output | None:
        """None if the job cannot be sent, or fails, or the helper has died."""
        with suppress(Exception):
            self._jobs.write(pickle.dumps(pickle.dumps((job, workspace))))
            self._jobs.flush()
            return cast("Output | None", pickle.load(self._outputs))
        return None

    def close(self) -> None:
        self._process.kill()
        self._waiting.join()
        with suppress(OSError), self._process:
            pass


def _greeting() -> bytes:
    return f"corpus-stats {VERSION}\n".encode()


def _serve(module: str) -> None:
    # Whatever a library prints must not land among the outputs.
    outputs = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    gc.set_threshold(400_000)
    import_module(module)
    outputs.write(_greeting())
    while True:
        outputs.flush()
        sealed, output = pickle.load(sys.stdin.buffer), None
        with suppress(Exception):
            job, workspace = pickle.loads(sealed)
            output = job.run(workspace)
        outputs.write(pickle.dumps(output))


if __name__ == "__main__":
    _serve(sys.argv[1])
