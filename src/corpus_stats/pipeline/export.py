"""A subset or a repair of a corpus, written as a corpus."""

import re
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from corpus_stats import kinds
from corpus_stats.analyses.repairs import section as proof
from corpus_stats.analyses.review import sheet
from corpus_stats.corpora.original import Original, as_read
from corpus_stats.errors import CorpusStatsError, listing, option, readable
from corpus_stats.formats.writing import suffix_of, write_table
from corpus_stats.messages import log
from corpus_stats.pipeline import repair, subsets, unleaking
from corpus_stats.pipeline.outputs import guarded
from corpus_stats.pipeline.roles import sources_of_leaks, split_to_repair
from corpus_stats.report.page import slug, write_page
from corpus_stats.schema import ALL, in_label_order
from corpus_stats.settings.export import Export
from corpus_stats.stages.examples import of_each_pair
from corpus_stats.workspace import store
from corpus_stats.workspace.cache import content_key
from corpus_stats.workspace.manifest import Manifest, SplitInfo
from corpus_stats.workspace.tables import Tables, read, with_labels
from corpus_stats.workspace.views import Views, opened

_KEY = ["split", "pair"]
_BY_SHORTCUTS = ("no_shortcut", "counterexamples", "hard")


@dataclass(frozen=True)
class Exported:
    frame: pl.DataFrame
    #: What it holds and what the repair did, in sentences.
    summary: list[str]
    proof: Path | None = None


def export(corpus: str, request: Export, workspace: Path, reports: Path) -> Exported:
    """Make the rows, write them if there is an output, and write a repair's proof."""
    manifest, output = store.read(workspace, corpus), request.output
    store.verify(workspace, manifest.name, manifest.files)
    splits = _splits(request, manifest)
    nested = not output or suffix_of(output) in (".json", ".jsonl", ".parquet")
    is_sheet = request.subset == "suspect"
    with guarded(output, workspace, [request.relabel]) if output else nullcontext():
        with opened(workspace, {manifest.name: manifest}) as views:
            if is_sheet:
                return _sheet(views, request, splits)
            rows, done = _chosen(views, request, splits)
        kept = rows.filter("kept")
        if kept.is_empty():
            raise CorpusStatsError(
                f"No {kinds.of(manifest).example} is in the subset {request.subset!r}. "
                "Nothing was written."
            )
        tables = Tables(workspace, manifest.files)
        table = _laid_out(
            _in_full(of_each_pair(_with_files(kept, splits)), tables),
            request,
            manifest,
            splits,
            nested,
        )
        if output:
            write_table(table.frame, output, header=table.header, records=table.records)
    said = [*_counts(rows, request, manifest), *done.summary]
    page = _proof(done, said, request, manifest, reports) if done.sections else None
    return Exported(table.frame, [*said, *(f"- {found.text}" for found in done.findings)], page)


def _splits(request: Export, manifest: Manifest) -> list[SplitInfo]:
    name, names = request.split, [split.name for split in manifest.splits]
    if request.fits and not (name := name or split_to_repair(manifest)):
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


def _stored(tables: Tables, split: str) -> pl.LazyFrame:
    pairs = with_labels(tables.files("pairs", split), tables.file("label_map", split))
    return pairs.with_columns(split=pl.lit(split))


def _chosen(
    views: Views, request: Export, splits: Sequence[SplitInfo]
) -> tuple[pl.DataFrame, repair.Repaired]:
    """A row for each example: split, pair (its first), n_pairs, label, kept and perhaps weight.

    `before` is its label until now.
    """
    manifest, subset, done = views.manifest, request.subset, repair.Repaired()
    tables, kind = Tables(views.workspace, manifest.files), kinds.of(views)
    if kinds.Trait.CLASSES not in kind.traits and (request.relabel or request.layout != "original"):
        raise CorpusStatsError(
            f"{kind.nouns['Examples']} are written only as they were read, with no "
            f"{option('relabel')} or {option('layout')}. Correct an answer in the file itself."
        )
    if kinds.Trait.CLOSED not in kind.traits and (request.fits or subset in _BY_SHORTCUTS):
        raise CorpusStatsError(
            f"{kind.nouns['Examples']} with free answers have no repairs, and no subsets by their "
            f"shortcuts. Give {option('subset')} a condition, such as "
            "\"'answer_in_question' NOT IN cues\"."
        )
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
    if request.relabel:
        return _relabelled(views, rows, sheet.verdicts(request.relabel, manifest, tables))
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


