"""What to do about the findings, each with its command."""

import shlex

from corpus_stats import kinds
from corpus_stats.pipeline.roles import sources_of_leaks, split_to_repair
from corpus_stats.report.finding import SHORTCUTS, Finding
from corpus_stats.stages.fields import is_weighted
from corpus_stats.workspace.tables import Tables
from corpus_stats.workspace.views import Views

_MOST_STEPS = 3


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
    repaired = "" if split_to_repair(manifest) else f" --split {shlex.quote(views.split)}"
    # Whether it applies, a word for it, why, and the command.
    steps = (
        (
            manifest.settings.get("quick") and views.info.labelled,
            "discover",
            "Look for other shortcuts too: run it again without --quick.",
            None,
        ),
        (
            not own and (views.info.labelled or views.info.scored),
            "join",
            "See whether your own model learned these shortcuts",
            f"join {name} PREDICTIONS --model NAME",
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
        (
            fitted and strong & {*SHORTCUTS} and not weighted,
            "repair",
            "Weaken the shortcuts" + (" while keeping each label's share" if kind.one_pair else ""),
            f"export {name} --subset balanced{repaired} --output balanced.jsonl",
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
