"""The review page: a translation's passages, the most suspect first."""

import re
from collections.abc import Mapping
from typing import Any

import polars as pl

from corpus_stats.corpora import protocol
from corpus_stats.corpora.protocol import LANGUAGE_PAIR, REFERENCE_SOURCE, TRANSLATION_SOURCE
from corpus_stats.report.blocks import Block, Columns, Example, Examples, Grid, Page, Section, Text
from corpus_stats.report.examples import mark
from corpus_stats.schema import CONTRADICTION
from corpus_stats.shared_task.evidence import ANTONYM, DIFFERS, NEGATION, Evidence, find_evidence

#: Below this a score rounds to 3, where the rubric says that a detail that matters is lost.
_SOUND_SCORE = 3.5
_MOST_DIFFERING = 0.75
_VERSE = re.compile(r"((?:\d\.?\s*)?[^\W\d][^\d:;,]*?)[\s.]*(?<!-)(\d{1,3})\s?[:.：]\s?\d")
_KEY = [("differing word", DIFFERS), (" ", None), ("negation", NEGATION), (" ", None)]


def book_and_chapter(*sources: str | None) -> tuple[str | None, int | None]:
    """From the first source that starts with a reference, such as "1 John 2:3 KJV"."""
    for source in sources:
        if found := _VERSE.match(source or ""):
            return " ".join(found[1].split()), int(found[2])
    return None, None


def ranked(passages: pl.DataFrame, evidence: list[Evidence]) -> pl.DataFrame:
    """Passages with `suspect`, `book` and `chapter`, the most suspect first.

    Scores decide where a row has any. Its words decide otherwise, and break ties.
    """
    sources = passages.select(REFERENCE_SOURCE, TRANSLATION_SOURCE).iter_rows()
    extra = pl.DataFrame(
        [
            (len(found.signs), found.differing, *book_and_chapter(*pair))
            for found, pair in zip(evidence, sources, strict=True)
        ],
        {"signs": pl.Int64, "differing": pl.Float64, "book": pl.String, "chapter": pl.Int64},
        orient="row",
    )
    entailment, semantics = pl.col("entailment"), pl.col("semantics")
    by_scores = (entailment < 1).fill_null(False) | (semantics < _SOUND_SCORE).fill_null(False)
    by_words = (pl.col("signs") > 0) | (pl.col("differing") > _MOST_DIFFERING)
    scored = entailment.is_not_null() | semantics.is_not_null()
    return (
        passages.hstack(extra)
        .with_columns(suspect=pl.when(scored).then(by_scores).otherwise(by_words))
        .sort(
            ~pl.col("suspect"),
            entailment,
            semantics,
            -pl.col("signs"),
            -pl.col("differing"),
            "pair",
            nulls_last=True,
        )
    )


def review_page(
    passages: pl.DataFrame, predictions: pl.DataFrame | None, title: str, language: str, top: int
) -> Page:
    """Ranked by `predictions`, or else by the file's own scores."""
    passages = passages.with_columns(protocol.with_default(passages[LANGUAGE_PAIR], language))
    origin = "the predictions"
    if predictions is None:
        origin = "the file's own scores"
        predictions = pl.DataFrame(
            {
                "entailment": protocol.entailment_scores(passages["label"]),
                "semantics": protocol.semantic_scores(passages["score"]),
            }
        )
    evidence = find_evidence(passages)
    rows = ranked(passages.hstack(predictions), evidence)
    shown = [_example(row, evidence[row["pair"]]) for row in rows.head(top).iter_rows(named=True)]
    key = Example([], [("Highlights", [*_KEY, ("antonym", ANTONYM)])])
    rest = f"The first {top:,} of {rows.height:,}; --top shows more." if rows.height > top else ""
    return Page(
        f"Review of {title}",
        f"{rows['suspect'].sum():,} of {rows.height:,} passages are suspect.",
        [
            Section("How passages are ranked", _explanation(rows, origin)),
            Section("By book and chapter", _roll_ups(rows)),
            Section("Passages", [Examples("Most suspect first", [key, *shown], rest)]),
        ],
    )


def _explanation(rows: pl.DataFrame, origin: str) -> list[Block]:
    unscored = rows.filter(pl.col("entailment").is_null() & pl.col("semantics").is_null())
    blocks: list[Block] = []
    if unscored.height < rows.height:
        blocks.append(
            Text(
                f"By {origin}: contradictions first, then what does not follow from the "
                "reference, each from the lowest semantic score up. A passage is suspect if it "
                f"does not follow, or scores under {_SOUND_SCORE} of {protocol.HIGHEST_SCORE}."
            )
        )
    if unscored.height:
        blocks.append(
            Text(
                f"Passages without scores ({unscored.height:,}) are judged by their words alone, "
                "which is rough: one is suspect if it has a negation on one side, antonyms, the "
                f"same words rearranged, or over {_MOST_DIFFERING:.0%} differing words. "
                "A method's predictions (--predictions) rank them better.",
                "warning",
            )
        )
    if unjudged := rows["suspect"].null_count():
        text = f"Not judged, and last: {unjudged:,} with no scores and in two languages."
        blocks.append(Text(text, "warning"))
    note = "Words are compared within one language. Negations and antonyms are marked in English."
    return [*blocks, Text(note, "note")]


def roll_up(rows: pl.DataFrame, *keys: str) -> pl.DataFrame:
    """A row for each book or chapter, from the one with most suspect passages."""
    table = (
        rows.drop_nulls("book")
        .sort("pair")
        .group_by(*keys, maintain_order=True)
        .agg(
            pl.len().alias("Passages"),
            pl.col("suspect").sum().alias("Suspect"),
            pl.col("suspect").mean().alias("Share"),
            (pl.col("entailment") == protocol.ENTAILMENT_SCORES[CONTRADICTION])
            .sum()
            .alias("Contradictions"),
            pl.col("semantics").mean().alias("Mean score"),
        )
        .sort("Suspect", "Share", descending=True, nulls_last=True, maintain_order=True)
    )
    lacking = {"Contradictions": "entailment", "Mean score": "semantics"}
    table = table.drop(name for name, column in lacking.items() if not rows[column].count())
    return table.rename({key: key.title() for key in keys})


def _roll_ups(rows: pl.DataFrame) -> list[Block]:
    lacking = rows["book"].null_count()
    if lacking == rows.height:
        return []
    frames = {"Books": roll_up(rows, "book"), "Chapters": roll_up(rows, "book", "chapter")}
    tables = [
        Grid(title, frame, formats={"Share": ".0%"}, searchable=frame.height > 12)
        for title, frame in frames.items()
    ]
    note = Text(f"Left out, as their sources name no chapter and verse: {lacking:,}.", "note")
    return [Columns(tables), *([note] if lacking else [])]


def _example(row: Mapping[str, Any], evidence: Evidence) -> Example:
    tags = [
        {True: "suspect", False: None, None: "not judged"}[row["suspect"]],
        row[REFERENCE_SOURCE],
        row[TRANSLATION_SOURCE],
        protocol.LABELS.get(row["entailment"]),
        None if row["semantics"] is None else f"score {round(row['semantics'], 2):g}",
        *evidence.signs,
        f"{row[LANGUAGE_PAIR]}, row {row['pair'] + 1:,}",
    ]
    sides = [
        (protocol.REFERENCE, mark(row["premise"], evidence.marks[0])),
        (protocol.TRANSLATION, mark(row["hypothesis"], evidence.marks[1])),
    ]
    return Example([tag for tag in tags if tag], sides)
