"""Sentence embeddings of each shard's texts. They depend on the texts alone, not the labels."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.schema import SIDES
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stats.arrays import load, save
from corpus_stats.workspace.cache import Facts, stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import read, write

#: What starts the name of a source that is read as embeddings.
EMBEDDED = "embedded "
SOURCES = (*SIDES, "pair")


@dataclass(frozen=True)
class Encoder:
    #: What identifies its weights, wherever they lie.
    revision: str
    name: str = field(compare=False)

    def cache_key(self) -> str:
        return self.revision


@dataclass(frozen=True)
class Vectors:
    """One shard's embeddings, and the row of them for each side of each pair."""

    vectors: File
    places: File
    two_texts: bool

    def matrix(self, source: str, rows: np.ndarray) -> np.ndarray:
        """A pair is its two vectors, their distance and their product, as in InferSent."""
        vectors, places = load(self.vectors.path)["vectors"], read(self.places).collect()[rows]
        if source != "pair" or not self.two_texts:
            side = "hypothesis" if source == "pair" else source
            return np.asarray(vectors[places[side].to_numpy()], np.float32)
        u, v = (self.matrix(side, rows) for side in SIDES)
        return np.hstack([u, v, np.abs(u - v), u * v])


@stage(version=1)
def list_texts(out: Path, pairs: File) -> None:
    rows = read(pairs).select(SIDES).collect()
    texts = pl.concat([rows[side].alias("text") for side in SIDES]).unique().sort()
    write(texts.to_frame(), out, "texts")
    write(pl.DataFrame({side: texts.search_sorted(rows[side]) for side in SIDES}), out, "places")


@stage(version=2)
def embed_texts(out: Path, texts: File, encoder: Encoder) -> Facts:
    from corpus_stats.models.sentences import embedded

    vectors, cut = embedded(encoder.name, read(texts).collect()["text"].to_list())
    save(out / "vectors.bin", {"vectors": vectors.astype(np.float16)})
    said = "Some texts are beyond the encoder's limit, and only their starts are embedded."
    return {"notes": [said] if cut else []}


def embedded(audit: AuditBuilder, name: str) -> dict[str, list[Vectors]]:
    """For each labelled split, its shards' embeddings."""
    from corpus_stats.models.kinds import require_extra

    require_extra("An encoder")
    from corpus_stats.models.huggingface import revision

    encoder, found = Encoder(revision(name), name), {}
    for split in audit.labelled:
        shards = audit.tables.files("pairs", split)
        listed = audit.run(f"Listing the texts of {split}", map(list_texts, shards))
        jobs = (embed_texts(own["texts"], encoder) for own in listed)
        found[split] = [
            Vectors(done["vectors"], own["places"], bool(audit.kind.sides.premise))
            for own, done in zip(listed, audit.run(f"Embedding {split}", jobs), strict=True)
        ]
    return found
