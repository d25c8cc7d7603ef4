"""Corpora whose truth is known because it was planted, and the sentences that are said of them."""

import random
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

import corpus_stats
from corpus_stats.pipeline import publish
from corpus_stats.workspace.cache import stage


@stage(version=1)
def blank_report(out: Path, *given: object) -> None:
    head = '<meta name="generator" content="corpus-stats"><title>Shortcuts in c</title>'
    (out / "report.html").write_text(f'{head}<meta name="description" content="">')


@pytest.fixture(autouse=True)
def _no_charts(monkeypatch):
    """Drawing a corpus's page takes as long as measuring it, and decides none of its findings."""
    monkeypatch.setattr(publish, "draw_report", blank_report)


@pytest.fixture(scope="session")
def null(root):
    return SimpleNamespace(**runpy.run_path(str(root / "benchmarks/null_corpora.py")))


@pytest.fixture(scope="session")
def noise(null):
    """Records of "pairs", "texts" or "items", whose labels mean nothing."""
    return lambda kind, n, seed=0, group_size=1: null.examples(
        kind, random.Random(f"truth {seed}"), n, group_size
    )


@pytest.fixture
def files(null, tmp_path):
    """Write each list of records as NAME.jsonl, and give the paths."""
    return lambda folder="in", **named: [
        null.write(tmp_path / folder / f"{name}.jsonl", records) for name, records in named.items()
    ]


@pytest.fixture
def audited(files):
    """Audit records, given by their file's name."""
    return lambda named, name="c", **options: corpus_stats.audit(
        files(name, **named), name=name, **options
    )


@pytest.fixture(scope="session")
def strong():
    """The printed lines of an audit's strong findings: all, or those of some kinds."""

    def lines(audit, *kinds):
        found = audit._outcome.findings
        return [f.text for f in found if f.strong and (f.kind in kinds or not kinds)]

    return lines


@pytest.fixture(scope="session")
def marked():
    """The record with a word added to its text or hypothesis, or to its right option."""

    def mark(record, word="indeed", option=None):
        def added(text):
            first, *rest = text.split(" ")
            return " ".join([first, word, *rest])

        if "choices" not in record:
            side = "text" if "text" in record else "hypothesis"
            return record | {side: added(record[side])}
        at = "ABCD".index(option or record["answer"])
        return record | {
            "choices": [added(x) if i == at else x for i, x in enumerate(record["choices"])]
        }

    return mark
