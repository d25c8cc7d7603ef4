"""Which examples of a split another has too: whole, swapped, nearly, or one of their texts."""

from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.cues.ngrams import mixed, stable_ids
from corpus_stats.cues.shard import Shard
from corpus_stats.schema import SIDES
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import ShardFiles, paths, read, write

#: In a near duplicate, each side is this similar to the other pair's, by RapidFuzz's ratio.
SIMILARITY = 90
#: Pairs are compared only if they agree in one of this many bands, each of two MinHashes a side.
#: That finds 98% of pairs that share three quarters of the words on each side.
_BANDS = 10
#: Of the pairs that share a band, this many of each split are tried, so that time stays linear.
_TRIED = 2
#: Longer texts are compared by their words, since the ratio's time grows with length squared.
_LONG = 2_000
#: A leak is traced to this many splits, training splits first, so that leaks stay linear in rows.
_MOST_SOURCES = 20


def _plain(text: pl.Expr) -> pl.Expr:
    """Without letter case, spacing and final punctuation, which copies often lose."""
    return text.str.to_lowercase().str.replace_all(r"\s+", "").str.strip_chars_end(".!?。")


@stage(version=1)
def sign_pairs(out: Path, files: ShardFiles) -> None:
    """A number for each side's text (0 if it is empty), and the pair's bands."""
    shard = Shard(paths(files), "")
    texts = read(files["pairs"]).select(_plain(pl.col(SIDES))).collect()
    words = stable_ids(shard.vocabulary["word_text"])
    bands = np.zeros((_BANDS, len(texts)), np.uint64)
    for side in SIDES:
        tokens = shard.side(side, "token")
        tokens = tokens.filter(shard.vocabulary["is_word"].gather(tokens["id"]))
        row, ids = tokens["pair"].to_numpy() - shard.features["pair"][0], tokens["id"].to_numpy()
        starts = np.flatnonzero(np.diff(row.astype(np.int64), prepend=-1))
        for seed in range(2 * _BANDS if len(starts) else 0):
            least = np.zeros(len(texts), np.uint64)
            order = mixed(words + seed).astype(np.uint32)
            least[row[starts]] = np.minimum.reduceat(order[ids], starts)
            bands[seed // 2] = mixed(bands[seed // 2] + least)
    columns = {side: stable_ids(texts[side]) for side in SIDES}
    columns |= {f"band_{i}": band for i, band in enumerate(bands)}
    write(shard.features.select("pair").hstack(pl.DataFrame(columns)), out, "signatures")


def _shared(own: pl.DataFrame, others: pl.DataFrame, most: int = 1) -> pl.DataFrame:
    """split, pair, other_split and other_pair, where the rows of two splits have one `key`."""
    in_several = (
        pl.concat([own, others]).group_by("key").agg(several=pl.min("split") < pl.max("split"))
    )
    others = others.join(in_several.filter("several"), on="key", how="semi")
    first = others.group_by("key", other_split="split").agg(
        other_pair=pl.col("pair").bottom_k(most)
    )
    first = first.filter(pl.col("other_split").rank("ordinal").over("key") <= _MOST_SOURCES)
    found = own.join(first, on="key").filter(pl.col("split") != pl.col("other_split"))
    return found.drop("key").explode("other_pair")


def _alike(candidates: pl.DataFrame, pairs: list[list[File]]) -> pl.DataFrame:
    from rapidfuzz import fuzz, process, utils

    ends = (("split", "pair"), ("other_split", "other_pair"))
    wanted = pl.concat(candidates.select(split=split, pair=pair) for split, pair in ends).unique()
    for side in SIDES:
        texts = pl.concat(
            read(pairs[split])
            .filter(pl.col("pair").is_in(rows["pair"].implode()))
            .select("pair", text=side, split=pl.lit(split, pl.Int16))
            .collect()
            for (split,), rows in wanted.group_by("split")
        )
        plain = texts["text"].map_elements(utils.default_process, pl.String)
        texts, kept = texts.with_columns(plain), [np.zeros(0, bool)]
        for block in candidates.iter_slices(2_000):
            both = [
                block.join(texts, left_on=end, right_on=ends[0], maintain_order="left")["text"]
                for end in ends
            ]
            one, other = (cells.to_list() for cells in both)
            long, other_long = (cells.str.len_chars() > _LONG for cells in both)
            for i in (long | other_long).arg_true():
                one[i], other[i] = one[i].split(), other[i].split()
            kept.append(process.cpdist(one, other, scorer=fuzz.ratio) >= SIMILARITY)
        candidates = candidates.filter(np.concatenate(kept))
    return candidates


def _of_whole_examples(leaks: pl.DataFrame, examples: list[list[File]], split: int) -> pl.DataFrame:
    """An example leaks if all its pairs do. One option that other questions have too is no leak."""
    spans = [read(files).select("example", "pair", "n_pairs").collect() for files in examples]

    def holding(pairs: pl.Series, split: int) -> pl.DataFrame:
        return spans[split][spans[split]["pair"].search_sorted(pairs, "right") - 1]

    found = []
    for (other,), rows in leaks.group_by("other_split"):
        theirs = holding(rows["other_pair"], int(str(other))).drop("n_pairs")
        own = holding(rows["pair"], split).hstack(rows.select("kind", "other_split"))
        found.append(own.hstack(theirs.rename(lambda name: f"other_{name}")))
    if not found:
        return leaks.with_columns(example="pair", other_example="other_pair")
    leaks, place = pl.concat(found), ("example", "other_split")
    copies = leaks.filter(pl.col("kind").is_in(["same_pair", "near_duplicate"]))
    exact = (pl.col("kind") == "same_pair").all().over(place)
    whole = copies.filter(pl.len().over(place) == pl.col("n_pairs")).with_columns(
        kind=pl.when(exact).then("kind").otherwise(pl.lit("near_duplicate"))
    )
    leaks = pl.concat([whole, leaks.filter(kind="premise")]).drop("n_pairs")
    # Each option's first copy may be in another item, and the last is likeliest to have all.
    leaks = leaks.sort("pair", "kind", "other_split", "other_pair")
    return leaks.unique([*place, "kind"], keep="last", maintain_order=True)


@stage(version=3)
def find_leaks(
    out: Path,
    names: list[str],
    signatures: list[list[File]],
    pairs: list[list[File]],
    examples: list[list[File]],
) -> None:
    """A file for each split, named by its position. `examples` are given where those span pairs."""
    rows = pl.concat(
        read(files).with_columns(split=pl.lit(i, pl.Int16)) for i, files in enumerate(signatures)
    )

    def keyed(key: pl.Expr, *needed: str) -> pl.DataFrame:
        has = pl.any_horizontal(pl.col(needed or SIDES) != 0)
        return rows.filter(has).select("split", "pair", key=key).collect()

    def both(first: str, second: str) -> pl.Expr:
        return pl.struct(one=first, other=second).hash()

    in_order = keyed(both(*SIDES))
    found = {"same_pair": _shared(in_order, in_order)}
    ends = ["split", "pair", "other_split"]
    swapped = _shared(keyed(both(*SIDES[::-1])), in_order)
    found["swapped"] = swapped.join(found["same_pair"], on=[*ends, "other_pair"], how="anti")
    sentences = {side: keyed(pl.col(side), side) for side in SIDES}
    if len(sentences["premise"]):  # Without premises, a shared text is the same pair.
        found |= {
            side: _shared(own, pl.concat(sentences.values())) for side, own in sentences.items()
        }
    del sentences, in_order
    near = found["same_pair"].clear()
    for band in range(_BANDS):
        own = keyed(pl.col(f"band_{band}"))
        new = _shared(own, own, _TRIED).join(found["same_pair"], on=ends, how="anti")
        near = pl.concat([near, new]).unique()
    if len(near):
        found["near_duplicate"] = _alike(near, pairs).group_by(ends).agg(pl.min("other_pair"))
    leaks = pl.concat(
        frame.with_columns(kind=pl.lit(kind, pl.Enum(list(found)))) for kind, frame in found.items()
    )
    for i in range(len(names)):
        own = leaks.filter(split=i).sort("pair", "kind", "other_split").cast({"kind": pl.String})
        if examples:
            own = _of_whole_examples(own, examples, i)
        else:
            own = own.with_columns(example="pair", other_example="other_pair")
        write(
            own.drop("split", strict=False).with_columns(
                other_split=pl.Series(names)[own["other_split"]]
            ),
            out,
            str(i),
        )


def add(audit: AuditBuilder) -> None:
    names = [split.name for split in audit.splits]
    if len(names) < 2:
        return
    shards = [audit.tables.shards(name) for name in names]
    signed = iter(audit.run("Signing pairs", (sign_pairs(s) for split in shards for s in split)))
    signatures = [[next(signed)["signatures"] for _ in split] for split in shards]
    pairs = [audit.tables.files("pairs", name) for name in names]
    examples = [audit.tables.files("examples", name) for name in names if not audit.kind.one_pair]
    job = find_leaks(names, signatures, pairs, examples)
    (leaks,) = audit.run("Looking for leaks", [job])
    for i, name in enumerate(names):
        audit.tables.add("leakage", name, [leaks[str(i)]])
