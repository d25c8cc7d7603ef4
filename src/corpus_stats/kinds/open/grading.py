"""A model's replies to open questions, matched to the questions and graded."""

import re
from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from corpus_stats.corpora.layouts.open_questions import QUESTIONS
from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.formats import columns
from corpus_stats.formats.stream import shown
from corpus_stats.predictions import checksums, coverage, logs, matching, mistakes, replies, sources
from corpus_stats.predictions.align import Aligned
from corpus_stats.predictions.in_prompts import examples_in
from corpus_stats.predictions.keys import Keys
from corpus_stats.predictions.sources import Given, Predictions
from corpus_stats.predictions.wide import REPLIES, VERDICTS
from corpus_stats.schema import CORRECT, FINAL_ANSWER, INCORRECT, OR, REPORTED, TRUNCATED, UNPARSED
from corpus_stats.settings.model import ModelSettings
from corpus_stats.text import answers

_NOUN = "question"
#: An answer of more words than this is a whole explanation, which no exact match can grade.
_MOST_WORDS, _LONGEST = 12, 200
#: More wrong replies than this may not hold their reference, or the score would mislead.
_MOST_WITHIN = 0.2


def align(
    source: Predictions, splits: Mapping[str, pl.LazyFrame], settings: ModelSettings
) -> Aligned:
    for name in ("label_names", "map", "answer_form"):
        if getattr(settings, name):
            raise CorpusStatsError(
                f"Open questions have no labels or options. Drop {option(name)}."
            )
    splits = {
        name: pairs.with_columns(
            example="pair", example_id="pair_id", gold=pl.col("reference") != ""
        )
        for name, pairs in matching.candidates(splits, settings.split).items()
    }
    given = _with_verdicts(sources.read(source, splits, settings))
    table, keys = given.table, _keys(given, splits, settings)
    match = matching.match(table, keys, splits, settings)
    pairs = splits[match.split]
    known = pairs.select("example", "pair", key=pl.col("reference").replace("", None)).collect()
    rows = _graded(
        match.rows.join(known, on="example").sort("pair"), _replies(given, keys, settings), settings
    )
    notes: list[str] = []
    if settings.correct_column and given.reported is not None:
        theirs = pl.when(pl.col("key").is_not_null()).then(given.reported.gather(rows["row"]))
        rows = rows.with_columns(credit=theirs).with_columns(
            answered=pl.col("credit").is_not_null() | pl.col("key").is_null()
        )
        rows = rows.with_columns(unparsed=~pl.col("answered"))
    else:
        _require_short(rows, given)
        notes = _within_sentences(rows, given, settings)
    checked = checksums.checked(rows, given, table, settings, _NOUN)
    # A reply with no answer in it is a wrong one, as every harness counts it.
    counted = settings.model_copy(update={"unparsed": settings.unparsed or "wrong"})
    kept = coverage.settle(checked.rows, table, pairs, match.split, counted, _NOUN)
    warnings = [*table.warnings, *kept.warnings]
    if not settings.as_given and not settings.correct_column:
        first = pl.Series(
            [key and answers.canonical(key.split(OR)[0]) for key in rows["key"]], dtype=pl.String
        )
        warnings += mistakes.check_rows(rows[FINAL_ANSWER], first, match, table)
    credit = pl.col("credit").fill_null(0)
    verdict = pl.when(credit == 1).then(pl.lit(CORRECT)).otherwise(pl.lit(INCORRECT))
    frame = kept.rows.select(
        pl.col("pair").cast(pl.Int64),
        FINAL_ANSWER,
        *(name for name in (REPORTED, TRUNCATED) if name in kept.rows.columns),
        predicted=pl.when("answered").then(verdict).otherwise(pl.lit(UNPARSED)),
        predicted_score=None,
        credit=pl.when(pl.col("key").is_not_null()).then(credit),
    )
    notes = [*table.notes, *match.notes, *notes, *checked.notes, *kept.notes]
    return Aligned(match.split, frame, match.how, notes, warnings, kept.unparsed)


def _with_verdicts(given: Given) -> Given:
    """A column of a usual name is kept as the file's own verdicts, to audit them."""
    name = columns.find(given.table.frame.columns, VERDICTS)
    if given.reported is not None or given.log or not name:
        return given
    return replace(given, marks=logs.verdicts(given.table, name))


