"""The forms of a token: as written, in lower case, and as a word."""

from typing import Literal

import numpy as np
import polars as pl

#: "token" is as written, and "lower" in lower case: the paper's measures use these. "word" also
#: mends what the Treebank rules do to the last word of any sentence but the final one, which keeps
#: its full stop and so its clitic: "left." becomes "left", and "can't." becomes "ca" and "n't".
Form = Literal["token", "lower", "word"]
_CLITIC = r"^(.*[^'])(n't|'s|'m|'d|'ll|'re|'ve|')\.$"
_ABBREVIATION = (
    r"^(\p{L}|(\p{L}{1,2}\.)+\p{L}|mrs?|ms|dr|prof|st|mt|jr|sr|vs|inc|ltd|co|corp|gen|gov|sen|rep"
    r"|rev|lt|col|sgt|capt|fig|vol|approx|jan|feb|aug|sept?|oct|nov|dec)\.$"
)


def vocabulary_frame(tokens: pl.Series) -> pl.DataFrame:
    """A row for each token id: its text in each form, and an id for each of those texts.

    `clitic` is the id of the second word of a token that holds two. Such words get rows of their
    own after the tokens'.
    """
    lower = tokens.str.to_lowercase()
    stopped = lower.str.ends_with(".").arg_true()
    stems, clitics = lower.gather(stopped).str.extract_groups(_CLITIC).struct.unnest()
    added = clitics.drop_nulls().unique(maintain_order=True)
    added = added.filter(~added.is_in(tokens.implode())) if len(added) else added
    frame = pl.DataFrame(
        {"text": pl.concat([tokens, added]), "lower_text": pl.concat([lower, added])}
    ).with_row_index("token")
    bare = lower.gather(stopped).str.replace(r"(\w)\.$", "${1}")
    word_text = frame["lower_text"].clone().scatter(stopped, stems.fill_null(bare))
    frame = frame.with_columns(word_text=word_text).with_columns(
        lower=pl.col("token").first().over("lower_text"),
        word=pl.col("token").first().over("word_text"),
        is_word=pl.col("text").str.contains(r"[\p{L}\p{N}]"),
    )
    ids = dict(frame.filter(pl.col("text").is_in(clitics.implode())).select("text", "word").rows())
    clitic = pl.repeat(None, len(frame), dtype=pl.UInt32, eager=True)
    found = pl.Series([ids.get(text) for text in clitics], dtype=pl.UInt32)
    return frame.with_columns(clitic=clitic.scatter(stopped, found))


def in_form(tokens: pl.DataFrame, vocabulary: pl.DataFrame, form: Form) -> pl.DataFrame:
    """Rows of token `id` with that form's ids. A token of two words has its row repeated."""
    if form == "token":
        return tokens
    ids = tokens["id"]
    formed = tokens.with_columns(id=vocabulary[form].gather(ids))
    if form == "lower" or not vocabulary["clitic"].count():
        return formed
    double = vocabulary["clitic"].is_not_null().gather(ids).arg_true().to_numpy().astype(np.intp)
    rows = np.insert(np.arange(len(ids), dtype=np.uint32), double, double)
    words = np.insert(formed["id"].to_numpy(), double + 1, vocabulary["clitic"][ids[double]])
    return tokens.drop("id")[rows].with_columns(id=words).select(tokens.columns)


def sentence_ends(vocabulary: pl.DataFrame) -> pl.Series:
    """Whether each token ends a sentence. An initial or a common abbreviation does not."""
    text = vocabulary["lower_text"]
    return text.str.contains(r"[.!?。！？।؟]$") & ~text.str.contains(_ABBREVIATION)
