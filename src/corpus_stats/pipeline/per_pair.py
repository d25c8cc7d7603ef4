"""The stages that look at text, a shard at a time: tokens, measures and cue hits."""

from pathlib import Path

import polars as pl

from corpus_stats.cues.cue import Cue
from corpus_stats.cues.overlap import overlap_rate
from corpus_stats.cues.shard import Shard, vocabulary_frame
from corpus_stats.pipeline.tables import ShardFiles, paths, read, write
from corpus_stats.schema import SIDES
from corpus_stats.workspace.cache import Facts, stage
from corpus_stats.workspace.files import File

_LANGUAGE_SAMPLE = 500


@stage(version=1)
def tokenise(out: Path, pairs: File, language: str, comparable: bool, tokeniser: str) -> Facts:
    """Token ids, overlap rates and lengths. `tokeniser` names a library version, for the key."""
    from corpus_stats.text import languages, tokens
    from corpus_stats.text.ragged import Ragged

    frame = read(pairs).select("pair", *SIDES).collect()
    n = len(frame)
    found = tokens.tokenise(pl.concat([frame[side] for side in SIDES]), language)
    vocabulary = vocabulary_frame(found.vocabulary)
    write(vocabulary, out, "vocabulary")
    cut = int(found.ids.lengths[:n].sum())
    halves = (
        Ragged(found.ids.values[:cut], found.ids.lengths[:n]),
        Ragged(found.ids.values[cut:], found.ids.lengths[n:]),
    )
    lowered, lengths = [], {}
    for side, ids in zip(SIDES, halves, strict=True):
        rows = pl.DataFrame({"pair": ids.rows(), "id": ids.values})
        write(rows.with_columns(pl.col("pair") + frame["pair"][0]), out, side)
        lowered.append(rows.with_columns(id=vocabulary["lower"].gather(rows["id"])))
        lengths[f"{side}_length"] = pl.Series(ids.lengths)
    overlap = overlap_rate(lowered[0], lowered[1], n) if comparable else pl.lit(None, pl.Float64)
    write(frame.select("pair", overlap=overlap, **lengths), out, "features")
    sample = frame.gather_every(n // _LANGUAGE_SAMPLE + 1)
    return {"foreign": any(languages.plainly_not_english(sample[side]) for side in SIDES)}


@stage(version=1)
def measure(
    out: Path, pairs: File, names: list[str], language: str, parser: str | None, parser_hash: str
) -> None:
    """The shared task's distances, as features. `parser_hash` is for the key."""
    from corpus_stats.similarity.measures import MEASURES

    frame = read(pairs).select("pair", *SIDES).collect()
    columns = {
        name: compute(frame["premise"], frame["hypothesis"], language, parser)
        if name in names
        else pl.lit(None, pl.Float64)
        for name, compute in MEASURES.items()
    }
    write(frame.select("pair", **columns), out, "measures")


@stage(version=1)
def find_cues(out: Path, files: ShardFiles, cues: list[Cue], language: str) -> None:
    """Where each of a group of cues fires."""
    shard = Shard(paths(files), language)
    write(pl.concat(cue.hits(shard) for cue in cues), out, "cue_hits")
