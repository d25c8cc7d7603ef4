"""The end of any change to a corpus: decide its findings, draw its page, and make both current."""

import shutil
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path

from corpus_stats.pipeline import findings as decide
from corpus_stats.report import index, related
from corpus_stats.report.finding import Finding
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.workspace import store
from corpus_stats.workspace.cache import content_key, stage
from corpus_stats.workspace.code import hash_of_code
from corpus_stats.workspace.files import File, replacing
from corpus_stats.workspace.manifest import Manifest
from corpus_stats.workspace.reader import Remembered
from corpus_stats.workspace.tables import Result
from corpus_stats.workspace.views import opened


@dataclass(frozen=True)
class Outcome:
    manifest: Manifest
    report: Path | None
    #: The rows of the `findings` view, and those of them that the result before did not have.
    findings: list[Finding]
    new_findings: list[Finding]
    #: Whether the result is the one that the workspace already held.
    unchanged: bool
    #: The gate's thresholds that were crossed, in words.
    crossed: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class PendingCommit:
    """A result that is whole in the cache, and that no reader sees until `commit`."""

    workspace: Path
    outcome: Outcome
    drawn: File | None
    #: The result that it replaces, if that was of other input and so is to be kept.
    superseded: Manifest | None
    once_stored: Sequence[Callable[[], None]] = ()

    def commit(self) -> Outcome:
        self._store()
        for action in self.once_stored:
            action()
        return self.outcome

    def _store(self) -> None:
        manifest, report = self.outcome.manifest, self.outcome.report
        if self.superseded:
            kept = store.archive(self.workspace, self.superseded)
            manifest = manifest.model_copy(update={"previous": kept})
        if not (report and self.drawn) or (
            related.is_copy(report, self.drawn.path) and (report.parent / "index.html").exists()
        ):
            store.write(self.workspace, manifest)
            return
        # Copied first, so that a full disk leaves both the manifest and the report as they were.
        with replacing(report) as draft:
            shutil.copyfile(self.drawn.path, draft)
            store.write(self.workspace, manifest)
        index.refresh_index(report.parent)


@stage(version=3)
def draw_report(
    out: Path, now: Result, earlier: tuple[Result, str] | None, code: str, remembered: Remembered
) -> None:
    """The corpus's page, and what it asked, so that the next need ask only what has changed."""
    from corpus_stats.pipeline.page import corpus_page
    from corpus_stats.report.page import render

    with opened(out.parents[1], {now.manifest.name: now.manifest}, remembered) as views:
        page = corpus_page(views, earlier[0].manifest if earlier else None)
        views.reader.save(out)
    (out / "report.html").write_text(render(page), encoding="utf-8", newline="\n")


def _earlier(workspace: Path, before: Manifest, superseded: Manifest | None) -> Manifest | None:
    """The result from before the input last changed, if it is still kept whole."""
    if superseded is None:
        return store.read_previous(workspace, before)
    try:
        store.verify(workspace, superseded.name, superseded.files)
    except store.DamagedError:
        return None
    return superseded


def prepare(audit: AuditBuilder, reports: Path | None) -> PendingCommit:
    """Do all that can fail through the input. The caller holds the corpus's lock."""
    workspace, before = audit.runner.workspace, audit.before
    superseded = earlier = report = drawn = None
    if before and [i.sha256 for i in before.inputs] != [i.sha256 for i in audit.inputs]:
        superseded = before
    audit.tables.drop("findings")
    if reports is not None:
        report = reports / f"{audit.settings.name}.html"
        index.require_ours(report)
        earlier = _earlier(workspace, before, superseded) if before else None
        code = hash_of_code()  # First, as an import would hold up each file's read.
        with ThreadPoolExecutor(1) as spare:
            if audit.runner.computed:  # Altair is slow to load, and the findings leave a core idle.
                spare.submit(import_module, "altair")
            decide.add(audit, earlier)
        then = (Result(earlier), earlier.created) if earlier else None
        audit.forget(draw_report)
        job = draw_report(audit.result(), then, code, audit.remembered)
        drawn = audit.run("Drawing the report", [job])[0]["report"]

    manifest = audit.manifest()
    unchanged = before is not None and content_key(Result(before)) == content_key(Result(manifest))
    now = datetime.now(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")
    created = before.created if before and unchanged else now
    previous = before.previous if before else None
    manifest = manifest.model_copy(update={"created": created, "previous": previous})
    findings = decide.stored(workspace, manifest)
    known = {finding.text for finding in decide.stored(workspace, before)} if before else set()
    new = [finding for finding in findings if finding.text not in known]
    outcome = Outcome(manifest, report, findings, new, unchanged)
    return PendingCommit(workspace, outcome, drawn, superseded, audit.once_stored)
