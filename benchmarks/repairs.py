"""Time each repair, with its proof, beside a full run of the same corpus.

    python benchmarks/repairs.py CORPUS.jsonl

Either repair of 550,000 pairs should take at most three times as long as the run, in 2 GB.
"""

import argparse
import tempfile
from pathlib import Path

from run import OURS, audit, show, timed

REPAIRS = (("--subset", "balanced"), ("--weights",))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        audit("demo", scratch / "warm")  # Builds Vega's bundle.
        print("| Job | corpus-stats | Baseline | Ratio |\n|---|---|---|---|")
        for flags in REPAIRS:
            # Each starts from a new run, so that neither gains from what the other cached.
            workspace = scratch / "main"
            run = audit(corpus, workspace)
            places = ["--workspace", workspace, "--reports", workspace / "reports"]
            ours = timed(*OURS, "export", "c", *flags, "--output", workspace / "out.jsonl", *places)
            ratio = f"{ours.seconds / run.seconds:.1f} times as long"
            show(f"`export {' '.join(flags)}`", ours, "`run`", run, ratio)


if __name__ == "__main__":
    main()
