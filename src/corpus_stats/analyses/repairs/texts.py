"""Edits of one text: a word deleted, or a surface mark removed."""

from collections.abc import Callable

import regex

from corpus_stats.settings.export import Mark

#: What to look for, and what to put in its place. Indentation, three dots and U.S. are left alone.
_MARKS: dict[Mark, tuple[str, str]] = {
    "has_unusual_space": (r"(?V1)[\p{Zs}--\x20]", " "),
    "has_double_space": (r"(?<=\S)  +(?=\S)", " "),
    "leading_space": (r"\A\s+", ""),
    "trailing_space": (r"\s+\Z", ""),
    "ends_full_stop": (r"(?<=[^.\s])(?<!\p{L}\.\p{L}) ?\.(?=\s*\Z)", ""),
}
#: A letter of a script in which spaces part the words.
_SPACED = r"[\w--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]]"


def without_marks(marks: tuple[Mark, ...]) -> Callable[[str], str]:
    rules = [(regex.compile(found), new) for mark, (found, new) in _MARKS.items() if mark in marks]

    def edit(text: str) -> str:
        for pattern, new in rules:
            text = pattern.sub(new, text)
        return text

    return edit


def without_word(word: str) -> Callable[[str], str]:
    """In any letter case, with one of the spaces beside it. "can" is no word of "can't"."""
    word = word.strip()
    own = r"\s+".join(map(regex.escape, word.split()))
    anywhere = regex.compile(f"(?iV1){own}")  # Far quicker, and most texts lack the word.
    if regex.match(f"(?V1){_SPACED}", word[0]):
        own = rf"(?<!{_SPACED}|\w['’]){own}"
    if regex.match(f"(?V1){_SPACED}", word[-1]):
        own = rf"{own}(?!{_SPACED}|['’]t\b)"
    run = rf"{own}(?: {own})*"
    pattern = regex.compile(rf"(?iV1) {run}(?![\w'’-])|(?<!\S){run} |{run}")
    return lambda text: str(pattern.sub("", text)) if anywhere.search(text) else text
