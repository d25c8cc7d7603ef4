"""Time whole processes side by side, check that they agree, and print ratios and peak memory.

    python benchmarks/run.py CORPUS.jsonl [--large TEN_TIMES_THAT.jsonl] [--variationist PYTHON]

A corpus is JSON Lines with sentence1, sentence2 and gold_label, such as SNLI's training split.
The plain script needs Debian's wordnet-base. docs/speed.md has the method and the current figures.
"""

import argparse
import compileall
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import corpus_stats
from corpus_stats.cli.processor import avoid_slow_sorting

JOBS = Path(__file__).parent / "jobs"
OURS = [sys.executable, "-m", "corpus_stats"]
COUNTS = """
    SELECT subset || ' ' || cue || ' ' || label AS key, n_both AS n FROM cue_stats
    WHERE cue IN ('antonym', 'negation') AND subset <> 'top_100' AND n_both > 0
    UNION ALL
    SELECT subset || ' any ' || label, n_label FROM label_shares WHERE subset <> 'top_100'"""


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float
    output: str

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def timed(*command, fresh=None):
    """One run. `fresh` is a workspace to delete before it."""
    if fresh:
        shutil.rmtree(fresh, ignore_errors=True)
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        began = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=errors)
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


def agree(job, ours, theirs):
    if ours != theirs:
        sys.exit(f"{job}: the counts differ.\nours:   {ours}\ntheirs: {theirs}")


def audit(corpus, folder, *flags, fresh=True):
    places = ["--name", "c", "--workspace", folder, "--reports", folder / "reports"]
    return timed(*OURS, "run", corpus, *flags, *places, fresh=fresh and folder)


def whole_runs(corpus, scratch, repeats):
    folders = {"run --quick": scratch / "quick", "run": scratch / "main"}
    jobs = {job: partial(audit, corpus, at, *job.split()[1:]) for job, at in folders.items()}
    jobs["plain"] = partial(timed, sys.executable, JOBS / "plain_counts.py", corpus)
    runs = in_turns(jobs, repeats)
    plain = runs.pop("plain")
    for job, folder in folders.items():
        found = timed(*OURS, "sql", COUNTS, "--format", "json", "--workspace", folder)
        counts = {row["key"]: row["n"] for row in json.loads(found.output)}
        agree(job, counts, json.loads(plain.output))
        faster(f"`{job}`", runs[job], "plain script", plain)
    return runs


def short_commands(corpus, scratch, repeats):
    query = ["sql", "FROM cue_stats", "--workspace", scratch / "main"]
    jobs = {
        "imports": partial(timed, sys.executable, "-c", "import duckdb, polars"),
        "An unchanged rerun": partial(audit, corpus, scratch / "main", fresh=False),
        "`sql` on `cue_stats`": partial(timed, *OURS, *query),
        "`--help`": partial(timed, *OURS, "--help"),
    }
    medians = in_turns(jobs, repeats)
    imports = medians.pop("imports")
    for job, ours in medians.items():
        ratio = f"{ours.seconds / imports.seconds:.1f} times as long"
        show(job, ours, "`import duckdb, polars`", imports, ratio)


def discovery(corpus, scratch, repeats, variationist):
    folder = scratch / "discovery"
    python = partial(timed, sys.executable)
    jobs = {
        "ours": partial(python, JOBS / "discovery_only.py", corpus, folder, fresh=folder),
        "theirs": partial(python, JOBS / "count_vectorizer.py", corpus),
    }
    ours, theirs = in_turns(jobs, repeats).values()
    agree("Discovery", json.loads(ours.output), json.loads(theirs.output))
    faster("Discovery", ours, "`CountVectorizer`", theirs)
    if variationist:
        faster(
            "Discovery",
            ours,
            "Variationist",
            timed(variationist, JOBS / "variationist_pmi.py", corpus),
        )


def growth(large, scratch, runs):
    for job, small in runs.items():
        ours = audit(large, scratch / "large", *job.split()[1:])
        size = (scratch / "large/reports/c.html").stat().st_size / 1e6
        ratio = (
            f"{ours.seconds / small.seconds:.1f} times the time, "
            f"{ours.megabytes / small.megabytes:.1f} times the memory; a {size:.1f} MB report"
        )
        show(f"`{job}`, large", ours, "the first corpus", small, ratio)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--large", type=Path, help="a corpus ten times the size")
    parser.add_argument("--variationist", metavar="PYTHON", help="a Python that has Variationist")
    parser.add_argument("--repeats", type=int, default=3, help="runs of each job")
    given = parser.parse_args()
    avoid_slow_sorting()  # As the command does, and so for the baselines too.
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        compileall.compile_dir(Path(corpus_stats.__file__).parent, quiet=1)  # As pip does a wheel.
        audit("demo", scratch / "warm")  # Builds Vega's bundle.
        print("| Job | corpus-stats | Baseline | Ratio |\n|---|---|---|---|")
        runs = whole_runs(given.corpus, scratch, given.repeats)
        short_commands(given.corpus, scratch, 3 * given.repeats)
        if given.large:
            growth(given.large, scratch, runs)
        discovery(given.corpus, scratch, given.repeats, given.variationist)


if __name__ == "__main__":
    main()
