"""The forms of a token: as written, in lower case, and as a word."""

from typing import Literal

import numpy as np
import polars as pl

#: "token" is as written, and "lower" in lower case: the paper's measures use these. "word" mends
#: what the Treebank rules leave joined. The last word of an inner sentence keeps its full stop and
#: so its clitic: "left." becomes "left", and "can't." becomes "ca" and "n't". Words with a mark
#: between them come apart: "horror/comedy" becomes "horror", "/" and "comedy".
Form = Literal["token", "lower", "word"]
_CLITIC = r"^(.*[^'])(n't|'s|'m|'d|'ll|'re|'ve|')\.$"
_IS_CLITIC = r"^'(s|m|d|ll|re|ve|t|n|em)$"
#: A number, an abbreviation such as u.s, a word, or a run of marks.
_PIECE = r"\d+(?:[.,:]\d+)+\w*|(?:\p{L}\.)+\p{L}\b|\w+(?:'\w+)*|\W+"
_WORDY = r"[\p{L}\p{N}]"
_ABBREVIATION = (
    r"^(\p{L}|(\p{L}{1,2}\.)+\p{L}|mrs?|ms|dr|prof|st|mt|jr|sr|vs|inc|ltd|co|corp|gen|gov|sen|rep"
    r"|rev|lt|col|sgt|capt|fig|vol|approx|jan|feb|aug|sept?|oct|nov|dec)\.$"
)


def vocabulary_frame(tokens: pl.Series) -> pl.DataFrame:
    """A row for each token id: its text in each form, and an id for each of those texts.

    `pieces` are the ids of the words and marks of a token that holds several. Those that are no
    tokens get rows of their own after the tokens'.
    """
    lower = tokens.str.to_lowercase()
    marked = lower.str.contains(r"\W").arg_true()
    own = lower.gather(marked)
    stems, clitics = own.str.extract_groups(_CLITIC).struct.unnest()
    words = stems.fill_null(own.str.replace(r"(\w)\.$", "${1}"))
    word = pl.col("word")
    pieces = (
        pl.DataFrame({"token": marked, "word": words, "clitic": clitics})
        .filter(word.str.contains(_WORDY), ~word.str.contains(_IS_CLITIC))
        .select(
            "token", text=pl.concat_list(word.str.extract_all(_PIECE), "clitic").list.drop_nulls()
        )
        .filter(pl.col("text").list.len() > 1)
        .explode("text")
    )
    word_text = lower.clone().scatter(marked, words)
    added = pieces["text"].unique(maintain_order=True)
    added = added.filter(~added.is_in(word_text.implode()))
    columns = {"text": tokens, "lower_text": lower, "word_text": word_text}
    frame = pl.DataFrame({name: pl.concat([cells, added]) for name, cells in columns.items()})
    frame = frame.with_row_index("token").with_columns(
        lower=pl.col("token").first().over("lower_text"),
        word=pl.col("token").first().over("word_text"),
        is_word=pl.col("text").str.contains(_WORDY),
    )
    ids = frame.filter(token=word).select("word", text="word_text")
    pieces = pieces.join(ids, on="text", maintain_order="left")
    lists = pieces.group_by("token", maintain_order=True).agg(pieces="word")
    return frame.join(lists, on="token", how="left", maintain_order="left")


def in_form(tokens: pl.DataFrame, vocabulary: pl.DataFrame, form: Form) -> pl.DataFrame:
    """Rows of token `id` with that form's ids. A token of several words has its row repeated."""
    if form == "token":
        return tokens
    ids = tokens["id"]
    formed = tokens.with_columns(id=vocabulary[form].gather(ids))
    if form == "lower" or not vocabulary["pieces"].count():
        return formed
    sizes = vocabulary["pieces"].list.len().fill_null(1).cast(pl.Int32).to_numpy()[ids.to_numpy()]
    words = np.repeat(formed["id"].to_numpy(), sizes)
    pieces = vocabulary["pieces"].gather(ids.filter(sizes > 1)).explode().drop_nulls()
    words[np.repeat(sizes > 1, sizes)] = pieces.to_numpy()
    others = (pl.Series(c.name, np.repeat(c.to_numpy(), sizes)) for c in tokens.drop("id"))
    return pl.DataFrame([*others, pl.Series("id", words)]).select(tokens.columns)


def sentence_ends(vocabulary: pl.DataFrame) -> pl.Series:
    """Whether each token ends a sentence. An initial or a common abbreviation does not."""
    text = vocabulary["lower_text"]
    return text.str.contains(r"[.!?。！？।؟]$") & ~text.str.contains(_ABBREVIATION)