def _relabelled(
    views: Views, rows: pl.DataFrame, verdicts: pl.DataFrame
) -> tuple[pl.DataFrame, repair.Repaired]:
    if others := len(verdicts.join(rows, on=_KEY, how="anti")):
        log.warning("Verdicts that are for other splits, and so were not applied: %d.", others)
    verdicts = verdicts.join(rows, on=_KEY, how="semi", maintain_order="left")
    changes = verdicts.filter(pl.col("verdict").ne_missing(pl.col("label")))
    done = repair.relabelled(views, changes)
    done.summary.append(
        f"Labels changed: {len(changes):,}. Labels confirmed: {len(verdicts) - len(changes):,}."
    )
    return rows.update(changes.select(*_KEY, label="verdict"), on=_KEY), done


def _with_files(kept: pl.DataFrame, splits: Sequence[SplitInfo]) -> pl.DataFrame:
    """With `part`, where files were the parts: one file must say what their names did."""
    if not any(split.file_parts for split in splits):
        return kept
    sizes = [(s.name, *own) for s in splits for own in s.file_parts or [(s.name, s.examples)]]
    parts = pl.DataFrame(
        sizes, {"split": pl.String, "part": pl.String, "n": pl.Int64}, orient="row"
    )
    end = pl.col("n").cum_sum().over("split")
    parts = parts.select("split", "part", example=pl.int_ranges(end - pl.col("n"), end))
    return kept.join(parts.explode("example"), on=["split", "example"], maintain_order="left")


def _in_full(kept: pl.DataFrame, tables: Tables) -> pl.DataFrame:
    """The kept rows with their texts, which are read last since they take the most memory."""
    parts = []
    for own in kept.partition_by("split"):
        pairs = _stored(tables, own["split"][0]).filter(pl.col("pair").is_in(own["pair"].implode()))
        new = [own[name] for name in ("label", "weight", "part") if name in own.columns]
        parts.append(pairs.collect().with_columns(new))
    return pl.concat(parts)


def _laid_out(
    pairs: pl.DataFrame, request: Export, manifest: Manifest, splits: list[SplitInfo], nested: bool
) -> Original:
    if request.layout == "original":
        return as_read(pairs, splits, nested)
    from corpus_stats.corpora.protocol import to_protocol

    sources, scores = request.layout == "aqua", request.layout != "aqua-unscored"
    language = manifest.settings.get("language", "en")
    return Original(to_protocol(pairs, language, sources=sources, scores=scores))


def _sheet(views: Views, request: Export, splits: Sequence[SplitInfo]) -> Exported:
    table = subsets.suspect(views, splits, request.keep)
    if request.output:
        write_table(sheet.as_text(table, request.output), request.output)
    names = ", ".join(table["split"].unique(maintain_order=True))
    lead = f"{_wrote(request, f'{len(table):,} rows of {names}')} Their labels are the least likely"
    advice = "Put the right label under verdict, and then give the sheet to `export --relabel`."
    if kinds.Trait.CLASSES not in kinds.of(views).traits:
        advice = "Correct any answer in the file itself."
    return Exported(table, [f"{lead}, which need not make them wrong.", advice])


def _wrote(request: Export, what: str) -> str:
    return f"Wrote {what} to {readable(request.output)}." if request.output else f"Took {what}."


def _counts(rows: pl.DataFrame, request: Export, manifest: Manifest) -> list[str]:
    kind = kinds.of(manifest)
    classes = kinds.Trait.CLASSES in kind.traits
    noun = "rows" if classes else f"{kind.example}s"
    n, names = rows["kept"].sum(), ", ".join(rows["split"].unique(maintain_order=True))
    wrote = _wrote(request, f"{n:,} of {len(rows):,} {noun} ({n / len(rows):.1%}) of {names}")
    if not manifest.labels or not classes:
        return [wrote]
    before, after = _balance(rows["before"]), _balance(rows.filter("kept")["label"])
    return [wrote, f"Labels before: {before}.", f"Labels after: {after}."]


def _balance(labels: pl.Series) -> str:
    counts = dict(labels.drop_nulls().value_counts().iter_rows())
    total = sum(counts.values())
    return ", ".join(f"{x} {counts[x] / total:.1%}" for x in in_label_order(counts)) or "none"


def _proof(
    done: repair.Repaired, said: list[str], request: Export, manifest: Manifest, reports: Path
) -> Path | None:
    how = "relabelled" if request.relabel else "weighted" if request.weights else request.subset
    name = readable(request.output.name) if request.output else how
    short, whole = slug(name)[:40], request.output and request.output.absolute()
    # The name alone does for a file in this folder, if no other file's could come to the same.
    if whole and (
        whole.parent != Path.cwd() or not re.fullmatch(r"[a-z0-9_-]{1,32}\.\w{1,7}", name)
    ):
        short += f"-{content_key(readable(whole))[:6]}"
    path = reports / f"{manifest.name}-{short}-proof.html"
    try:
        write_page(proof.page(manifest.name, name, " ".join(said), done.sections), path)
    except CorpusStatsError as error:  # The rows are written, and are what was asked for.
        log.warning("The proof's page was not written. %s", error)
        return None
    return path
