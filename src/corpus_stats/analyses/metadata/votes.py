"""Each annotator's label for a pair, where the corpus keeps them."""

import re
from pathlib import Path

import polars as pl

from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.formats import columns
from corpus_stats.formats.label_names import fold, inference_name
from corpus_stats.stages import fields
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.workspace.cache import Facts, stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.manifest import SplitInfo
from corpus_stats.workspace.tables import read, with_labels, write

_NO_VOTE = ("", "-", "null", "none", "nan")


def usual_columns(split: SplitInfo) -> list[str]:
    """A list named as SNLI or our own readers name it, or else SNLI's label1 to label5."""
    names = fields.fields_of(split)
    if listed := columns.find(names, ("annotatorlabels", "votes")):
        return [listed]
    numbered = [name for name in names if re.fullmatch(r"label[1-5]", name)]
    return numbered if numbered[1:] else []


def label_spelt(typed: str, spellings: dict[str, str | None], labels: list[str]) -> str | None:
    """The label that a vote, or any other cell, spells."""
    inferred = inference_name(typed)
    return spellings.get(fold(typed)) or (inferred if inferred in labels else None)


def spellings_of(label_map: File) -> dict[str, str | None]:
    found = dict(read(label_map).collect().iter_rows())
    own = {fold(label): label for label in found.values() if label}
    return own | {fold(typed): label for typed, label in found.items()}


@stage(version=1)
def count_votes(
    out: Path, pairs: File, label_map: File, labels: list[str], names: list[str]
) -> Facts:
    rows = with_labels(pairs, label_map).select("pair", "label", "metadata").collect()
    # A JSON list, Python's way of writing one, or labels between commas, semicolons or bars.
    typed = pl.col("cell").str.extract_all(r""""[^"]*"|'[^']*'|[^\[\],;|\s][^\[\],;|]*""")
    cells = (rows.select("pair", "label", cell=c) for c in fields.values(rows["metadata"], names))
    votes = pl.concat(cells).select("pair", "label", typed).explode("cell").drop_nulls("cell")
    votes = votes.with_columns(pl.col("cell").str.strip_chars(""" "'"""))
    spellings = spellings_of(label_map)
    given = [cell for cell in votes["cell"].unique() if fold(cell) not in _NO_VOTE]
    meant = {cell: label_spelt(cell, spellings, labels) for cell in given}
    # A vote for what is no pair's gold label is still a vote against this pair's.
    vote = pl.col("cell").replace_strict(
        {cell: label or cell for cell, label in meant.items()}, default=None, return_dtype=pl.String
    )
    votes = votes.with_columns(vote=vote).drop_nulls("vote")
    n, agreeing = pl.len().cast(pl.Int64), (pl.col("vote") == pl.col("label")).sum().cast(pl.Int64)
    table = (
        votes.with_columns(alike=pl.len().over("pair", "vote").cast(pl.Int64) - 1)
        .group_by("pair")
        .agg(
            votes="vote",
            n_agreeing=pl.when(pl.col("label").count() > 0).then(agreeing),
            agreement=pl.when(n > 1).then(pl.sum("alike") / (n * (n - 1))),
            unanimous=pl.when(n > 1).then(agreeing == n),
        )
    )
    write(table.sort("pair"), out, "votes")
    unknown = sorted(cell for cell, label in meant.items() if label is None)
    known = int(votes["vote"].is_in(labels).sum())
    return {"known": known, "all": len(votes), "unknown": unknown[:3]}


def add(audit: AuditBuilder) -> None:
    given = audit.settings.votes_column
    named = fields.named(audit.splits, given, "--votes-column") if given else {}
    for split in audit.splits:
        names = [named[split.name]] if split.name in named else usual_columns(split) * (not given)
        if not names or not split.labelled:
            continue
        label_map, shards = (
            audit.tables.file("label_map", split.name),
            audit.tables.files("pairs", split.name),
        )
        jobs = (count_votes(pairs, label_map, audit.labels, names) for pairs in shards)
        outputs = audit.run(f"Counting the votes of {split.name}", jobs)
        known, cast = (sum(output.facts[key] for output in outputs) for key in ("known", "all"))
        if known * 2 > cast:
            audit.tables.add_outputs(split.name, outputs)
        elif given and (cast or len(named) == 1):
            unknown = [cell for output in outputs for cell in output.facts["unknown"]]
            raise CorpusStatsError(
                f"{option('votes_column')} needs a list of labels on each row, and {names[0]!r} "
                f"holds {listing(unknown[:3])}. The labels are {listing(audit.labels)}."
            )
