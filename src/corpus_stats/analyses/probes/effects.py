"""From the answers under two arms to each edit's effect, and the pairs whose answer flipped."""

from dataclasses import asdict
from pathlib import Path

import polars as pl

from corpus_stats.schema import ALPHA, FEW_PAIRS, SIDES
from corpus_stats.stats import paired, significance
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import InMemory, read, write

_FLIPS_KEPT = 3
_MEASURED = {
    **dict.fromkeys(("n", "n_with_cue", "n_with_placebo", "n_changed"), pl.Int64()),
    **dict.fromkeys(("effect", "low", "high", "p_value", "detectable"), pl.Float64()),
}


def _moves(edited: pl.DataFrame, edits: pl.DataFrame) -> pl.DataFrame:
    """A row for each source pair: `move` is 1 where the edit moved the answer as the cue claims."""
    placebo = edited.gather_every(2, 1).select(pl.col(*SIDES, "answer").name.prefix("placebo_"))
    both = edited.gather_every(2).hstack(placebo).drop_nulls(["answer", "placebo_answer"])
    both = both.join(
        edits.select("edit", "target_label", "direction"), on="edit", maintain_order="left"
    )
    target, changed = pl.col("target_label"), pl.col("answer") != pl.col("placebo_answer")
    with_cue, without = (pl.col(arm) == target for arm in ("answer", "placebo_answer"))
    sign = pl.when(pl.col("direction") == "against").then(-1).otherwise(1)
    gained = sign * (with_cue.cast(pl.Int64) - without.cast(pl.Int64))
    # A check has no target: any change of answer counts.
    move = pl.when(target.is_null()).then(changed.cast(pl.Int64)).otherwise(gained)
    return both.with_columns(move=move, changed=changed, with_cue=with_cue, without=without)


@stage(version=2)
def measure_effects(
    out: Path, pairs: File, edits: File, answers: InMemory, how: dict[str, object]
) -> None:
    """`how` has the probe's origin, and the fingerprint of its pairs."""
    table = read(edits).collect()
    moves = _moves(read(pairs).collect().hstack(answers.frame), table)
    own = [moves.filter(pl.col("edit") == (edit or "")) for edit in table["edit"]]
    level = ALPHA / max(sum(len(rows) >= FEW_PAIRS for rows in own), 1)
    found = pl.DataFrame([_measured(rows, level) for rows in own], _MEASURED)
    adjusted = pl.Series(significance.holm(found["p_value"].to_list()), dtype=pl.Float64)
    said = {name: pl.lit(value) for name, value in how.items()}
    write(table.hstack(found).with_columns(p_adjusted=adjusted, **said), out, "probes")
    length = pl.sum_horizontal(pl.col(*SIDES).str.len_chars())
    flips = moves.filter(pl.col("move") > 0, pl.col("target_label").is_not_null())
    by_edit = flips.sort("edit", length, "source_pair").group_by("edit", maintain_order=True)
    shown = pl.col("edit", "source_pair", "label"), pl.col("^.*(premise|hypothesis|answer).*$")
    write(by_edit.head(_FLIPS_KEPT).select(*shown), out, "probe_flips")


def _measured(rows: pl.DataFrame, level: float) -> dict[str, object]:
    counts: dict[str, object] = {"n": len(rows), "n_changed": rows["changed"].sum()}
    if is_cue := bool(rows["target_label"].count()):
        counts |= {"n_with_cue": rows["with_cue"].sum(), "n_with_placebo": rows["without"].sum()}
    if len(rows) < FEW_PAIRS:
        return counts
    found = paired.difference(rows["move"].to_numpy(), rows["group"].to_numpy(), level)
    if found.low is None:  # Too few independent pairs for any test.
        return counts | {"effect": found.effect}
    least = {} if is_cue else {"low": max(found.low, 0)}
    return counts | asdict(found) | least
