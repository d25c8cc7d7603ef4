"""The option that each model picks in each item, and which cues draw it."""

from pathlib import Path

import polars as pl

from corpus_stats.analyses.options.stage import applicable
from corpus_stats.cues.options import POSITION
from corpus_stats.kinds.choice import scoring
from corpus_stats.kinds.choice.items import options_of
from corpus_stats.schema import UNPARSED
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stats.options import against_chance, pull
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import read, write

_PULLS = {
    "cue": pl.String,
    **dict.fromkeys(("n_right", "n_wrong"), pl.Int64),
    **dict.fromkeys(("k_right", "k_wrong", "n_picked", "pull", "p_value"), pl.Float64),
}


def _pulls(shares: pl.DataFrame, items: pl.DataFrame, cues: pl.DataFrame) -> pl.DataFrame:
    """A model that saw both orders is judged by their mean, in which position has no part."""
    # An answer that names no option shows no taste for any, and no dislike either.
    shares = shares.filter((pl.col("said") != UNPARSED).all().over("item"))
    picked = shares.group_by("pair").agg(picked=pl.mean("share"))
    rows = cues.join(picked, on="pair").join(items.select("item", credit="right"), on="item")
    found = []
    for (cue,), own in rows.sort("pair").partition_by("cue", as_dict=True).items():
        if str(cue).startswith(POSITION) and shares["swapped"].any():
            continue
        right, wrong, plain = (
            own.filter("right"),
            own.filter(~pl.col("right")),
            own.filter(n_right=1),
        )
        arrays = (plain[name].to_numpy() for name in ("picked", "right", "n_options", "cluster"))
        sums = (right["credit"].sum(), wrong["credit"].sum(), own["picked"].sum())
        found.append((cue, len(right), len(wrong), *sums, *pull(*arrays)))
    adjusted = (pl.col("p_value") * pl.col("p_value").count()).clip(0, 1)
    return pl.DataFrame(found, _PULLS, orient="row").with_columns(p_adjusted=adjusted).sort("cue")


@stage(version=3)
def weigh_choices(
    out: Path, predictions: list[File], answers: list[File], examples: list[File], hits: list[File]
) -> None:
    rows = options_of(read(examples).collect())
    shares = scoring.shares(read(predictions).collect(), rows)
    choices = shares.group_by("item", "swapped", maintain_order=True).agg(
        choice=pl.when(pl.max("share") == 1).then(pl.col("share").arg_max()).cast(pl.Int64),
        credit=scoring.CREDIT,
    )
    write(choices, out, "item_choices")
    credits = read(answers).select(item="example", right="credit").drop_nulls().collect()
    items = rows.filter(option=0).drop("right").join(credits, on="item", maintain_order="left")
    write(against_chance(items.with_columns(all=True), "all").select("p_value"), out, "item_scores")
    write(_pulls(shares, items, applicable(hits, rows)), out, "option_pulls")


def add(audit: AuditBuilder) -> None:
    tables = audit.tables
    tables.drop("item_choices", "item_scores", "option_pulls")
    jobs = {
        (model.split, model.name): weigh_choices(
            tables.files("predictions", model.split, model.name),
            tables.files("answers", model.split, model.name),
            tables.files("examples", model.split),
            tables.files("cue_hits", model.split),
        )
        for model in audit.models_in_order()
    }
    audit.store_by_model("Weighing the models' choices", jobs)
