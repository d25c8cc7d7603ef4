"""Texts to integer token ids. Every cue and statistic sees text through this module."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import pyarrow.compute as pc

from corpus_stats.text import languages, treebank
from corpus_stats.text.ragged import Ragged

_QUOTES = {"’": "'", "‘": "'", "ʼ": "'", "“": '"', "”": '"'}
INVISIBLE = "[\u00ad\u200b\u2060\ufeff]"
SPACES = r"[\s\x00\x1c-\x1f]+"


@dataclass(frozen=True)
class Tokens:
    """`ids` has a row for each text, of positions in `vocabulary`."""

    vocabulary: list[str]
    ids: Ragged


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
    """NLTK's Treebank tokens for English, and spaCy's for any other language."""
    encoded = pc.dictionary_encode(texts.rechunk().to_arrow(compat_level=pl.CompatLevel.oldest()))
    distinct = plain_spelling(pl.Series(encoded.dictionary, dtype=pl.String))
    if language == "en":
        pieces, piece_ids = treebank.split(distinct)
    else:
        pieces = languages.split(distinct, language)
        piece_ids = Ragged(np.arange(len(pieces)), np.ones(len(pieces), np.int64))
    index: dict[str, int] = {}
    flat = [index.setdefault(token, len(index)) for piece in pieces for token in piece]
    by_piece = Ragged(np.array(flat, np.uint32), np.array(list(map(len, pieces)), np.int64))
    by_text = by_piece.take(piece_ids.values).merged(piece_ids.lengths)
    return Tokens(list(index), by_text.take(pl.Series(encoded.indices).to_numpy()))


def words(texts: pl.Series, language: str = "en") -> pl.Series:
    """Each text's tokens, as a list of strings."""
    tokens = tokenise(texts.fill_null(""), language)
    flat = pl.Series(tokens.vocabulary, dtype=pl.String).gather(tokens.ids.values)
    grouped = pl.DataFrame({"row": tokens.ids.rows(), "token": flat}).group_by("row").agg("token")
    every = pl.DataFrame({"row": np.arange(len(texts), dtype=np.uint32)})
    joined = every.join(grouped, on="row", how="left", maintain_order="left")
    return joined["token"].fill_null([]).alias(texts.name)
