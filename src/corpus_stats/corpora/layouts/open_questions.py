"""Questions with one reference answer or several. Each is stored as a text with its references."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import polars as pl

from corpus_stats.corpora.cells import unpacked
from corpus_stats.corpora.items.finding import PASSAGES
from corpus_stats.formats import columns
from corpus_stats.formats.stream import Batch, Batches, Context
from corpus_stats.schema import CORRECT, OR
from corpus_stats.settings.reading import Reading
from corpus_stats.text.answers import stated

NAME = "open questions"
QUESTIONS = ("question", "problem", "query", "questiontext", "prompt", "input")
#: The likeliest first. An object's own keys are read as columns such as `answer.value`.
_ANSWERS = (
    *("answer", "answers", "finalanswer", "goldanswer", "goldanswers", "goldenanswers"),
    *("groundtruth", "reference", "references", "referenceanswer", "target", "solution"),
)
_OF_AN_ANSWER = ("", "value", "text", "aliases")
#: Columns that this layout adds. No export holds them.
ADDED = {"hypothesis": "(question)", "reference": "(references)", "label": "(answered)"}
#: Beside such columns, an answer is one of several options, or is itself what is judged.
_WRONG = re.compile("(?i)distractor|incorrect|wrong|option|choice")
_VERDICTS = ({"yes", "no"}, {"true", "false"}, {"0", "1"}, {"correct", "incorrect"})
_SAMPLE_ROWS, _FEW_ANSWERS = 1_000, 20


def _columns(first: Batch, context: Context) -> tuple[str, list[str]] | None:
    """The question's column, and those of its references."""
    names, reading = first.frame.columns, context.dialect
    if not isinstance(reading, Reading) or context.roles.keys() & {"option", "hypothesis", "score"}:
        return None
    if reading.label_column or reading.premise_column or context.how.get("labels from"):
        return None
    stems = list(dict.fromkeys([*names, *(name.partition(".")[0] for name in names)]))
    question, answer = (
        columns.meant(stems, given) if given else columns.find(stems, usual)
        for given, usual in (
            (reading.question_column, QUESTIONS),
            (reading.answer_column, _ANSWERS),
        )
    )
    own = [n for key in _OF_AN_ANSWER for n in names if n == f"{answer}.{key}".rstrip(".")]
    if question not in names or not question or not own:
        return None
    if reading.answer_column:
        return question, own
    # With a label, the two are a pair that is judged. With few answers, those are classes.
    rest = [name for name in names if name not in (question, *own)]
    judged = columns.find(rest, (*columns.ROLES["label"], *columns.ROLES["score"])) or any(
        _WRONG.match(name) or _is_a_verdict(first.frame[name].head(_SAMPLE_ROWS)) for name in rest
    )
    cells = first.frame[own[0]].head(_SAMPLE_ROWS)
    classes = cells.n_unique() <= min(_FEW_ANSWERS, len(cells) // 2)
    return None if judged or (classes and cells.str.contains(r"\S").any()) else (question, own)


def _is_a_verdict(cells: pl.Series) -> bool:
    values = set(cells.str.strip_chars().str.to_lowercase().drop_nulls()) - {""}
    return values in _VERDICTS and not re.search(
        "(?i)impossible|answerable|has.?answer", cells.name
    )


def recognises(first: Batch, context: Context) -> bool:
    return _columns(first, context) is not None


def _references(cells: tuple[str | None, ...]) -> str:
    found = []
    for cell in cells:
        value = unpacked(cell or "")
        # A list of numbers, such as the interval [2, 5], is one answer.
        is_list = isinstance(value, list) and (not value or '"' in str(cell) or "'" in str(cell))
        for one in value if is_list else [cell or ""]:
            text = str(one.get("text", "") if isinstance(one, dict) else one).strip()
            found.append(stated(text) or text)
    return OR.join(dict.fromkeys(filter(None, found)))


def rows(batches: Batches, context: Context) -> Batches:
    first = next(batches)
    question, answers = _columns(first, context) or ("", [])
    passage = columns.find(first.frame.columns, PASSAGES)
    context.roles |= {
        "premise": None,
        **ADDED,
        "hypothesis": ADDED["hypothesis"] if passage else question,
    }
    context.how["references"] = ", ".join(answers)

    def with_references() -> Iterator[Batch]:
        for batch in chain([first], batches):
            frame = batch.frame
            own = frame.select(name for name in answers if name in frame.columns)
            found = pl.Series([*map(_references, own.rows() or [()] * len(frame))], dtype=pl.String)
            added = {
                "reference": pl.lit(found),
                "label": pl.when(pl.lit(found) != "").then(pl.lit(CORRECT)),
            }
            if passage:
                texts = (frame[name] for name in (passage, question) if name in frame.columns)
                added["hypothesis"] = pl.concat_str(texts, separator="\n", ignore_nulls=True)
            frame = frame.with_columns(
                cells.fill_null("").alias(ADDED[role]) for role, cells in added.items()
            )
            yield replace(batch, frame=frame)

    return with_references()
