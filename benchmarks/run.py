"""Time corpus-stats beside plain scripts and its peers, each on the work that both do.

    python benchmarks/run.py CORPUS.jsonl [--large TEN_TIMES_THAT.jsonl]
    python benchmarks/run.py --variationist PYTHON SNLI.jsonl --cleanlab PYTHON SNLI_DEV.jsonl \\
        --inspect-dataset COMMAND MMLU_FOLDER

A corpus is JSON Lines with sentence1, sentence2 and gold_label, such as SNLI's training split.
The plain script needs Debian's wordnet-base, and each peer an environment of its own.
"""

import argparse
import csv
import io
import json
import os
import sys
import tempfile
from functools import partial
from pathlib import Path

from timing import HEADING, OURS, audit, faster, in_turns, show, timed, warm_up

JOBS = Path(__file__).parent / "jobs"
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
COUNTS = """
    SELECT subset || ' ' || cue || ' ' || label AS key, n_both AS n FROM cue_stats
    WHERE cue IN ('antonym', 'negation') AND subset <> 'top_100' AND n_both > 0
    UNION ALL
    SELECT subset || ' any ' || label, n_label FROM label_shares WHERE subset <> 'top_100'"""


def agree(job, ours, theirs):
    if ours != theirs:
        sys.exit(f"{job}: the counts differ.\nours:   {ours}\ntheirs: {theirs}")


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


def _discovering(corpus, scratch):
    folder = scratch / "discovery"
    return timed(sys.executable, JOBS / "discovery_only.py", corpus, folder, fresh=folder)


def discovery(corpus, scratch, repeats):
    jobs = {
        "ours": partial(_discovering, corpus, scratch),
        "theirs": partial(timed, sys.executable, JOBS / "count_vectorizer.py", corpus),
    }
    ours, theirs = in_turns(jobs, repeats).values()
    agree("Discovery", json.loads(ours.output), json.loads(theirs.output))
    faster("Discovery", ours, "`CountVectorizer`", theirs)


def variationist(python, corpus, scratch):
    theirs = timed(python, JOBS / "variationist_pmi.py", corpus)
    faster("Discovery", _discovering(corpus, scratch), "Variationist", theirs)


def cleanlab(python, corpus, scratch):
    theirs = timed(python, JOBS / "cleanlab_labels.py", corpus, ENCODER)
    for flags in ([], ["--encoder", ENCODER]):
        job = " ".join(["run", *flags[:1]])
        faster(f"`{job}`", audit(corpus, scratch / "labels", *flags), "cleanlab", theirs)


def inspect_dataset(command, folder, scratch):
    """Both look for repeated and garbled items. Then each does all that it can without a model."""
    (data := scratch / "mmlu").mkdir()
    items = [
        json.dumps(
            {"question": texts[0], "choices": texts[1:], "answer": key, "subject": path.stem}
        )
        for path in sorted(Path(folder).glob("*.csv"))
        for *texts, key in filter(None, csv.reader(io.StringIO(path.read_text("utf-8"))))
    ]
    (scratch / "test.jsonl").write_text("\n".join(items))
    for n, item in enumerate(items):  # It reads local data as a file for each sample.
        (data / f"{n:05}.json").write_text(item)
    fields = ["--question-field", "question", "--answer-field", "answer", "--group-by", "subject"]
    scan = [command, "scan", "mmlu", *fields, "--output-dir", "found"]
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(scratch / "hub")}
    corpus, workspace = scratch / "test.jsonl", scratch / "items"
    shared = ["--scanners", "duplicate_questions,encoding_issues,mojibake"]
    defects = [sys.executable, JOBS / "defects_only.py", corpus, workspace]
    for job, ours, flags in (
        ("Defects of MMLU", partial(timed, *defects, fresh=workspace), shared),
        ("`run --quick` on MMLU", partial(audit, corpus, workspace, "--quick"), []),
    ):
        theirs = partial(timed, *scan, *flags, cwd=scratch, env=offline)
        own, other = in_turns({"ours": ours, "theirs": theirs}, 3).values()
        faster(job, own, "inspect-dataset", other)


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
    parser.add_argument("corpus", type=Path, nargs="?")
    parser.add_argument("--large", type=Path, help="a corpus ten times the size")
    parser.add_argument("--repeats", type=int, default=3, help="runs of each job")
    peers = (variationist, cleanlab, inspect_dataset)
    for peer in peers:
        parser.add_argument("--" + peer.__name__.replace("_", "-"), nargs=2)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        warm_up(scratch := Path(folder))
        print(HEADING)
        if given.corpus:
            runs = whole_runs(given.corpus, scratch, given.repeats)
            short_commands(given.corpus, scratch, 3 * given.repeats)
            discovery(given.corpus, scratch, given.repeats)
            if given.large:
                growth(given.large, scratch, runs)
        for peer in peers:
            if arguments := getattr(given, peer.__name__):
                peer(*arguments, scratch)


if __name__ == "__main__":
    main()
