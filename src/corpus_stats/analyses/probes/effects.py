"""From how each edit moved each answer to its effect, and the examples that moved most."""

from dataclasses import asdict
from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.schema import ALPHA, FEW_PAIRS, SIDES
from corpus_stats.stats import groups, paired, significance
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import InMemory, read, write

_FLIPS_KEPT = 3
#: With this many placebos, an effect is tested across them too.
_MANY_VARIANTS = 8
_TESTED = ("effect", "low", "high", "p_value")
_MEASURED = {
    **dict.fromkeys(("n", "n_with_cue", "n_with_placebo", "n_changed", "n_unanswered"), pl.Int64()),
    **dict.fromkeys((*_TESTED, "detectable"), pl.Float64()),
    **{f"probability_{name}": pl.Float64() for name in _TESTED},
}
_SHOWN = (*SIDES, "answer", "probability")


def between_arms(rows: pl.DataFrame) -> pl.DataFrame:
    """The moves of examples whose two arms are adjacent rows, with `answer` and `probability`.

    `wanted` is the answer that the edit is said to move, and `sign` is 1 if it should grow.
    """
    placebo = rows.gather_every(2, 1).select(pl.col(*_SHOWN).name.prefix("placebo_"))
    answer, other, wanted = pl.col("answer"), pl.col("placebo_answer"), pl.col("wanted")
    gained = (answer == wanted).cast(pl.Int64) - (other == wanted).cast(pl.Int64)
    # A check wants nothing: any change of answer counts.
    move = pl.when(wanted.is_null()).then(answer != other).otherwise(pl.col("sign") * gained)
    return (
        rows.gather_every(2)
        .hstack(placebo)
        .with_columns(
            move=move.cast(pl.Float64),
            shift=pl.col("sign") * (pl.col("probability") - pl.col("placebo_probability")),
            changed=answer != other,
            with_cue=answer == wanted,
            without=other == wanted,
            paired=True,
        )
    )


@stage(version=3)
def measure_effects(out: Path, moves: InMemory, edits: File, how: dict[str, object]) -> None:
    """`moves` has a row for each edit and source example. `how` is stored with each edit.

    `move` is how far the answer went the edit's way, and null if it is unknown; `shift` is the same
    for its probability. Where `paired`, a move is 1, 0 or -1.
    """
    table, rows = read(edits).collect(), moves.frame
    by_edit = rows.partition_by("edit", as_dict=True)
    own = [by_edit.get((edit,), rows.clear()) for edit in table["edit"]]
    tests = sum(one[name].count() >= FEW_PAIRS for one in own for name in ("move", "shift"))
    found = pl.DataFrame([_measured(one, ALPHA / max(tests, 1)) for one in own], _MEASURED)
    p_values = [*found["p_value"], *found["probability_p_value"]]
    adjusted = pl.Series(significance.holm(p_values), dtype=pl.Float64)
    found = found.with_columns(
        p_adjusted=adjusted[: len(found)],
        probability_p_adjusted=adjusted[len(found) :],
        **{name: pl.lit(value) for name, value in how.items()},
    )
    write(table.hstack(found), out, "probes")
    write(_flips(rows), out, "probe_flips")


def _flips(rows: pl.DataFrame) -> pl.DataFrame:
    """For each edit and each way, the shortest whose answer moved, or else the most moved."""
    move, length = pl.col("move"), pl.sum_horizontal(pl.col(*SIDES).str.len_chars())
    way = pl.when(move != 0).then(move).otherwise("shift").sign().cast(pl.Int64)
    moved = rows.filter("paired", pl.col("wanted").is_not_null(), move.is_not_null(), way != 0)
    nearly = pl.when(move == 0).then(-pl.col("shift").abs()).otherwise(-2)
    ordered = moved.with_columns(way=way).sort("edit", nearly, length, "source_pair")
    shown = [*_SHOWN, *(f"placebo_{name}" for name in _SHOWN)]
    kept = ordered.group_by("edit", "way", maintain_order=True).head(_FLIPS_KEPT)
    return kept.select("edit", "way", "source_pair", "label", *shown)


def _measured(asked: pl.DataFrame, level: float) -> dict[str, object]:
    rows = asked.drop_nulls("move")
    found: dict[str, object] = {"n": len(rows), "n_unanswered": len(asked) - len(rows)}
    counted = {"n_changed": "changed", "n_with_cue": "with_cue", "n_with_placebo": "without"}
    found |= {name: rows[own].sum() for name, own in counted.items() if rows[own].count()}
    if len(rows) < FEW_PAIRS:
        return found
    if rows["paired"].all():
        difference = paired.difference(rows["move"].to_numpy(), rows["group"].to_numpy(), level)
        if difference.low is None:  # Too few independent examples for any test.
            return found | {"effect": difference.effect}
        found |= asdict(difference)
        if not rows["wanted"].count():
            found["low"] = max(difference.low, 0)
    else:
        found |= _mean(rows["move"], rows["group"])
    if not rows["shift"].has_nulls() and (shift := _mean(rows["shift"], rows["group"])):
        shift["p_value"] = max(shift["p_value"], _across_placebos(rows))
        found |= {f"probability_{name}": value for name, value in shift.items()}
    return found


def _mean(values: pl.Series, group: pl.Series) -> dict[str, float]:
    """Nothing, where there are too few groups to test."""
    dense = np.unique(group.to_numpy(), return_inverse=True)[1]
    mean = groups.mean(values.round(12).to_numpy(), dense)
    low, high = mean.interval()
    if low is None or high is None:
        return {}
    return dict(zip(_TESTED, (mean.value, max(low, -1), min(high, 1), mean.p_value), strict=True))


def _across_placebos(rows: pl.DataFrame) -> float:
    """A p-value. Probabilities have so little noise that one placebo's own pull would pass."""
    if rows["variant"].n_unique() >= _MANY_VARIANTS:
        return _mean(rows["shift"], rows["variant"]).get("p_value", 1.0)
    each = rows.group_by("variant").agg(pl.len(), pl.mean("shift").sign())
    return float(each.filter(pl.col("len") >= FEW_PAIRS)["shift"].n_unique() > 1)
