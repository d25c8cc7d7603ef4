"""The option that each model picks in each item, and which cues draw it."""

from pathlib import Path

import polars as pl

from corpus_stats.analyses.options.stage import ANSWERED, applicable
from corpus_stats.cues.options import POSITION
from corpus_stats.kinds import CORRECT, SWAPPED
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


def _shares(predictions: list[File], options: pl.DataFrame) -> pl.DataFrame:
    """The options of the items that were answered, in each order, with their share of the pick.

    Options that tie share it equally: to take the first would favour a layout that puts the right
    one there.
    """
    given = read(predictions).collect()
    confident = pl.when(pl.col("predicted") == CORRECT).then("confidence")
    belief = pl.coalesce(confident, 1 - pl.col("confidence"), "predicted_score", 0)
    orders = []
    for column in (name for name in ("predicted", SWAPPED) if name in given.columns):
        said = given.select("pair", said=column, belief=belief).drop_nulls("said")
        rows = options[said["pair"]].hstack(said.drop("pair"))
        marked = pl.col("said") == CORRECT
        among = pl.when(marked == marked.any().over("item")).then("belief")
        rows = rows.with_columns(among=among)
        best = (pl.col("among") == pl.col("among").max().over("item")).fill_null(False)
        rows = rows.with_columns(best=best & (pl.col("said") != UNPARSED))
        share = (pl.col("best") / pl.col("best").sum().over("item")).fill_nan(0)
        orders.append(rows.with_columns(share=share, swapped=column == SWAPPED))
    return pl.concat(orders)


def _pulls(shares: pl.DataFrame, items: pl.DataFrame, cues: pl.DataFrame) -> pl.DataFrame:
    """A model that saw both orders is judged by their mean, in which position has no part."""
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


@stage(version=1)
def score_choices(
    out: Path,
    predictions: list[File],
    options: File,
    hits: list[File],
    about: dict[str, str | None],
) -> None:
    rows = read(options).collect()
    shares = _shares(predictions, rows)
    credit = pl.when(pl.first("n_right") > 0).then((pl.col("share") * pl.col("right")).sum())
    choices = shares.group_by("item", "swapped", maintain_order=True).agg(
        choice=pl.when(pl.max("share") == 1).then(pl.col("share").arg_max()).cast(pl.Int64),
        credit=credit,
    )
    write(choices, out, "item_choices")

    means = choices.drop_nulls("credit").group_by("item").agg(right=pl.mean("credit"))
    firsts = rows.filter(ANSWERED, option=0).drop("right")
    items = firsts.join(means, on="item", maintain_order="left")
    scores = against_chance(items.with_columns(all=True), "all").drop("all")
    write(scores, out, "item_scores")
    write(_pulls(shares, items, applicable(hits, rows)), out, "option_pulls")
    write(pl.DataFrame([about], dict.fromkeys(about, pl.String)), out, "models")


def add(audit: AuditBuilder) -> None:
    tables = audit.tables
    tables.drop("models", "item_choices", "item_scores", "option_pulls")
    for split, models in audit.models_by_split().items():
        jobs = (
            score_choices(
                tables.files("predictions", split, model.name),
                tables.file("options", split),
                tables.files("cue_hits", split),
                {"origin": model.origin, "matched": model.how, "family": model.family},
            )
            for model in models
        )
        outputs = audit.run(f"Scoring models on {split}", jobs)
        for model, output in zip(models, outputs, strict=True):
            tables.add_outputs(split, [output], model.name)
