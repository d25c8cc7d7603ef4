"""What an export says of itself: its counts, its list of changes and its page."""

import re
from pathlib import Path

import polars as pl

from corpus_stats import kinds
from corpus_stats.analyses.repairs import section
from corpus_stats.analyses.review.sheet import as_text
from corpus_stats.errors import CorpusStatsError, readable
from corpus_stats.formats.writing import write_table
from corpus_stats.messages import log
from corpus_stats.pipeline.repair import Repaired
from corpus_stats.report import wording
from corpus_stats.report.blocks import Grid, Section
from corpus_stats.report.grids import MOST_ROWS
from corpus_stats.report.page import slug, write_page
from corpus_stats.schema import in_label_order
from corpus_stats.settings.export import Export
from corpus_stats.workspace.cache import content_key
from corpus_stats.workspace.manifest import Manifest
from corpus_stats.workspace.views import Views

_MOST_PARTS, _MOST_LABELS, _LONGEST = 8, 10, 300
_PARTS = "SELECT split, example, part FROM stored.parts WHERE corpus = $corpus"


def wrote(request: Export, what: str) -> str:
    return f"Wrote {what} to {readable(request.output)}." if request.output else f"Took {what}."


def by_part(views: Views, rows: pl.DataFrame) -> pl.DataFrame:
    """What each part lost, most first. With weights, its size afterwards is the effective one."""
    weight = pl.col("kept") * (pl.col("weight") if "weight" in rows.columns else 1.0)
    found = rows.join(views.frame(_PARTS), on=["split", "example"]).group_by(
        Split="split", Part="part"
    )
    sizes = found.agg(Before=pl.len(), After=(weight.sum() ** 2 / (weight**2).sum()).fill_nan(0))
    sizes = sizes.with_columns(pl.col("After").round().cast(pl.Int64))
    sizes = sizes.with_columns(Lost=1 - pl.col("After") / pl.col("Before"))
    sizes = sizes.sort("Lost", "Split", "Part", descending=[True, False, False])
    return sizes if (sizes["Lost"] > 0).any() else sizes.clear()


def _losses(parts: pl.DataFrame, request: Export) -> list[str]:
    of = "effective size" if request.weights else "size"
    name = pl.format("{} in {}", "Part", "Split") if parts["Split"].n_unique() > 1 else "Part"
    each = [f"{part} {lost:.1%}" for part, lost in parts.select(name, "Lost").iter_rows()]
    if len(each) > _MOST_PARTS and (n := int((parts["Lost"] > 0).sum())) <= _MOST_PARTS:
        return [f"Of {len(each)} parts, {n} lost any {of}: {wording.joined(each[:n])}."]
    if len(each) > _MOST_PARTS:
        most = wording.joined(each[:3])
        return [
            f"Of {len(each)} parts, {most} lost the most of their {of}, and {each[-1]} the least."
        ]
    return [f"Each part lost this much of its {of}: {wording.joined(each)}."] if each else []


def counts(
    rows: pl.DataFrame, parts: pl.DataFrame, request: Export, manifest: Manifest
) -> list[str]:
    kind = kinds.of(manifest)
    classes = kinds.Trait.CLASSES in kind.traits
    noun = "rows" if classes else f"{kind.example}s"
    n, names = rows["kept"].sum(), ", ".join(rows["split"].unique(maintain_order=True))
    said = [wrote(request, f"{n:,} of {len(rows):,} {noun} ({n / len(rows):.1%}) of {names}")]
    if manifest.labels and classes:
        before, after = _balance(rows["before"]), _balance(rows.filter("kept")["label"])
        said += [f"Labels before: {before}.", f"Labels after: {after}."]
    return said + _losses(parts, request)


def _balance(labels: pl.Series) -> str:
    counts = dict(labels.drop_nulls().value_counts().iter_rows())
    total = sum(counts.values())
    return ", ".join(f"{x} {counts[x] / total:.1%}" for x in in_label_order(counts)) or "none"


def _names(request: Export) -> tuple[str, str]:
    """The export's name for a reader, and for the names of files."""
    how = "fixed" if request.fixes else "weighted" if request.weights else request.subset
    name = readable(request.output.name) if request.output else how
    short, whole = slug(name)[:40], request.output and request.output.absolute()
    # The name alone does for a file in this folder, if no other file's could come to the same.
    if whole and (
        whole.parent != Path.cwd() or not re.fullmatch(r"[a-z0-9_-]{1,32}\.\w{1,7}", name)
    ):
        short += f"-{content_key(readable(whole))[:6]}"
    return name, short


def reported(
    manifest: Manifest,
    request: Export,
    said: list[str],
    done: Repaired,
    changes: pl.DataFrame,
    parts: pl.DataFrame,
    reports: Path,
) -> tuple[list[str], Path | None]:
    """Write the page and the list of changes. Gives all the lines to print, and the page."""
    lines = [*said, *(f"- {found.text}" for found in done.findings)]
    if not (done.sections or request.fixes):
        return lines, None
    name, short = _names(request)
    page, listed = (
        reports / f"{manifest.name}-{short}-{end}" for end in ("proof.html", "changes.csv")
    )
    relabelled, several = changes.filter(change="relabelled"), changes["split"].n_unique() > 1
    for split, id_, _, before, after in relabelled.head(_MOST_LABELS).iter_rows():
        lines.append(f"- {id_}{f' in {split}' * several}: {before or 'no label'} to {after}")
    shown = changes.head(MOST_ROWS).with_columns(pl.all().str.head(_LONGEST)).rename(str.capitalize)
    caption = f"{listed.name} lists all {len(changes):,}."
    if changes[:, 1].str.contains("#").any():
        caption += " An example without an id goes by its position, from #0."
    sections = [
        *done.sections,
        Section("Changes", [Grid("What changed", shown, caption, missing="–", searchable=True)]),
        Section("Parts", [Grid("What each part lost", parts, formats={"Lost": ".1%"})]),
    ]
    try:
        if request.fixes:
            write_table(as_text(changes, listed), listed)
            near = listed.relative_to(Path.cwd()) if listed.is_relative_to(Path.cwd()) else listed
            lines.append(f"List of changes: {readable(near)}")
        write_page(section.page(manifest.name, name, " ".join(said), sections), page)
    except CorpusStatsError as error:  # The rows are written, and are what was asked for.
        log.warning("The export's report was not written. %s", error)
        return lines, None
    return lines, page
