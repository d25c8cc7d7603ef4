"""The final answer in a text, and whether it is one of a question's references."""

import re
import unicodedata
from collections.abc import Sequence
from fractions import Fraction

_NUMBER = re.compile(
    r"(?:(?<![\w)%])-[$€£]?)?(?:(?<![\d.])\d{1,3}(?:[, ]\d{3})+(?!\d)|\d+|(?<![\w.])(?=\.\d))"
    r"(?:\.\d+)?(?:/[1-9]\d*)?"
)
#: The power of a unit, as in m^2 and cm³, is no number of the answer's.
_POWER_OF_A_UNIT = re.compile(r"(?<=[a-z}])(?:\^\{?-?\d\}?|[²³])")
_IS_ALGEBRA = re.compile(r"\d\s*(?:\^(?!\{?\\circ)|\\?sqrt|√|\\pi|π)|(?:sqrt|√)\W{0,2}\d")
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
#: Marks that are part of a number, as in 2.5, 3:30 and -5; and a digit that touches a letter.
_IN_A_NUMBER = re.compile(r"((?<=\d)[.:/-](?=\d)|(?<!\w)[-.](?=\d))")
_AT_A_UNIT = re.compile(r"(?<=\d)(?=[^\W\d_])")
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
    text = unicodedata.normalize("NFKC", text).replace("⁄", "/").replace("\\,", " ")
    text = re.sub("[−–]", "-", text)
    return _FRACTION.sub(r"\1/\2", text).replace("{,}", ",").replace("\\$", "$").replace("\\%", "%")


def _spelt(found: str) -> str:
    """One spelling for each value: 1,000.0 is 1000, and 1/2 is 0.5."""
    if found.isascii() and found.isdecimal():
        return found[:_MOST_DIGITS].lstrip("0") or "0"
    top, _, bottom = re.sub("[, $€£]", "", found)[:_MOST_DIGITS].partition("/")
    value = Fraction(top.rstrip(".")) / int(bottom or 1)
    return str(value) if value.denominator == 1 else f"{float(value):.10g}"


def numbers(text: str) -> list[str]:
    return [
        _spelt(found)
        for found in _NUMBER.findall(_plain(_POWER_OF_A_UNIT.sub("", text)))
        if found.strip("-$€£")
    ]


def as_number(text: str) -> str | None:
    """The value of a text that is one number, but for a currency or a percent sign."""
    bare = _plain(text).strip().strip("$€£% ").removesuffix(".")
    return _spelt(bare) if re.search(r"\d", bare) and _NUMBER.fullmatch(bare) else None


def normalised(text: str) -> str:
    """As SQuAD compares answers: without letter case, punctuation, articles and extra space.

    Unlike there, a number keeps its sign and its point, so that 25 km is not 2.5 km.
    """
    pieces = _IN_A_NUMBER.split(_AT_A_UNIT.sub(" ", _plain(text).casefold()))
    pieces[::2] = (
        "".join(c for c in piece if not unicodedata.category(c).startswith("P"))
        for piece in pieces[::2]
    )
    kept = "".join(pieces)
    # An answer such as "A" or "?" is nothing but what would be taken off.
    return " ".join(_ARTICLES.sub(" ", kept).split() or kept.split() or text.split())


def canonical(reference: str) -> str:
    """The form in which `graded` gives an answer that equals this reference."""
    return as_number(reference) or normalised(reference)


def holds(text: str, references: Sequence[str]) -> bool:
    """Whether a reference stands in a text, as a whole number or as whole words."""
    return any(
        value in numbers(text)
        if (value := as_number(reference))
        else f" {normalised(reference)} " in f" {normalised(text)} "
        for reference in filter(None, references)
    )


def _final_number(reply: str, values: Sequence[str | None]) -> str | None:
    # A stated answer may end a sum, and may be followed by its reason.
    said = (stated(reply) or "").rpartition("=")[2].strip()
    if _IS_ALGEBRA.search(said):
        return said
    own = [] if re.match(r"(?i)not\b", said) else numbers(said)[:1]
    answer = next(iter(own or numbers(reply)[-1:]), None)
    # A question may ask for the millions, or for the whole number.
    scale = re.findall(rf"(?i)\d ({'|'.join(_SCALES)})", said if own else reply[-40:])
    if answer and scale and answer not in values and "e" not in answer:
        return _spelt(str(Fraction(answer) * _SCALES[scale[-1].lower()]))
    return answer


def graded(reply: str, references: Sequence[str]) -> tuple[str | None, bool]:
    """The reply's answer, or None if it gives none; and whether that is a reference.

    Where every reference is a number, the answer is the final number. Otherwise it is the text.
    """
    values = [as_number(reference) for reference in references]
    if values and all(values):
        answer = _final_number(reply, values)
        return answer, answer in values
    known, said = {normalised(reference) for reference in references}, stated(reply)
    if (whole := normalised(reply)) in known:
        return whole, True
    answer = normalised(said) if said else whole
    return answer or None, answer in known or as_number(said or reply) in {*filter(None, values)}
