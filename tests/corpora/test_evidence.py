"""Shapes are read on the evidence of a whole file, and rivals are never guessed between."""

import json
import re
import shlex

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_stats.corpora.items import lettering
from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats import source
from corpus_stats.formats.table import read_table

WORDS = st.from_regex(r"[a-z]{2,6}( [a-z]{2,6}){0,2}", fullmatch=True)
STYLES = st.sampled_from(["({}) ", "({})", "{}) ", "{})", "{} ) ", "{}. ", "{}.", "{}: ", "[{}] "])
ALPHABETS = st.sampled_from(["ABCDEFGH", "abcdefgh"])


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def quiz(answers, options=("w", "x", "y", "z"), **more):
    return lines(
        {"question": f"Which is {n}?", "choices": list(options), "answer": answer}
        | {name: cells[n] for name, cells in more.items()}
        for n, answer in enumerate(answers)
    )


def right(pairs):
    return pairs.filter(label="correct")["option"].to_list()


@given(
    st.lists(WORDS, min_size=2, max_size=8),
    STYLES,
    ALPHABETS,
    st.sampled_from(["\n", "\r\n", " ", " , ", "; "]),
)
def test_written_options_are_parted_as_they_were_joined(options, style, letters, between):
    marked = [style.format(letter) + text for letter, text in zip(letters, options, strict=False)]
    assert lettering.without_letters(marked).options == options
    assert lettering.parted(between.join(marked)).options == options
    found = lettering.parted("Is plan B sound?\nOptions:\n" + between.join(marked))
    assert (found.question, found.options) == ("Is plan B sound?", options)


@given(st.text(" \nAB.()ab:,12", max_size=30))
def test_any_text_is_parted_into_pieces_of_itself_or_not_at_all(text):
    found = lettering.parted(text)
    assert found is None or (found.options[1:] and all(o in text for o in found.options))


@given(st.lists(st.tuples(WORDS, WORDS, st.integers(0, 2)), min_size=2, max_size=6), st.booleans())
def test_blocks_of_lines_are_read_as_they_were_written(read, items, answer_first):
    blocks = []
    for question, word, key in items:
        body = [f"{question}?", *(f"{letter}. {word} {letter}{letter}" for letter in "ABC")]
        blocks.append(["abc"[key], *body] if answer_first else [*body, f"ANSWER: {'ABC'[key]}"])
    pairs = read("\n\n".join(map("\n".join, blocks)))
    assert pairs.filter(label="correct").select("premise", "hypothesis").rows() == [
        (f"{question}?", f"{word} {'ABC'[key] * 2}") for question, word, key in items
    ]


@given(
    st.lists(
        st.tuples(
            st.from_regex(r'[a-z][a-z ,;"|]{0,20}[a-z]', fullmatch=True),
            st.sampled_from(["up", "down"]),
        ),
        min_size=1,
        max_size=6,
    )
)
def test_fasttext_lines_keep_their_commas_and_quotation_marks(read, rows):
    pairs = read("".join(f"__label__{label} {text}\n" for text, label in rows))
    assert pairs.select("hypothesis", "label").rows() == rows


@given(st.lists(st.integers(0, 3), min_size=1, max_size=12), st.sampled_from([0, 1]))
def test_positions_are_read_rightly_or_asked_about(read, keys, start):
    try:
        assert right(read(quiz([key + start for key in keys]), "c.jsonl")) == keys
    except CorpusStatsError as error:
        assert "--answer-form" in error.flags


@given(st.lists(st.integers(0, 2), max_size=30))
def test_a_tie_among_numbers_is_asked_about_however_common(read, more):
    with pytest.raises(CorpusStatsError, match=r"from-0.*from-1"):
        read(quiz([0, 2, *more], "xy"), "c.jsonl")


