"""A subset, a fix or a repair of a corpus, written as a corpus."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl

from corpus_stats import kinds
from corpus_stats.analyses.repairs.fixes import CHANGES, Fixes
from corpus_stats.analyses.review import sheet
from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.formats.source import Source
from corpus_stats.formats.writing import suffix_of, write_table
from corpus_stats.messages import log
from corpus_stats.pipeline import export_summary, repair, subsets, unleaking
from corpus_stats.pipeline.delivery import Delivery
from corpus_stats.pipeline.outputs import guarded
from corpus_stats.pipeline.roles import sources_of_leaks, split_to_repair
from corpus_stats.schema import ALL
from corpus_stats.settings.export import Export
from corpus_stats.stages.examples import of_each_pair
from corpus_stats.workspace import store
from corpus_stats.workspace.manifest import Manifest, SplitInfo
from corpus_stats.workspace.tables import Tables, read
from corpus_stats.workspace.views import Views, opened

_KEY = ["split", "pair"]
_BY_SHORTCUTS = ("no_shortcut", "counterexamples", "hard")


@dataclass(frozen=True)
class Exported:
    frame: pl.DataFrame
    #: What it holds and what the repair did, in sentences.
    summary: list[str]
    proof: Path | None = None
    #: What the fixes changed: split, id, change, before and after.
    changes: pl.DataFrame = field(
        default_factory=lambda: pl.DataFrame(schema=dict.fromkeys(CHANGES, pl.String))
    )


def export(corpus: str, request: Export, workspace: Path, reports: Path) -> Exported:
    """Make the rows, write them if there is an output, and write a repair's proof."""
    manifest, output = store.read(workspace, corpus), request.output
    store.verify(workspace, manifest.name, manifest.files)
    splits = _splits(request, manifest)
    _check(request, manifest, splits)
    with guarded(output, workspace, [request.relabel]) if output else nullcontext():
        with opened(workspace, {manifest.name: manifest}) as views:
            if request.subset == "suspect":
                return _sheet(views, request, splits)
            rows, done = _chosen(views, request, splits)
            fixes: dict[str, Fixes] = {}
            if request.fixes:
                rows, fixes, done = _fixed(views, request, rows)
            edits = {name: own.edits for name, own in fixes.items()}
            parts = export_summary.by_part(views, rows)
        if not rows["kept"].any():
            raise CorpusStatsError(
                f"No {kinds.of(manifest).example} is in the subset {request.subset!r}. "
                "Nothing was written."
            )
        delivery = Delivery(workspace, manifest, request, splits)
        if request.layout == "original":
            frame = delivery.deliver(rows, edits)
        else:
            frame = _for_the_task(Tables(workspace, manifest.files), manifest, request, rows, fixes)
    said = [*export_summary.counts(rows, parts, request, manifest), *done.summary, *delivery.notes]
    result = Exported(frame, said)
    if fixes:
        result = replace(result, changes=pl.concat(own.changes for own in fixes.values()))
    lines, page = export_summary.reported(
        manifest, request, said, done, result.changes, parts, reports
    )
    return replace(result, summary=lines, proof=page)


def _check(request: Export, manifest: Manifest, splits: Sequence[SplitInfo]) -> None:
    """Refuse what this corpus cannot give, before any model is fitted."""
    kind, output = kinds.of(manifest), request.output
    examples, anew = (
        kind.nouns["Examples"],
        request.layout != "original" or request.subset == "suspect",
    )
    own = {Source(Path(given.name)).suffix for given in manifest.inputs}
    if output and (anew or not (request.to_folder or Source(output).suffix in own - {".xml"})):
        suffix_of(output)
    if kinds.Trait.CLASSES not in kind.traits and request.layout != "original":
        raise CorpusStatsError(
            f"{examples} are written only as they were read, with no {option('layout')}."
        )
    if kinds.Trait.CLOSED not in kind.traits and request.relabel:
        raise CorpusStatsError(
            f"{examples} with free answers take no {option('relabel')}. Correct an answer in the "
            "file itself."
        )
    if kinds.Trait.CLOSED not in kind.traits and (request.fits or request.subset in _BY_SHORTCUTS):
        raise CorpusStatsError(
            f"{examples} with free answers have no repairs, and no subsets by their shortcuts. "
            f"Give {option('subset')} a condition, such as \"'answer_in_question' NOT IN cues\"."
        )
    if request.shuffle_options and kinds.Trait.OPTIONS not in kind.traits:
        raise CorpusStatsError(f"{examples} have no options for {option('shuffle_options', True)}.")
    if request.shuffle_options and any(
        split.fixed_order and " | " in split.columns["hypothesis"] for split in splits
    ):
        raise CorpusStatsError(
            f"In {manifest.name!r} the right option has a column of its own, so the options have "
            f"no order for {option('shuffle_options', True)} to change."
        )


def _splits(request: Export, manifest: Manifest) -> list[SplitInfo]:
    name, names = request.split, [split.name for split in manifest.splits]
    if request.repairs and not (name := name or split_to_repair(manifest)):
        raise CorpusStatsError(
            f"{manifest.name!r} has no one training split, and repairing a test split would change "
            f"the yardstick. Name the split to repair, of {listing(names)}, with {option('split')}."
        )
    splits = [split for split in manifest.splits if name in (None, split.name)]
    if not splits:
        raise CorpusStatsError(f"{manifest.name!r} has no split {name!r}. It has {listing(names)}.")
    if request.subset == "unleaked" and not name:
        return [split for split in splits if split.name not in sources_of_leaks(manifest)]
    return splits


