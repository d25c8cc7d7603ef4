"""Token ids, overlap rates and lengths, a shard at a time."""

from pathlib import Path

import polars as pl

from corpus_stats.cues.overlap import overlap_rate
from corpus_stats.cues.shard import vocabulary_frame
from corpus_stats.schema import SIDES
from corpus_stats.workspace.cache import Facts, stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import read, write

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
