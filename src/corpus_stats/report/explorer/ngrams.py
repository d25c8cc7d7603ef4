"""Which of a page's examples have each n-gram that it lists, by the tokens that were counted.

A search of the text would differ: "do" is a token of "don't".
"""

from collections.abc import Sequence

import polars as pl

from corpus_stats.schema import SIDES
from corpus_stats.text.vocabulary import in_form
from corpus_stats.workspace.tables import ShardFiles, Tables, read
from corpus_stats.workspace.views import Views


def holders(views: Views, held: pl.DataFrame, ngrams: Sequence[tuple[str, str]]) -> pl.DataFrame:
    """row and cue. `held` has the row and the pair of each example of the main split."""
    wanted = pl.DataFrame(list(set(ngrams)), ["side", "ngram"], orient="row")
    shards = Tables(views.workspace, views.manifest.files).shards(views.split)
    found = pl.concat(_in_shard(files, held["pair"], wanted["ngram"].unique()) for files in shards)
    premise, hypothesis = (found.filter(side=side) for side in SIDES)
    new = hypothesis.join(premise, on=["pair", "ngram"], how="anti")
    return (
        pl.concat([found, new.with_columns(side=pl.lit("hypothesis_new"))])
        .join(wanted, on=["side", "ngram"])
        .join(held, on="pair")
        .select("row", cue=pl.col("side") + ":" + pl.col("ngram"))
        .sort("cue", "row")
    )


def _in_shard(files: ShardFiles, pairs: pl.Series, ngrams: pl.Series) -> pl.DataFrame:
    """pair, ngram and side."""
    vocabulary, found = read(files["vocabulary"]).collect().rechunk(), []
    words = vocabulary["word_text"]
    used = words.is_in(ngrams.str.split(" ").explode().implode())
    pair, word, at = pl.col("pair").cast(pl.Int64), pl.col("word"), pl.col("at")
    for side in SIDES:
        tokens = read(files[side]).filter(pair.is_in(pairs.implode())).collect()
        tokens = in_form(tokens, vocabulary, "word").with_row_index("at")
        tokens = tokens.filter(used.gather(tokens["id"]))
        tokens = tokens.select("at", pair, word=words.gather(tokens["id"]))
        adjacent = (at.shift(-1) == at + 1) & (pair.shift(-1) == pair)
        for ngram in (word, pl.when(adjacent).then(word + " " + word.shift(-1))):
            own = tokens.select("pair", ngram=ngram, side=pl.lit(side))
            found.append(own.filter(pl.col("ngram").is_in(ngrams.implode())).unique())
    return pl.concat(found)
