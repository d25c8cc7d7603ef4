"""The option that each of a model's answers names."""

import re
from collections.abc import Sequence

import polars as pl

from corpus_stats.corpora.items import answers
from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats.stream import shown
from corpus_stats.formats.table import Table
from corpus_stats.predictions.answers import bare, extracted
from corpus_stats.predictions.naming import REST
from corpus_stats.settings.model import ModelSettings

_TIES = ("tie", "draw", "equal")
_LETTER_AND_TEXT = re.compile(r"\(?([a-z])[).:]\s+(.+)", re.DOTALL)


def positions(
    table: Table, said: Sequence[str], options: Sequence[list[str]], settings: ModelSettings
) -> list[list[int]]:
    """For each answer, the option that it names: none if it is unparsed, and all for a tie."""
    if settings.extract:
        said = extracted(pl.Series(said, dtype=pl.String), settings.extract).to_list()
    rules = {answers.plain(old): new for old, new in settings.rules}
    asked = [
        (rules.get(answers.plain(text)) or _short(text.strip(), own), own, ())
        for text, own in zip(said, options, strict=True)
    ]
    forms = [settings.answer_form] if settings.answer_form else answers.likeliest_forms(asked)
    if forms[1:]:
        raise CorpusStatsError(
            f"{table.name}: the answers, such as {shown(asked[0][0])}, {answers.asking(forms)}",
            flags=["--answer-form"],
        )
    found = [answers.positions(forms[0], *one) if forms else [] for one in asked]
    rest = [row for row, own in enumerate(found) if not own]
    # A few of ARC's items number their options, and a model may spell some answers out.
    if forms == ["letter"] and len(more := answers.likeliest_forms([asked[r] for r in rest])) == 1:
        for row in rest:
            found[row] = answers.positions(more[0], *asked[row])
    for row in (row for row in rest if not found[row]):
        answer = asked[row][0]
        if answer.lower() not in _TIES and REST in rules:
            answer = rules[REST]
            found[row] = answers.positions(
                forms[0] if forms else "letter", answer, options[row], ()
            )
        if answer.lower() in _TIES:
            found[row] = list(range(len(options[row])))
    return found


def _short(text: str, options: list[str]) -> str:
    """An answer without "The answer is", emphasis, or the option's text after its letter."""
    texts = [answers.plain(option) for option in options]
    if answers.plain(text) in texts or answers.positions("letter", text, options, ()):
        return text
    short = bare(text.casefold())
    if found := _LETTER_AND_TEXT.fullmatch(short):
        letter, rest = ord(found[1]) - ord("a"), answers.plain(found[2])
        if letter < len(texts) and bare(texts[letter]) == bare(rest):
            return found[1]
    spelt = [option for option, own in zip(options, texts, strict=True) if bare(own) == short]
    return spelt[0] if len(spelt) == 1 and short else short
