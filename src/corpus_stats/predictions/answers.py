"""The label in a language model's answer. A text that leaves any doubt is not guessed at."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

import polars as pl

from corpus_stats.formats import label_names
from corpus_stats.predictions.naming import REST, Naming, key_of, number_of
from corpus_stats.predictions.replies import own_parts
from corpus_stats.schema import NEUTRAL

_START, _END = r"(?<![^\W_])", r"(?![^\W_])"
_OPENERS, _CLOSERS = "*_`\"'“‘«([{$# \t", "*_`\"'”’»)]}>$ \t"
_LEAD_IN = re.compile(
    r"(?:the |my )?(?:final |correct )?(?:answer|label|prediction|verdict|option|choice)"
    r"[*_\"' ]*(?:is\b:?|[:=])?"
)
#: What may stand before a label that is given as the answer, and what may follow it.
_BEFORE = re.compile(
    r"(?:^|[\n:=>.!?,;)—–→。]|(?:^|\s)-|\\[a-z]+"
    r"|(?:\b(?:is|be|as|say|choose|so|thus|therefore|hence|answer|label)|['’]s)(?: an?)?)\Z"
)
_AFTER = re.compile(
    r"\Z|[\r\n.,;!(<—–。]|-\s|:(?!\W*(?:no|not|none|false|\d+)\b)|(?:because|since|as)\b"
)
_DOUBT = re.compile(
    rf"n['’]t|{_START}(?:no|not|non|never|neither|nor|cannot|unable|whether|if|unless|unclear"
    rf"|unsure|unlikely|hardly|wrong|incorrect|false){_END}"
)
_SENTENCE_END = re.compile(r"[.!?。]\s|\n")
#: How far back a word of doubt is looked for, which keeps the time linear in the text's length.
_REACH = 300


def extracted(cells: pl.Series, pattern: str) -> pl.Series:
    """The first group of each cell's last match, or the whole match; empty if there is none.

    The answers to questions that a model goes on to invent are no matches.
    """
    search = re.compile(pattern)

    def answer(text: str) -> str:
        found = ""
        for match in search.finditer(text):
            if match[0]:  # A pattern such as (\w*) also matches nothing, at the very end.
                found = match[min(search.groups, 1)] or ""
        return found.strip()

    parts = own_parts(cells.unique(), answer)
    answers = {text: answer(part) for text, part in parts.items()}
    return cells.replace_strict(answers, return_dtype=pl.String)


def shortener(naming: Naming) -> Callable[[str], str | None]:
    """A function from an answer to the word that stands for its label.

    An answer that names no label comes back whole, for `--map *=TO`. One that names two, or names
    one without asserting it, as in "this is not neutral", gives None.
    """
    own = {key_of(name) for name in (*naming.known, *naming.mapping)} - {REST}
    mention, label = _mentions(own), cache(naming.label)
    longest = 2 * max(map(len, own), default=0) + 40

    def short(answer: str) -> str | None:
        if len(answer) < longest and naming.is_label(answer):
            return answer
        text = unicodedata.normalize("NFKC", answer).casefold()
        core = bare(text)
        # "Answer: C" is as likely to be the third option as to be short for contradiction.
        if len(core) == 1 and core.isalpha() and core not in own:
            return None if naming.is_label(core) else core
        if 0 < len(core) < longest and naming.is_label(core):
            return core
        found = list(mention.finditer(text))
        if not found:
            return answer[:_REACH]
        if len({label(match[0]) for match in found}) > 1:
            return None
        return next((match[0] for match in found if _is_asserted(match)), None)

    return short


def bare(text: str) -> str:
    """An answer without "Answer:", emphasis, brackets and a full stop."""
    text = text.lstrip(_OPENERS + "\r\n")
    if lead_in := _LEAD_IN.match(text):
        text = text[lead_in.end() :]
    return text.lstrip(_OPENERS + "\r\n").rstrip(_CLOSERS + ".!。\r\n")


def _mentions(words: set[str]) -> re.Pattern[str]:
    """Any label's name. Letters and numbers turn up in every text, so they count only alone."""
    if words & {*label_names.ALIASES.values()} - {NEUTRAL}:
        words = words | label_names.ALIASES.keys()
    long = [word for word in words if len(word) > 1 and number_of(word) is None]
    longest_first = sorted(long, key=lambda word: (-len(word), word))
    spaced = ["[-_ ]?".join(map(re.escape, word)) for word in longest_first]
    return re.compile(f"{_START}(?:{'|'.join(spaced) or '(?!)'}){_END}")


def _is_asserted(mention: re.Match[str]) -> bool:
    text, (start, end) = mention.string, mention.span()
    before = text[max(start - _REACH, 0) : start]
    return bool(
        _BEFORE.search(before.rstrip(_OPENERS)[-20:])
        and _AFTER.match(text[end : end + 40].lstrip(_CLOSERS))
        and not _DOUBT.search(_SENTENCE_END.split(before)[-1])
    )
