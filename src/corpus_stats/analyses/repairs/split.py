"""A split's labelled rows as arrays, with the features that the run's own models saw."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.analyses.information.stage import inputs_of
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stages.features import (
    cue_names,
    named_cues,
    prepare_baselines,
    prepared,
)
from corpus_stats.stages.matrices import Features
from corpus_stats.stages.tokenise import tokenise
from corpus_stats.stats.held_out import Labelled, Matrix
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import InMemory, read, write

#: What a repair may aim at.
SHORTCUTS = ("hypothesis", "cues")


@dataclass(frozen=True)
class Split:
    name: str
    features: Features
    pair: np.ndarray
    rows: Labelled
    #: The cues that make up the source "cues", and those that discovery added.
    named: list[str]
    discovered: list[str]
    #: The sources of information that this kind of corpus has.
    sources: list[str]

    def matrix(self, source: str | list[str]) -> Matrix:
        """These rows of a source of information, of "both" shortcuts, or of a list of cues."""
        from scipy import sparse

        if source == "both":
            parts = [sparse.csr_array(self.matrix(name), dtype=np.float32) for name in SHORTCUTS]
            return sparse.hstack(parts, format="csr")
        return self.features.matrix(self.named if source == "cues" else source, self.pair)

    def only(self, units: np.ndarray) -> "Split":
        kept = units[self.rows.unit]
        return replace(self, pair=self.pair[kept], rows=self.rows.only(kept))

    def units_with(self, pairs: pl.Series) -> np.ndarray:
        """Whether each unit has one of these pairs."""
        return np.bincount(self.rows.unit, np.isin(self.pair, pairs.to_numpy())) > 0


def compact(matrix: Matrix) -> Matrix:
    """Without the unused hashed columns, which would slow down each of many fits."""
    if isinstance(matrix, np.ndarray):
        return matrix
    return matrix[:, np.flatnonzero(np.bincount(matrix.indices, minlength=1) > 0)]


def labelled_splits(audit: AuditBuilder) -> dict[str, Split]:
    winning = audit.kind.winning_label
    correct = None if winning is None else audit.labels.index(winning)
    names, found = (
        (named_cues(audit), cue_names(audit, "discovered", "surface"), [*inputs_of(audit)]),
        {},
    )
    for name, features in prepared(audit).items():
        gold = read(audit.tables.files("examples", name)).drop_nulls("gold").select("example")
        table = pl.DataFrame(features.rows()._asdict())
        table = table.join(gold.collect(), on="example", how="semi", maintain_order="left")
        group = (table["group_id"].rank("dense") - 1).cast(pl.Int64).to_numpy()
        labels, examples = (table[column].to_numpy() for column in ("label", "example"))
        parts = None
        if files := audit.tables.files("parts", name):
            parts = (
                (read(files).collect()["part"].rank("dense") - 1).to_numpy()[examples].astype(int)
            )
        rows = Labelled(labels, len(audit.labels), group, examples, correct, parts)
        found[name] = Split(name, features, table["pair"].cast(pl.Int64).to_numpy(), rows, *names)
    return found


def words_only(
    audit: AuditBuilder, split: Split, language: str, texts: pl.DataFrame | None
) -> Split:
    """With features that know no cue, and with any new `texts`: pair, premise and hypothesis.

    A cue's hits are those of the old texts, so no version that is compared with these may use them.
    """
    tables, runner, jobs = audit.tables, audit.runner, []
    for files in tables.shards(split.name, "groups"):
        if texts is not None:
            (pairs,) = runner.run("Editing", [reword(files["pairs"], InMemory(texts))])
            library = audit.versions.get("nltk" if language == "en" else "spacy", "")
            job = tokenise(pairs["pairs"], language, True, library)
            files = files | pairs.files | runner.run("Tokenising", [job])[0].files
        label_map = tables.file("label_map", split.name)
        jobs.append(prepare_baselines(files, label_map, audit.labels, [], [], [], [], None))
    features = Features(runner.run(f"Preparing the features of {split.name}", jobs))
    return replace(split, features=features, sources=[s for s in split.sources if s != "cues"])


@stage(version=1)
def reword(out: Path, pairs: File, texts: InMemory) -> None:
    write(read(pairs).collect().update(texts.frame, on="pair"), out, "pairs")
