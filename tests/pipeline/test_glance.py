"""The verdict and the scorecard, as the terminal prints them."""

import re

import pytest

import corpus_stats
from corpus_stats.pipeline import glance, scorecard
from corpus_stats.report.finding import Effect, Finding
from corpus_stats.workspace.manifest import Manifest, SplitInfo


def manifest(n=1000, labelled=None, labels=("a", "b"), splits=("train",), **settings):
    sizes = {"rows": n, "labelled": n if labelled is None else labelled, "scored": 0}
    return Manifest(
        name="c", settings=settings, versions={}, inputs=[], labels=labels, training_split=None,
        splits=[SplitInfo(name=name, **sizes) for name in splits], files=[],
    )  # fmt: skip


def states(corpus, *findings):
    return {check.topic: check.state for check in scorecard.checks(corpus, findings)}


@pytest.mark.parametrize(
    ("corpus", "findings", "state"),
    [
        (manifest(), [], "none found"),
        (manifest(quick=True), [], "partly checked"),
        (manifest(30), [], "partly checked"),
        (manifest().model_copy(update={"warnings": ["Not English."]}), [], "partly checked"),
        (manifest(), [Finding("unavailable", "antonym", "")], "partly checked"),
        (manifest(labelled=0), [], "not checked"),
        (manifest(labels=["a"]), [], "not checked"),
    ],
)
def test_no_shortcut_is_claimed_only_after_a_full_search(corpus, findings, state):
    assert states(corpus, *findings)["Shortcuts"] == state


def test_a_check_that_was_not_run_says_so():
    found = states(manifest(splits=("train", "test"), quick=True))
    assert [found[topic] for topic in ("Leaks", "Labels", "Models")] == ["not checked"] * 3
    assert "4 of the 5 checks could not be run" in glance.glance(manifest(quick=True), []).verdict


def test_a_model_is_cleared_only_by_a_real_test_and_a_baseline_is_no_model():
    def model(kind="model", **more):
        return states(manifest(), Finding("no clear pattern", "m", "", kind=kind, **more))["Models"]

    assert (model(), model(cleared=True)) == ("partly checked", "none found")


def test_five_findings_go_by_size_and_the_papers_cues_share_a_line():
    sizes = {"a": 0.1, "b": 0.7, "c": 0.3, "d": 0.6, "e": 0.2, "f": 0.5, "P": 0.4, "Q": 0.01}
    findings = [
        Finding("", name, "", True, effect=Effect(1, 0.5, size), paper=name.isupper())
        for name, size in sizes.items()
    ]
    lines = ["".join(finding.subject for finding in line) for line in glance.strongest(findings)]
    assert lines == ["b", "d", "f", "PQ", "c", "e"]


@pytest.mark.slow
def test_a_skewed_annotator_is_named_behind_a_stronger_column(corpus_file, random_rows):
    rows = [
        {
            "premise": premise,
            "hypothesis": hypothesis,
            "label": (gold := "neutral" if n % 10 == 0 else label),
            "annotator": f"worker{n % 10}",
            "genre": "news" if gold == "entailment" and n % 7 else "chat",
        }
        for n, (premise, hypothesis, label) in enumerate(random_rows(900))
    ]
    summary = corpus_stats.audit(corpus_file(rows)).summary
    assert "has skewed labels" in summary[1]
    (line,) = (line for line in summary if line.startswith("- Labels"))
    assert re.fullmatch(r"- Labels \[found\]: Where genre .* Also a skew by annotator\.", line)
