import json
import random

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_stats.predictions.answers import extracted, shortener
from corpus_stats.predictions.naming import Naming

E, N, C = NAMES = ["entailment", "neutral", "contradiction"]
X, S, U = "non-entailment", "supported", "unsupported"
GOLD = [E, N, C, E, C, E, N, C, E]
SAID = [E, E, C, E, C, E, N, N, E]
FORMS = [
    *("{}", "{}.", "**{}**", "__{}__", "`{}`", '"{}"', "[{}]", "Answer: {}.", "**Answer:** {}"),
    *("The answer is {}.", "Label - {}", "<answer>{}</answer>", r"\boxed{{{}}}", "1. {}"),
    *('{{"label": "{}"}}', "{}, because the man is not there.", "{}\n\nThe dog is out."),
    *("He can't be both. Final answer: {}", "I would classify this as {}.", "答案：{}。"),
]


def label(text, known=NAMES, names=None, **rules):
    naming = Naming(known, names, [*rules.items()])
    word = shortener(naming)(text)
    return word and naming.label(word)


@given(st.sampled_from(FORMS), st.sampled_from([str.lower, str.upper, str.title]))
def test_plain_forms_need_no_flag(form, case):
    for known in (NAMES, [E, X], ["SUPPORTS", "REFUTES", "NOT_ENOUGH_INFO"], [S, "not supported"]):
        for name in known:
            assert label(form.format(case(name.replace("_", " "))), known) == name


@given(st.sampled_from(FORMS), st.sampled_from(FORMS), st.permutations(NAMES))
def test_a_text_that_names_two_labels_is_never_guessed_at(first, second, names):
    text = f"{first.format(names[0])} {second.format(names[1])}"
    assert label(text) is None
    assert label(text, **{"*": N}) is None


@given(st.text("enc01-_ *.:\n\\(İßé１²", min_size=1))
def test_any_text_gives_a_label_of_the_corpus_or_none(text):
    assert label(text) in (*NAMES, None)


@pytest.mark.parametrize(
    "text",
    [
        *("This is not a contradiction.", "It isn't **neutral**.", "There is no contradiction."),
        *("I cannot say whether it is entailment.", "Is it neutral?", "Contradiction: no"),
        *("The premise does not entail the hypothesis.", "A gender-neutral word.", "not_neutral"),
        *('{"entailment": false}', '"Neutral" would be wrong.', "Not entailment.", "Answer: C"),
        "Sorry, I cannot help.",
    ],
)
def test_a_label_that_is_not_asserted_is_not_the_answer(text):
    assert label(text) is None


def test_short_words_count_only_where_they_are_the_answer():
    assert label("I have no idea", yes=E, no=C) is None
    assert label("No, he is asleep.", yes=E, no=C) == C
    assert label("Answer: (B).", A=E, B=N, C=C) == N
    assert label("It is a dog.", A=E, B=N, C=C) is None
    assert label("**Answer: 2**", names=NAMES) == C
    assert label("Answer: -1", names=NAMES) is None


def test_extract_takes_the_first_group_of_the_last_match():
    cells = pl.Series(["So: a. So: b", "nothing", ""])
    assert extracted(cells, r"So: (\w)(\.)?").to_list() == ["b", "", ""]
    assert extracted(cells, r"\w*").to_list() == ["b", "nothing", ""]


def test_extract_and_then_map_settle_reasoning(said, refused):
    words = {E: "YES", N: "maybe", C: "No"}
    texts = [f"Entailment or neutral? Verdict: no. Wait. Verdict: {words[x]}" for x in SAID]
    assert "--extract" in refused(texts)
    rules = [f"yes={E}", f"NO={C}", f"*={N}"]
    assert said(texts, extract=r"Verdict: (\w+)", map=rules) == SAID
    assert said(["", *texts[1:]], extract=r"t: (\w+)", map=rules, unparsed="skip") == SAID[1:]
    assert "--extract matches no answer" in refused(texts, extract="Result: (.*)", unparsed="skip")


def test_a_three_way_model_joins_supported_and_unsupported(joined, said, refused, cases):
    corpus, rules = {"label": [S if x == E else U for x in GOLD]}, {"Entailment": S, "*": U}
    expected = [S if x == E else U for x in SAID]
    assert said([f"Answer: {x}" for x in SAID], corpus, map=rules) == expected
    frame = joined(cases / "logits.npy", corpus, map=rules, label_names="e,n,c").frame
    assert frame["predicted"].to_list() == expected
    assert frame["p_unsupported"][2] == pytest.approx(0.68 + 0.096, abs=1e-3)
    assert said(cases / "top_k.json", corpus, map=rules) == expected
    assert said(cases / "logits.npy", corpus, map={0: S, "*": U}) == expected
    assert "--label-names" in refused(cases / "logits.npy", corpus, map=rules)
    assert "no answer is 'entailmnet'" in refused(SAID, corpus, map={"entailmnet": S, "*": U})


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ({"map": "yes"}, "FROM=TO"),
        ({"map": f"yes={E},no={C}"}, "several rules"),
        ({"map": f"{E}=yes"}, "the corpus's labels are"),
        ({"map": [f"yes={E}", f"YES={C}"]}, "Keep one"),
        ({"extract": "(a"}, "not a regular expression"),
        ({"unparsed": "drop"}, "'wrong' or 'skip'"),
    ],
)
def test_mistaken_flags_are_named(refused, flags, cause):
    assert cause in refused(SAID, **flags)


