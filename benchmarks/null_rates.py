"""How often a whole audit reports a shortcut in a corpus that has none.

    python benchmarks/null_rates.py [--runs 200] [--kinds pairs texts items]

Each corpus is written to files and goes through every analysis that can report a shortcut. Its
labels or keys are drawn apart from its texts. docs/results.md has the current figures.
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path
from unittest.mock import patch

from null_corpora import KINDS, null_corpus

from corpus_stats.messages import muted
from corpus_stats.pipeline import order
from corpus_stats.pipeline.audit import audit_corpus
from corpus_stats.pipeline.findings import findings_of
from corpus_stats.report.finding import SHORTCUTS
from corpus_stats.settings.base import checked
from corpus_stats.settings.corpus import CorpusSettings
from corpus_stats.workspace.runner import Runner
from corpus_stats.workspace.views import opened

#: To save time, these are left out. They report no shortcuts, and no analysis that does reads them.
_SKIPPED = ("leakage", "defects", "metadata", "models", "reliance", "choices", "review", "ledger")
_ANALYSES = [
    a for a in order.ANALYSES if not any(a is getattr(order, s).ANALYSIS for s in _SKIPPED)
]


def false_findings(kind, seed):
    """The strong findings about a cue, a word, a part or a model that guesses."""
    with (
        tempfile.TemporaryDirectory() as name,
        muted(),
        patch.object(order, "ANALYSES", _ANALYSES),
        patch("os.fsync"),
    ):
        folder = Path(name)
        settings = checked(CorpusSettings, {"name": "c", **null_corpus(kind, seed, folder)})
        runner = Runner(folder / "workspace")
        manifest = audit_corpus(settings, runner, None).manifest
        with opened(runner.workspace, {"c": manifest}) as views:
            return [f for f in findings_of(views) if f.strong and f.kind in SHORTCUTS]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=200, help="corpora of each kind, from seed 0")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    arguments, failed = parser.parse_args(), Counter()
    for seed in range(arguments.runs):
        for kind in arguments.kinds:
            found = false_findings(kind, seed)
            failed[kind] += bool(found)
            print(kind, seed, *(finding.text for finding in found), sep="\t", flush=True)
    print("\n| Kind | Corpora with a false finding |")
    for kind in arguments.kinds:
        print(f"| {kind} | {failed[kind]} of {arguments.runs} |")


if __name__ == "__main__":
    main()
