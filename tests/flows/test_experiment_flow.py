import os
import subprocess
import sys
from pathlib import Path

import pytest


def python(*arguments):
    """In a process of its own, as Prefect keeps a server and threads for as long as one lives."""
    home = {"PREFECT_HOME": os.environ["PREFECT_HOME"] + "-experiments", "OMP_NUM_THREADS": "1"}
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=os.environ | home,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done


def test_the_flow_prints_what_a_run_in_process_does(cli):
    cli("train", "lexical", "demo", "--output", "mine")
    command = "experiment", "diagnose", "--model", "mine"
    as_flow = python("-m", "corpus_stats", *command, "--prefect", "--workspace", "other")
    assert "temporary Prefect server" in as_flow.stderr
    assert as_flow.stdout == cli(*command).out


def test_the_script_trains_and_predicts_in_tasks(root, query):
    pytest.importorskip("torch", reason="needs the models extra")
    Path("glove.txt").write_text("the 1 -1 1 -1")
    flags = "--only", "diagnose", "--vectors", "glove.txt", "--epochs", 1
    done = python(root / "flows" / "experiments.py", "demo", *flags)
    assert done.stderr.count("Task run 'train_network") >= 2
    rows = query("SELECT accuracy FROM model_scores WHERE model = 'BOW, seed 0'")
    assert len(rows) == 3
    assert all(row["accuracy"] <= 0.5 for row in rows)