def _chosen(
    views: Views, request: Export, splits: Sequence[SplitInfo]
) -> tuple[pl.DataFrame, repair.Repaired]:
    """A row for each example: split, pair (its first), n_pairs, label, kept and perhaps weight.

    `before` is its label until now.
    """
    manifest, subset, done = views.manifest, request.subset, repair.Repaired()
    tables = Tables(views.workspace, manifest.files)
    picked, invert = None, False
    if subset == "unleaked":
        picked, invert = unleaking.leaking(views, splits, request), True
    elif subset not in (ALL, "balanced"):
        picked, invert = subsets.by_query(views, request)
    rows = pl.concat(
        read(tables.files("examples", split.name))
        .select("pair", "example", "n_pairs", split=pl.lit(split.name), label="gold", before="gold")
        .collect()
        for split in splits
    )
    rows = _marked(rows, picked, invert)
    if request.fits:
        done = repair.repaired(views.on(splits[0].name), request, rows.filter("kept"))
        rows = rows.join(done.rows, on=_KEY, how="left", maintain_order="left")
        # Weights drop nothing, so a row that has no label stays, and counts for nothing.
        if subset == "balanced":
            rows = rows.with_columns(kept=pl.col("weight").is_not_null())
        rows = rows.with_columns(pl.col("weight").fill_null(0))
        return rows if request.weights else rows.drop("weight"), done
    if subset == "unleaked":
        findings, sections = unleaking.proof(views, rows)
        return rows, repair.Repaired(findings=findings, sections=sections)
    return rows, done


def _marked(rows: pl.DataFrame, picked: pl.DataFrame | None, invert: bool) -> pl.DataFrame:
    """An example is picked if any of its pairs is."""
    if picked is None:
        return rows.with_columns(kept=True)
    found = of_each_pair(rows).join(picked, on=_KEY).select("split", "example", kept=True).unique()
    rows = rows.join(found, on=["split", "example"], how="left", maintain_order="left")
    return rows.with_columns(kept=pl.col("kept").is_not_null() != invert)


def _verdicts(views: Views, path: Path, rows: pl.DataFrame) -> tuple[pl.DataFrame, str]:
    """split, example and verdict, where a label changes; and a sentence with the counts."""
    verdicts = sheet.verdicts(path, views.manifest, Tables(views.workspace, views.manifest.files))
    own = verdicts.join(rows, on=["split", "example"], maintain_order="left")
    if others := len(verdicts) - len(own):
        log.warning("Verdicts that are for other splits, and so were not applied: %d.", others)
    changes = own.filter(pl.col("verdict").ne_missing(pl.col("label")))
    said = f"Labels changed: {len(changes):,}. Labels confirmed: {len(own) - len(changes):,}."
    return changes.select("split", "example", "verdict"), said


def _fixed(
    views: Views, request: Export, rows: pl.DataFrame
) -> tuple[pl.DataFrame, dict[str, Fixes], repair.Repaired]:
    summary, fixes, plans, done = [], {}, [], repair.Repaired()
    changes = rows.clear().select("split", "example", verdict="label")
    if request.relabel:
        changes, said = _verdicts(views, request.relabel, rows)
        rows = rows.update(changes.rename({"verdict": "label"}), on=["split", "example"])
        summary.append(said)
    for own in rows.partition_by("split"):
        name = own["split"][0]
        fixed = fixes[name] = Fixes(views.on(name), set(own.filter("kept")["example"]))
        fixed.make(request, dict(changes.filter(split=name).drop("split").iter_rows()))
        plans.append(own := own.with_columns(kept=pl.col("example").is_in(fixed.kept)))
        summary += fixed.summary
        if request.delete_word:
            kept = own.filter("kept")["pair"]
            done = repair.reworded(views.on(name), request, kept, fixed.new_texts)
    return pl.concat(plans), fixes, replace(done, summary=summary + done.summary)


def _for_the_task(
    tables: Tables, manifest: Manifest, request: Export, rows: pl.DataFrame, fixes: dict[str, Fixes]
) -> pl.DataFrame:
    from corpus_stats.corpora.protocol import to_protocol

    found = []
    for own in rows.partition_by("split"):
        name = own["split"][0]
        pairs = read(tables.files("pairs", name)).collect().with_columns(own["label"])
        pairs = pairs.update(fixes[name].new_texts, on="pair") if fixes else pairs
        found.append(pairs.filter(own["kept"]))
    sources, scores = request.layout == "aqua", request.layout != "aqua-unscored"
    language = manifest.settings.get("language", "en")
    frame = to_protocol(pl.concat(found), language, sources=sources, scores=scores)
    if request.output:
        write_table(frame, request.output)
    return frame


def _sheet(views: Views, request: Export, splits: Sequence[SplitInfo]) -> Exported:
    table = subsets.suspect(views, splits, request.keep)
    if request.output:
        write_table(sheet.as_text(table, request.output), request.output)
    names = ", ".join(table["split"].unique(maintain_order=True))
    lead = export_summary.wrote(request, f"{len(table):,} rows of {names}")
    lead += " Their labels are the least likely"
    right = "label" if kinds.of(views).one_pair else "option's letter"
    advice = f"Put the right {right} under verdict, and then give the sheet to `export --relabel`."
    if kinds.Trait.CLOSED not in kinds.of(views).traits:
        advice = "Correct any answer in the file itself."
    return Exported(table, [f"{lead}, which need not make them wrong.", advice])
