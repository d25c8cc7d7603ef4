"""The shape of a file's items, from the names that benchmarks use or from the user's flags."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from os.path import commonprefix
from string import ascii_lowercase

import polars as pl

from corpus_stats.corpora.cells import unpacked
from corpus_stats.corpora.items import answers, dialogues, habits, lettering
from corpus_stats.corpora.items.shapes import Shape, mark
from corpus_stats.formats import columns

# Names are folded, and the first that a file has is taken. COPA's `question` is cause or effect.
_QUESTIONS = (
    *("premise", "p", "stem", "startphrase", "question", "questiontext", "prompt", "instruction"),
    *("query", "goal", "ctx", "input", "inputs", "problem", "sentence", "context", "text"),
    *("conversations", "messages", "history"),
)
PASSAGES = ("context", "article", "passage", "paragraph", "story")
_LISTS = (
    *("choices", "options", "endings", "candidates", "alternatives", "answerchoices"),
    *("mc1targets", "mc0targets", "mc2targets", "targetscores", "multiplechoicetargets"),
)
_STEMS = (
    *("option", "choice", "answer", "ans", "ending", "alternative", "sol", "solution", "output"),
    *("response", "completion", "candidate", "conversation", "humanref", "opt", "op", "a", ""),
)
ANSWERS = (
    *("answerkey", "answeridx", "answerindex", "answer", "label", "mostplausiblealternative"),
    *("correctanswer", "correctoption", "correct", "goldlabel", "gold", "target", "cop"),
    *("winner", "preferred", "preference", "labels", "key", "solution", "overallpreference"),
)
_WINNERS = (
    r"(winner|win|won|preferred|iscorrect|correct)(model|response|option|answer|output)?{}",
    r"(model|response|option|answer|output)?{}(wins?|won|preferred|iscorrect|correct)",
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
    names = [name for name in frame.columns if name not in (question, answer)]
    filled, sample = columns.filled(frame, names), frame.head(_SAMPLE_ROWS)
    if options:
        right = answer if answer in options else None
        fixed = _right_and_wrong(options)
        if right or (fixed and len(fixed.options) == len(options) and not answer):
            ordered = sorted(options, key=lambda name: name != (right or fixed.options[0]))  # type: ignore[union-attr]
            shape: Shape | None = Shape((), tuple(ordered), first_is_right=True)
        else:
            written = not options[1:] and _is_written_out(sample[options[0]])
            shape = Shape(
                (), tuple(options), beside=_beside(names, options[0]), written_out=written
            )
    elif named:
        plain = [n for n in names if "." not in n or columns.fold(n.partition(".")[0]) in _LISTS]
        found = (
            _listed(sample, [n for n in own if n in filled])
            or _right_and_wrong(own)
            or _numbered(own)
            for own in (plain, names)
        )
        shape = next(filter(None, found), None)
    elif shape := _without_header(sample):
        return habits.with_habits(shape, frame)
    if shape is None:
        shape = _in_question(sample, filled, question, answer) if named or question else None
        return shape and habits.with_habits(shape, frame)
    free = [name for name in filled if name not in shape.columns]
    shape = replace(shape, question=(question,) if question else _question(free, named))
    is_asked = shape.question or dialogues.is_chat(unpacked(sample[shape.options[0]][0]))
    if not (is_asked or shape.first_is_right or options or answer or shape.options[1:] == ()):
        return None  # Columns such as a and b are as likely to be the two texts of a pair.
    if not shape.first_is_right:
        answer = answer or next(iter(answer_columns(free, shape)), None)
        shape = replace(shape, answer=answer, winners=() if answer else _winners(sample, shape))
    return habits.with_habits(shape, frame)


def answer_columns(names: Sequence[str], shape: Shape) -> list[str]:
    """The columns whose names say that they could hold the answers."""
    taken = (*shape.question, *shape.options, shape.beside)
    return columns.every([n for n in names if n not in taken and "targets." not in n], ANSWERS)


def option_lists(frame: pl.DataFrame) -> list[str]:
    """The columns whose names and cells say that they could hold all of an item's options."""
    plain = [name for name in columns.filled(frame, frame.columns) if "." not in name]
    named = columns.every(plain, [name for name in _LISTS if "target" not in name])
    return [name for name in named if _listed(frame.head(_SAMPLE_ROWS), [name])]


