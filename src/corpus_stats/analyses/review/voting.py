"""Which keys do many models vote against?"""

from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.schema import ALPHA
from corpus_stats.stats.reliance import critical
from corpus_stats.workspace.cache import Facts, stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import read, write

#: How many answers a tally names.
_MOST_SHOWN = 4


@stage(version=1)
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
    votes = given.drop_nulls("answer").select("example", "answer", share=1.0)
    if one_pair:
        # Any right wording of an open question's answer is a vote for its key.
        right = pl.when(pl.col("credit") == 1).then("gold").otherwise("answer")
        votes = given.select("example", answer=right, share=1.0).drop_nulls()
        soft = (
            read(predictions)
            .drop_nulls("probabilities")
            .select(example="pair", answer="probability_labels", share="probabilities")
            .explode("answer", "share")
            .cast(votes.schema)
            .collect()
            .join(votes, on="example", how="semi")
        )
        # One that is given for some labels only would take votes from the others.
        soft = soft.filter(pl.sum("share").over("example") > 0.99)
        votes = pl.concat([soft, votes.join(soft, on="example", how="anti")])
    else:  # Options that tie share the vote.
        tied = pl.col("answer").str.split(",")
        votes = votes.with_columns(answer=tied, share=1 / tied.list.len()).explode("answer")
    write(votes, out, "votes")
    return {"agreement": accuracy}


@stage(version=1)
def count_votes(
    out: Path, votes: list[File], voices: list[str], examples: list[File], one_pair: bool
) -> None:
    """The best rival's votes less the key's, as a share of all the voices.

    `voices` has each model's family, or its own name. A family's members share one vote.
    """
    members = Counter(voices)
    cast = (
        read(file).with_columns(pl.col("share") / members[voice])
        for file, voice in zip(votes, voices, strict=True)
    )
    keys = pl.concat_list("gold") if one_pair else pl.col("gold").str.split(",")
    known = read(examples).drop_nulls("gold").select("example", "pair", keys=keys)
    share, is_key = pl.col("share"), pl.col("keys").list.contains(pl.col("answer"))
    shown = pl.format("{} {}", "answer", share.round(1).cast(pl.String).str.strip_suffix(".0"))
    found = (
        pl.concat(cast)
        .group_by("example", "answer")
        .agg(share.sum().round(6))
        .join(known, on="example")
        .sort(["pair", "share", is_key, "answer"], descending=[False, True, True, False])
        .group_by("pair", maintain_order=True)
        .agg(
            suggested=pl.first("answer"),
            score=share.filter(~is_key).max().fill_null(0) - share.filter(is_key).sum(),
            tally=shown.filter(share >= 0.05).head(_MOST_SHOWN).str.join(", "),
        )
    )
    voices_said = f"{len(members)} model" + "s" * (len(members) > 1)
    found = found.with_columns(
        (pl.col("score") / len(members)).round(6), judged_by=pl.lit(f"the votes of {voices_said}")
    )
    write(found.collect(), out, "model_votes")
