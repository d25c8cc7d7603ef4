"""Numbers and names that the hypothesis has and a long premise lacks."""

import polars as pl

from corpus_stats.cues.antonym import FUNCTION_WORDS
from corpus_stats.cues.cue import Cue, Marks
from corpus_stats.cues.negation import BROAD_NEGATIONS
from corpus_stats.cues.shard import Shard, having
from corpus_stats.schema import Side
from corpus_stats.text import wordnet
from corpus_stats.text.vocabulary import in_form, sentence_ends

_SPELT = {
    word: str(value)
    for value, word in enumerate(
        "one two three four five six seven eight nine ten eleven twelve".split(), 1
    )
}
# Commas belong to a number only as separators of thousands.
_NUMBER = rf"(?:\d{{1,3}}(?:,\d{{3}})+\b|\d+)(?:\.\d+)?|(?i-u)\b(?:{'|'.join(_SPELT)})\b"
#: Words that often open a sentence, and that the table of antonyms lacks.
_OPENERS = {
    *FUNCTION_WORDS,
    *BROAD_NEGATIONS,
    *_SPELT,
    *"""about according across after against along also although among and another anyone because
    before between both but ca can could despite during either even every everybody everyone
    everything from how however if its like may meanwhile might must my of once only or our people
    several should since so somebody someone something such their then though through throughout
    thus today unlike until upon what when where whether which while who why will within wo would
    yesterday yet your""".split(),
}


def _numbers(shard: Shard, side: Side) -> pl.DataFrame:
    from corpus_stats.text.tokens import plain_spelling

    texts = shard.texts_once(side)
    matches = plain_spelling(texts["text"]).str.extract_all(_NUMBER)
    found = texts.select("pair", evidence=matches).explode("evidence").drop_nulls()
    value = pl.col("evidence").str.normalize("NFKC").str.to_lowercase().replace(_SPELT)
    # So "1,000" is "1000", "07" is "7" and "2.50" is "2.5".
    plain = value.str.replace_all(r",|^0+\B|\.0+$", "").str.replace(r"(\.\d*[1-9])0+$", "${1}")
    return found.with_columns(value=plain)


def _new_number(shard: Shard) -> pl.DataFrame:
    # "One" is as often a pronoun.
    claimed = _numbers(shard, "hypothesis").filter(pl.col("evidence").str.to_lowercase() != "one")
    known = _numbers(shard, "premise").select("value", owner="pair")
    new = shard.with_owner(claimed).join(
        known, on=["owner", "value"], how="anti", maintain_order="left"
    )
    return new.select("pair", "evidence")


def _new_name(shard: Shard) -> pl.DataFrame:
    vocabulary, tokens = shard.vocabulary, shard.once("hypothesis", "token")
    word = vocabulary["word_text"]
    capital = vocabulary["text"].str.contains(r"^\p{Lu}") & (word != "i")
    common = word.is_in(_OPENERS) | word.is_in(wordnet.spellings().implode())
    ends = sentence_ends(vocabulary)
    tokens = having(tokens, vocabulary["is_word"] | ends)
    # A sentence's first word has a capital whatever it is.
    opens = ends.gather(tokens["id"]).shift(1) | (tokens["pair"] != tokens["pair"].shift(1))
    names = tokens.filter(~(opens.fill_null(True) & common.gather(tokens["id"])))
    names = having(names, capital)
    names = having(in_form(names, vocabulary, "word"), vocabulary["is_word"])
    new = names.filter(~shard.in_premise(names, shard.once("premise", "word")))
    return new.select("pair", evidence=shard.texts(new["id"], "word"))


NEW_NUMBER = Cue(
    "new_number",
    "The hypothesis has a number that the premise lacks.",
    _new_number,
    compares_sides=True,
    marks=Marks("hypothesis", regex=_NUMBER),
)
NEW_NAME = Cue(
    "new_name",
    "The hypothesis has a capitalised word that the premise lacks, other than a common word that "
    "opens a sentence.",
    _new_name,
    needs_english=True,
    compares_sides=True,
    marks=Marks("hypothesis"),
)
