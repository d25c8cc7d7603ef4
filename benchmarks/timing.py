"""Timing whole processes side by side."""

import compileall
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import corpus_stats
from corpus_stats.cli.processor import avoid_slow_sorting

OURS = [sys.executable, "-m", "corpus_stats"]
HEADING = "| Job | corpus-stats | Baseline | Ratio |\n|---|---|---|---|"


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float
    output: str

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def timed(*command, fresh=None, **options):
    """One run. `fresh` is a workspace to delete before it."""
    if fresh:
        shutil.rmtree(fresh, ignore_errors=True)
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        began = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=errors, **options)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        output.seek(0), errors.seek(0)
        if status:
            sys.exit(f"{command} failed:\n{errors.read()[-3000:]}")
        megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
        return Timing(seconds, megabytes, output.read())


def in_turns(jobs, repeats):
    """Each job's run of median time. They take turns, since a machine's speed drifts."""
    turns = [{name: job() for name, job in jobs.items()} for _ in range(repeats)]
    return {
        name: sorted((turn[name] for turn in turns), key=lambda run: run.seconds)[repeats // 2]
        for name in jobs
    }


def show(job, ours, baseline, theirs, ratio):
    print(f"| {job} | {ours} | {baseline}: {theirs} | {ratio} |", flush=True)


def faster(job, ours, baseline, theirs):
    show(job, ours, baseline, theirs, f"{theirs.seconds / ours.seconds:.1f} times faster")


def audit(corpus, folder, *flags, fresh=True, **options):
    places = ["--name", "c", "--workspace", folder, "--reports", folder / "reports"]
    return timed(*OURS, "run", corpus, *flags, *places, fresh=fresh and folder, **options)


def warm_up(scratch):
    avoid_slow_sorting()  # As the command does, and so for the baselines too.
    compileall.compile_dir(Path(corpus_stats.__file__).parent, quiet=1)  # As pip does a wheel.
    audit("demo", scratch / "warm")  # Builds Vega's bundle.
