"""Time a benchmark in parts against the same items in one file, and the joining of many models.

    python benchmarks/whole_benchmark.py FOLDER_OF_MMLUS_CSV_FILES

The models are simulated. Every figure is of a fresh process, and the ratios are of one run.
"""

import csv
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def timed(folder: Path, *arguments: object) -> tuple[float, float]:
    """Run a command in `folder`, print its cost, and give its wall and CPU seconds."""
    command = [sys.executable, "-m", "corpus_stats", *map(str, arguments)]
    start = time.perf_counter()
    process = subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, used = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: {' '.join(command)}")
    wall, cpu = time.perf_counter() - start, used.ru_utime + used.ru_stime
    said = " ".join(Path(str(argument)).name for argument in arguments)
    print(f"{said:<40} {wall:6.1f} s, {cpu:6.1f} s of CPU, {used.ru_maxrss / 2**10:5.0f} MB")
    return wall, cpu


def ratio(what: str, one: tuple[float, float], other: tuple[float, float]) -> None:
    print(f"{what}: {one[0] / other[0]:.2f} times the time, {one[1] / other[1]:.2f} of the CPU")


def write_answers(path: Path, keys: list[str], n_models: int) -> None:
    rng = random.Random(n_models)
    skills = [rng.uniform(0.4, 0.85) for _ in range(n_models)]
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(f"model-{n}" for n in range(n_models))
        for key in keys:
            writer.writerow(key if rng.random() < s else rng.choice("ABCD") for s in skills)


def main(source: Path) -> None:
    rows = []
    for path in sorted(source.glob("*.csv")):
        with path.open(newline="", encoding="utf-8") as file:
            rows += csv.reader(file)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        items = ({"question": row[0], "choices": row[1:5], "answer": row[5]} for row in rows)
        (folder / "test.jsonl").write_text("".join(json.dumps(item) + "\n" for item in items))
        whole = timed(folder, "run", "test.jsonl", "--name", "whole")
        shutil.rmtree(folder / ".corpus-stats")
        parts = timed(folder, "run", source, "--name", "parts")
        ratio("In parts, against one file", parts, whole)
        for n_models in (14, 100):
            write_answers(folder / f"{n_models}.csv", [row[5] for row in rows], n_models)
            joined = timed(folder, "join", "parts", f"{n_models}.csv", "--wide")
            ratio(f"Joining {n_models} models, against the run", joined, parts)
            print(f"The report: {(folder / 'reports/parts.html').stat().st_size / 2**20:.1f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