@given(st.sets(st.integers(0, 3), min_size=2), st.sampled_from(["", " ", ",", ", ", ";", " and "]))
def test_several_letters_may_be_joined_in_any_usual_way(read, keys, between):
    answer = between.join("ABCD"[key] for key in sorted(keys))
    assert right(read(quiz(["A", answer]), "c.jsonl")) == [0, *sorted(keys)]


def test_a_word_is_not_taken_for_letters(read):
    assert right(read(quiz(["A", "B", "BAD"]), "c.jsonl")) == [0, 1]


def test_a_scale_is_refused_with_a_query_that_works(read, refusal):
    text = quiz([1, 7, 4, 2, 6], "xy")
    query = shlex.split(re.search(r'--select (".*?")', refusal(text, "c.jsonl"))[1])[0]
    assert right(read(text, "c.jsonl", select=query, answer_form="negative-is-first")) == [0, 1] * 2


def test_scores_settle_what_0_and_1_mean_between_a_and_b(read, refusal):
    rows = [
        {"prompt": "Why?", "response_a": "So.", "response_b": "No.", "label": n} for n in (0, 1)
    ]
    assert "1-is-first" in refusal(lines(rows), "c.jsonl")
    scored = [row | {"score_a": 5, "score_b": 10 * row["label"]} for row in rows]
    assert right(read(lines(scored), "c.jsonl")) == [0, 1]


def test_answers_that_mostly_name_no_option_are_asked_about(read, refusal):
    assert "--answer-form letter" in refusal(quiz("ABCCC", "xy"), "c.jsonl")
    assert right(read(quiz("ABCCC", "xy"), "c.jsonl", answer_form="letter")) == [0, 1]


