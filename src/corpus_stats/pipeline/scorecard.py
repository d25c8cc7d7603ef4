"""A line each for shortcuts, defects, leaks, labels and models, from a corpus's findings.

A line says "none found" only if its check was run in full, so each topic knows what it lacked.
"""

from collections.abc import Sequence
from typing import NamedTuple

from corpus_stats import kinds
from corpus_stats.kinds import Trait
from corpus_stats.report.blocks import Check
from corpus_stats.report.finding import ENOUGH_TO_CLEAR, TEACHES, Finding
from corpus_stats.report.wording import capital, count, joined
from corpus_stats.schema import named_for_training
from corpus_stats.workspace.manifest import Manifest

_TOPICS = {
    "defects": "Defects",
    "leakage": "Leaks",
    **dict.fromkeys(("metadata", "votes", "labels"), "Labels"),
}


class _Cover(NamedTuple):
    """How much of a check was run: what it lacked, if anything, and what to say if it is clean."""

    gap: str = ""
    clean: str = ""
    #: What is worth saying beside a fault, too.
    beside: str = ""


def topic_of(finding: Finding) -> str | None:
    if finding.kind in ("moved", "next"):
        return None
    return _TOPICS.get(finding.kind, "Shortcuts" if finding.question == TEACHES else "Models")


def checks(manifest: Manifest, findings: Sequence[Finding]) -> list[Check]:
    covers = {
        "Shortcuts": _shortcuts,
        "Defects": _defects,
        "Leaks": _leaks,
        "Labels": _labels,
        "Models": _models,
    }
    by_topic = {topic: [f for f in findings if topic_of(f) == topic] for topic in covers}
    return [_check(topic, own, covers[topic](manifest, own)) for topic, own in by_topic.items()]


def by_size(findings: Sequence[Finding]) -> list[Finding]:
    """The strong ones first. Defects go by their number, and any others keep their order."""

    def size(finding: Finding) -> float:
        if finding.kind == "defects" and finding.counts:
            return finding.counts[0].n or 0
        return finding.effect.size if finding.effect else -1

    return sorted(findings, key=lambda finding: (not finding.strong, -size(finding)))


def faults_of(findings: Sequence[Finding]) -> list[str]:
    return list(dict.fromkeys(name for finding in findings for name in finding.faults))


def _check(topic: str, findings: list[Finding], cover: _Cover) -> Check:
    faulty = by_size([finding for finding in findings if finding.faults])
    if not faulty and not cover.clean:
        return Check(topic, "not checked", cover.gap)
    if not faulty:
        said = f"{cover.clean} {cover.gap}".strip()
        return Check(topic, "partly checked" if cover.gap else "none found", said)
    first = next((f for f in faulty if not f.folded and f.strong == faulty[0].strong), faulty[0])
    names = faults_of([first, *faulty])
    said = f"{first.line}." + f" Also {joined(names[1:])}." * bool(names[1:])
    if topic == "Shortcuts" and first.strong and first.effect:  # Its own line comes just below.
        said = f"The largest is worth {100 * first.effect.size:.1f} points over chance. "
        said += f"They show {joined([f'in {name}' for name in names])}."
    said = " ".join(filter(None, [said, cover.beside, cover.gap]))
    return Check(topic, "found" if first.strong else "worth a look", said)


def _examples(manifest: Manifest) -> str:
    return count(sum(split.examples for split in manifest.splits), kinds.of(manifest).example)


def _shortcuts(manifest: Manifest, findings: list[Finding]) -> _Cover:
    kind = kinds.of(manifest)
    if not any(split.labelled for split in manifest.splits):
        if any(split.scored for split in manifest.splits):
            return _Cover("Cues are not tested against scores.", "The means are under Scores.")
        return _Cover(f"It has no {kind.answer}s.")
    if Trait.CLASSES in kind.traits and len(manifest.labels) < 2:
        return _Cover("It has only one label.")
    tested = max(split.labelled * split.examples // split.rows for split in manifest.splits)
    untested = [f for f in findings if f.badge.startswith(("too few", "unavailable"))]
    gap = ""
    if manifest.settings.get("quick") and Trait.CLOSED in kind.traits:
        gap = "Words were not searched (--quick)."
    elif not any(finding.strong for finding in findings):
        if tested < ENOUGH_TO_CLEAR:
            gap = "So few could hide a large one."
        elif untested:
            gap = f"{capital(joined([f.subject for f in untested], 3))} could not be tested."
        elif manifest.warnings:  # Such as that the cues were made for another language.
            gap = "The warnings may matter."
    return _Cover(gap, f"None shows in {_examples(manifest)}.")


def _defects(manifest: Manifest, findings: list[Finding]) -> _Cover:
    return _Cover(clean=f"None of {_examples(manifest)} is repeated or broken.")


def _leaks(manifest: Manifest, findings: list[Finding]) -> _Cover:
    if not manifest.splits[1:]:
        return _Cover("It has only one split.")
    if all(named_for_training(split.name) for split in manifest.splits):
        return _Cover("It has no evaluation split.")
    if not manifest.has("leakage"):
        return _Cover("--quick leaves this out.")
    noun = kinds.of(manifest).example
    return _Cover(clean=f"No evaluation {noun} is in another of its {len(manifest.splits)} splits.")


def _labels(manifest: Manifest, findings: list[Finding]) -> _Cover:
    """No statistic can clear a label, so this check is never whole."""
    kind = kinds.of(manifest)
    if not any(split.labelled for split in manifest.splits):
        return _Cover(f"It has no {kind.answer}s.")
    if any(finding.faults for finding in findings):
        return _Cover()
    agreed = [f"{finding.line}." for finding in findings if finding.kind == "votes"]
    by_us = Trait.CLASSES in kind.traits and manifest.has("information", "judgements")
    if by_us or manifest.has("model_votes"):
        listed = f"The least likely {kind.answer}s are listed,"
        return _Cover("for you to judge.", " ".join([*agreed, listed]))
    quick = Trait.CLASSES in kind.traits and manifest.settings.get("quick")
    return _Cover("--quick leaves this out." if quick else "It needs several good models' answers.")


def _models(manifest: Manifest, findings: list[Finding]) -> _Cover:
    if not findings:
        return _Cover("No model is joined.")
    ranks = [f"{finding.line}." for finding in findings if finding.kind == "ranks"][:1]
    own = [f for f in findings if f.kind in ("model", "family", "score")]
    untested = [finding for finding in own if not (finding.strong or finding.cleared)]
    gap = f"{count(len(untested), 'model')} could not be tested well against cues." * bool(untested)
    if not own:
        gap = "No model's answers are joined."
    said = ranks or [f"{(own or findings)[0].line}."]
    return _Cover(gap, said[0] + " No errors clearly follow a cue." * (not gap), "".join(ranks))
