"""Which pair each row answers: by position, id or texts."""

import polars as pl
import pytest

from .pairs import EXPECTED, LABEL_FILES, SAID, C, E, N, grid, lines, said, split


def test_position_takes_the_raw_or_the_labelled_count(join, refusal):
    assert join(lines(SAID)).how == "by position (labelled rows)"
    assert join(lines([E, N, *SAID[1:]])).frame["pair"].to_list() == [0, 1, 2, 3, 4]
    assert said(join(lines([E, "-", *SAID[1:]]))) == EXPECTED
    message = refusal(lines(SAID[:3]), allow_partial=True)
    assert "3 predictions" in message
    assert "5 pairs, 4 of them labelled" in message


@pytest.mark.parametrize(
    ("ids", "cause"),
    [
        (["p0", "p2", "p9", "p4"], "line 4: the id 'p9' is not in the split"),
        (["p0", "p2", "p3", "p2"], "line 5: the id 'p2' is on line 3 too"),
        (["p0", "p1", "p2", "p4"], "1 are missing, such as the id 'p3'"),
    ],
)
def test_unknown_repeated_and_missing_ids_are_errors(refusal, ids, cause):
    assert cause in refusal(grid([("id", "pred"), *zip(ids, SAID, strict=True)]))


def test_a_part_of_a_split_needs_the_flag(join, refusal):
    text = f"id,pred\np0,{E}\np2,\np3,{C}\np4,{N}\n"
    assert "line 3: the prediction is empty" in refusal(text)
    aligned = join(text, allow_partial=True)
    assert said(aligned) == [(0, E), (3, C), (4, N)]
    assert "3 of the 4" in aligned.notes[-1]


def test_a_row_counter_is_not_taken_for_the_corpus_ids(join):
    corpus = split(pair_id=["1", "2", "3", "4", "5"])
    assert said(join(LABEL_FILES["a GLUE submission"], corpus)) == EXPECTED


def test_numbered_rows_are_put_in_order_where_the_corpus_has_no_ids(join):
    text = grid([("idx", "pred"), *list(enumerate(SAID))[::-1]])
    assert said(join(text, split(pair_id=[None] * 5))) == EXPECTED


def test_ids_whose_texts_differ_are_refused(refusal):
    file = split().select("pair_id", "premise", pl.col("hypothesis").shift(1), pred=pl.lit(E))
    assert "texts are not those" in refusal(file)


def test_duplicate_pairs_never_multiply_rows(join, refusal):
    corpus = split([None, E, C, N], premise=["A."] * 4, hypothesis=["B.", "B.", "B.", "C."])

    def file(*labels):
        return grid(
            [("premise", "hypothesis", "pred"), *(("A.", "B.", x) for x in labels), ("A.", "C.", N)]
        )

    assert said(join(file(C, E), corpus)) == [(1, C), (2, E), (3, N)]
    assert said(join(file(N, C, E), corpus)) == [(0, N), (1, C), (2, E), (3, N)]
    assert said(join(file(C), corpus)) == [(1, C), (2, C), (3, N)]
    assert "line 5" in refusal(file(E, E, E, E), corpus)


def test_ids_that_the_corpus_repeats_match_only_in_its_order(join, refusal):
    corpus = split([E, C, N], pair_id=["a", "a", "b"])
    assert said(join(f"id,pred\na,{C}\na,{E}\nb,{N}\n", corpus)) == [(0, C), (1, E), (2, N)]
    assert "Several pairs" in refusal(f"id,pred\nb,{C}\na,{E}\na,{N}\n", corpus)


def test_the_only_split_that_fits_is_taken(join, refusal):
    splits = {"train": split([E] * 9), "dev": split(), "test": split([E, C])}
    assert join(lines(SAID), splits).split == "dev"
    assert join(LABEL_FILES["by id"], splits).split == "dev"
    splits["test"] = split()
    assert "'dev', 'test'" in refusal(lines(SAID), splits)
    assert join(lines(SAID), splits, split="test").split == "test"
    assert "'train', 'dev', 'test'" in refusal(lines(SAID), splits, split="trial")
