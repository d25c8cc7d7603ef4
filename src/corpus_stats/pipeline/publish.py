"""The end of any change to a corpus: draw the report, replace the manifest, copy the report."""

import functools
import shutil
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from corpus_stats.messages import log
from corpus_stats.report import index
from corpus_stats.workspace import store
from corpus_stats.workspace.cache import Facts, content_key, stage
from corpus_stats.workspace.files import File, replacing, sha256, sql_folder
from corpus_stats.workspace.manifest import Manifest, ModelInfo
from corpus_stats.workspace.runner import Runner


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


@dataclass(frozen=True)
class _Result:
    """A manifest, known by what it says and not by when or where it was made."""

    manifest: Manifest

    def cache_key(self) -> list[object]:
        said = self.manifest.model_dump(exclude={"created", "files", "jobs", "previous"})
        files = [(e.table, e.split, e.model or "", e.sha256) for e in self.manifest.files]
        # A stable sort keeps the shards of each table in order.
        return [said, sorted(files, key=lambda file: file[:3])]


@functools.cache
def _drawing_code() -> str:
    """A hash of the report's code, templates and SQL, which change too often to number by hand."""
    package = Path(__file__).parents[1]
    folders = (package / "report", sql_folder())
    kinds = (".py", ".html", ".css", ".js", ".sql")
    files = (path for folder in folders for path in sorted(folder.rglob("*")))
    return content_key([sha256(path) for path in files if path.suffix in kinds])


@stage(version=1)
def draw_report(out: Path, now: _Result, earlier: tuple[_Result, str] | None, code: str) -> Facts:
    """The corpus's page, and its findings."""
    from corpus_stats.report.corpus_page import corpus_page
    from corpus_stats.report.page import render

    workspace = out.parents[1]
    page, findings = corpus_page(workspace, now.manifest, earlier[0].manifest if earlier else None)
    (out / "report.html").write_text(render(page), encoding="utf-8", newline="\n")
    return {"findings": findings}


def tell(model: ModelInfo) -> None:
    log.info("Joined %s to %s %s.", model.name, model.split, model.how)
    for note in model.notes:
        log.info("%s: %s", model.name, note)
    for warning in model.warnings:
        log.warning("%s: %s", model.name, warning)


def publish(
    manifest: Manifest, before: Manifest | None, runner: Runner, reports: Path | None
) -> Outcome:
    """Make `manifest` current. The caller holds the corpus's lock."""
    workspace = runner.workspace
    models = sorted(manifest.models, key=lambda model: (model.split, model.name))
    manifest = manifest.model_copy(update={"models": models})
    unchanged = before is not None and content_key(_Result(before)) == content_key(
        _Result(manifest)
    )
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
        earlier = (_Result(old), old.created) if old else None
        drawn = runner.one(
            "Drawing the report", draw_report(_Result(manifest), earlier, _drawing_code())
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
