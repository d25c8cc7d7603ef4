"""Marks on the surface of a text, as it is stored: white space, capitals, punctuation, numbers."""

from functools import cache

import numpy as np
import polars as pl

from corpus_stats.cues.cue import Cue
from corpus_stats.cues.shard import Shard, distinct, having
from corpus_stats.schema import SIDES, Side, Sides
from corpus_stats.text.ragged import encoded
from corpus_stats.workspace.tables import scan

#: What starts the name of a mark on the premise, and not on the hypothesis.
OF_PREMISE = "premise_"
MARKS = {
    "full_stop": ".",
    "comma": ",",
    "semicolon": ";",
    "colon": ":",
    "question_mark": "?",
    "exclamation_mark": "!",
    "apostrophe": "'",
    "quotation_mark": '"',
    "hyphen": "-",
    "opening_parenthesis": "(",
    "closing_parenthesis": ")",
    "opening_bracket": "[",
    "closing_bracket": "]",
    "opening_brace": "{",
    "closing_brace": "}",
    "slash": "/",
    "backslash": "\\",
    "dollar_sign": "$",
    "percent_sign": "%",
    "ampersand": "&",
    "asterisk": "*",
    "plus_sign": "+",
    "equals_sign": "=",
    "less_than_sign": "<",
    "greater_than_sign": ">",
    "hash_sign": "#",
    "at_sign": "@",
    "caret": "^",
    "underscore": "_",
    "vertical_bar": "|",
    "tilde": "~",
    "backtick": "`",
    "ellipsis": "…",
    "curly_apostrophe": "’",
    "curly_quotation_mark": "”",
    "en_dash": "–",
    "em_dash": "—",
    "ideographic_full_stop": "。",
    "full_width_comma": "，",
    "tab": "\t",
    "line_break": "\n",
}
_CLASSES = {
    "digit": ("digit", r"\d"),
    "upper_case": ("capital", r"\p{Lu}"),
    "lower_case": ("lower-case letter", r"\p{Ll}"),
}
_PATTERNS = {
    "has_double_space": ("a double space", "  "),
    "has_unusual_space": ("a no-break, zero-width or other unusual space", r"[\p{Zs}\p{Cf}--\x20]"),
    "has_space_before_punctuation": ("a space before a punctuation mark", r" [.,;:!?]"),
    "has_three_dots": ("three dots in a row", r"\.\.\."),
    "has_digit": ("a digit", "[0-9]"),
    "has_long_number": ("a number of four digits or more", "[0-9](,?[0-9]){3}"),
    "has_decimal": ("a number with decimals", r"[0-9]\.[0-9]"),
    "has_capital": ("a capital letter", r"\p{Lu}"),
    "has_capitals_in_a_row": ("several capitals in a row", r"\p{Lu}\p{Lu}"),
    "has_emoji": ("an emoji", r"\p{Emoji_Presentation}"),
    "has_non_ascii": ("a character beyond ASCII", r"[^\x00-\x7f]"),
}
_BEYOND_ASCII = ("has_unusual_space", "has_emoji", "has_non_ascii")
#: A number, with any currency before it and any unit after it.
_NUMBER = r"^\s*[$€£]?\s*(-?[0-9,]*\.?[0-9]+)[^0-9]*$"
_TEXT = pl.col("text")
_FIRST, _LAST = _TEXT.str.head(1), _TEXT.str.tail(1)
#: What follows "the one option with", and whether a higher value is the mark.
_AMONG_OPTIONS = {
    "largest_number": ("the largest number", "number", 1),
    "smallest_number": ("the smallest number", "number", -1),
    "most_like_others": ("the words most like the other options'", "likeness", 1),
    "least_like_others": ("the words least like the other options'", "likeness", -1),
}


@cache
def _of_one_text() -> dict[str, tuple[str, pl.Expr]]:
    """By name: what follows "pairs with", and a test of the text."""
    found = {
        "leading_space": ("a leading space", _FIRST.eq(" ")),
        "trailing_space": ("a trailing space", _LAST.eq(" ")),
    }
    for name, (said, regex) in _CLASSES.items():
        found[f"starts_{name}"] = f"a {said} at the start", _FIRST.str.contains(regex)
        found[f"ends_{name}"] = f"a {said} at the end", _LAST.str.contains(regex)
    for name, mark in MARKS.items():
        said = f"{'an' if name[0] in 'aeiou' else 'a'} {name.replace('_', ' ')}"
        found[f"has_{name}"] = said, _TEXT.str.contains(mark, literal=True)
        found[f"starts_{name}"] = f"{said} at the start", _FIRST.eq(mark)
        found[f"ends_{name}"] = f"{said} at the end", _LAST.eq(mark)
    return found | {name: (said, _TEXT.str.contains(p)) for name, (said, p) in _PATTERNS.items()}


