"""The files of one corpus share one reading: each settles what another leaves open."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from corpus_stats.corpora.items.keys import IN_WORDS
from corpus_stats.corpora.locating import Part
from corpus_stats.corpora.records import Summary
from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.settings.reading import Reading

T = TypeVar("T")
_NUMBERED = IN_WORDS.keys() - {"label", "letter", "text"}
_File = tuple[Part, Summary]


def read_alike(
    groups: Sequence[Sequence[Part]],
    reading: Reading,
    read: Callable[[dict[int, Reading]], list[tuple[list[Summary], T]]],
) -> list[tuple[list[Summary], T]]:
    """Read each group, and then again any that took its answers for another form than it must.

    `read` is given a reading for each of some groups, by the group's number.
    """
    results = read(dict.fromkeys(range(len(groups)), reading))
    files = [
        list(zip(group, summaries, strict=True))
        for group, (summaries, _) in zip(groups, results, strict=True)
    ]
    everything = [file for group in files for file in group]
    _require_same_column(everything)
    again = {
        number: reading.model_copy(update={"answer_form": form})
        for number, group in enumerate(files)
        for file in group
        if (form := _form(file, everything))
    }
    for number, result in zip(again, read(again) if again else (), strict=True):
        results[number] = result
    return results


def _form(file: _File, everything: list[_File]) -> str | None:
    """The form in which a file must be read again, if any."""
    part, summary = file
    forms = list(summary.answer_forms)
    settled = {next(iter(s.answer_forms)): p for p, s in everything if len(s.answer_forms) == 1}
    if len(forms) == 1:
        if rival := next((f for f in settled if f != forms[0] and {f, *forms} <= _NUMBERED), None):
            raise CorpusStatsError(
                f"The answers of {part.sources[0]} are {IN_WORDS[forms[0]]}, but those of "
                f"{settled[rival].sources[0]} are {IN_WORDS[rival]}. Pass "
                f"{option('answer_form', forms[0])} or {option('answer_form', rival)} for all the "
                "files, or run them as two corpora.",
                flags=["--answer-form"],
            )
        return None if summary.how["answers"] == IN_WORDS[forms[0]] else forms[0]
    if len(shared := [form for form in forms if form in settled]) == 1:
        return shared[0]
    if forms:
        ways = (
            f"{IN_WORDS[form]}" + f" (of its items, {outcome})" * bool(outcome)
            for form, outcome in summary.answer_forms.items()
        )
        raise CorpusStatsError(
            f"{part.sources[0]}: the answers in {summary.roles['label']!r} could be "
            f"{', or '.join(ways)}. Pass {' or '.join(option('answer_form', f) for f in forms)}, "
            f"or make a column of letters with {option('select')}.",
            flags=["--answer-form", "--select"],
        )
    return None


def _require_same_column(everything: list[_File]) -> None:
    """Stop if two files have the same two columns, and each takes another for the label."""
    chosen = {s.roles["label"]: (p, s) for p, s in reversed(everything) if "label" in s.roles}
    for name, (part, summary) in chosen.items():
        for other, (other_part, theirs) in chosen.items():
            if other != name and other in summary.columns and name in theirs.columns:
                flag = "answer_column" if "option" in summary.roles else "label_column"
                raise CorpusStatsError(
                    f"{part.sources[0]} has its labels in {name!r}, but {other_part.sources[0]} in "
                    f"{other!r}, and each has both columns. Pass {option(flag, name)} or "
                    f"{option(flag, other)}.",
                    flags=[f"--{flag.replace('_', '-')}"],
                )
