"""The examples that are repeated or broken, and the parts that share examples."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from corpus_stats.analyses.defects.fingerprints import fingerprints
from corpus_stats.kinds import Trait
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stats.groups import is_repeated
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import read, write

#: Control characters but for white space, and the mark of bytes that could not be decoded.
_CONTROL = r"[\p{Cc}\x{fffd}--\t\n\r]"
#: Text in a wrong encoding has one of these, so that only such texts need be given to ftfy.
_SUSPECT = r"[\x80-\xff]|[вРСΓ][ЂЃ‚ѓ„…†‡€‰Љ‹ЊЌЋЏђ‘’“”•–—™љ›њќћџ]"
#: A kind that most of a split has is how that corpus is made, as with several right options.
_BY_DESIGN = ("no_key", "several_keys", "empty_text", "one_option")
#: Copies are traced between this many parts, so that the count stays linear in the examples.
_MOST_SHARING = 60


def _garbled(texts: pl.Series) -> pl.Series:
    unusual = texts.filter(texts.str.contains(r"[^\t\n\r -~]")).unique()
    suspects = unusual.filter(unusual.str.contains(_SUSPECT))
    if len(suspects):
        from ftfy import fix_encoding

        suspects = suspects.filter([fix_encoding(text) != text for text in suspects])
    broken = pl.concat([suspects, unusual.filter(unusual.str.contains(_CONTROL))])
    return texts.is_in(broken.implode())


@stage(version=2)
def inspect_shard(out: Path, shard: File, examples: list[File], sides: Sequence[str]) -> None:
    garbled = pl.any_horizontal(pl.col(sides).map_batches(_garbled, pl.Boolean))
    padded = pl.col("padding") > 0 if "padding" in read(shard).collect_schema() else pl.lit(False)
    found = fingerprints(shard, examples, sides, garbled_text=garbled, padding=padded)
    write(found.rename({"empty": "empty_text"}), out, "inspected")


def _copies(rows: pl.DataFrame) -> pl.DataFrame:
    """Each copy but the first, and each whose key is not that of the first copy with a key."""
    keyed = pl.col("key").is_not_null()
    rows = rows.with_columns(
        first=pl.min("example").over("texts"),
        first_keyed=pl.col("example").filter(keyed).min().over("texts"),
        differs=pl.col("key") != pl.col("key").drop_nulls().first().over("texts"),
    )
    repeats, conflicts = rows.filter(pl.col("example") > pl.col("first")), rows.filter("differs")
    return pl.concat(
        own.select("example", kind=pl.lit(kind), other_example=other)
        for own, kind, other in (
            (repeats, "duplicate", "first"),
            (conflicts, "conflicting_duplicate", "first_keyed"),
        )
    )


def _overlaps(copies: pl.DataFrame, parts: pl.DataFrame) -> pl.DataFrame:
    """part, other_part (null for any), k and n: how many of a part's examples another has too."""
    own = copies.select("example", "texts").join(parts, on="example")
    others = own.select("texts", other_part="part").unique().sort("other_part")
    others = others.filter(pl.int_range(pl.len()).over("texts") < _MOST_SHARING)
    shared = own.join(others, on="texts").filter(pl.col("part") != pl.col("other_part"))
    both = pl.concat([shared, shared.with_columns(other_part=None)], how="vertical_relaxed")
    found = both.group_by("part", "other_part").agg(k=pl.col("example").n_unique())
    found = found.join(parts.group_by("part").agg(n=pl.len()), on="part")
    return found.cast({"k": pl.Int64, "n": pl.Int64}).sort("part", "other_part")


@stage(version=1)
def find_defects(
    out: Path, inspected: list[File], examples: list[File], parts: list[File], is_open: bool
) -> None:
    rows = read(inspected).collect()
    copies = rows.filter(is_repeated(rows["texts"]))
    flags = rows.with_columns(no_key=pl.col("key").is_null()) if is_open else rows
    flags = flags.drop("texts", "key", "label")
    if "keys" in read(examples).collect_schema():
        of_items = read(examples).select(
            repeated_option="repeats",
            one_option=pl.col("n_pairs") == 1,
            no_key=pl.col("n_right").fill_null(0) == 0,
            several_keys=pl.col("n_right") > 1,
        )
        flags = flags.hstack(of_items.collect())
    found = [_copies(copies)]
    for kind in flags.columns:
        if kind != "example" and not (kind in _BY_DESIGN and flags[kind].sum() > len(flags) / 2):
            none = pl.lit(None, pl.Int64)
            found.append(
                flags.filter(kind).select("example", kind=pl.lit(kind), other_example=none)
            )
    write(pl.concat(found).sort("example", "kind"), out, "defects")
    if parts:
        write(_overlaps(copies, read(parts).collect()), out, "part_overlaps")


def inspected(audit: AuditBuilder) -> dict[str, list[File]]:
    """By split and shard, a row for each example: its `fingerprints`, and what is wrong with it."""
    files, sides = audit.tables.files, list(audit.kind.shown_sides)
    jobs = {
        split: [
            inspect_shard(own, files("examples", split), sides) for own in files("pairs", split)
        ]
        for split in (info.name for info in audit.splits)
    }
    found = audit.run_all("Inspecting the examples", jobs)
    return {split: [output["inspected"] for output in outputs] for split, outputs in found.items()}


def add(audit: AuditBuilder) -> None:
    files, is_open = audit.tables.files, Trait.OPEN in audit.kind.traits
    jobs = {
        split: [find_defects(own, files("examples", split), files("parts", split), is_open)]
        for split, own in inspected(audit).items()
    }
    audit.store_all("Listing the defects", jobs)