def names(two_texts: bool, options: bool) -> list[str]:
    """Every mark that a corpus can have."""
    own = list(_of_one_text())
    return own + [OF_PREMISE + name for name in own] * two_texts + [*_AMONG_OPTIONS] * options


def _side(name: str) -> Side:
    return "premise" if name.startswith(OF_PREMISE) else "hypothesis"


def described(name: str) -> tuple[str, Side] | None:
    """What follows "pairs with", and the side that has it. None if it is no mark's name."""
    found = _of_one_text().get(name.removeprefix(OF_PREMISE)) or _AMONG_OPTIONS.get(name)
    return found and (found[0], _side(name))


def _compared(shard: Shard) -> pl.DataFrame:
    """pair, item, number and likeness. Each is null unless it can set the item's options apart."""
    number = pl.col("hypothesis").str.extract(_NUMBER).str.replace_all(",", "")
    options = (
        scan(shard.files["pairs"])
        .select(
            "pair",
            item=(pl.col("option") == 0).cum_sum(),
            number=number.cast(pl.Float64, strict=False),
        )
        .collect()
    )
    words = distinct(having(shard.side("hypothesis", "word"), shard.vocabulary["is_word"]))
    words = words.with_columns(item=options["item"].gather(words["pair"] - options["pair"][0]))
    shared = words.select(pl.col("pair").cast(pl.Int64), others=pl.len().over("item", "id") - 1)
    likeness = shared.group_by("pair").agg(likeness=pl.mean("others").round(9))
    n, numbers = pl.len().over("item"), pl.col("number").drop_nulls().n_unique().over("item")
    return options.join(likeness, on="pair", how="left", maintain_order="left").with_columns(
        number=pl.when(numbers == n, n > 2).then("number"), likeness=pl.when(n > 2).then("likeness")
    )


def _texts(shard: Shard) -> pl.DataFrame:
    return scan(shard.files["pairs"]).select("pair", *SIDES).collect()


def marked(shard: Shard, name: str) -> pl.DataFrame:
    """The pairs that have one mark, with no evidence."""
    if name in _AMONG_OPTIONS:
        _, column, sign = _AMONG_OPTIONS[name]
        value = pl.col(column) * sign
        found = shard.shared(_compared).filter(value == value.max().over("item"))
        return found.filter(pl.col("item").is_unique()).select("pair", evidence=pl.lit(""))
    texts = shard.shared(_texts).select("pair", text=_side(name))
    test = _of_one_text()[name.removeprefix(OF_PREMISE)][1]
    return texts.filter(test).select("pair", evidence=pl.lit(""))


def every_mark(shard: Shard, wanted: list[str]) -> pl.DataFrame:
    """pair and cue, as `marked` gives them one at a time."""
    pairs, found = shard.shared(_texts), {}
    for side, prefix in (("hypothesis", ""), ("premise", OF_PREMISE)):
        if f"{prefix}leading_space" in wanted:
            distinct, rows = encoded(pairs[side])
            for name, own in _held(distinct.to_frame("text")).items():
                found[prefix + name] = np.flatnonzero(own[rows]) + pairs["pair"][0]
    for name in _AMONG_OPTIONS.keys() & wanted:
        found[name] = marked(shard, name)["pair"].to_numpy()
    hits = [found.get(name, np.zeros(0, int)) for name in wanted]
    place = np.repeat(np.arange(len(wanted)), [len(own) for own in hits])
    cue = pl.Series(wanted, dtype=pl.Enum(wanted)).gather(place)
    return pl.DataFrame({"pair": np.concatenate(hits).astype(np.uint32), "cue": cue})


def _held(texts: pl.DataFrame) -> dict[str, np.ndarray]:
    """Whether each text has each mark that any has. Most marks are in none."""
    tests, found = {name: test for name, (_, test) in _of_one_text().items()}, {}
    whole = texts["text"].str.join("")[0]
    absent = {name for name, mark in MARKS.items() if mark not in whole}
    tests = {name: test for name, test in tests.items() if name.partition("_")[2] not in absent}
    if whole.isascii():
        tests = {name: test for name, test in tests.items() if name not in _BEYOND_ASCII}
    # The tests of an end look at one character, and few of those differ.
    ends = {name: tests.pop(name) for name in [*tests] if not name.startswith("has_")}
    both, rows = encoded(texts.select(_FIRST + _LAST).to_series())
    at_ends = both.to_frame("text").select(**ends)
    for column in (*texts.select(**tests), *(own.gather(rows) for own in at_ends if own.any())):
        if column.any():
            found[column.name] = column.fill_null(False).to_numpy()
    return found


def surface_cue(name: str, sides: Sides) -> Cue:
    said, side = described(name) or (name, "hypothesis")
    definition = f"The {getattr(sides, side)} has {said}."
    return Cue(name, definition, marked, {"name": name}, origin="surface", marks=None)