@pytest.mark.parametrize("name", ["answers.jsonl", "one_invalid.jsonl"])
def test_a_refusal_stops_the_join_or_counts_as_wrong_or_is_left_out(joined, refused, cases, name):
    for flags in ({}, {"allow_partial": True}):
        message = refused(cases / name, **flags)
        assert "line 7" in message
        assert "--unparsed wrong" in message
    wrong, skip = (joined(cases / name, unparsed=way) for way in ("wrong", "skip"))
    assert wrong.frame["predicted"].to_list() == [*SAID[:6], "(unparsed)", *SAID[7:]]
    assert skip.frame["pair"].to_list() == [0, 1, 2, 3, 4, 5, 7, 8]
    for aligned in (wrong, skip):
        assert aligned.unparsed == 1
        assert any("66.7% (6 of 9)" in n and "75.0% (6 of 8)" in n for n in aligned.notes)


@pytest.mark.parametrize("row", [0, 4, 8])
def test_blank_answers_are_unparsed_too(joined, refused, row):
    answers = [*SAID[:row], "", *SAID[row + 1 :]]
    text = "".join(f"{answer}\n" for answer in answers)
    for content in (text, f"prediction\n{text}", [a or None for a in answers]):
        assert "--unparsed" in refused(content)
        assert joined(content, unparsed="wrong").frame["predicted"][row] == "(unparsed)"
    partial = joined(answers, allow_partial=True)
    assert partial.unparsed == 1
    assert "counted as wrong, 66.7%" in partial.warnings[0]


def test_stray_blank_lines_are_no_answers(said):
    assert said("\n".join(SAID) + "\n\n") == said("\n\n".join(SAID)) == SAID


def test_answers_to_unlabelled_pairs_are_not_counted(joined):
    aligned = joined(["Pass.", "Pass.", *SAID[2:]], {"label": [None, *GOLD[1:]]}, unparsed="wrong")
    assert (aligned.unparsed, aligned.frame.height) == (1, 8)


def test_unparsed_does_not_excuse_missing_rows_or_a_wrong_column(refused):
    assert "--allow-partial" in refused({"pair": range(8), "pred": SAID[:8]}, unparsed="skip")
    assert "--prediction-column" in refused(["A prompt."] * 9, unparsed="wrong")


def test_scores_can_be_extracted(joined, refused):
    corpus = {"label": [None] * 9, "score": range(9)}
    texts = ["Sorry.", *(f"I give it {n}.5" for n in range(1, 9))]
    frame = joined(texts, corpus, extract=r"\d\.\d", unparsed="skip").frame
    assert frame["predicted_score"].to_list() == [n + 0.5 for n in range(1, 9)]
    assert "--unparsed skip" in refused(texts, corpus, extract=r"\d\.\d", unparsed="wrong")


ORDER = random.Random(1).sample(range(9), 9)


def by(name, ids):
    return [{name: ids[n], "prediction": SAID[n]} for n in ORDER]


def test_doc_id_puts_the_rows_of_two_processes_in_order(said, cases):
    for ids in ([None] * 9, [f"p{n}" for n in range(9)], [str(n) for n in range(1, 10)]):
        assert said(cases / "doc_id.jsonl", {"pair_id": ids}) == SAID


@pytest.mark.parametrize(
    "name", ["doc_id", "sampleIdx", "qid", "prediction_id", "Row number", "meta.custom_id"]
)
def test_what_looks_like_an_id_is_never_passed_over(said, refused, name):
    assert said(pd.DataFrame({"pred": SAID}, index=ORDER)) == SAID
    ids = [f"q{n * 7 % 9}" for n in range(9)]
    assert said(by(name, range(1, 10))) == SAID
    assert said(by(name, ids), {"pair_id": ids}) == SAID
    fields = [json.dumps({name.removeprefix("meta."): n * 7 % 9}) for n in range(9)]
    assert said(by(name, [n * 7 % 9 for n in range(9)]), {"metadata": fields}) == SAID
    assert repr(name) in refused(by(name, ids))
    assert "Keep one" in refused(by(name, [0, 0, *range(2, 9)]))


def test_ids_that_ascend_or_belong_to_something_else_leave_the_order_alone(said):
    assert said({"id": [f"ex-{n}" for n in range(5, 14)], "pred": SAID}) == SAID
    assert (
        said({"run_id": [1] * 9, "valid": ORDER, "label_id": [0, 1, 2] * 3, "pred": SAID}) == SAID
    )


def test_a_shuffled_pandas_index_must_be_followed_unless_the_rows_fit_as_they_stand(refused, said):
    table = pd.DataFrame({"pred": SAID}).iloc[ORDER]
    for content, name in ((table, "Unnamed: 0"), (table.to_csv(), "column 1")):
        assert f"--id-column {name!r}" in refused(content)
        assert said(content, id_column=name) == SAID
    ids = [f"q{n * 7 % 9}" for n in range(9)]
    assert said(pd.Series(SAID, index=ids).iloc[ORDER], {"pair_id": ids}) == SAID


def test_row_numbers_may_skip_unlabelled_rows_and_doc_id_may_stop_early(joined, said):
    rows = [row for row in by("row", range(9)) if row["row"] != 3]
    assert said(rows, {"label": [*GOLD[:3], None, *GOLD[4:]]}) == [*SAID[:3], *SAID[4:]]
    frame = joined(by("doc_id", range(9))[:3], allow_partial=True).frame
    assert frame.select("pair", "predicted").rows() == [(n, SAID[n]) for n in sorted(ORDER[:3])]
