"""Which columns of a predictions file hold a model's choices or its scores for the options."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any

import polars as pl

from corpus_stats.corpora.cells import unpacked
from corpus_stats.corpora.logs.sample import Sample
from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.formats import columns
from corpus_stats.formats.table import Table, numbers
from corpus_stats.predictions import prose
from corpus_stats.predictions.cells import first_filled

_CHOICES = (*columns.PREDICTED, "predictedanswer", "modelanswer", "choice", "verdict", "pick")
_LISTS = (*columns.VECTORS, "rewards", "logprobs", "loglikelihoods", "optionscores")
_SCORE = r"(score|reward|logit|logprob|prob|probability|ll|p)s?"
_SWAPPED = re.compile(r".*(swapped|reversed)(asshown)?")
_REPLIES = (
    "response",
    "output",
    "completion",
    "generation",
    "generatedtext",
    "modeloutput",
    "modelresponse",
    "reply",
)


@dataclass(frozen=True)
class Outputs:
    """For each row, an answer as text or a score for each option."""

    columns: list[str]
    answers: list[str] | None = None
    scores: list[list[float]] | None = None
    #: A judge's answers to the options in reverse order.
    swapped: list[str] | None = None
    #: Whether those name an option by the place in which the judge saw it.
    as_shown: bool = False
    note: str | None = None


def of_samples(samples: list[Sample], docs: Table, as_written: bool) -> Outputs:
    if all(sample.scores is None for sample in samples):
        replies = [(not as_written and sample.letters) or sample.reply or "" for sample in samples]
        return Outputs([], replies)
    for row, sample in enumerate(samples):
        if sample.scores is None:
            raise docs.error(
                row, "it has a reply, and other rows have scores. Join each task as a model."
            )
    return Outputs([], scores=[sample.scores or [] for sample in samples])


def named(table: Table, given: str | None) -> Outputs | None:
    """What a flag or the columns' names point to."""
    names = table.frame.columns
    if given:
        return of_column(table, columns.chosen(names, given, "--prediction-column", table.name))
    if "results" in names and "swap = True" in first_filled(table.frame["results"]):
        return _from_llmbar(table)
    for usual in (_CHOICES, _LISTS):
        if found := columns.every(columns.filled(table.frame, names), usual):
            return _without_rival(table, [of_column(table, name) for name in found])
    folded = {columns.fold(name): name for name in names}
    for suffixes in (("chosen", "rejected"), "0123456789", "123456789", ascii_lowercase):
        run = []
        for suffix in suffixes:
            pattern = rf"{_SCORE}(option)?{suffix}|{suffix}{_SCORE}"
            if not (own := [name for key, name in folded.items() if re.fullmatch(pattern, key)]):
                break
            run.append(own[0])
        if run[1:]:
            return _of_columns(table, run)
    return None


def _without_rival(table: Table, found: list[Outputs]) -> Outputs:
    """Logits and probabilities, or a letter and a position, are one answer."""

    def picks(own: Outputs) -> list[str]:
        if own.scores is None:
            return [answer.strip().casefold() for answer in own.answers or ()]
        return [str(scores.index(max(scores))) if scores else "" for scores in own.scores]

    first = picks(found[0])
    for other in map(picks, found[1:]):
        both = {*zip(first, other, strict=True)}
        renamed = len(both) == len({*first}) == len({*other}) and not {*first} & {*other} - {""}
        if other != first and not renamed:
            raise CorpusStatsError(
                f"{table.name} has different answers in "
                f"{listing(own.columns[0] for own in found)}. Choose one with "
                f"{option('prediction_column')}.",
                flags=["--prediction-column"],
            )
    return found[0]


def guesses(table: Table, found: Outputs, rows: Iterable[tuple[int, list[str]]]) -> str | None:
    """Some scripts fill in a random letter where a reply names no option."""
    free = [name for name in table.frame.columns if name not in found.columns]
    if not (found.answers and found.columns and (name := columns.find(free, _REPLIES))):
        return None
    replies = table.frame[name].to_list()
    filled = [(row, options) for row, options in rows if found.answers[row].strip()]
    count = sum(prose.chosen(replies[row], options) is None for row, options in filled)
    if not 0 < 2 * count < len(filled):
        return None
    return (
        f"{found.columns[0]!r} has an answer in {count:,} rows whose {name!r} plainly names none, "
        f"so a script may have guessed them. --prediction-column {name} reads the replies "
        "themselves."
    )