def _keys(given: Given, splits: Mapping[str, pl.LazyFrame], settings: ModelSettings) -> Keys:
    frame, texts = given.table.frame, None
    known = pl.concat(pairs.select("premise", "hypothesis") for pairs in splits.values())
    known_texts = known.unique(maintain_order=True).collect()
    asked = [sample.asked for sample in given.samples]
    if name := columns.find(frame.columns, (*QUESTIONS, "text")):
        texts = frame.select(hypothesis=name)
        # The corpus's text may have its passage in front, and a prompt has instructions around it.
        if not frame[name].is_in(known_texts["hypothesis"].implode()).any():
            asked, texts = asked if any(asked) else frame[name].to_list(), None
    if texts is None and any(asked):
        found = pl.Series(examples_in(asked, known_texts.rows()), dtype=pl.Int64)
        if found.count() * 2 > len(found):
            own = known_texts["hypothesis"].gather(found).fill_null(pl.Series(asked))
            texts = own.to_frame()
    return given.keys(given.table, _NOUN, texts, settings.id_column, settings.prediction_column)


def _replies(given: Given, keys: Keys, settings: ModelSettings) -> list[str]:
    table = given.table
    if given.log:
        return [sample.reply or "" for sample in given.samples]
    names, name = table.frame.columns, settings.prediction_column
    if name:
        return table.frame[columns.chosen(names, name, "--prediction-column", table.name)].to_list()
    others = columns.every(names, (*QUESTIONS, *VERDICTS, *columns.GOLD))
    free = [name for name in names if name not in (*keys.ids, *others)]
    found = columns.every(free, REPLIES) or free
    if len(found) != 1:
        raise CorpusStatsError(
            f"{table.name}: cannot tell which of {listing(found or names)} holds the model's "
            f"replies. Pass {option('prediction_column')}, or {option('wide', True)} if each is a "
            "model.",
            flags=["--prediction-column"],
        )
    return table.frame[found[0]].to_list()


def _graded(rows: pl.DataFrame, texts: list[str], settings: ModelSettings) -> pl.DataFrame:
    """With the columns that `checksums.checked` and `coverage.settle` take."""
    own = replies.own_parts(texts, lambda text: answers.stated(text) or answers.numbers(text))
    found = []
    for row, key in rows.select("row", "key").iter_rows():
        reply = own[texts[row]]
        if settings.extract:
            matches = list(re.finditer(settings.extract, reply))
            reply = (matches[-1][min(1, matches[-1].re.groups)] or "") if matches else ""
        answer, right = answers.graded(reply, key.split(OR) if key else [])
        found.append((answer and answer[:_LONGEST], float(right) if key and answer else None))
    graded = pl.DataFrame(found, {FINAL_ANSWER: pl.String, "credit": pl.Float64}, orient="row")
    answered = pl.col(FINAL_ANSWER).is_not_null()
    return rows.hstack(graded).with_columns(
        answered=answered,
        unparsed=~answered & pl.col("key").is_not_null(),
        rekeyed=pl.lit(None, pl.Boolean),
        plain=False,
    )


def _require_short(rows: pl.DataFrame, given: Given) -> None:
    """Exact match would call nearly every explanation wrong, and so give a false accuracy."""
    for column, what in ((FINAL_ANSWER, "replies"), ("key", "references")):
        words = pl.col(column).str.split(OR).list.first().str.count_matches(r"\S+")
        long = rows.filter(words > _MOST_WORDS, pl.col("credit") == 0)
        if len(long) * 2 > len(rows):
            raise given.table.error(
                long["row"][0],
                f"most {what} are whole explanations with no marked answer, such as "
                f"{shown(long[column][0])}, and exact match cannot grade them. Pass "
                f"{option('extract')} to find the answer in a reply, or {option('correct_column')} "
                "to take the file's own verdicts.",
                "--extract",
                "--correct-column",
            )


def _within_sentences(rows: pl.DataFrame, given: Given, settings: ModelSettings) -> list[str]:
    """Count the wrong replies that hold a reference among other words. Many stop the join."""
    wrong = rows.filter(credit=0).select("row", FINAL_ANSWER, "key").rows()
    within = [
        (row, said)
        for row, said, key in wrong
        if _is_wordy(key) and answers.holds(said, key.split(OR))
    ]
    if not within:
        return []
    what = (
        f"{len(within):,} of {len(rows):,} replies hold a right answer among other words, such as "
        f"{shown(within[0][1])}, and exact match counts them as wrong"
    )
    if len(within) > max(_MOST_WITHIN * len(rows), 3) and not settings.as_given:
        fix = f"Pass {option('extract')} to find the answer in a reply"
        raise mistakes.refusal(given.table, what, fix, "--extract")
    return [f"{what}."]


def _is_wordy(key: str) -> bool:
    return not all(map(answers.as_number, key.split(OR)))
