"""Starting a real Prefect server on loopback, asking it things and waiting for it."""

import json
import os
import re
import signal
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import suppress
from pathlib import Path

STUDY = '[[corpus]]\nname = "c"\nsources = "corpus.jsonl"\nshard_rows = 110\n'


def eventually(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.3)
    return result


def call(url, body=None, retries=8):
    """Like Prefect's own client, it asks again while the server's database is busy."""
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(url, data, {"Content-Type": "application/json"})
    try:
        with urllib.request.urlopen(request) as response:
            return json.load(response)
    except urllib.error.HTTPError as error:
        error.close()
        if error.code != 503 or not retries:
            raise
    time.sleep(1)
    return call(url, body, retries - 1)


def ask(url, what, **body):
    return call(f"{url}/{what}/filter", body)


def processes_in(folder):
    found = []
    for link in Path("/proc").glob("[0-9]*/cwd"):
        try:
            if link.readlink().is_relative_to(folder) and int(link.parent.name) != os.getpid():
                found.append(link.parent.name)
        except OSError:
            continue
    return found


class Scheduled:
    """`schedule` as a user starts it, who has a Prefect database of their own."""

    def __init__(self, folder):
        self.folder, self.log, self.theirs = folder, folder / "log.txt", folder / "theirs.db"
        (folder / "study.toml").write_text(STUDY + "quick = true\n")
        (folder / "corpus.jsonl").write_text('{"premise": "a", "hypothesis": "b", "label": "c"}')

    def start(self):
        command = ["-m", "corpus_stats", "schedule", "study.toml", "--cron", "0 0 29 2 *"]
        env = {
            "PREFECT_RUNNER_POLL_FREQUENCY": "2",
            "PREFECT_SERVER_DATABASE_CONNECTION_URL": f"sqlite+aiosqlite:///{self.theirs}",
        }
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, *command],
                cwd=self.folder,
                env=os.environ | env,
                stdout=log,
                stderr=log,
            )
        serving = r"Serving \S+ on (\S+)\. "
        found = eventually(lambda: re.search(serving, self.log.read_text()) or self.process.poll())
        assert self.process.poll() is None, self.log.read_text()
        self.url = found[1]

    def cut_the_power(self):
        while found := processes_in(self.folder):
            for pid in found:
                with suppress(ProcessLookupError):
                    os.kill(int(pid), signal.SIGKILL)
        self.process.wait()
