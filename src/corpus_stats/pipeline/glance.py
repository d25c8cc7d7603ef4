"""A corpus at a glance: a verdict, the scorecard, the strongest findings and what to do next."""

from collections.abc import Sequence

from corpus_stats import kinds
from corpus_stats.pipeline import scorecard
from corpus_stats.report.blocks import Check, Glance
from corpus_stats.report.finding import NEXT, VALID, Finding
from corpus_stats.report.wording import count, joined
from corpus_stats.workspace.manifest import Manifest

_STRONGEST, _MOST_STEPS = 5, 2
_FAULTS = {
    "Shortcuts": "teaches shortcuts",
    "Defects": "has defects",
    "Leaks": "leaks between splits",
    "Labels": "has skewed labels",
}
_VALID = f"{{}} are {VALID}: they pay off in the corpus."
_BITS = "Bits measure how much of the label is given away."


def _has_a_line(finding: Finding) -> bool:
    """Where there are only scores, there is no chance to set an effect against."""
    scores = finding.kind == "score" and not finding.model and finding.badge != finding.brief
    shown = finding.effect or finding.paper or scores
    return bool(shown and not finding.folded and scorecard.topic_of(finding))


def strongest(findings: Sequence[Finding]) -> list[list[Finding]]:
    """Five lines by size, and among them one more for the paper's cues."""
    ranked = scorecard.by_size([f for f in findings if _has_a_line(f)])
    papers = [finding for finding in ranked if finding.paper]
    others = [finding for finding in ranked if not finding.paper][:_STRONGEST]
    return [papers if f.paper else [f] for f in ranked if f in others + papers[:1]]


def glance(manifest: Manifest, findings: Sequence[Finding]) -> Glance:
    checks, lines = scorecard.checks(manifest, findings), strongest(findings)
    shown = [finding for line in lines for finding in line]
    cues = [finding.badge.startswith(VALID) for finding in shown if finding.kind == "cue"]
    notes = [_VALID.format("These cues" if all(cues) else "Cues with no other verdict")] * any(cues)
    notes += [_BITS] * any(" bits)" in finding.brief for finding in shown)
    if moved := [f"{f.subject} ({f.badge})" for f in findings if f.kind == "moved" and f.strong]:
        notes.append(f"Since the last result, these moved: {joined(moved, 2)}.")
    steps = [finding for finding in findings if finding.kind == "next"][:_MOST_STEPS]
    verdict = _verdict(manifest, checks, findings)
    return Glance(verdict, checks, lines, notes, steps, manifest.all_warnings)


def _verdict(manifest: Manifest, checks: list[Check], findings: Sequence[Finding]) -> str:
    states = {check.topic: check.state for check in checks}
    faults = [said for topic, said in _FAULTS.items() if states[topic] == "found"]
    of_models = [f for f in findings if f.strong and scorecard.topic_of(f) == "Models"]
    clauses = [f"This corpus {joined(faults)}"] * bool(faults)
    if of_models:
        clauses = clauses or ["No clear fault shows in the corpus itself"]
        several = len({finding.model for finding in of_models}) > 1
        first, *others = scorecard.faults_of(scorecard.by_size(of_models))
        named = first + f", as well as {joined(others, 2)}" * bool(others)
        clauses.append(f"{'models show' if several else 'a model shows'} {named}")
    if clauses:
        return f"{', and '.join(clauses) if faults else ', but '.join(clauses)}."
    slight = [topic.lower() for topic, state in states.items() if state == "worth a look"]
    unsure = sum(state.endswith("checked") for state in states.values())
    buts = [f"its {joined(slight)} are worth a look"] * bool(slight)
    buts += [f"{unsure} of the {len(checks)} checks could not be run in full"] * bool(unsure)
    examples = count(sum(split.examples for split in manifest.splits), kinds.of(manifest).example)
    return f"No clear fault shows in its {examples}" + (
        f", but {', and '.join(buts)}." if buts else "."
    )


def as_lines(seen: Glance, more: Sequence[str]) -> list[str]:
    """For the terminal, which has printed the warnings already. `more` goes before the steps."""
    lines = [seen.verdict, *(f"- {c.topic} [{c.state}]: {c.text}" for c in seen.checks)]
    lines += ["The strongest findings:"] * bool(seen.strongest)
    for line in seen.strongest:
        said = ". ".join(finding.line for finding in line)
        lines.append(f"- Dasgupta et al.'s cues. {said}." if line[0].paper else f"- {said}.")
    lines += [" ".join(seen.notes)] * bool(seen.notes)
    return [*lines, *more, *[NEXT] * bool(seen.steps), *(f"- {s.sentence}" for s in seen.steps)]
