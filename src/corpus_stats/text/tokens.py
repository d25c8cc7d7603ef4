"""Texts to integer token ids. Every cue and statistic sees text through this module."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from corpus_stats.text import languages, scripts, treebank
from corpus_stats.text.ragged import Array, Ragged, encoded, split_encoded

_QUOTES = {"’": "'", "‘": "'", "ʼ": "'", "“": '"', "”": '"'}
INVISIBLE = "[\u00ad\u200b\u2060\ufeff]"
SPACES = r"[\s\x00\x1c-\x1f]+"


@dataclass(frozen=True)
class Tokens:
    """Texts as positions in `vocabulary`. A repeated text is held once."""

    vocabulary: pl.Series
    #: A row for each distinct text, in order of appearance.
    distinct: Ragged
    #: Each text's row of `distinct`.
    rows: Array

    @cached_property
    def ids(self) -> Ragged:
        """A row for each text."""
        return self.distinct.take(self.rows)


def plain_spelling(texts: pl.Series) -> pl.Series:
    """Texts with composed accents, straight quotes and single spaces."""
    odd = texts.str.contains(r"[^ -~]|  |^ | $").arg_true()
    if odd.is_empty():
        return texts
    plain = (
        texts.gather(odd)
        .str.replace_all(INVISIBLE, "")
        .str.normalize("NFC")
        .str.replace_many(_QUOTES)
        .str.replace_all(SPACES, " ")
        .str.strip_chars(" ")
    )
    return texts.clone().scatter(odd, plain)


def tokenise(texts: pl.Series, language: str = "en") -> Tokens:
    """NLTK's Treebank tokens for English, and spaCy's for any other language.

    Scripts without spaces are split by character, unless the language has a segmenter of its own.
    """
    distinct, rows = encoded(texts)
    distinct = plain_spelling(distinct)
    by_character = language in scripts.WHOLLY_BY_CHARACTER
    if by_character or language in ("en", "xx"):
        distinct = scripts.spaced_out(distinct, by_character)
    if language == "en":
        chunks, by_text = treebank.split(distinct)
        vocabulary, by_chunk = _between_spaces(chunks)
        return Tokens(vocabulary, by_chunk.take(by_text.values).merged(by_text.lengths), rows)
    if by_character:
        return Tokens(*_between_spaces(distinct), rows)
    lists = languages.split(distinct, language)
    vocabulary, ids = encoded(pl.Series([t for text in lists for t in text], dtype=pl.String))
    return Tokens(vocabulary, Ragged(ids, np.array(list(map(len, lists)), np.int64)), rows)


def _between_spaces(texts: pl.Series) -> tuple[pl.Series, Ragged]:
    filled = texts != ""
    vocabulary, ids = split_encoded(texts.filter(filled))
    lengths = np.zeros(len(texts), np.int64)
    lengths[filled.to_numpy()] = ids.lengths
    return vocabulary, Ragged(ids.values, lengths)


def words(texts: pl.Series, language: str = "en") -> pl.Series:
    """Each text's tokens, as a list of strings."""
    tokens = tokenise(texts.fill_null(""), language)
    flat = tokens.vocabulary.gather(tokens.ids.values)
    grouped = pl.DataFrame({"row": tokens.ids.rows(), "token": flat}).group_by("row").agg("token")
    every = pl.DataFrame({"row": np.arange(len(texts), dtype=np.uint32)})
    joined = every.join(grouped, on="row", how="left", maintain_order="left")
    return joined["token"].fill_null([]).alias(texts.name)
