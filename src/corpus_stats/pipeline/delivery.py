"""The rows of an export, in the corpus's own layout: as a frame, a file or a folder of files."""

import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.corpora import edits as editing_pairs
from corpus_stats.corpora import original
from corpus_stats.corpora.edits import Edit
from corpus_stats.corpora.items.rewriting import Rewriter
from corpus_stats.corpora.original import Records, SavedFile
from corpus_stats.corpora.splits import DEFAULT_SPLIT
from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.formats import columns, editing, records, writing
from corpus_stats.formats.records import Cells
from corpus_stats.formats.source import Source
from corpus_stats.formats.stream import Batch, from_typed
from corpus_stats.messages import log
from corpus_stats.pipeline.outputs import guarded
from corpus_stats.settings.export import Export
from corpus_stats.settings.reading import Reading
from corpus_stats.workspace.manifest import Manifest, SplitInfo
from corpus_stats.workspace.tables import Tables, read

#: By split, and then by example.
Edits = Mapping[str, Mapping[int, Edit]]
_REBUILT = (
    "The source files have moved or changed, or an earlier version read them, so the records come "
    "from the workspace. To keep a file's exact form, run the corpus again first."
)


@dataclass(frozen=True)
class _Run:
    """Some records, with a row of the export's plan for each, and the cells that change."""

    records: Records
    plan: pl.DataFrame
    cells: Cells

    @property
    def kept(self) -> list[int]:
        return self.plan["kept"].arg_true().to_list()