def test_two_conversations_need_no_question_beside_them(read):
    def chat(reply):
        return [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": reply}]

    both = {"conversation_a": chat("Yes?"), "conversation_b": chat("Go.")}
    pairs = read(lines(both | {"winner": w} for w in ("model_b", "tie (bothbad)")), "c.jsonl")
    assert (right(pairs), pairs["premise"][0]) == ([1], "Hi")


def test_a_damaged_cell_among_winners_is_a_bad_row(refusal):
    rows = "".join(f"Why so?,So.,No.,{a},0\n" for a in (1, 1, "#REF!"))
    header = "prompt,response_a,response_b,winner_a,winner_b\n"
    assert "line 4: its 'winner_a' is neither 0 nor 1" in refusal(header + rows)


def test_items_without_a_header_may_end_in_a_separator(read):
    assert right(read("Why so?,w,x,y,B,\nHow so?,w,x,y,C,\n")) == [1, 2]


def test_two_answer_columns_must_agree(read, refusal):
    assert right(read(quiz("ABD", label=[0, 1, 3]), "c.jsonl")) == [0, 1, 3]
    assert right(read(quiz([1, 2], label="BC"), "c.jsonl")) == [1, 2]
    message = refusal(quiz("ABD", label=[0, 2, 3]), "c.jsonl")
    assert "line 2" in message
    assert "--answer-column answer or --answer-column label" in message


def test_two_lists_of_options_must_agree(refusal):
    row = {"question": "Why?", "choices": ["x", "y"], "options": ["p", "q"], "answer": "A"}
    assert "--options-column options" in refusal(lines([row] * 2), "c.jsonl")


def test_the_last_rows_count_in_the_form_of_the_answers(read, monkeypatch):
    monkeypatch.setattr(source, "BLOCK_BYTES", 500)
    assert right(read(quiz([1, 2] * 20 + [4]), "c.jsonl")) == [0, 1] * 20 + [3]


def test_one_file_settles_the_form_that_another_leaves_open(read, refusal, save, measured):
    save(quiz([1, 2]), "set/dev.jsonl")
    folder = save(quiz([1, 4]), "set/train.jsonl").parent
    assert right(read(folder)) == [0, 3, 0, 1]
    rows = measured(folder, quick=True)
    assert rows("SELECT answer FROM items WHERE split = 'dev' ORDER BY item") == [(0,), (1,)]
    save(quiz([0, 2]), "set/test.jsonl")
    assert "--answer-form from-0" in refusal(folder)


def test_letters_that_begin_only_one_items_options_are_kept(read):
    species = ["A. thaliana", "B. subtilis", "C. elegans"]
    assert (
        read(quiz("AB", "xyz") + quiz("C", species), "c.jsonl")["hypothesis"][6:].to_list()
        == species
    )


def test_an_options_outer_spaces_are_kept(read):
    assert read(quiz("AB", [" x", "y "]), "c.jsonl")["hypothesis"][:2].to_list() == [" x", "y "]


def test_a_filler_that_is_a_real_option_is_kept(read):
    assert len(read(quiz("AB" * 10, ["yes", "no", "N/A"]), "c.jsonl")) == 60
    pairs = read(quiz("ABC", ["yes", "no", "N/A", "N/A", "N/A"]), "c.jsonl")
    assert (len(pairs), right(pairs), pairs["padding"].sum()) == (9, [0, 1, 2], 6)


def test_an_item_with_one_option_is_kept_and_counted(measured, save, caplog):
    rows = measured(save(quiz("ABCD" * 5) + quiz("A", ["only"]), "c.jsonl"))
    assert rows("SELECT count(*), min(n_options) FROM items") == [(21, 1)]
    assert "1 of the items has only one option, first on line 21" in caplog.text


def test_an_empty_label_gives_way_to_a_filled_one_but_not_to_a_topic(read, caplog):
    rows = [{"text": f"Film {n} was long.", "label": None, "topic": "ab"[n % 2]} for n in range(4)]
    assert read(lines(rows), "c.jsonl")["label"].count() == 0
    assert "'topic'" in caplog.text
    assert read(lines(row | {"gold": "up"} for row in rows), "c.jsonl")["label"].count() == 4


def test_numbers_and_names_of_one_label_are_no_rivals(read, refusal):
    rows = [{"text": "A long film.", "label": n % 2, "gold": "ab"[n % 2]} for n in range(4)]
    assert read(lines(rows), "c.jsonl")["label"].to_list() == ["0", "1"] * 2
    assert "disagree" in refusal(lines([*rows, rows[0] | {"gold": "b"}]), "c.jsonl")


@pytest.mark.parametrize("labels", [[[0], [1, 2], [2]], ["joy", "fear", "joy;fear"]])
def test_several_classes_are_neither_votes_nor_a_class(read, refusal, labels):
    text = lines({"text": f"Film {n} was long.", "labels": own} for n, own in enumerate(labels))
    query = shlex.split(re.search(r'--select (".*?[^\\]")', refusal(text, "c.jsonl"))[1])[0]
    assert read(text, "c.jsonl", select=query)["label"].count() == 2


@pytest.mark.parametrize(
    "record",
    [
        lambda n: {"left side": f"Cat {n} sat.", "from": {"b": f"Pet {n} sat."}, "y": n % 2},
        lambda n: {"frage": f"Was ist {n}?", "wahl": ["ja", "nein"], "ok": "AB"[n % 2]},
        lambda n: {"question": f"Is it {n}?", "options": f"{n}|no", "answer": "AB"[n % 2]},
    ],
)
def test_an_unknown_layout_is_refused_with_a_query_that_runs(read, refusal, record):
    text = lines(map(record, range(6)))
    message = refusal(text, "c.jsonl")
    assert repr(next(iter(record(0)))) in message
    query = shlex.split(re.search(r"--select (.*), and check", message)[1])[0]
    assert read(text, "c.jsonl", select=query)["label"].n_unique() == 2


def test_paths_work_in_every_column_flag(read, save, measured):
    item = {"q": [{"t": "Why?"}], "o": [{"t": "So."}, {"t": "No."}], "a": ["B"], "g": [{"id": 1}]}
    flags = {"question_column": "q.0.t", "options_column": "o.t", "answer_column": "a.0"}
    file = save(lines([item, item | {"q": [{"t": "How?"}]}]), "c.jsonl")
    assert read(file, **flags).row(1)[3:6] == ("Why?", "No.", "correct")
    assert read(file, text_column="q.0.t", label_column="a.0").row(0)[4:6] == ("Why?", "B")
    rows = measured(file, **flags, group_column="g.0.id", quick=True)
    assert rows("SELECT count(DISTINCT group_id) FROM examples") == [(1,)]
    assert read_table(file, expected=["o.1.t"]).frame["o.1.t"].to_list() == ["No."] * 2


def test_a_file_of_labels_must_have_a_line_for_each_record(read, refusal, save):
    text = "Well, it was long, too.\nIt was short.\nOh, it was fine.\nIt was dull.\n"
    pairs = read(text, labels=save("label\r\nup\r\n\r\ndown\r\nup\r\n\r\n", "y.txt"))
    assert pairs["label"].to_list() == ["up", None, "down", "up"]
    assert pairs["hypothesis"].to_list() == text.splitlines()
    for count in (3, 5):
        assert f"has {count} labels" in refusal(text, labels=save("up\n" * count, "y.txt"))


def test_a_changed_file_of_labels_is_read_again(measured, save):
    file = save(quiz(["", ""]), "c.jsonl")
    for keys, expected in (("A\nB\n", [(0,), (1,)]), ("D\nC\n", [(3,), (2,)])):
        rows = measured(file, labels=save(keys, "y.txt"), quick=True)
        assert rows("SELECT answer FROM items ORDER BY item") == expected


def test_files_of_labels_in_a_folder_are_attached(read, save):
    for split, keys in (("train", "0\n3\n"), ("dev", "1\n2\n")):
        save(quiz(["", ""]), f"set/{split}.jsonl")
        folder = save(keys, f"set/{split}-labels.lst").parent
    assert right(read(folder)) == [0, 3, 1, 2]


def test_a_hub_readmes_default_config_is_read_and_its_names_stay_words(read, save):
    row = lines({"text": "A long film.", "label": n} for n in (0, 1))
    for name in ("main/a-1.jsonl", "main/b-7.jsonl", "other/train.jsonl"):
        save(row, f"repo/{name}")
    readme = """---
configs:
- {config_name: other, data_files: other/*}
- {config_name: main, default: true, data_files: [{split: test, path: main/*.jsonl}]}
dataset_info:
- config_name: main
  features: [{name: label, dtype: {class_label: {names: [no, yes]}}}]
---
"""
    pairs = read(save(readme, "repo/README.md").parent)
    assert pairs.select("split", "label").rows() == [("test", "no"), ("test", "yes")] * 2


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl"])
def test_a_weighted_export_of_items_without_a_header_is_read(read, save, measured, cli, name):
    rows = (f"What is {n} and one?,{n},{n}1,{n}22,{n}333,{'ABCDD'[n % 5]}\n" for n in range(60))
    file = save("".join(rows), "c.csv")
    measured(file)
    cli("export", "c", "--weights", "--output", name)
    own = pl.col("premise", "hypothesis", "label")
    assert read(file.with_name(name)).select(own).equals(read(file).select(own))


def test_mmlus_folder_is_read(read, data):
    pairs = read(data / "benchmarks/mmlu")
    assert (len(pairs), len(right(pairs))) == (4 * 14_042, 14_042)
    assert pairs["hypothesis"].str.contains("^Not wrong, Wrong$").sum() >= 895


def test_mmlu_pros_outputs_are_read_as_a_corpus(read, data):
    for file, expected in zip(
        sorted(data.glob("benchmarks/mmlu_pro/*")), (6_258, 6_313), strict=True
    ):
        keys = read(file).filter(label="correct")
        said = keys["metadata"].str.json_path_match("$.pred")
        agree = sum(own == "ABCDEFGHIJ"[n] for own, n in zip(said, keys["option"], strict=True))
        assert (len(keys), agree) == (12_032, expected)
