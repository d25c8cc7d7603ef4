"""Which keys do many models vote against?"""

from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.kinds.choice.items import letter, options_of
from corpus_stats.schema import ALPHA
from corpus_stats.stats.reliance import critical
from corpus_stats.workspace.cache import Facts, stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import read, write

#: How many answers a tally names.
_MOST_SHOWN = 4
#: The votes of fewer against a key are only their errors.
FEWEST_VOICES = 3


def _of_options(predictions: list[File], items: pl.DataFrame) -> pl.LazyFrame:
    """Each option's score. Those that are all at most 0 are logarithms, and become shares."""
    options = (
        options_of(items).lazy().select("pair", example="item", answer=letter(pl.col("option")))
    )
    score = pl.col("predicted_score")
    odds = (score - score.max().over("example")).exp()
    share = pl.when(score.max().over("example") <= 0).then(odds / odds.sum().over("example"))
    scored = read(predictions).drop_nulls("predicted_score").join(options, on="pair")
    return scored.select("example", "answer", share=share.otherwise(score))


@stage(version=2)
def cast_votes(
    out: Path, answers: list[File], predictions: list[File], examples: list[File], one_pair: bool
) -> Facts:
    """One model's example, answer and share, if it is above chance. Unparsed is no vote."""
    known = read(examples).drop_nulls("gold").collect()
    given = read(answers).drop_nulls("credit").join(known.lazy(), on="example").collect()
    if given.is_empty():
        return {}
    # A model that always gives the commonest label knows nothing.
    commonest = given["gold"].value_counts(normalize=True)["proportion"].max()
    chance = float(str(given["chance"].mean() if "chance" in given.columns else commonest))
    accuracy = float(given["credit"].to_numpy().mean())
    if accuracy - chance <= critical(ALPHA) * np.sqrt(chance * (1 - chance) / len(given)):
        return {}
    if one_pair:
        # Any right wording of an open question's answer is a vote for its key.
        right = pl.when(pl.col("credit") == 1).then("gold").otherwise("answer")
        votes = given.select("example", answer=right, share=1.0).drop_nulls()
        soft = read(predictions).drop_nulls("probabilities")
        soft = soft.select(example="pair", answer="probability_labels", share="probabilities")
        soft = soft.explode("answer", "share")
    else:  # Options that tie share the vote.
        tied = pl.col("answer").str.split(",")
        votes = given.select("example", answer=tied, share=1 / tied.list.len())
        votes, soft = votes.drop_nulls().explode("answer"), _of_options(predictions, known)
    # Numbers that do not add up to 1 are no probabilities, or are those of only some answers.
    whole = (pl.sum("share").over("example") - 1).abs() < 0.01
    found = soft.cast(votes.schema).filter(whole, pl.min("share").over("example") >= 0).collect()
    found = found.join(votes, on="example", how="semi")
    write(pl.concat([found, votes.join(found, on="example", how="anti")]), out, "votes")
    return {"agreement": accuracy}


@stage(version=3)
def count_votes(
    out: Path, votes: list[File], voices: list[str], examples: list[File], one_pair: bool
) -> None:
    """The best rival's votes less the key's, as a share of the votes on the example.

    `voices` has each model's family, or its own name. A family's members share one vote.
    """
    members: dict[str, list[pl.LazyFrame]] = {}
    for n, (file, voice) in enumerate(zip(votes, voices, strict=True)):
        members.setdefault(voice, []).append(read(file).with_columns(member=pl.lit(n)))
    sharing = pl.col("member").n_unique().over("example")
    cast = (
        pl.concat(own).with_columns(pl.col("share") / (sharing if own[1:] else 1), voice=pl.lit(n))
        for n, own in enumerate(members.values())
    )
    keys = pl.concat_list("gold") if one_pair else pl.col("gold").str.split(",")
    known = read(examples).drop_nulls("gold").select("example", "pair", keys=keys)
    share, is_key = pl.col("share"), pl.col("keys").list.contains(pl.col("answer"))
    shown = pl.format("{} ({})", "answer", share.round(1).cast(pl.String).str.strip_suffix(".0"))
    found = (
        pl.concat(cast)
        .with_columns(n_voices=pl.col("voice").n_unique().over("example").cast(pl.Int64))
        .group_by("example", "answer", "n_voices")
        .agg(share.sum().round(6))
        .join(known, on="example")
        .sort(["pair", "share", is_key, "answer"], descending=[False, True, True, False])
        .group_by("pair", maintain_order=True)
        .agg(
            suggested=pl.first("answer"),
            score=share.filter(~is_key).max().fill_null(0) - share.filter(is_key).sum(),
            tally=shown.filter(share >= 0.05).head(_MOST_SHOWN).str.join(", "),
            n_voices=pl.first("n_voices"),
        )
    )
    voted, plural = pl.col("n_voices"), pl.when(pl.col("n_voices") > 1).then(pl.lit("s"))
    found = found.with_columns(
        # One voice alone must not put an example above those on which many agree.
        (pl.col("score") / voted.clip(min(FEWEST_VOICES, len(members)))).round(6),
        judged_by=pl.format("the votes of {} model{}", voted, plural.fill_null("")),
    )
    write(found.collect(), out, "model_votes")
