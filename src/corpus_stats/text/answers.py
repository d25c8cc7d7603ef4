"""The final answer in a text, and whether it is one of a question's references."""

import re
import unicodedata
from collections.abc import Sequence
from fractions import Fraction

_NUMBER = re.compile(
    r"(?:(?<![\w)%])-[$€£]?)?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?<![\w.])(?=\.\d))(?:\.\d+)?(?:/[1-9]\d*)?"
)
_BOXED = re.compile(r"\\boxed\s*\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}")
_STATED = re.compile(
    r"(?im)^[ \t]*####(?!#)[ \t]*(?=[-$€£]*\.?\d|\S+[ \t]*$)|^[ \t]*A:"
    r"|\b(?:final )?answer(?: is\b|\**[ \t]*:)[ \t:*]*"
)
_FRACTION = re.compile(r"\\[dt]?frac\s*\{(\d+)\}\s*\{(\d+)\}")
_ARTICLES = re.compile(r"\b(a|an|the)\b")
#: A number of more digits than this is a model's runaway, and is not worth the arithmetic.
_MOST_DIGITS = 300


def stated(text: str) -> str | None:
    """What the text's last box holds, or else the rest of the line after its last “Answer:”."""
    if boxed := _BOXED.findall(text):
        return str(boxed[-1]).strip()
    rests = (text[found.end() :].strip() for found in reversed(list(_STATED.finditer(text))))
    return next((rest.partition("\n")[0].strip() for rest in rests if rest), None)


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("⁄", "/")
    return _FRACTION.sub(r"\1/\2", text).replace("{,}", ",").replace("\\$", "$").replace("\\%", "%")


def _spelt(found: str) -> str:
    """One spelling for each value: 1,000.0 is 1000, and 1/2 is 0.5."""
    top, _, bottom = re.sub("[,$€£]", "", found)[:_MOST_DIGITS].partition("/")
    value = Fraction(top.rstrip(".")) / int(bottom or 1)
    return str(value) if value.denominator == 1 else f"{float(value):.10g}"


def numbers(text: str) -> list[str]:
    return [_spelt(found) for found in _NUMBER.findall(_plain(text)) if found.strip("-$€£")]


def as_number(text: str) -> str | None:
    """The value of a text that is one number, but for a currency or a percent sign."""
    bare = _plain(text).strip().strip("$€£% ").removesuffix(".")
    return _spelt(bare) if re.search(r"\d", bare) and _NUMBER.fullmatch(bare) else None


def normalised(text: str) -> str:
    """As SQuAD compares answers: without letter case, punctuation, articles and extra space."""
    kept = "".join(
        c for c in _plain(text).casefold() if not unicodedata.category(c).startswith("P")
    )
    # An answer such as "A" or "?" is nothing but what would be taken off.
    return " ".join(_ARTICLES.sub(" ", kept).split() or kept.split() or text.split())


def graded(reply: str, references: Sequence[str]) -> tuple[str | None, bool]:
    """The reply's answer, or None if it gives none; and whether that is a reference.

    Where every reference is a number, the answer is the final number. Otherwise it is the text.
    """
    said, values = stated(reply), [as_number(reference) for reference in references]
    if values and all(values):
        # A stated answer may end a sum, and may be followed by its reason.
        own = numbers(said.rpartition("=")[2])[:1] if said else []
        answer = next(iter(own or numbers(reply)[-1:]), None)
        return answer, answer in values
    known = {normalised(reference) for reference in references}
    if (whole := normalised(reply)) in known:
        return whole, True
    answer = normalised(said) if said else whole
    return answer or None, answer in known or bool(
        as_number(said or reply) in {*filter(None, values)}
    )
