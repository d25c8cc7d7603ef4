import re
from pathlib import Path

import pytest

from corpus_stats.report.blocks import Page
from corpus_stats.report.page import write_page
from corpus_stats.shared_task.references import is_only_reference, one_name_each, reference

ROWS = [
    ("eng-eng", "The gate was open.", "The gate stood open.", 1, 5, "Ruth 1:1 AB"),
    ("eng-eng", "The gate was open.", "The gate was closed.", -1, 3, "Ruth 1:2 AB"),
    ("eng-eng", "She can go <b>.", "She can’t go <b>.", -1, 2, "Ruth 2:1"),
    ("heb-heb", "הילד ראה כלב", "הילד ראה חתול", 0, 2, "1 John 3:4"),
    ("eng-yon", "He did not sleep.", "Ka wene not.", 1, 4, "notes"),
    ("eng-eng", "A fish ate a man.", "A man ate a fish.", -1, 4, "1 John 3:5"),
]


def page():
    return Path("reports/review.html").read_text(encoding="utf-8")


def order():
    return [int(row) for row in re.findall(r", row (\d+)<", page())]


def test_passages_are_ranked_marked_and_rolled_up(cli, task_file, tables):
    cli("task", "review", task_file(ROWS))
    assert order() == [3, 2, 6, 4, 5, 1]
    for marked in (
        'The gate was <mark class="c">open</mark>.',
        'The gate was <mark class="c">closed</mark>.',
        'The gate <mark class="a">stood</mark> open.',
        '<mark class="b">n’t</mark> go',
        '<dd dir="auto">הילד ראה <mark class="a">חתול</mark>',
        'He did <mark class="b">not</mark> sleep.',
        ">Ka wene not.<",
        "go &lt;b&gt;",
    ):
        assert marked in page()
    books, chapters = ([list(row.values()) for row in t] for t in tables("reports/review.html"))
    assert books == [
        ["1 John", "2", "2", "100%", "1", "3.00"],
        ["Ruth", "3", "2", "67%", "2", "3.33"],
    ]
    assert [row[:4] for row in chapters] == [
        ["1 John", "3", "2", "2"],
        ["Ruth", "2", "1", "1"],
        ["Ruth", "1", "2", "1"],
    ]


def test_predictions_take_the_place_of_the_files_scores(cli, task_file, predictions_file):
    path = predictions_file("p.txt", None, [0, 5, 4, 1, 2, 3])
    cli("task", "review", task_file(ROWS), "--predictions", path, "--limit", 3)
    assert order() == [1, 4, 5]
    assert "4 of 6 passages are suspect" in page()


def test_without_scores_words_decide_and_two_languages_are_not_judged(cli, task_file, tables):
    cli("task", "review", task_file([row[:3] for row in ROWS]))
    assert sorted(order()[:3]) == [2, 3, 6]
    assert order()[-1] == 5
    assert "not judged" in page()
    assert tables("reports/review.html") == []


def test_share_is_suspect_over_passages_and_the_unjudged_are_counted(cli, task_file, tables):
    sources = ["Ruth 1:1", "ruth 1:2", "RUT 1:3", "KJV Ruth 2:1", "Ruth 2:2", "Ruth 2:3"]
    rows = [(*row[:3], "", "", source) for row, source in zip(ROWS, sources, strict=True)]
    cli("task", "review", task_file(rows))
    assert tables("reports/review.html")[0] == [
        {"Book": "Ruth", "Passages": "6", "Suspect": "3", "Share": "50%", "Not judged": "1"}
    ]


@pytest.mark.parametrize(
    ("columns", "cells"), [("Verse", "Ruth 2:{}"), ("Book,Chapter,Verse", "Ruth,2,{}")]
)
def test_references_come_from_columns_of_their_own(cli, save, tables, columns, cells):
    lines = [f"It was heard,It was said,{n},{cells.format(n)}" for n in (1, 2, 5)]
    cli(
        "task",
        "review",
        save("\n".join([f"Reference,Translation,SemanticScore,{columns}", *lines]), "d.csv"),
    )
    (chapter,) = tables("reports/review.html")[1]
    assert list(chapter.values())[:4] == ["Ruth", "2", "3", "2"]


def test_a_reference_in_place_of_its_text_is_refused(cli, save):
    lines = [f"Genesis 3:{n},And he said {n} things." for n in range(1, 6)]
    refused = cli(
        "task", "review", save("\n".join(["Reference,Translation", *lines]), "d.csv"), code=2
    )
    assert "The column Reference holds references such as 'Genesis 3:1', in 5 of 5" in refused.err
    assert not any(map(is_only_reference, ["He left at 3:15 and ran.", "The train is at 3:15"]))


def test_a_review_leaves_a_corpus_report_of_its_name_alone(cli, task_file):
    write_page(Page("Shortcuts in mine", "", [], "corpus"), Path("reports/mine.html"))
    refused = cli("task", "review", task_file(ROWS), "--name", "mine", code=2)
    assert "a corpus's report" in refused.err


@pytest.mark.parametrize(
    ("sources", "expected"),
    [
        (["Genesis 3:16"], ("Genesis", 3, 16)),
        (["Song of Songs 2:1-3 XY (1984)"], ("Song of Songs", 2, 1)),
        (["SONG OF SONGS 2:1"], ("SONG OF SONGS", 2, 1)),
        (["1CO 13:4"], ("1CO", 13, 4)),
        (["Gen. 3.16"], ("Gen", 3, 16)),
        (["בראשית 3:16"], ("בראשית", 3, 16)),
        (["創世記3:16"], ("創世記", 3, 16)),
        ([None, "2 Kings 10:1 draft"], ("2 Kings", 10, 1)),
        (["1John 2:3"], ("1 John", 2, 3)),
        (["II Kings 2:3"], ("2 Kings", 2, 3)),
        (["KJV Jonah 1:17"], ("Jonah", 1, 17)),
        (["NIV84 1 John 1:1"], ("1 John", 1, 1)),
        (["KJV JON 1:17"], ("JON", 1, 17)),
        (["Jonah (KJV) 1:17"], ("Jonah", 1, 17)),
        (["Jude 3"], ("Jude", 1, 3)),
        (["KJV 3 John 4"], ("3 John", 1, 4)),
        (["Psalm 23"], ("Psalm", 23, None)),
        (["Draft 3", "Ruth 1:2"], ("Ruth", 1, 2)),
        (["Draft 3"], (None, None, None)),
        (["written by GPT-3.5", None], (None, None, None)),
    ],
)
def test_references_give_book_chapter_and_verse(sources, expected):
    assert reference(*sources)[:3] == expected


def test_a_book_has_one_name_and_an_ambiguous_one_stays_apart():
    books = [["1 John", "1JN", "1 john"], ["John", "Jn"], ["Jonah", "Jon"], ["Jo"], ["Jude", "JUD"]]
    books += [["Judges", "Judg"], ["Jud"], ["1 Mose", "1 MOSE"]]
    expected = {spelling: book[0] for book in books for spelling in book}
    assert one_name_each(expected) == expected
