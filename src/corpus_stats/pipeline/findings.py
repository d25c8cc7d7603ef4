"""Decide a corpus's findings, once. The page, the terminal, Python and Prefect all read them."""

import json
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import polars as pl

from corpus_stats import kinds
from corpus_stats.analyses.comparison import findings as moved
from corpus_stats.pipeline import glance, next_steps
from corpus_stats.pipeline.order import analyses_of
from corpus_stats.report.finding import SHORTCUTS, Count, Effect, Finding
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stages.fields import is_weighted
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.code import hash_of_code
from corpus_stats.workspace.manifest import Manifest
from corpus_stats.workspace.reader import Remembered
from corpus_stats.workspace.tables import Result, Tables, read, write
from corpus_stats.workspace.views import Views, opened

#: What a comparison calls the result from before the input last changed.
EARLIER = "the earlier result"
_UNWEIGHTED = (
    "This ignores the column of weights: the proof that was written with them has the weighted "
    "figures."
)
_FAULTS = {"cue": "cues", "part": "cues within parts", "probe": "a weakness under a probe"}
_AS_JSON = ("effect", "counts", "faults")
_STORED_AS = {"split": "about", "model": "of_model"}


def findings_of(views: Views) -> list[Finding]:
    found = [finding for one in analyses_of(kinds.of(views)) for finding in one.findings(views)]
    tables = Tables(views.workspace, views.manifest.files)
    weighted = {split.name for split in views.manifest.splits if is_weighted(tables, split)}
    return [
        replace(
            finding,
            badge=f"{finding.badge}, unweighted",
            sentence=f"{finding.sentence} {_UNWEIGHTED}",
            brief=f"{finding.brief or finding.badge}, unweighted",
        )
        if finding.kind in SHORTCUTS and (finding.split or views.split) in weighted
        else finding
        for finding in found
    ]


@stage(version=2)
def decide_findings(
    out: Path, now: Result, earlier: Result | None, code: str, remembered: Remembered
) -> None:
    workspace, name = out.parents[1], now.manifest.name
    with opened(workspace, {name: now.manifest}, remembered, hand_on=True) as views:
        found = findings_of(views)
        steps, split = next_steps.findings(views, found), views.split
    if earlier and moved.can_be_compared(earlier.manifest, now.manifest):
        with opened(workspace, {EARLIER: earlier.manifest, name: now.manifest}) as before:
            found += moved.findings(before.of(name), before)
    found = [_completed(finding, split) for finding in found + steps]
    first = [finding for line in glance.strongest(found) for finding in line]
    ranked = first + [finding for finding in found if finding not in first]
    rows = [
        vars(f) | {name: json.dumps(getattr(f, name)) for name in _AS_JSON} | {"text": f.text}
        for f in ranked
    ]
    texts = dict.fromkeys(("text", *(field.name for field in fields(Finding))), pl.String)
    frame = pl.DataFrame(
        rows, texts | dict.fromkeys(("strong", "folded", "paper", "cleared"), pl.Boolean)
    )
    rank = pl.int_range(1, pl.len() + 1, dtype=pl.Int64)
    write(frame.with_columns(rank=rank).rename(_STORED_AS), out, "findings")


def _completed(finding: Finding, split: str) -> Finding:
    """Whatever an analysis leaves unsaid, a strong finding reaches the scorecard."""
    return replace(
        finding,
        split=finding.split or split,
        lead=finding.lead or finding.subject,
        brief=finding.brief or finding.badge,
        faults=finding.faults or (_FAULTS.get(finding.kind, finding.subject),) * finding.strong,
    )


def _from_row(row: dict[str, Any]) -> Finding:
    effect, counts, faults = (json.loads(row.get(name, "null")) for name in _AS_JSON)
    parsed: dict[str, Any] = {
        "effect": effect and Effect(*effect),
        "counts": tuple(map(Count._make, counts or ())),
        "faults": tuple(faults or ()),
    }
    return Finding(**row | parsed)


def stored(workspace: Path, manifest: Manifest) -> list[Finding]:
    """The rows of the `findings` view. A result that was never reported has none."""
    files = Tables(workspace, manifest.files).files("findings", manifest.splits[0].name)
    if not files or not files[0].intact():
        return []
    rows = read(files).rename({new: old for old, new in _STORED_AS.items()}).drop("rank", "text")
    return [_from_row(row) for row in rows.collect().iter_rows(named=True)]


def add(audit: AuditBuilder, earlier: Manifest | None) -> None:
    audit.forget(decide_findings)
    then = Result(earlier) if earlier else None
    job = decide_findings(audit.result(), then, hash_of_code(), audit.remembered)
    audit.store("Deciding the findings", audit.splits[0].name, [job])
