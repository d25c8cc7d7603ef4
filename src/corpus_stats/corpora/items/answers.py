"""Which option an answer names: by the item's own label, a letter, a position or its text."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from corpus_stats.corpora.cells import unpacked
from corpus_stats.errors import option

_WORD = r"(?:(?:option|choice|answer|model|response|output|assistant)[\s_:]*)?"
_LETTER = re.compile(_WORD + r"[(\[]*([a-z])[)\].:]*", re.IGNORECASE)
_NUMBER = re.compile(_WORD + r"[(\[]*([0-9]{1,4})(?:\.0)?[)\].:]*", re.IGNORECASE)
_SEVERAL = re.compile(r"[A-Za-z]([,;|] ?[A-Za-z])+")


@lru_cache(maxsize=2**19)  # Each of many models asks about the same options.
def plain(text: str) -> str:
    """A text without its letter case and its spacing."""
    return " ".join(text.casefold().split())


def _by_text(answer: str, texts: Sequence[str]) -> list[int]:
    """Case counts where it tells options apart, as in the genotypes Aa and AA."""
    wanted = plain(answer)
    alike = [n for n, text in enumerate(texts) if plain(text) == wanted]
    return (alike and [n for n in alike if texts[n].strip() == answer]) or alike


def _letter(answer: str, options: Sequence[str], keys: Sequence[str]) -> list[int]:
    return [ord(found[1].lower()) - ord("a")] if (found := _LETTER.fullmatch(answer)) else []


def _number(answer: str, first: int) -> list[int]:
    return [int(found[1]) - first] if (found := _NUMBER.fullmatch(answer)) else []


_FORMS: dict[str, Callable[[str, Sequence[str], Sequence[str]], list[int]]] = {
    "label": lambda answer, options, keys: _by_text(answer, keys),
    "letter": _letter,
    "from-0": lambda answer, options, keys: _number(answer, 0),
    "from-1": lambda answer, options, keys: _number(answer, 1),
    "text": lambda answer, options, keys: _by_text(answer, options),
}
IN_WORDS = {
    "label": "the options' own labels",
    "letter": "letters",
    "from-0": "positions from 0",
    "from-1": "positions from 1",
    "text": "the options' texts",
}


def positions(form: str, answer: str, options: Sequence[str], keys: Sequence[str]) -> list[int]:
    """The options that an answer names, from 0. A list names several."""
    found = _FORMS[form](answer, options, keys)
    if not found and len(answer) > 1:
        parts = re.split("[,;|]", answer) if _SEVERAL.fullmatch(answer) else unpacked(answer)
        for part in parts if isinstance(parts, list) else ():
            found += _FORMS[form](str(part).strip(), options, keys)
    return [position for position in found if 0 <= position < len(options)]


def asking(forms: Sequence[str]) -> str:
    """The end of a message about answers that fit several forms."""
    choices = " or ".join(option("answer_form", form) for form in forms)
    return f"could be {' or '.join(IN_WORDS[form] for form in forms)}. Pass {choices}."
