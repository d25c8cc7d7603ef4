"""The shape of a file's items, from the names that benchmarks use or from the user's flags."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from string import ascii_lowercase

import polars as pl

from corpus_stats.corpora.cells import unpacked
from corpus_stats.corpora.items.shapes import Shape
from corpus_stats.formats import columns

# Names are folded, and the first that a file has is taken. COPA's `question` is cause or effect.
_QUESTIONS = (
    *("premise", "p", "stem", "startphrase", "question", "questiontext", "prompt", "instruction"),
    *("query", "goal", "ctx", "input", "inputs", "problem", "sentence", "context", "text"),
    *("conversations", "messages"),
)
PASSAGES = ("context", "article", "passage", "paragraph", "story")
_LISTS = (
    *("choices", "options", "endings", "candidates", "alternatives", "answerchoices"),
    *("mc1targets", "mc0targets", "mc2targets", "targetscores", "multiplechoicetargets"),
)
_STEMS = (
    *("option", "choice", "answer", "ans", "ending", "alternative", "sol", "solution", "output"),
    *("response", "completion", "candidate", "conversation", "opt", "op", "a", ""),
)
_ANSWERS = (
    *("answerkey", "answeridx", "answerindex", "answer", "label", "mostplausiblealternative"),
    *("correctanswer", "correctoption", "correct", "goldlabel", "gold", "target", "cop"),
    *("winner", "preferred", "preference", "labels", "key", "solution"),
)
_RIGHT_AND_WRONG = (
    (r"(text|response)?chosen(response|text)?", r"(text|response)?rejected(response|text)?"),
    (r"chosen(content|value)", r"rejected(content|value)"),
    ("bestanswer", "bestincorrectanswer"),
    ("(correct|right)answer", r"(distractor|(incorrect|wrong)answer)(s|\d*)"),
    ("responsej", "responsek"),
)
_SAMPLE_ROWS = 200


def shape_of(
    frame: pl.DataFrame,
    named: bool = True,
    question: str | None = None,
    options: Sequence[str] = (),
    answer: str | None = None,
) -> Shape | None:
    """The last three are columns that the user named. None if the rows do not look like items."""
    frame = frame.head(_SAMPLE_ROWS)
    names = [name for name in frame.columns if name not in (question, answer)]
    if options:
        right = answer if answer in options else None
        fixed = _right_and_wrong(options)
        if right or (fixed and len(fixed.options) == len(options) and not answer):
            ordered = sorted(options, key=lambda name: name != (right or fixed.options[0]))  # type: ignore[union-attr]
            shape: Shape | None = Shape((), tuple(ordered), first_is_right=True)
        else:
            shape = Shape((), tuple(options), beside=_beside(names, options[0]))
    elif named:
        shape = _listed(frame, names) or _right_and_wrong(names) or _numbered(names)
    else:
        return _without_header(frame)
    if shape is None:
        return None
    free = [name for name in names if name not in shape.columns]
    shape = replace(shape, question=(question,) if question else _question(free, named))
    if not (shape.question or shape.first_is_right or options or answer or shape.options[1:] == ()):
        return None  # Columns such as a and b are as likely to be the two texts of a pair.
    if shape.first_is_right:
        return shape
    free = [name for name in free if name not in shape.question and "targets." not in name]
    return replace(shape, answer=answer or columns.find(free, _ANSWERS))


def _question(free: list[str], named: bool) -> tuple[str, ...]:
    if not named:
        return tuple(free[:1])
    if not (asked := columns.find(free, _QUESTIONS)):
        return ()
    rest = [name for name in free if name != asked]
    given = columns.find(rest, ["input"]) if columns.fold(asked) == "instruction" else None
    return tuple(filter(None, (columns.find(rest, PASSAGES), asked, given)))


def under(names: Sequence[str], parent: str) -> list[str]:
    """The columns that hold an object's options: its list of texts, or else all its members."""
    members = [name for name in names if columns.fold(name.rpartition(".")[0]) == parent]
    return [texts] if (texts := columns.find(members, ("text", "choices"))) else members


def _listed(frame: pl.DataFrame, names: list[str]) -> Shape | None:
    for usual in _LISTS:
        found = [name] if (name := columns.find(names, [usual])) else under(names, usual)
        if found[1:]:
            return Shape((), tuple(found))
        cells = [unpacked(cell) for name in found for cell in frame[name] if cell]
        if sum(isinstance(cell, list | dict) for cell in cells) * 2 > len(cells):
            return Shape((), tuple(found), beside=_beside(names, found[0]))
    return None


def _beside(names: list[str], options: str) -> str | None:
    """Hugging Face keeps `choices.label` beside `choices.text`."""
    parent, dot, own = options.rpartition(".")
    wanted = (f"{parent}.label", f"{parent}.labels") if dot else ()
    return next((name for name in wanted if name in names and own in ("text", "choices")), None)


def _right_and_wrong(names: Sequence[str]) -> Shape | None:
    for patterns in _RIGHT_AND_WRONG:
        right, wrong = ([n for n in names if re.fullmatch(p, columns.fold(n))] for p in patterns)
        if right and wrong:
            return Shape((), (right[0], *wrong[: 1 if right[1:] else None]), first_is_right=True)
    return None


def _numbered(names: list[str]) -> Shape | None:
    """A run such as option_a, option_b or ending0, ending1."""
    folded = {columns.fold(name.rpartition(".")[2]): name for name in reversed(names)}
    for stem in _STEMS:
        numbers = (map(str, range(start, 100)) for start in (0, 1) if stem)
        for suffixes in (*numbers, ascii_lowercase):
            run = list(takewhile(folded.__contains__, (stem + suffix for suffix in suffixes)))
            if run[1:]:
                return Shape((), tuple(folded[name] for name in run))
    return None


def _without_header(frame: pl.DataFrame) -> Shape | None:
    """MMLU's files: the question, each option, and the right one's letter."""
    if not 4 <= frame.width <= 28:
        return None
    question, *options, answer = frame.columns
    letters = frame[answer].str.strip_chars().str.to_lowercase()
    lettered = letters.is_in(list(ascii_lowercase[: len(options)])).sum()
    asked = frame[question].str.contains(r"\S\s+\S|\p{Han}").sum()
    if lettered >= 0.9 * len(frame) and asked * 2 > len(frame):
        return Shape((question,), tuple(options), answer)
    return None