def suffixes(shape: Shape) -> list[str]:
    """What tells the columns of the options apart, such as a and b, or 1 and 2."""
    names = [columns.fold(name) for name in shape.options]
    return [name.removeprefix(commonprefix(names)) for name in names]  # noqa: RUF071


def _winners(frame: pl.DataFrame, shape: Shape) -> tuple[str, ...]:
    """A column of 0 and 1 for each option, such as winner_model_a and winner_model_b."""
    marks = {
        columns.fold(cells.name): cells.name
        for cells in frame
        if cells.name not in shape.columns
        and sum(mark(cell) is None for cell in cells if cell) * 2 < len(cells)
    }
    for pattern in _WINNERS if shape.options[1:] else ():
        found = [
            next((name for key, name in marks.items() if re.fullmatch(wanted, key)), None)
            for wanted in (pattern.format(re.escape(end)) for end in (*suffixes(shape), "tie"))
        ]
        if all(found[:-1]):
            return tuple(filter(None, found))
    return ()


def _is_written_out(cells: pl.Series) -> bool:
    texts = [cell for cell in cells if cell and isinstance(unpacked(cell), str)]
    found = map(lettering.parted, texts)
    return sum(bool(own and not own.question) for own in found) * 2 > len(cells)


def _in_question(
    frame: pl.DataFrame, names: list[str], question: str | None, answer: str | None
) -> Shape | None:
    """Options that are written into the question. Answers that name them show that they are so."""
    asked = (question,) if question else _question(names, named=True)
    if not asked or frame[asked[-1]].str.contains(r"[Bb2] ?[).:\]]").sum() * 2 <= len(frame):
        return None
    shape = Shape(asked, (), written_out=True)
    shape = replace(shape, answer=answer or next(iter(answer_columns(names, shape)), None))
    items = [item for item in habits.read(shape, frame) if any(map(str.strip, item.options))]
    if shape.answer:
        # A list of steps has numbers too, and so do the classes of a text that holds one.
        forms = ["letter", "text"]
        if question or answer or sum(i.keys[0].isalpha() for i in items) >= 0.9 * len(frame):
            forms += ["from-0", "from-1"]
        fits = sum(
            any(answers.positions(form, i.answer, i.options, i.keys) for form in forms)
            for i in items
        )
        return shape if fits * 2 > len(frame) else None
    found = (lettering.parted(text or "", on_lines=True) for text in frame[asked[-1]])
    fits = sum(bool(own and own.keys[0].isalpha() and all(own.options)) for own in found)
    return shape if fits >= 0.9 * len(frame) else None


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
        if found and _is_written_out(frame[found[0]]):
            return Shape((), tuple(found), written_out=True)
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
        for ends in (*numbers, ascii_lowercase):
            run = list(takewhile(folded.__contains__, (stem + end for end in ends)))
            if run[1:]:
                return Shape((), tuple(folded[name] for name in run))
    return None


def _without_header(frame: pl.DataFrame) -> Shape | None:
    """MMLU's files: the question, each option, and the right one's letter."""
    if not columns.filled(frame, frame.columns[-1:]):  # A separator ends each line.
        frame = frame[frame.columns[:-1]]
    if not 4 <= frame.width <= 28:
        return None
    question, *options, answer = frame.columns
    letters = frame[answer].str.strip_chars().str.to_lowercase()
    lettered = letters.is_in(list(ascii_lowercase[: len(options)])).sum()
    asked = frame[question].str.contains(r"\S\s+\S|\p{Han}").sum()
    if lettered >= 0.9 * len(frame) and asked * 2 > len(frame):
        return Shape((question,), tuple(options), answer)
    return None
