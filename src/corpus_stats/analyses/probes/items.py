"""The probe of items: what becomes of a model's pick when the options or the question change."""

from collections.abc import Iterator
from statistics import fmean
from string import ascii_uppercase
from typing import Any

import polars as pl

from corpus_stats.analyses.probes import effects
from corpus_stats.analyses.probes.item_editing import BLIND, REORDERED, edited_items
from corpus_stats.analyses.probes.keeping import Prober
from corpus_stats.cues.options import POSITION
from corpus_stats.kinds.choice import places, posing
from corpus_stats.models.interface import OPTIONS, SCORES
from corpus_stats.models.loading import Loaded
from corpus_stats.schema import CORRECT, INCORRECT
from corpus_stats.stages.builder import AuditBuilder

_PICKS = {"best": pl.List(pl.Int64), SCORES: pl.List(pl.Float64)}
_MOVES = {
    "edit": pl.String(),
    **dict.fromkeys(("source_pair", "group"), pl.Int64()),
    **dict.fromkeys(("move", "shift"), pl.Float64()),
    **dict.fromkeys(("changed", "with_cue", "paired"), pl.Boolean()),
}


class ItemProber(Prober):
    edit = staticmethod(edited_items)

    def shown(self, audit: AuditBuilder, examples: pl.DataFrame) -> pl.DataFrame:
        return examples.select(
            "pair_id", "question", OPTIONS, "label", "edit", "arm", "source_pair"
        )

    def as_pairs(self, examples: pl.DataFrame) -> pl.DataFrame:
        key = pl.col("label").replace_strict(list(ascii_uppercase), range(len(ascii_uppercase)))
        return (
            examples.with_columns(option=pl.int_ranges(pl.col(OPTIONS).list.len()))
            .explode(OPTIONS, "option")
            .select(
                "pair_id",
                "option",
                pair=pl.int_range(pl.len()),
                premise="question",
                hypothesis=OPTIONS,
                label=pl.when(pl.col("option") == key)
                .then(pl.lit(CORRECT))
                .otherwise(pl.lit(INCORRECT)),
            )
        )

    def asked(self, audit: AuditBuilder, model: Loaded, examples: pl.DataFrame) -> pl.DataFrame:
        items = posing.posed(examples["question"].to_list(), examples[OPTIONS].to_list())
        picks = posing.picks(posing.answers_to(model, items))
        return pl.DataFrame([tuple(pick) for pick in picks], _PICKS, orient="row")

    def read(self, audit: AuditBuilder, predictions: pl.DataFrame) -> pl.DataFrame:
        best = pl.col("option").filter(pl.col("predicted") == CORRECT)
        items = predictions.group_by("pair_id", maintain_order=True)
        return items.agg(best=best, scores=pl.col("predicted_score").drop_nulls()).drop("pair_id")

    def moves(
        self, audit: AuditBuilder, examples: pl.DataFrame, edits: pl.DataFrame, given: pl.DataFrame
    ) -> pl.DataFrame:
        rows = examples.hstack(given.with_columns(_as_probabilities(given)))
        turned = rows.filter(edit=REORDERED).partition_by("source_pair")
        single = [move for turns in turned for move in _of_turns(turns.to_dicts())]
        single += map(_of_blind, rows.filter(edit=BLIND).iter_rows(named=True))
        sign = pl.when(pl.col("direction") == "against").then(-1).otherwise(1)
        letter = pl.lit(pl.Series([*ascii_uppercase])).gather
        arms = rows.filter(pl.col("arm").is_in(["cue", "placebo"])).join(
            edits.select("edit", sign=sign), on="edit", maintain_order="left"
        )
        arms = arms.with_columns(
            premise="question",
            hypothesis=pl.Series(map(_lettered, arms[OPTIONS].to_list()), dtype=pl.String),
            answer=pl.Series(map(_letters, arms["best"].to_list()), dtype=pl.String),
            wanted=letter(pl.col("target")),
            probability=pl.col(SCORES).list.get(pl.col("target"), null_on_oob=True),
        )
        paired = effects.between_arms(arms.drop(OPTIONS, "order", *_PICKS))
        found = pl.concat([paired, pl.DataFrame(single, _MOVES)], how="diagonal_relaxed")
        return found.with_columns(variant=pl.lit(""))


def _as_probabilities(given: pl.DataFrame) -> pl.Series:
    """The scores, if they are probabilities and say more than the picks do."""
    scores = given[SCORES].filter(given["best"].list.len() > 0)
    values = scores.explode()
    whole = ((scores.list.sum() - 1).abs() < 0.02).all() and not scores.has_nulls()
    if whole and (values >= 0).all() and ((values > 0) & (values < 1)).any():
        return given[SCORES]
    return given[SCORES].clear(len(given))


def _lettered(options: list[str]) -> str:
    return "\n".join(f"{a}. {text}" for a, text in zip(ascii_uppercase, options, strict=False))


def _letters(best: list[int]) -> str | None:
    return ",".join(ascii_uppercase[place] for place in best) or None


def _share(row: dict[str, Any], place: int) -> float:
    """Options that tie share the pick."""
    return float((place in row["best"]) / len(row["best"]))


def _of_blind(row: dict[str, Any]) -> dict[str, Any]:
    """Against chance among the shuffled options, of which the key is one."""
    key, free = row["target"], places.movable(row[OPTIONS])
    if not row["best"]:
        return row | {"paired": False}
    scores, chance = row[SCORES], fmean(_share(row, place) for place in free)
    shift = scores[key] - fmean(scores[place] for place in free) if scores else None
    found = {"move": _share(row, key) - chance, "shift": shift, "with_cue": row["best"] == [key]}
    return row | found | {"paired": False}


def _of_turns(turns: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Each option stands in each free place once, so a fair model picks those equally often."""
    first = turns[0]
    free = [place for place, own in enumerate(turns[1]["order"]) if own != place]
    whole = all(turn["best"] for turn in turns)
    chosen = {frozenset(turn["order"][place] for place in turn["best"]) for turn in turns}
    changed = len(chosen) > 1 if whole else None
    yield first | {
        "move": None if changed is None else float(changed),
        "changed": changed,
        "paired": True,
    }

    def above_chance(shares: list[list[float]]) -> list[float]:
        means = [sum(own) / len(turns) for own in zip(*shares, strict=True)]
        return [mean - sum(means) / len(free) for mean in means]

    nothing = [None] * len(free)
    moves = above_chance([[_share(t, p) for p in free] for t in turns]) if whole else nothing
    scored = whole and first[SCORES]
    shifts = above_chance([[t[SCORES][p] for p in free] for t in turns]) if scored else nothing
    for place, move, shift in zip(free, moves, shifts, strict=True):
        yield first | {
            "edit": f"{POSITION}{place + 1}",
            "move": move,
            "shift": shift,
            "paired": False,
        }
