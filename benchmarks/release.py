"""Time this version beside an earlier one, in turns.

    git worktree add ../earlier COMMIT
    python benchmarks/release.py ../earlier ARC-Challenge-Test.jsonl CORPUS.jsonl

CORPUS is JSON Lines of pairs, such as SNLI's training split. Its first 8,000 make the 40 splits.
"""

import argparse
import compileall
import json
import os
import tempfile
from functools import partial
from itertools import islice
from pathlib import Path

from timing import HEADING, OURS, audit, faster, in_turns, timed, warm_up


def joined(answers, folder, **options):
    audit("demo", folder, **options)
    places = ["--workspace", folder, "--reports", folder / "reports"]
    return timed(*OURS, "join", "c", answers, *places, **options)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("earlier", "arc", "corpus"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--repeats", type=int, default=3, help="of the small jobs")
    given = parser.parse_args()
    earlier = os.environ | {"PYTHONPATH": str(given.earlier.resolve() / "src")}
    compileall.compile_dir(given.earlier / "src", quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        warm_up(scratch := Path(folder))
        audit("demo", scratch / "warm", env=earlier)
        answers, splits = scratch / "answers.txt", scratch / "splits.jsonl"
        answers.write_text("entailment\nneutral\ncontradiction\nneutral\n" * 54)
        with given.corpus.open(encoding="utf-8") as lines, splits.open("w") as out:
            for n, line in enumerate(islice(lines, 8000)):
                print(json.dumps(json.loads(line) | {"split": f"part{n // 200}"}), file=out)
        jobs = {
            "The demo": (partial(audit, "demo"), given.repeats),
            "ARC": (partial(audit, given.arc), given.repeats),
            "A `join` to the demo": (partial(joined, answers), given.repeats),
            "40 splits of 200 pairs": (partial(audit, splits), 1),
            "`run --quick`": (
                lambda at, **how: audit(given.corpus, at, "--quick", **how),
                given.repeats,
            ),
            "`run`": (partial(audit, given.corpus), 1),
        }
        print(HEADING)
        for name, (job, repeats) in jobs.items():
            both = {
                "now": partial(job, scratch / "now"),
                "then": partial(job, scratch / "then", env=earlier),
            }
            now, then = in_turns(both, repeats).values()
            faster(name, now, "earlier", then)


if __name__ == "__main__":
    main()
