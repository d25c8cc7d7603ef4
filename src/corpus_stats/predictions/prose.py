"""The option that a reply in prose chooses. A reply that leaves any doubt is not guessed at."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from corpus_stats.corpora.items.answers import plain
from corpus_stats.predictions.answers import bare
from corpus_stats.predictions.replies import first_turn, spoken

_OPEN = r"(?:[*_`\"'“‘$(\[{ \t]|\\[(\[]|\\(?:text|math)(?:bf|rm)?\{|\\boxed\{){0,12}+"
_CLOSE = r"(?:[*_`\"'”’$)\]}]|\\[)\]]){0,12}+"
_LETTER = rf"(?P<open>{_OPEN})(?P<letter>[A-Za-z])(?![^\W_]|['’]\w)(?P<close>{_CLOSE})"
_OPTION = r"(?i:(?:option|choice|letter) )"
_LEAD = (
    r"(?i:\b(?:answer|(?:correct|right|best|final|my) (?:option|choice|letter)|verdict)\b"
    r"(?: (?:here|to (?:this|the) question))?[*_\"' ]{0,6}"
    r"(?:(?:is|would be|should be|must be)\b:?|[:=：])"
    r"(?: (?:therefore|thus|then|clearly|most likely|likely|probably))?"
    r"|\bI(?: would| will|['’]d|['’]ll)? (?:choose|pick|select|go with)\b|<answer>)"
)
_STATED = re.compile(rf"{_LEAD}[*_\s]{{0,12}}+{_OPTION}?{_LETTER}")
_BOXED = re.compile(rf"\\boxed\{{{_LETTER}")
_PRAISED = re.compile(
    rf"(?:{_OPTION}|(?<!\S)(?=\**\()){_LETTER}(?= is (?:the )?(?:correct|right|best)\b)"
)
_OPENING = re.compile(rf"\A\s*{_OPTION}?{_LETTER}")
_ALONE = re.compile(rf"(?m)^{_LETTER}(?=\.?\s*\Z)")
#: What may follow a letter that stands bare. "A baker" and "B cells" name no option.
_ENDS = re.compile(r"[ \t]*(?:\Z|[\r\n,;:!(<—–。]|\.(?!\w)|- |(?:because|since|as|which)\b)")
_ANOTHER = re.compile(
    rf"[ \t]*(?:,? ?(?:or|and)\b|[,/&]) ?{_OPTION}?{_OPEN}[A-Z]{_CLOSE}"
    r"(?:\s*(?:\Z|[,.;/\n])| (?:or|and|are)\b)"
)
_DENIED = re.compile(r"(?i)[ \t]*\?|[ \t,.:]*(?:which )?is (?:not|wrong|incorrect)\b")
_DOUBT = re.compile(
    r"(?i)(?:n['’]t|\b(?:not|never|cannot|whether|if|unless|wrong|incorrect|unsure|suppose|assume))\b"
    r"[^.!?,;:\n]*\Z"
)
#: The rest of a letter's line, where that rejects the option.
_REJECTED = re.compile(
    r"(?i)(?:[-–—:(]|\b(?:this|it|that|one) is) ?(?:wrong|incorrect|not correct)\W*\Z"
)
_RETRACTED = re.compile(
    r"(?s)\b(?i:wait|actually|correction|on second thought|on reflection|I was wrong|my mistake)\b"
    rf".{{0,200}}?\b(?i:be|is|it['’]s|meant?|to|with) {_OPTION}?"
    rf"{_OPEN}(?P<letter>[A-Z]){_CLOSE}(?![^\W_]| [a-z])"
)
_STEP = re.compile(r"(?<!\S)\(?(?:[Bb]|II)[).:] ")
_LIST = re.compile(r"(?m)^[ \t*-]*\(?A[).:].*\n(?:.*\n){0,8}?[ \t*-]*\(?B[).:]")


@dataclass(frozen=True)
class _Statement:
    place: int
    start: int
    #: Whether it is given as the last word, and so overrules those before it.
    final: bool


def chosen(reply: str, options: Sequence[str]) -> int | None:
    """The position of the option that a reply gives as its answer to its own question."""
    text = first_turn(spoken(reply)).rstrip()
    said = sorted(_statements(text, options), key=lambda statement: statement.start)
    if not said:
        return _by_its_text(text, options)
    if len({statement.place for statement in said}) > 1 and not said[-1].final:
        return None
    later = _RETRACTED.search(text, said[-1].start)
    if later and ord(later["letter"]) - ord("A") != said[-1].place:
        return None
    return said[-1].place if 0 <= said[-1].place < len(options) else None


def _statements(text: str, options: Sequence[str]) -> Iterator[_Statement]:
    last_line = text.rfind("\n") + 1
    for pattern in (_STATED, _BOXED, _PRAISED, _OPENING, _ALONE):
        for found in pattern.finditer(text):
            before, after = (
                text[max(found.start() - 80, 0) : found.start()],
                text[found.end() :][:600],
            )
            letter, closed = found["letter"], bool(found["close"].strip("'’"))
            if letter.islower() and after.strip(". ") and not (closed and _ENDS.match(after)):
                continue
            if pattern is _BOXED and not closed:
                continue
            if not (closed or pattern is _PRAISED or _ENDS.match(after)):
                continue
            if pattern is _OPENING and not _opens_with_answer(text, found, options):
                continue
            if _DENIED.match(after) or (pattern in (_STATED, _PRAISED) and _DOUBT.search(before)):
                continue
            place = ord(letter.upper()) - ord("A")
            own = options[place] if place < len(options) else ""
            if _REJECTED.search(after.partition("\n")[0]) and not _REJECTED.search(f"-{own}"):
                continue
            if _ANOTHER.match(after) or _names_another(after, place, options):
                place = -1
            labelled = found.start() >= last_line and not before.rpartition("\n")[2].strip("*# ")
            final = "final" in (before[-12:] + found[0]).lower() or (
                pattern is _STATED and labelled
            )
            yield _Statement(place, found.start("letter"), final or pattern is _BOXED)


def _opens_with_answer(text: str, found: re.Match[str], options: Sequence[str]) -> bool:
    """Not so a reply that goes through every option, or opens with "E. coli" or "$A$ is a set"."""
    after, place = text[found.end() :], ord(found["letter"].upper()) - ord("A")
    if _LIST.match(text.lstrip()):
        return False
    rest = after.lstrip(".:) \t")
    if (
        place < len(options)
        and options[place].strip()
        and plain(rest).startswith(bare(plain(options[place])))
    ):
        return True
    if found["close"].strip("*_$") or after.startswith((".", ":")):
        # The letter may number the first step of a longer reply.
        numbered = _STEP.search(rest) or _STATED.search(rest) or len(rest.partition("\n")[0]) > 300
        if rest[:1].strip() and (numbered or (after.startswith(".") and rest[0].islower())):
            return False
    return bool(_ENDS.match(after)) or ")" in found["close"]


def _names_another(after: str, place: int, options: Sequence[str]) -> bool:
    """Whether a letter is followed by the text of an option that has another letter."""
    if not (rest := bare(plain(after.partition("\n")[0].lstrip(".:) ")))):
        return False
    named = [n for n, option in enumerate(options) if bare(plain(option)) == rest]
    return bool(named) and place not in named


def _by_its_text(text: str, options: Sequence[str]) -> int | None:
    """A last sentence such as "The answer is banana."."""
    leads = [*re.finditer(_LEAD, text)]
    if not leads or _DOUBT.search(text[max(leads[-1].start() - 80, 0) : leads[-1].start()]):
        return None
    rest = bare(plain(text[leads[-1].end() :]))
    named = [n for n, option in enumerate(options) if rest and bare(plain(option)) == rest]
    return named[0] if len(named) == 1 else None
