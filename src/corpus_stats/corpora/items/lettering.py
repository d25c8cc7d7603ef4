"""The letters in front of options: taking them off, and parting a text at them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from string import ascii_lowercase, ascii_uppercase

_NUMBERS = [str(n) for n in range(1, 100)]
#: (A), [A], A), A ), A. and A: in that order. A number's full stop needs a space, unlike 1.5's.
_STYLES = (
    r"\(({})\)",
    r"\[({})\]",
    r"({}) ?\)",
    r"({})(?:\.(?!(?<=\d\.)\S))",
    r"({}):(?!(?<=\d:)\S)",
)
_ALPHABETS = (("[A-Z]", ascii_uppercase), ("[a-z]", ascii_lowercase), ("[0-9]{1,2}", _NUMBERS))
_MARKS = [(s.format(one), keys) for one, keys in _ALPHABETS for s in _STYLES]
_IN_FRONT = [(re.compile(rf" *{mark}[ \t\xa0]?"), keys) for mark, keys in _MARKS]
_ON_LINES = [(re.compile(rf"(?m)^[ \t]*{mark}[ \t\xa0]?"), keys) for mark, keys in _MARKS]
_IN_A_LINE = [(re.compile(rf"(?:^|(?<=[\s,;])){mark}[ \t\xa0]?"), keys) for mark, keys in _MARKS]
_HEADING = re.compile(r"(?i)(?:^|\s)(?:answer )?(?:options|choices):\s*$")
_CUE = re.compile(r"(?i)\s+(?:the )?answer(?: is)?:\s*$")


@dataclass(frozen=True)
class Parted:
    #: What stands before the options.
    question: str
    keys: list[str]
    options: list[str]


def without_letters(options: Sequence[str]) -> Parted | None:
    """None unless every option starts with its own letter, all written in one way."""
    for mark, keys in _IN_FRONT if options else ():
        if (first := mark.match(options[0])) and first[1] == keys[0]:
            found = [match for option in options if (match := mark.match(option))]
            if [match[1] for match in found] == list(keys[: len(options)]) and found[
                len(options) - 1 :
            ]:
                return Parted("", [m[1] for m in found], [m.string[m.end() :] for m in found])
    return None


def parted(text: str, on_lines: bool = False) -> Parted | None:
    """The last run of two or more lettered options in a text, if it has one."""
    text = _CUE.sub("", text)
    for marks in [_ON_LINES] if on_lines else [_ON_LINES, _IN_A_LINE]:
        runs = [run for mark, keys in marks for run in _runs(list(mark.finditer(text)), keys)]
        # A cell of options starts with its first. A question may list statements before them.
        whole = [run for run in runs if not run[0].start() and marks is _IN_A_LINE]
        lettered = [run for run in runs if run[0][1].isalpha()]
        if runs := whole or lettered or runs:
            return _cut(text, max(runs, key=lambda run: run[-1].start()), marks is _ON_LINES)
    return None


def _runs(found: list[re.Match[str]], keys: Sequence[str]) -> Iterator[list[re.Match[str]]]:
    run: list[re.Match[str]] = []
    for match in found:
        if match[1] == keys[0] and (run[1:] or not run or run[0].start()):
            if run[1:]:
                yield run
            run = [match]
        elif run and len(run) < len(keys) and match[1] == keys[len(run)]:
            run.append(match)
    if run[1:]:
        yield run


def _cut(text: str, run: list[re.Match[str]], on_lines: bool) -> Parted:
    ends = [match.start() for match in run[1:]] + [len(text)]
    options = [text[match.end() : end] for match, end in zip(run, ends, strict=True)]
    question = _HEADING.sub("", text[: run[0].start()]).rstrip()
    if on_lines:
        options = [option.rstrip("\r\n") for option in options]
    else:
        options = [option.rstrip() for option in options]
        if {option[-1:] for option in options[:-1]} in ({","}, {";"}):
            options[:-1] = [option[:-1].rstrip() for option in options[:-1]]
    # Lines after options of one line each are an instruction, and would make the last the longest.
    if "\n" in options[-1] and not any("\n" in option for option in options[:-1]):
        last, _, after = options[-1].partition("\n")
        options[-1], question = last.rstrip("\r"), f"{question}\n{after.strip()}".strip()
    return Parted(question, [match[1] for match in run], options)
