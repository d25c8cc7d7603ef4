"""Cues that set one option of an item against the others."""

from dataclasses import replace

import polars as pl

from corpus_stats.cues.cue import Cue, Marks, phrases_on
from corpus_stats.cues.negation import BROAD_NEGATIONS
from corpus_stats.cues.shard import Shard, distinct, having
from corpus_stats.schema import CORRECT, INCORRECT
from corpus_stats.workspace.tables import scan

POSITION, WORD = "position_", "option:"
MOST_POSITIONS = 26
_APOLOGIES = "sorry, apologize, apologise, apologies, unfortunately, as an ai, language model"
_HEDGES = (
    "may, might, perhaps, maybe, possibly, probably, likely, usually, generally, often, "
    "sometimes, typically, seems, it depends"
)
_ABSOLUTES = "always, never, only, all, every, none, must, entirely, completely, solely"
_OTHERS = r"(of\s+)?(the\s+)?(above|these|those|them|options|choices|answers)\b"
ALL_OF_THEM = (
    rf"(?i)^\W*((all|both|any|either)\s+{_OTHERS}"
    r"|(both\W+)?[a-e]\W*(,\W*[a-e]\W*)*(\band\b|&)\W*[a-e]\W*$|(all|both)\W*$)"
)
NONE_OF_THEM = (
    rf"(?i)^\W*((none|neither)\s+{_OTHERS}|neither\W+[a-e]\W+nor\W+[a-e]\W*$|neither\W*$)"
)


def _options(shard: Shard) -> pl.DataFrame:
    """pair, option, item (within the shard), length and overlap."""
    return (
        scan(shard.files["pairs"])
        .select(
            "pair",
            "option",
            item=(pl.col("option") == 0).cum_sum(),
            length=pl.col("hypothesis").str.strip_chars().str.len_chars().cast(pl.Int64),
        )
        .collect()
        .with_columns(shard.features["overlap"].fill_null(0))
    )


def _most(shard: Shard, column: str, sign: int) -> pl.DataFrame:
    value = pl.col(column) * sign
    best = shard.shared(_options).filter(value == value.max().over("item"))
    return best.filter(pl.col("item").is_unique()).select("pair", evidence=pl.lit(""))


def _position(shard: Shard, position: int) -> pl.DataFrame:
    return shard.shared(_options).filter(option=position).select("pair", evidence=pl.lit(""))


def _written(shard: Shard, regex: str) -> pl.DataFrame:
    """Unlike a user's pattern, this one sees the text's line breaks."""
    found = scan(shard.files["pairs"]).filter(pl.col("hypothesis").str.contains(regex))
    return found.select("pair", evidence=pl.lit("")).collect()


def lone_words(shard: Shard) -> pl.DataFrame:
    """pair and word, for each word that just one option of its item has."""
    tokens = distinct(having(shard.side("hypothesis", "word"), shard.vocabulary["is_word"]))
    options = shard.shared(_options)
    item = options["item"].gather(tokens["pair"] - options["pair"][0]).cast(pl.Int64)
    lone = tokens.filter((item * len(shard.vocabulary) + tokens["id"]).is_unique())
    return lone.select(pl.col("pair").cast(pl.Int64), word=shard.texts(lone["id"], "word"))


def with_words(name: str, definition: str, words: list[str]) -> Cue:
    options = {"phrases": [w.split(" ") for w in words], "side": "hypothesis", "form": "word"}
    return Cue(name, definition, phrases_on, options, needs_english=True, marks=Marks("hypothesis"))


def _listing(name: str, what: str, words: str) -> Cue:
    return with_words(name, f"The option has {what}: {words}.", words.split(", "))


def _matching(name: str, what: str, regex: str, english: bool = False) -> Cue:
    definition = f"The option {what}."
    return Cue(name, definition, _written, {"regex": regex}, needs_english=english, marks=None)


def _extreme(name: str, what: str, column: str, sign: int) -> Cue:
    options, compares = {"column": column, "sign": sign}, column == "overlap"
    definition = f"The option alone has the {what}."
    return Cue(name, definition, _most, options, compares_sides=compares, marks=None)


def negation(noun: str) -> Cue:
    definition = f"The {noun} has no, not, n't, never, nothing or their kin, in any letter case."
    return with_words("negation", definition, sorted(BROAD_NEGATIONS))


BUILT_IN = (
    _extreme("longest_option", "most characters", "length", 1),
    _extreme("shortest_option", "fewest characters", "length", -1),
    _extreme("most_overlap", "highest overlap rate with the question", "overlap", 1),
    negation("option"),
    _matching(
        "all_of_the_above",
        "names several others, as “all of the above” and “both A and B” do",
        ALL_OF_THEM,
        english=True,
    ),
    _matching(
        "none_of_the_above",
        "rejects the others, as “none of the above” and “neither A nor B” do",
        NONE_OF_THEM,
        english=True,
    ),
    _matching("list", "has a bulleted or numbered list", r"\n[ \t]*([-*•]|\d{1,2}[.)])[ \t]"),
    _matching(
        "formatting",
        "has Markdown's bold text, headings, code blocks or tables",
        r"(?m)\*\*[^*\n]+\*\*|^#{1,6} |^```|^\|.+\|$",
    ),
    _listing("apology", "an apology or a disclaimer", _APOLOGIES),
    _listing("hedge", "a hedge", _HEDGES),
    _listing("absolute", "an absolute word", _ABSOLUTES),
)


def position_cue(position: int) -> Cue:
    """`position` is from 0, and the cue's name counts from 1."""
    definition = f"The option is number {position + 1} of its item."
    return Cue(
        f"{POSITION}{position + 1}", definition, _position, {"position": position}, marks=None
    )


def word_cue(word: str, right: bool) -> Cue:
    cue = with_words(WORD + word, f"The option has “{word}”.", [word])
    label = CORRECT if right else INCORRECT
    return replace(cue, origin="discovered", label=label, needs_english=False)
