"""The pairs that a model is trained or tested on: from files, or from the workspace."""

from pathlib import Path

import polars as pl

from corpus_stats.corpora import labels
from corpus_stats.corpora.pairs import read_pairs
from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.messages import log
from corpus_stats.schema import TRAIN
from corpus_stats.settings.base import NAMED_SOURCES, source_names
from corpus_stats.settings.options import Sources
from corpus_stats.settings.reading import Reading
from corpus_stats.workspace import store
from corpus_stats.workspace.tables import Tables, with_labels

#: The first of these that has labels or scores is the one on which training stops early.
_DEV_SPLITS = ("dev", "validation", "dev_matched", "validation_matched", "trial")


def read_corpus(
    corpus: Sources, workspace: Path, reading: Reading | None = None, wants_labels: bool = True
) -> pl.DataFrame:
    """Files, as `run` reads them, or the name of a corpus that `run` has stored."""
    if not (sources := source_names(corpus)):
        raise CorpusStatsError("Give the corpus as files, a folder, or a name in the workspace.")
    first = sources[0]
    if len(sources) == 1 and not Path(first).expanduser().exists():
        stored = store.names(workspace)
        if first in stored:
            return _as_asked(stored_pairs(workspace, first), first, reading or Reading())
        if first not in NAMED_SOURCES:
            raise CorpusStatsError(
                f"{first} is neither a file nor a corpus. The workspace has {listing(stored)}."
            )
    return read_pairs(sources, reading, wants_labels)


def stored_pairs(workspace: Path, name: str) -> pl.DataFrame:
    manifest = store.read(workspace, name)
    entries = [entry for entry in manifest.files if entry.table in ("pairs", "label_map")]
    store.verify(workspace, name, entries)
    tables = Tables(workspace, entries)
    return pl.concat(
        with_labels(tables.files("pairs", split), tables.file("label_map", split)).select(
            pl.lit(split).alias("split"), pl.all()
        )
        for split in sorted(split.name for split in manifest.splits)
    ).collect()


def _as_asked(pairs: pl.DataFrame, name: str, reading: Reading) -> pl.DataFrame:
    """A stored corpus has been read already, so only its labels' names can still be given."""
    if others := reading.model_dump(exclude_defaults=True, exclude={"label_names"}):
        raise CorpusStatsError(
            f"{name} is a corpus in the workspace, and has been read already. Drop "
            f"{', '.join(map(option, others))}, or give its files in place of its name."
        )
    if not reading.label_names:
        return pairs
    counts = dict(pairs["label"].drop_nulls().value_counts().iter_rows())
    labelling = labels.resolve([counts], dict.fromkeys(counts, name), reading.label_names)
    for warning in labelling.warnings:
        log.warning("%s", warning)
    return pairs.with_columns(pl.col("label").replace(labelling.mapping))


def split_of(corpus: pl.DataFrame, asked: str | None, usual: str) -> pl.DataFrame:
    """The split that was asked for, else the usual one, else the only one."""
    names = corpus["split"].unique(maintain_order=True).to_list()
    name = asked or (names[0] if len(names) == 1 else usual)
    if name not in names:
        raise CorpusStatsError(
            f"The corpus has no split {name!r}. Choose one of {listing(names)} with "
            f"{option('split')}.",
            flags=["--split"],
        )
    if len(names) > 1 and not asked:
        log.info("Using the split %r.", name)
    return corpus.filter(split=name)


def train_and_dev(
    corpus: pl.DataFrame, split: str | None = None
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The pairs to learn from, and those to stop early on, of which there may be none."""
    train = split_of(corpus, split, TRAIN)
    others = corpus.filter(
        pl.col("split") != train["split"][0],
        pl.col("label").is_not_null() | pl.col("score").is_not_null(),
    )
    devs = (others.filter(split=name) for name in _DEV_SPLITS)
    return train, next((dev for dev in devs if len(dev)), others.clear())


def mixed(*parts: tuple[pl.DataFrame, pl.DataFrame]) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Several corpora's train and dev pairs, pooled. There is a dev set only if each has one.

    Otherwise training would stop as soon as those that have one were learned.
    """
    train, dev = (pl.concat(frames, how="diagonal_relaxed") for frames in zip(*parts, strict=True))
    return train, dev if all(len(own) for _, own in parts) else dev.clear()


def training_text(corpus: pl.DataFrame) -> pl.DataFrame:
    """The pairs whose words a model has met: the training split, or all if there is none."""
    train = corpus.filter(split=TRAIN)
    return train if len(train) else corpus
