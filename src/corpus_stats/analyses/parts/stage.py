"""Each cue, and each word, tested within each part."""

from pathlib import Path

import polars as pl

from corpus_stats.analyses.surface.stage import screen, strongest
from corpus_stats.cues.cue import Cue
from corpus_stats.cues.discovery import ngram_cue
from corpus_stats.cues.options import word_cue
from corpus_stats.cues.shard import Shard, distinct, having
from corpus_stats.kinds import Trait
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stages.units import Units
from corpus_stats.stats import screening
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import ShardFiles, paths, read_hits, write

_MOST_WORDS = 10


@stage(version=1)
def find_words(out: Path, files: ShardFiles) -> None:
    shard = Shard(paths(files), "")
    words = distinct(having(shard.side("hypothesis", "word"), shard.vocabulary["is_word"]))
    texts = shard.vocabulary["word_text"].cast(pl.Categorical)
    write(words.select("pair", cue=texts.gather(words["id"])), out, "words")


@stage(version=1)
def count_by_part(out: Path, hits: list[list[File]], units: list[Units]) -> None:
    """A file for each split, named by its position. One correction covers them all."""
    fired = (read_hits(own).cast({"cue": pl.Categorical}) for own in hits)
    found = [
        screening.screened(own, of.frame(by_part=True), every=True)
        for own, of in zip(fired, units, strict=True)
    ]
    for i, (tests, _) in enumerate(found):
        write(screening.corrected(tests, sum(n for _, n in found)), out, str(i))


def _with_parts(audit: AuditBuilder) -> dict[str, Units]:
    splits = audit.labelled * (Trait.CLOSED in audit.kind.traits)
    return {split: own for split in splits if (own := Units.of(audit, split)).parts}


def discover(audit: AuditBuilder) -> None:
    """Turn the words that give the label away in some part into cues."""
    jobs = []
    for split, units in _with_parts(audit).items():
        found = audit.run(f"Finding words in {split}", map(find_words, audit.tables.shards(split)))
        jobs.append(screen([own["words"] for own in found], units, True))

    def cue(word: str, label: str, more: bool) -> Cue:
        if audit.kind.one_pair:
            return ngram_cue("hypothesis", word, label, audit.kind.sides)
        return word_cue(word, more)

    if jobs:
        words = strongest(audit.run("Testing words by part", jobs), _MOST_WORDS)
        more = pl.col("k") / pl.col("n") > pl.col("chance")
        audit.add_cues(cue(*row) for row in words.select("cue", "label", more).iter_rows())


def add(audit: AuditBuilder) -> None:
    if units := _with_parts(audit):
        hits = [audit.tables.files("cue_hits", split) for split in units]
        (counted,) = audit.run("Testing cues by part", [count_by_part(hits, [*units.values()])])
        for i, split in enumerate(units):
            audit.tables.add("part_counts", split, [counted[str(i)]])