def remaining(table: Table, taken: Sequence[str]) -> Outputs:
    """The only column that says nothing about the item, or several that hold nothing but scores."""
    free = [name for name in table.frame.columns if name not in taken]
    free = columns.filled(table.frame, free) or free
    plain = [name for name in free if not _SWAPPED.fullmatch(columns.fold(name))]
    # A reply is the answer where the other columns only say which one is right.
    if replies := columns.every(plain, _REPLIES):
        plain = [name for name in plain if columns.fold(name) not in columns.GOLD] or replies
    if len(plain) == 1:
        return of_column(table, plain[0])
    if free and all(
        table.frame[name].str.contains(r"^\s*(-?\d*[.,]\d.*)?$").all() for name in free
    ):
        return _of_columns(table, free)
    raise CorpusStatsError(
        f"{table.name}: cannot tell which column holds the model's answers. Give "
        f"{option('prediction_column')} one of {listing(free or table.frame.columns)}.",
        flags=["--prediction-column"],
    )


def of_column(table: Table, name: str) -> Outputs:
    cells = table.frame[name].to_list()
    if isinstance(first := unpacked(first_filled(table.frame[name])), list) and first[1:]:
        scores = [
            _floats(table, row, unpacked(cell.strip() or "[]")) for row, cell in enumerate(cells)
        ]
        return Outputs([name], scores=scores)
    others = [n for n in table.frame.columns if n != name and _SWAPPED.fullmatch(columns.fold(n))]
    own = [other for other in others if columns.fold(other).startswith(columns.fold(name))]
    if not (others := own or (others if len(others) == 1 else [])):
        return Outputs([name], cells)
    as_shown = columns.fold(others[0]).endswith("asshown")
    note = f"{others[0]!r} holds the verdicts in reverse order, and names each option by its place "
    note += "as shown." if as_shown else "in the corpus."
    swapped = table.frame[others[0]].to_list()
    return Outputs([name, others[0]], cells, swapped=swapped, as_shown=as_shown, note=note)


def _of_columns(table: Table, names: list[str]) -> Outputs:
    rows = enumerate(table.frame[names].iter_rows())
    scores = [_floats(table, row, [cell for cell in cells if cell.strip()]) for row, cells in rows]
    return Outputs(names, scores=scores)


def _floats(table: Table, row: int, cells: Any) -> list[float]:
    try:
        found = [float(str(cell).replace(",", ".").replace("−", "-")) for cell in cells]
    except ValueError:
        found = [float("nan")]
    if not isinstance(cells, list) or any(value != value for value in found):
        raise table.error(row, "this is not a number for each option. Correct it.")
    return found


def _from_llmbar(table: Table) -> Outputs:
    verdicts: dict[bool, list[str]] = {False: [], True: []}
    for row, cell in enumerate(table.frame["results"]):
        for swapped, found in verdicts.items():
            try:
                found.append(str(unpacked(cell)[0][f"swap = {swapped}"]["winner"] or ""))
            except (LookupError, TypeError):
                raise table.error(row, "it lacks a winner for one of the two orders.") from None
    note = "Read as LLMBar's verdicts in both orders."
    return Outputs(["results"], verdicts[False], swapped=verdicts[True], note=note)


def by_option(table: Table, given: str | None, id_column: str | None) -> pl.Series:
    """The score in each row of a file that has a row for each option."""
    names = table.frame.columns
    usual = ("pcorrect", *columns.PREDICTED_SCORE, "score", "reward", "logit", "logprob")
    name = columns.find(names, (*usual, *columns.PREDICTED))
    if given:
        name = columns.chosen(names, given, "--prediction-column", table.name)
    elif not name and len(free := [n for n in names if n != id_column]) == 1:
        name = free[0]
    if not name:
        raise CorpusStatsError(
            f"{table.name} has a row for each option. Give {option('prediction_column')} the one "
            f"of {listing(names)} that holds their scores.",
            flags=["--prediction-column"],
        )
    cell = pl.lit(table.frame[name]).str.strip_chars().str.to_lowercase()
    scores = pl.select(numbers(cell.replace({"correct": "1", "incorrect": "0"}))).to_series()
    if scores.has_nulls():
        raise table.error(scores.is_null().arg_max() or 0, f"{name!r} is not a number. Correct it.")
    return scores
