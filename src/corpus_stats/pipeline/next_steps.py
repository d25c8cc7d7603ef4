"""What to do about the findings, each with its command."""

import shlex
from typing import get_args

from corpus_stats import kinds
from corpus_stats.analyses.cues.findings import SAME_PAIRS
from corpus_stats.cues.options import POSITION
from corpus_stats.pipeline.roles import is_for_evaluation, sources_of_leaks, split_to_repair
from corpus_stats.report.finding import SHORTCUTS, Finding
from corpus_stats.report.wording import joined
from corpus_stats.settings.export import Mark
from corpus_stats.stages.fields import is_weighted
from corpus_stats.workspace.tables import Tables
from corpus_stats.workspace.views import Views

_MOST_STEPS = 3


def _repair(views: Views, found: list[Finding], name: str) -> tuple[str, str] | None:
    """Why and how, if the split that a model would learn from has a shortcut."""
    own = [
        f
        for f in found
        if f.strong and f.kind in SHORTCUTS and (f.split in (None, views.split) or not f.cue)
    ]
    # A benchmark is not trained on, so weights would do nothing for it.
    if not own or (is_for_evaluation(views.split) and not kinds.of(views).one_pair):
        return None
    split = "" if split_to_repair(views.manifest) else f" --split {shlex.quote(views.split)}"
    if kinds.of(views).sides.premise:
        why = "Offset the shortcuts with a weight for each row"
        return why, f"export {name} --weights{split} --output weighted.jsonl"
    if not (cue := next((f.cue for f in own if f.cue), None)):
        return None
    # Deleting a word leaves the shortcut in any others that always come with it.
    if (word := cue.partition(":")[2]) and not _has_twin_words(views, cue):
        why = f"If “{word}” has nothing to do with the task, remove it"
        return why, f"export {name} --delete-word {shlex.quote(word)}{split} --output fixed.jsonl"
    why = (
        f"If {kinds.of(views).phrase(cue)} has nothing to do with the task, offset it with weights"
    )
    return (
        why,
        f"export {name} --weights --against {shlex.quote(cue)}{split} --output weighted.jsonl",
    )


def _has_twin_words(views: Views, cue: str) -> bool:
    sql = "FROM stored.cue_overlaps WHERE $here AND cue = $cue AND share >= $least AND ':' IN other"
    return bool(views.rows(sql, cue=cue, least=SAME_PAIRS))


def _fix(found: list[Finding], name: str) -> tuple[str, str] | None:
    """The fixes that change no example's meaning."""
    cues = [
        f.cue or f.subject.partition(" in ")[0] for f in found if f.strong and f.kind in SHORTCUTS
    ]
    flags = {}
    if any(f.kind == "defects" and f.strong and f.badge != "has defects" for f in found):
        flags["drop the duplicates"] = "--drop duplicates"
    if any(cue.startswith(POSITION) for cue in cues):
        flags["spread the keys evenly"] = "--shuffle-options"
    if marks := [mark for mark in get_args(Mark) if mark in cues]:
        flags["remove the marks that give answers away"] = " ".join(f"--uniform {m}" for m in marks)
    command = f"export {name} {' '.join(flags.values())} --output fixed.jsonl"
    return (joined([*flags]).capitalize(), command) if flags else None


def findings(views: Views, found: list[Finding]) -> list[Finding]:
    manifest, name = views.manifest, shlex.quote(views.corpus)
    strong = {finding.kind for finding in found if finding.strong}
    own = [model for model in manifest.models if model.origin != "baseline"]
    fitted = len(own) < len(manifest.models)
    probed = any(finding.kind == "probe" for finding in found)
    kind = kinds.of(views)
    rows = "rows" if kinds.Trait.CLASSES in kind.traits else f"{kind.example}s"
    weighted = is_weighted(Tables(views.workspace, manifest.files), views.info)
    leaks = [
        f" --split {shlex.quote(str(f.split))}" for f in found if f.kind == "leakage" and f.strong
    ]
    leaky = "" if sources_of_leaks(manifest) else "".join(leaks[:1])
    repair, fix = _repair(views, found, name), _fix(found, name)
    mends = [
        (fitted and not weighted and repair, "repair", *(repair or ("", ""))),
        (fix, "fix", *(fix or ("", ""))),
    ]
    # Whether it applies, a word for it, why, and the command.
    steps = (
        (
            manifest.settings.get("quick") and views.info.labelled,
            "discover",
            "Look for other shortcuts too: run it again without --quick.",
            None,
        ),
        (
            own and not probed and strong & {"model", "family"},
            "probe",
            f"Test by experiment whether a model uses {kind.probe[0]}",
            f"probe {name} {kind.probe[1]}",
        ),
        (
            "leakage" in strong,
            "unleak",
            f"Evaluate without the {kind.example}s that leak from training",
            f"export {name} --subset unleaked{leaky} --output unleaked.jsonl",
        ),
        # Items are more often a benchmark to fix than a set to train on.
        *(mends if kind.one_pair else mends[::-1]),
        (
            not own and (views.info.labelled or views.info.scored),
            "join",
            "See whether your own model learned these shortcuts",
            f"join {name} PREDICTIONS --model NAME",
        ),
        (
            (fitted and kind.one_pair) or manifest.has("model_votes"),
            "review",
            f"Look at the {rows} whose {kind.answer}s are least likely",
            f"export {name} --subset suspect --output review.xlsx",
        ),
    )
    return [
        Finding("next", word, f"{why}: `corpus-stats {command}`" if command else why, kind="next")
        for applies, word, why, command in steps
        if applies
    ][:_MOST_STEPS]
