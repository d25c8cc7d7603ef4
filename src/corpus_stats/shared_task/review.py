"""The review page: a translation's passages, the most suspect first."""

import json
from collections.abc import Mapping
from typing import Any

import polars as pl

from corpus_stats.corpora import protocol
from corpus_stats.corpora.protocol import LANGUAGE_PAIR, REFERENCE_SOURCE, TRANSLATION_SOURCE
from corpus_stats.errors import CorpusStatsError
from corpus_stats.report.blocks import Block, Columns, Example, Grid, Page, Passages, Section, Text
from corpus_stats.report.examples import marked
from corpus_stats.report.packing import packed
from corpus_stats.schema import CONTRADICTION, SIDES
from corpus_stats.shared_task import references
from corpus_stats.shared_task.evidence import Evidence, find_evidence
from corpus_stats.shared_task.references import Reference, one_name_each, reference

#: Below this a score rounds to 3, where the rubric says that a detail that matters is lost.
_SOUND_SCORE = 3.5
_MOST_DIFFERING = 0.75
_SUSPECT = "suspect"


def _fields(passages: pl.DataFrame) -> list[dict[str, str]]:
    """Each row's other columns, by their plain names."""
    return [
        {
            protocol.plain_name(name): str(cell).strip()
            for name, cell in own.items()
            if cell is not None
        }
        for own in (json.loads(text or "{}") for text in passages["metadata"])
    ]


def _places(passages: pl.DataFrame) -> list[Reference]:
    sources = passages.select(REFERENCE_SOURCE, TRANSLATION_SOURCE).iter_rows()
    return [
        reference(*references.in_columns(fields), *own)
        for fields, own in zip(_fields(passages), sources, strict=True)
    ]


def _require_texts(passages: pl.DataFrame) -> None:
    named = [text for text in passages["premise"] if references.is_only_reference(text or "")]
    if 2 * len(named) > passages.height:
        raise CorpusStatsError(
            f"The column {protocol.REFERENCE} holds references such as {named[0]!r}, in "
            f"{len(named):,} of {passages.height:,} rows. It must hold the text that each "
            "translation is compared with. Rename it to Verse, and give that text as "
            f"{protocol.REFERENCE}."
        )