@dataclass
class Delivery:
    workspace: Path
    manifest: Manifest
    request: Export
    splits: Sequence[SplitInfo]
    #: What the user should know of how the rows were written.
    notes: list[str] = field(default_factory=list)

    def deliver(self, plan: pl.DataFrame, edits: Edits) -> pl.DataFrame:
        """`plan` has a row for each example: split, before, label, kept and perhaps weight."""
        runs, output = self._runs(plan, edits), self.request.output
        files = list(dict.fromkeys(run.records.file for run in runs if run.records.file))
        if not output or self.request.to_folder:
            if output:
                self._write_folder(output, files, runs)
            return records.typed(self._table(runs, self._added(runs), None)[0])
        own = bool(files) and all(editing.is_own_format(f.source, f.how, output) for f in files)
        in_place = own and self.request.only_fixes and not files[1:]
        added = [] if in_place else self._added(runs)
        with suppress(editing.NotEditableError):
            if own:
                data = editing.edited([self._copy(file, runs, added) for file in files])
                writing.write_bytes(data, output)
                table = self._table(runs, added, None)[0]
                writing.warn_of_formulas(table.frame, output)
                return records.typed(table)
        if own and files[1:] and Source(output).suffix == ".txt":
            raise CorpusStatsError(
                f"The rows come from {len(files)} files. Give {option('output')} a folder, for a "
                f"copy of each, or a name such as fixed.tsv; or pick one with {option('split')}."
            )
        if in_place:
            self.notes.append(
                "The file's layout could not be kept, so its records are written anew."
            )
        table, header = self._table(runs, added, writing.suffix_of(output))
        writing.write_records(table, output, header)
        return records.typed(table)

    def _runs(self, plan: pl.DataFrame, edits: Edits) -> list[_Run]:
        manifest, tables, found = self.manifest, Tables(self.workspace, self.manifest.files), None
        if original.is_one_to_one(manifest):
            found = original.from_files(self.workspace, manifest, self.splits)
            if not found and self.request.output:
                self.notes.append(_REBUILT)
        found = found or [
            original.from_workspace(
                original.how_read(manifest, s.name),
                s,
                read(tables.files("pairs", s.name)).collect(),
            )
            for s in self.splits
        ]
        plans = {own["split"][0]: own for own in plan.partition_by("split")}
        for split in self.splits:
            parts, sizes = zip(*split.file_parts or [(split.name, split.examples)], strict=True)
            part = pl.Series(parts).gather(np.repeat(np.arange(len(parts)), sizes))
            plans[split.name] = plans[split.name].with_columns(part=part)
        label_map = read(tables.file("label_map", self.splits[0].name)).collect()
        raw = {label: typed for typed, label in label_map.rows()}
        spelt = {}
        if self.request.relabel and manifest.kind != "items":
            spelt = editing_pairs.spellings(found, {s: own["before"] for s, own in plans.items()})
        runs, unsure, moved = [], dict[str, None](), dict[str, None]()
        for run in found:
            name, n = run.split.name, len(run.batch.lines)
            own = {
                at - run.first: edit
                for at, edit in edits.get(name, {}).items()
                if run.first <= at < run.first + n
            }
            if own and manifest.kind == "items":
                told = {k: v for k, v in manifest.settings.items() if k in Reading.model_fields}
                rewriter = Rewriter(run, Reading.model_validate(told))
                cells: Cells = {at: rewriter.cells(at, edit) for at, edit in own.items()}
                unsure |= dict.fromkeys(rewriter.others.unsure)
                moved |= dict.fromkeys(rewriter.others.moving)
            else:
                cells = editing_pairs.of_pairs(run, own, spelt, raw)
            runs.append(_Run(run, plans[name].slice(run.first, n), cells))
        stale = ["order"] * self.request.shuffle_options + ["keys"] * bool(self.request.relabel)
        if moved and self.request.shuffle_options:
            self.notes.append(f"The columns {listing(moved)} followed their options.")
        if unsure and stale:
            self.notes.append(
                f"The columns {listing(unsure)} are as they were. If they name options, they may "
                f"still refer to the old {' and '.join(stale)}, which the list of changes gives."
            )
        return runs

    def _added(self, runs: list[_Run]) -> list[str]:
        """One file must say what the names of several did."""
        names, splits = {n for run in runs for n in run.records.batch.frame.columns}, self.splits
        headless = self.manifest.kind == "items" and all(name.isdigit() for name in names)
        # Without its split, a training split that is run beside a test file could trade places.
        named = len(splits) > 1 or (splits[0].name != DEFAULT_SPLIT and not headless)
        wanted = {
            "split": named
            and "split" not in names
            and not any("split" in s.columns for s in splits),
            "part": any(split.file_parts for split in splits) and "part" not in names,
            "weight": self.request.weights,
        }
        return [name for name in wanted if wanted[name]]

    def _copy(self, file: SavedFile, runs: list[_Run], added: list[str]) -> editing.Copy:
        own = [run for run in runs if run.records.file is file]
        rows = pl.concat(r.plan.with_columns(place=pl.Series(r.records.places)) for r in own)
        rows = rows.filter("kept").sort("place")
        has_bad_rows = any(split.skipped for split in self.manifest.splits)
        if {*added} & {*file.batch.frame.columns} or (has_bad_rows and not self.request.only_fixes):
            raise editing.NotEditableError
        cells = {r.records.places[at]: new for r in own for at, new in r.cells.items() if new}
        kept = sorted([*rows["place"], *file.bad])
        return editing.Copy(file.source, file.how, file.batch, kept, cells, rows.select(added))

    def _write_folder(self, folder: Path, files: list[SavedFile], runs: list[_Run]) -> None:
        """Each source file under its own name. Nothing is written unless all of them can be."""
        places = [Path(os.path.realpath(f.source.path), f.source.member or "") for f in files]
        try:
            if not files:
                raise editing.NotEditableError
            copies = [self._copy(file, runs, ["weight"] * self.request.weights) for file in files]
            top = os.path.commonpath([place.parent for place in places])
            contents = {
                folder / place.relative_to(top): editing.edited([copy])
                for place, copy in zip(places, copies, strict=True)
                if copy.kept
            }
        except editing.NotEditableError:
            raise CorpusStatsError(
                f"A folder gets an edited copy of each source file, and those of "
                f"{self.manifest.name!r} cannot be copied so: they have moved, or their records "
                f"were reshaped when they were read. Give {option('output')} a file, such as "
                "fixed.jsonl."
            ) from None
        if not all(path.resolve().is_relative_to(folder.resolve()) for path in contents):
            raise CorpusStatsError(f"A file's name leads out of {folder}. Nothing was written.")
        with ExitStack() as stack:
            for path in contents:
                stack.enter_context(guarded(path, self.workspace, [self.request.relabel]))
            for path, data in contents.items():
                writing.write_bytes(data, path)

    def _table(self, runs: list[_Run], added: list[str], suffix: str | None) -> tuple[Batch, bool]:
        """The records for a format or a frame, and whether their columns have names."""
        table = records.stacked([self._portable(run) for run in runs])
        names = {name: name for name in table.frame.columns}
        holds_objects, items = (
            suffix not in (".csv", ".tsv", ".xlsx"),
            self.manifest.kind == "items",
        )
        header = bool(added) or holds_objects or not items or not all(map(str.isdigit, names))
        if header:  # Positions are no names, so they give way to the usual ones.
            names |= {
                n: usual for n, usual in original.usual_names(self.splits[0]).items() if n in names
            }
        if "weight" in added and "weight" in names:
            free = (f"weight_{n}" for n in range(1, len(names) + 1))
            names["weight"] = next(name for name in free if name not in names)
            log.warning("The corpus's own column 'weight' is written as %r.", names["weight"])
        table = records.renamed(table, names)
        flat = any(
            not run.records.file or run.records.how["format"] in ("delimited text", "xlsx")
            for run in runs
        )
        if holds_objects and (items or not flat):
            table = records.nested(table)
        if added:
            plan = pl.concat(run.plan for run in runs).filter("kept")
            table = records.beside(table, from_typed(plan.select(added)))
        return table, header

    def _portable(self, run: _Run) -> Batch:
        """The kept records, with what only their own format knew."""
        batch = records.taken(records.changed(run.records.batch, run.cells), run.kept)
        label, score = (run.records.split.columns.get(role, "") for role in ("label", "score"))
        if "labels" in run.records.how and columns.fold(label) != columns.AQUA_LABEL:
            # The names of numbered labels were in the file's metadata.
            names = run.plan.filter("kept")["label"].alias(label).to_frame()
            batch = records.beside(batch, from_typed(names))
        if score in batch.frame.columns:
            numbers = batch.frame[score].str.contains(f"{records.NUMBER}|^$")
            batch = Batch(batch.frame, batch.lines, {**batch.literal, score: numbers})
        return batch
