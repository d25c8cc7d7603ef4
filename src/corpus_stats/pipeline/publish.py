"""The end of any change to a corpus: draw the report, replace the manifest, copy the report."""

import functools
import shutil
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from corpus_stats.report import index
from corpus_stats.stages.draft import Draft
from corpus_stats.workspace import store
from corpus_stats.workspace.cache import Facts, content_key, stage
from corpus_stats.workspace.files import File, replacing, sha256, sql_folder
from corpus_stats.workspace.manifest import Manifest
from corpus_stats.workspace.tables import Result


@dataclass(frozen=True)
class Outcome:
    manifest: Manifest
    report: Path | None
    #: The report's first screen, a sentence at a time.
    findings: list[str]
    #: Whether the result is the one that the workspace already held.
    unchanged: bool
    #: The gate's thresholds that were crossed, in words.
    crossed: list[str] = field(default_factory=list)


@functools.cache
def _drawing_code() -> str:
    """A hash of the report's code, templates and SQL, which change too often to number by hand."""
    package = Path(__file__).parents[1]
    folders = (package / "report", sql_folder())
    kinds = (".py", ".html", ".css", ".js", ".sql")
    files = (path for folder in folders for path in sorted(folder.rglob("*")))
    return content_key([sha256(path) for path in files if path.suffix in kinds])


@stage(version=1)
def draw_report(out: Path, now: Result, earlier: tuple[Result, str] | None, code: str) -> Facts:
    """The corpus's page, and its findings."""
    from corpus_stats.report.corpus_page import corpus_page
    from corpus_stats.report.page import render

    workspace = out.parents[1]
    page, findings = corpus_page(workspace, now.manifest, earlier[0].manifest if earlier else None)
    (out / "report.html").write_text(render(page), encoding="utf-8", newline="\n")
    return {"findings": findings}


def publish(audit: Draft, reports: Path | None) -> Outcome:
    """Make an audit the corpus's current result. The caller holds the corpus's lock."""
    manifest, before, runner = audit.manifest(), audit.before, audit.runner
    workspace = runner.workspace
    unchanged = before is not None and content_key(Result(before)) == content_key(Result(manifest))
    created = datetime.now(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")
    previous = before.previous if before else None
    if before and unchanged:
        created = before.created
    elif before and [i.sha256 for i in before.inputs] != [i.sha256 for i in manifest.inputs]:
        previous = store.archive(workspace, before)
    manifest = manifest.model_copy(update={"created": created, "previous": previous})

    report, findings = None, []
    if reports is None:
        store.write(workspace, manifest)
    else:
        report = reports / f"{manifest.name}.html"
        index.require_ours(report)
        old = store.read_previous(workspace, manifest)
        earlier = (Result(old), old.created) if old else None
        drawn = runner.one(
            "Drawing the report", draw_report(Result(manifest), earlier, _drawing_code())
        )
        findings = drawn.facts["findings"]
        _replace_both(workspace, manifest, drawn["report"], report)
    return Outcome(manifest, report, findings, unchanged)


def _replace_both(workspace: Path, manifest: Manifest, drawn: File, report: Path) -> None:
    if File(report, drawn.sha256).intact() and (report.parent / "index.html").exists():
        store.write(workspace, manifest)
        return
    # Copied first, so that a full disk leaves both the manifest and the report as they were.
    with replacing(report) as draft:
        shutil.copyfile(drawn.path, draft)
        store.write(workspace, manifest)
    index.refresh_index(report.parent)
