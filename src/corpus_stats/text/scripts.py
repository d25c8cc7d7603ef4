"""Scripts that are written without spaces, and so are split by character."""

import polars as pl

#: In place of a language's code: every character is a token, as it is for "zh".
BY_CHARACTER = "chars"
WHOLLY_BY_CHARACTER = ("zh", BY_CHARACTER)
_NOT_HAN = r"\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
UNSPACED = rf"[\p{{Han}}{_NOT_HAN}]"
UNSPACED_NOT_CHINESE = f"[{_NOT_HAN}]"
_ALONE = rf"[\p{{Han}}{_NOT_HAN}ー、。，！？：；（）「」『』《》]"


def spaced_out(texts: pl.Series, every_character: bool) -> pl.Series:
    """Single-spaced texts with spaces around each character, or each one of an unspaced script."""
    pattern = r"\S" if every_character else _ALONE
    at = (every_character | (texts.str.len_bytes() > texts.str.len_chars())).arg_true()
    at = at.filter(texts.gather(at).str.contains(pattern))
    if at.is_empty():
        return texts
    spaced = texts.gather(at).str.replace_all(pattern, " ${0} ").str.replace_all("  +", " ")
    return texts.clone().scatter(at, spaced.str.strip_chars(" "))
