"""A paragraph of methods for a paper, which says only what this run did."""

import json
from typing import Any

import polars as pl

from corpus_stats import kinds
from corpus_stats.pipeline import scorecard
from corpus_stats.pipeline.findings import stored
from corpus_stats.pipeline.order import of_analyses
from corpus_stats.report import wording
from corpus_stats.report.blocks import Grid, Section, Text
from corpus_stats.version import VERSION
from corpus_stats.workspace.cache import content_key
from corpus_stats.workspace.manifest import Input, Manifest
from corpus_stats.workspace.views import Views

_MOST_NAMED = 3


def settings_of(manifest: Manifest) -> dict[str, Any]:
    """The settings of a corpus and of its models that are not defaults."""
    return manifest.settings | {
        f"{model.name} on {model.split}: {name}": value
        for model in manifest.models
        for name, value in model.settings.items()
    }


def inputs_of(manifest: Manifest) -> list[Input]:
    return [*manifest.inputs, *(model.input for model in manifest.models if model.input)]


def paragraph(views: Views) -> str:
    manifest = views.manifest
    signature = [
        *(f"{name}:{version}" for name, version in manifest.versions.items()),
        f"settings:{content_key(settings_of(manifest))[:8]}",
        f"data:{content_key([item.sha256 for item in inputs_of(manifest)])[:8]}",
    ]
    said = [_audited(views), *of_analyses("methods", views), *_shortcuts(views)]
    return " ".join([*said, f"Signature: {'|'.join(signature)}."])


def _shortcuts(views: Views) -> list[str]:
    """As on the scorecard, which clears a corpus only after a full search."""
    if not (found := stored(views.workspace, views.manifest)):
        return []
    check = scorecard.checks(views.manifest, found)[0]
    if check.state == "none found":
        return ["No cue was found to predict the answer."]
    if check.state.endswith("checked"):
        return ["The search for shortcuts was not complete.", check.text, *views.manifest.warnings]
    own = [f for f in found if f.faults and f.effect and scorecard.topic_of(f) == check.topic]
    lines = [f"{finding.line}." for finding in scorecard.by_size(own)[:_MOST_NAMED]]
    return ["The largest shortcuts follow."] * bool(lines) + lines


def _audited(views: Views) -> str:
    manifest, noun = views.manifest, kinds.of(views).example
    ((language, labelled),) = views.frame(
        "SELECT language, labelled FROM splits JOIN ledger USING (corpus, split) WHERE $here"
    ).rows()
    sizes = {f"labelled {noun}": labelled, f"scored {noun}": views.info.scored}
    size = next(((n, what) for what, n in sizes.items() if n), (views.info.examples, noun))
    tokeniser = "NLTK's Treebank tokeniser" if language == "en" else f"spaCy's {language} tokeniser"
    version = manifest.versions["corpus-stats"]
    version += f" (with the verdicts of {VERSION})" * (version != VERSION)
    return (
        f"We audited {manifest.name} ({views.split} split, {wording.count(*size)}) with "
        f"corpus-stats {version}, following Dasgupta et al. (2019), "
        f"using {tokeniser}."
    )


def section(views: Views) -> Section:
    manifest = views.manifest
    rows = [("version", name, version) for name, version in manifest.versions.items()]
    settings = settings_of(manifest)
    rows += [
        ("setting", name, json.dumps(value, ensure_ascii=False)) for name, value in settings.items()
    ]
    rows += [("SHA-256", item.name, item.sha256) for item in inputs_of(manifest)]
    table = Grid(
        "Settings, versions and inputs",
        pl.DataFrame(rows, schema=["Kind", "Name", "Value"], orient="row"),
        "Settings that are not listed have their defaults.",
    )
    return Section("Method", [Text(paragraph(views), "copyable"), table])