def ranked(passages: pl.DataFrame, evidence: list[Evidence]) -> pl.DataFrame:
    """Passages with `suspect`, `book`, `chapter` and `verse`, the most suspect first.

    Scores decide where a row has any. Its words decide otherwise, and break ties.
    """
    extra = pl.DataFrame(
        [
            (len(found.signs), found.differing, *place)
            for found, place in zip(evidence, _places(passages), strict=True)
        ],
        {"signs": pl.Int64, "differing": pl.Float64}
        | dict.fromkeys(Reference._fields, pl.Int64)
        | {"book": pl.String},
        orient="row",
    )
    extra = extra.with_columns(pl.col("book").replace(one_name_each(extra["book"].drop_nulls())))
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
    passages: pl.DataFrame, predictions: pl.DataFrame | None, title: str, language: str, limit: int
) -> Page:
    """Ranked by `predictions`, or else by the file's own scores."""
    _require_texts(passages)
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
    return Page(
        f"Review of {title}",
        f"{rows['suspect'].sum():,} of {rows.height:,} passages are suspect.",
        [
            Section("How passages are ranked", _explanation(rows, origin)),
            Section("By book and chapter", _roll_ups(rows)),
            Section("Passages", [_passages(rows, evidence, limit)]),
        ],
        "review",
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
    rows = rows.drop_nulls("book")
    if "chapter" in keys:  # A passage that runs into the next chapter is in both.
        every = pl.int_ranges("chapter", pl.col("last_chapter") + 1)
        rows = rows.with_columns(chapter=every).explode("chapter")
    table = (
        rows.sort("pair", maintain_order=True)
        .group_by(*keys, maintain_order=True)
        .agg(
            pl.len().alias("Passages"),
            pl.col("suspect").sum().alias("Suspect"),
            pl.when(pl.col("suspect").count() > 0)
            .then(pl.col("suspect").sum() / pl.len())
            .alias("Share"),
            pl.col("suspect").null_count().alias("Not judged"),
            (pl.col("entailment") == protocol.ENTAILMENT_SCORES[CONTRADICTION])
            .sum()
            .alias("Contradictions"),
            pl.col("semantics").mean().alias("Mean score"),
        )
        .sort("Suspect", "Share", descending=True, nulls_last=True, maintain_order=True)
    )
    lacking = {"Contradictions": "entailment", "Mean score": "semantics"}
    table = table.drop(name for name, column in lacking.items() if not rows[column].count())
    if not table["Not judged"].sum():
        table = table.drop("Not judged")
    return table.rename({key: key.title() for key in keys})


def _roll_ups(rows: pl.DataFrame) -> list[Block]:
    lacking = rows["book"].null_count()
    if lacking == rows.height:
        said = (
            "No passage names its book, chapter and verse. To browse by them, give a column Verse "
            "such as “Genesis 3:16”, or the columns Book, Chapter and Verse."
        )
        tried = {"book", "chapter", *references.COLUMNS}
        return [Text(said, "warning" if any(tried & {*own} for own in _fields(rows)) else "note")]
    frames = {"Books": roll_up(rows, "book"), "Chapters": roll_up(rows, "book", "chapter")}
    caption = "Share is Suspect over Passages. Choose a {} to see its {}."
    captions = caption.format("book", "chapters"), caption.format("chapter", "verses")
    tables = [
        Grid(title, frame, said, formats={"Share": ".0%"}, missing="–", searchable=len(frame) > 12)
        for (title, frame), said in zip(frames.items(), captions, strict=True)
    ]
    note = Text(f"Left out, as they name no book and chapter: {lacking:,}.", "note")
    return [Columns(tables), *([note] if lacking else [])]


def _passages(rows: pl.DataFrame, evidence: list[Evidence], limit: int) -> Passages:
    found = [evidence[pair] for pair in rows["pair"]]
    tags = list(map(_tags, rows.iter_rows(named=True), found))
    first = list(map(_example, rows.head(limit).select(SIDES).iter_rows(), found, tags))
    frame = rows.select("pair", *Reference._fields, "suspect", *SIDES).with_columns(
        pl.Series("tags", tags, pl.List(pl.String)),
        *(
            pl.Series(f"{side}_spans", [json.dumps(own.marks[i]) for own in found], pl.String)
            for i, side in enumerate(SIDES)
        ),
    )
    books = rows["book"].drop_nulls().unique(maintain_order=True)
    names = [(book, name) for book in books for name in references.spellings(book)]
    spelt = pl.DataFrame(names, {"book": pl.String, "name": pl.String}, orient="row")
    return Passages(first, packed({"passages": frame, "books": spelt}), limit)


def _tags(row: Mapping[str, Any], evidence: Evidence) -> list[str]:
    tags = [
        {True: _SUSPECT, False: None, None: "not judged"}[row["suspect"]],
        row[REFERENCE_SOURCE],
        row[TRANSLATION_SOURCE],
        protocol.LABELS.get(row["entailment"]),
        None if row["semantics"] is None else f"score {round(row['semantics'], 2):g}",
        *evidence.signs,
        f"{row[LANGUAGE_PAIR]}, row {row['pair'] + 1:,}",
    ]
    return [tag for tag in tags if tag]


def _example(texts: tuple[str, ...], evidence: Evidence, tags: list[str]) -> Example:
    captions = protocol.REFERENCE, protocol.TRANSLATION
    sides = [
        (caption, marked(text, [mark[:2] for mark in marks], [mark[2] for mark in marks]))
        for caption, text, marks in zip(captions, texts, evidence.marks, strict=True)
    ]
    return Example(tags, sides, flagged=tags[0] == _SUSPECT)
