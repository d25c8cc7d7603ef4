"""Bring what an earlier release stored up to the present format. No other file knows those formats.

New tables go into the cache beside the old ones, and a corpus's manifest is replaced last, so a
migration that is cut short leaves that corpus as it was.
"""

import os
from collections import Counter
from pathlib import Path

import platformdirs
import polars as pl

from corpus_stats.analyses import defects, leakage, ledger, options
from corpus_stats.analyses.analysis import in_full
from corpus_stats.errors import CorpusStatsError, readable
from corpus_stats.messages import log, muted
from corpus_stats.pipeline import findings, order
from corpus_stats.stages import examples, group_cells
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.text.vocabulary import vocabulary_frame
from corpus_stats.workspace import store
from corpus_stats.workspace.cache import content_key, stage
from corpus_stats.workspace.files import File, sha256, write_text
from corpus_stats.workspace.manifest import FORMAT, Manifest
from corpus_stats.workspace.runner import Runner
from corpus_stats.workspace.tables import read, write

#: Format 1 counted an item's options in these, or grouped items otherwise, or lacked them.
_REMADE = (
    *("groups", "items", "options", "ledger", "leakage", "group_cells", "cue_overlaps"),
    *("option_counts", "findings"),
)
_OF_0_1 = (
    "This result is from version 0.1, which tested n-grams without regard to groups and measured "
    "no bits. Run the corpus again; its joined models will stay."
)
_OF_0_2 = (
    "This result is from version 0.2, which searched neither surface marks nor parts for "
    "shortcuts, and fitted no blind guesser. Run the corpus again; its joined models will stay."
)
_REGROUPED = (
    "The baselines and bits of this result were fitted before copies of an item, and the questions "
    "of one passage, were kept in one fold. Run the corpus again; its joined models will stay."
)


def migrate(workspace: Path) -> Path:
    """The folder to open: the workspace itself or, if that is read-only, a view of it elsewhere."""
    if _is_writable(workspace):
        _migrate_all(workspace)
        return workspace
    view = _view_of(workspace)
    if not (view / store.STANDS_FOR).exists():
        _migrate_all(view)
        write_text(view / store.STANDS_FOR, readable(workspace))
    return view


def _migrate_all(workspace: Path) -> None:
    for name in store.outdated(workspace):
        with store.writing(workspace, name):
            if name not in store.outdated(workspace):  # Another process was first.
                continue
            log.info("Bringing %r up to the present workspace format, which is done once.", name)
            try:
                _migrate(workspace, store.read(workspace, name, oldest=1))
            except store.DamagedError as error:
                log.warning("%s", error)


def _is_writable(workspace: Path) -> bool:
    return all(os.access(workspace / folder, os.W_OK) for folder in ("", "corpora", "cache"))


def _view_of(workspace: Path) -> Path:
    """A workspace in the user's cache, whose manifests point at the files of the original."""
    manifests = sorted([*workspace.glob("corpora/*.json"), *workspace.glob("history/*/*.json")])
    key = content_key(str(workspace.resolve()), [sha256(path) for path in manifests])
    view = platformdirs.user_cache_path("corpus-stats") / "read-only" / key
    view.mkdir(mode=0o700, parents=True, exist_ok=True)
    back = Path(os.path.relpath(workspace.resolve(), view.resolve()))
    for path in manifests:
        if not (copy := view / path.relative_to(workspace)).exists():
            try:
                manifest = store.parse(path, oldest=1)
            except CorpusStatsError as error:
                log.warning("%s", error)
                continue
            files = [
                e.model_copy(update={"path": (back / e.path).as_posix()}) for e in manifest.files
            ]
            write_text(copy, manifest.model_copy(update={"files": files}).model_dump_json())
    return view


def _migrate(workspace: Path, manifest: Manifest) -> None:
    earlier = None
    if manifest.previous and (path := workspace / manifest.previous).is_file():
        try:
            earlier = _remade(workspace, store.parse(path, oldest=1), None)
            write_text(path, earlier.model_dump_json(indent=1))
        except store.DamagedError:  # It serves only to say what moved.
            earlier = None
    store.write(workspace, _remade(workspace, manifest, earlier))


def _remade(workspace: Path, manifest: Manifest, earlier: Manifest | None) -> Manifest:
    if manifest.format == FORMAT:  # An earlier attempt got this far.
        return manifest
    store.verify(workspace, manifest.name, manifest.files)
    audit = AuditBuilder.reopened(manifest, Runner(workspace))
    folds = [audit.tables.files("groups", split.name) for split in audit.splits]
    audit.tables.drop(*_REMADE)
    with muted():
        _reshape(audit, "vocabulary")
        if manifest.versions["corpus-stats"].startswith("0.1."):
            _from_0_1(audit)
        elif not audit.settings.quick:
            audit.warn(_OF_0_2)
        examples.add(audit)
        group_cells.add(audit)
        ledger.stage.add(audit)
        defects.stage.add(audit)
        if not audit.settings.quick:
            leakage.stage.add(audit)
        if options.ANALYSIS.applies_to(audit.kind):
            for step in (in_full(options.stage.discover), options.stage.add):
                step(audit)
        for step in order.MODELS:
            step(audit)
        for split, old in zip(audit.splits, folds, strict=True):
            new = audit.tables.files("groups", split.name)
            if old and manifest.has("bits") and _fold_of(old) != _fold_of(new):
                audit.warn(_REGROUPED)
        findings.add(audit, earlier)
    return audit.manifest().model_copy(
        update={"created": manifest.created, "previous": manifest.previous}
    )


def _fold_of(groups: list[File]) -> list[int]:
    return read(groups).select("fold").collect().to_series().to_list()


@stage(version=1)
def reshape(out: Path, table: str, file: File) -> None:
    """One file, with the columns that its table has now."""
    frame = read(file).collect()
    if table == "vocabulary":
        frame = vocabulary_frame(frame["text"])
    elif table == "ngram_tests":
        frame = frame.with_columns(n_squared="n_cue", design_effect=1.0)
    else:
        positions = pl.int_ranges(1, pl.col("by_label").list.len() + 1)
        frame = frame.with_columns(n_squared="n_cue", positions=positions).rename(
            {"by_label": "counts"}
        )
    write(frame, out, table)


def _reshape(audit: AuditBuilder, table: str) -> None:
    entries, workspace = audit.tables.entries.copy(), audit.tables.workspace
    for n, entry in enumerate(entries):
        if entry.table == table:
            (output,) = audit.run("Reshaping", [reshape(table, store.file_of(workspace, entry))])
            new = store.entry(workspace, output[table], table, entry.split)
            entries[n] = new.model_copy(update={"shard": entry.shard})
    audit.tables.entries = entries


def _from_0_1(audit: AuditBuilder) -> None:
    """It did not number shards, and listed each group's cue hits shard by shard."""
    entries = audit.tables.entries.copy()
    shards = Counter(entry.split for entry in entries if entry.table == "pairs")
    seen: Counter[tuple[str, str, str | None]] = Counter()
    for n, entry in enumerate(entries):
        key = entry.table, entry.split, entry.model
        entries[n] = entry.model_copy(update={"shard": seen[key] % shards[entry.split]})
        seen[key] += 1
    audit.tables.entries = entries
    for table in ("ngrams", "ngram_tests"):
        _reshape(audit, table)
    if not audit.settings.quick:
        audit.warn(_OF_0_1)
