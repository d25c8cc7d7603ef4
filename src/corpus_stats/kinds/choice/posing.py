"""Putting whole items to a model, and reading its picks in the corpus's own order."""

from collections.abc import Sequence
from random import Random
from string import ascii_uppercase
from typing import NamedTuple

import polars as pl

from corpus_stats.errors import CorpusStatsError
from corpus_stats.kinds.choice import places
from corpus_stats.kinds.choice.index import ItemIndex
from corpus_stats.messages import log
from corpus_stats.models.interface import CUT, FINISH, OPTIONS, REPLY, SCORES
from corpus_stats.models.loading import Loaded
from corpus_stats.schema import CORRECT, FEW_PAIRS, PROBABILITY_PREFIX, SWAPPED


class Pick(NamedTuple):
    #: The places that it picks: none if it names no option, and several for a tie.
    best: list[int]
    scores: list[float] | None


def posed(questions: Sequence[str], options: Sequence[Sequence[str]]) -> pl.DataFrame:
    """Items as a model takes them."""
    frame = pl.DataFrame({"premise": questions, OPTIONS: options})
    return frame.select("premise", pl.lit("").alias("hypothesis"), OPTIONS)


def picks(answers: pl.DataFrame) -> list[Pick]:
    found = []
    for row in answers.iter_rows(named=True):
        scores, best = row.get(SCORES), []
        if row.get("predicted"):
            best = [ascii_uppercase.index(row["predicted"])]
        elif scores:
            best = [place for place, score in enumerate(scores) if score == max(scores)]
        found.append(Pick([], None) if row.get(CUT) else Pick(best, scores))
    return found


def answers_to(model: Loaded, items: pl.DataFrame) -> pl.DataFrame:
    """A model that sees one option at a time picks the one that it scores highest."""
    if model.takes_items:
        return model.answers(items)
    rows = items.with_row_index("item").explode(OPTIONS).with_columns(hypothesis=OPTIONS)
    found = model.answers(rows.drop(OPTIONS))
    if usual := [
        n for n in (PROBABILITY_PREFIX + CORRECT, "predicted_score") if n in found.columns
    ]:
        score = found[usual[0]]
    elif found["predicted"].is_in([CORRECT, f"in{CORRECT}"]).all():
        score = (found["predicted"] == CORRECT).cast(pl.Float64)
    else:
        raise CorpusStatsError(
            f"{model.name} sees one option at a time, and so must call each correct or incorrect. "
            "A function takes whole items if its second parameter is named options."
        )
    scored = rows.select("item").with_columns(score.alias(SCORES), found[CUT])
    return scored.group_by("item", maintain_order=True).agg(SCORES, pl.col(CUT).any()).drop("item")


def predictions(model: Loaded, pairs: pl.DataFrame) -> pl.DataFrame:
    """A row for each item. Letters and scores are of the options as the corpus has them."""
    index = ItemIndex(pairs.lazy())
    rounds, n = _orders(index), len(index.options)
    orders = [order for own in rounds for order in own]
    shown = [[index.options[i % n][place] for place in order] for i, order in enumerate(orders)]
    answers = model.predict(posed(index.questions * len(rounds), shown))
    found = [
        Pick(
            [order[p] for p in best],
            scores and [s for _, s in sorted(zip(order, scores, strict=True))],
        )
        for (best, scores), order in zip(picks(answers), orders, strict=True)
    ]
    frame = pl.DataFrame(
        {"pair_id": index.ids, "question": index.questions, OPTIONS: index.options}
    )
    frame = frame.drop("pair_id") if None in index.ids else frame
    # Letters cannot say that some of the options tie, and the scores then speak alone.
    if all(len(pick.best) in (0, 1, len(order)) for pick, order in zip(found, orders, strict=True)):
        letters = pl.Series([_letter(pick) for pick in found], dtype=pl.String)
        names = zip(("predicted", SWAPPED), range(0, len(found), n), strict=False)
        frame = frame.with_columns(letters[start : start + n].alias(name) for name, start in names)
    if SCORES in answers.columns:
        frame = frame.with_columns(pl.Series(SCORES, [_mean(found[i::n]) for i in range(n)]))
    if REPLY not in answers.columns:
        return frame
    frame = frame.with_columns(answers[REPLY][:n])
    if rounds[0] != [sorted(order) for order in rounds[0]]:
        # A reply's own letters are of the order in which it saw the options.
        seen = ["".join(ascii_uppercase[place] for place in order) for order in rounds[0]]
        frame = frame.with_columns(order_shown=pl.Series(seen))
    if rounds[1:]:
        frame = frame.with_columns(answers[REPLY][n:].alias(f"{REPLY}_swapped_as_shown"))
    ends = pl.DataFrame({str(i): answers[FINISH][i * n :][:n] for i in range(len(rounds))})
    frame = frame.with_columns(ends.select(pl.min_horizontal(pl.all()).alias(FINISH)))
    return frame.filter(ends.select(pl.all_horizontal(pl.all().is_not_null())).to_series())


def _orders(index: ItemIndex) -> list[list[list[int]]]:
    """For each round of asking, the order of each item's options."""
    given = [list(range(len(own))) for own in index.options]
    if all(len(own) == 2 for own in given):
        log.info("Each item has two options, and is asked in both orders.")
        return [given, [order[::-1] for order in given]]
    keys = [right for right in index.right if right]
    if len(keys) >= FEW_PAIRS and set.intersection(*map(set, keys)):
        log.info("One place holds a right option in every item, so the options are shown shuffled.")
        texts = zip(index.questions, index.options, strict=True)
        return [
            [
                places.shuffled(options, Random(str([question, *options])))
                for question, options in texts
            ]
        ]
    return [given]


def _letter(pick: Pick) -> str | None:
    return "tie" if pick.best[1:] else ascii_uppercase[pick.best[0]] if pick.best else None


def _mean(orders: list[Pick]) -> list[float] | None:
    if not (given := [pick.scores for pick in orders if pick.scores]):
        return None
    return [sum(own) / len(given) for own in zip(*given, strict=True)]
