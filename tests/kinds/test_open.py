"""Open questions: how they are read and graded, and what they get as any kind does."""

import json
import random
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import corpus_stats
from corpus_stats.errors import CorpusStatsError
from corpus_stats.text.answers import graded


@pytest.mark.parametrize(
    ("reply", "references", "expected"),
    [
        ("3 + 4 = 7, so she has $1,200.00 left.", ["1200"], ("1200", True)),
        ("The answer is 18, since 9 * 2 = 18 over 7 days.", ["18"], ("18", True)),
        ("Answer: 9 * 2 = 18", ["18"], ("18", True)),
        ("It is 16-3", ["3"], ("3", True)),
        ("It falls to -5 degrees.", ["5"], ("-5", False)),
        (r"So \boxed{\frac{1}{2}}. Check: 4", ["0.5"], ("0.5", True)),
        ("#### Step 1\nAdd them: 2 and 3 make 5", ["5"], ("5", True)),
        ("I cannot say.", ["18"], (None, False)),
        ("The Beatles!", ["Fab Four", "beatles"], ("beatles", True)),
        ("Let me think.\nAnswer: Paris.", ["Paris"], ("paris", True)),
        ("Paris, Texas", ["Paris"], ("paris texas", False)),
        ("B", ["A"], ("b", False)),
        ("25 km", ["2.5 km"], ("25 km", False)),
        ("5 degrees", ["-5 degrees"], ("5 degrees", False)),
        ("The answer is 4.5km.", ["4.5 km"], ("4.5 km", True)),
        (r"\boxed{2\sqrt{3}}", ["2"], (r"2\sqrt{3}", False)),
        (r"\boxed{2^{10}}", ["2"], ("2^{10}", False)),
        (r"\boxed{90^\circ}", ["90"], ("90", True)),
        ("The answer is 3 million", ["3000000"], ("3000000", True)),
        ("The answer is not 5, it is 6.", ["5"], ("6", False)),
        ("The area is 25 m^2", ["25"], ("25", True)),
        ("It is 10 000", ["10000"], ("10000", True)),
    ],
)
def test_a_reply_is_graded_by_its_final_answer(reply, references, expected):
    assert graded(reply, references) == expected


@given(st.integers(-(10**12), 10**12), st.sampled_from(["{}", "{:,}", "{}.0", "It is {:,}."]))
def test_any_spelling_of_a_number_is_that_number(number, spelling):
    assert graded(spelling.format(number), [str(number)]) == (str(number), True)
    assert not graded(spelling.format(number + 1), [str(number)])[1]


@given(st.text(), st.lists(st.text(min_size=1), max_size=2))
def test_no_reply_breaks_the_grader(reply, references):
    answer, right = graded(reply, references)
    assert answer is not None or not right


def sums(n, seed=0):
    rng = random.Random(seed)
    twos = [(rng.randrange(1000, 9000), rng.randrange(1000, 9000)) for _ in range(n)]
    return [
        {"question": f"What is the sum of {a} and {b}?", "answer": f"Add them.\n#### {a + b:,}"}
        for a, b in twos
    ]


def test_questions_get_defects_leaks_parts_and_exports(cli, query, corpus_file):
    train, test = sums(40), [row | {"topic": "ab"[n % 2]} for n, row in enumerate(sums(20, 1))]
    test[0] |= train[0]
    train[5] = train[4] | {"answer": "7"}
    corpus_file(train, "train.jsonl"), corpus_file(test, "test.jsonl")
    said = "\n".join(corpus_stats.audit(["train.jsonl", "test.jsonl"], name="c").findings)
    assert "the answers [no shortcut found]" in said
    assert "Of its 20 questions, 1 is in train" in said
    assert "1 of 40 train questions (2.5%) repeats an earlier question" in said
    assert "The answer differs in 1" in said
    assert query("SELECT count(DISTINCT part) AS n FROM examples") == [{"n": 2}]
    cli("export", "c", "--split", "test", "--output", "again.jsonl")
    again = [json.loads(line) for line in Path("again.jsonl").read_text().splitlines()]
    assert again == [row | {"split": "test"} for row in test]


def test_planted_shortcuts_are_named(measured, corpus_file):
    rows = sums(200)
    for row in rows[:50]:
        row["answer"] = "0"
    for row in rows[50:80]:
        row["answer"] = row["question"].split()[5]
    assert [finding.sentence for finding in measured(corpus_file(rows)).findings()] == [
        "A model that always says “0” gets 50 of 200 distinct questions right (25.0%).",
        "The answer stands in the question in 30 of 200 questions (15.0%), against 0.0% for the "
        "answer to another question.",
    ]


@pytest.mark.parametrize(
    "answers",
    [
        lambda a, b: {"answer": [a, b]},
        lambda a, b: {"answer": {"value": a, "aliases": [a, b]}},
        lambda a, b: {"answers": {"text": [a, b], "answer_start": [0, 0]}},
    ],
)
def test_any_of_several_references_is_right(corpus_file, answers):
    rows = [
        {"id": n, "question": f"Who is number {n}?", **answers(f"Ann {n}", f"Bo {n}")}
        for n in range(6)
    ]
    audit = corpus_stats.audit(corpus_file(rows), quick=True)
    audit.join(["ann 0", "The Bo 1.", "Bo 3", "Answer: Ann 3", "", "Bo 5"], "m")
    assert audit.sql("SELECT credit FROM answers ORDER BY example")["credit"].to_list() == [
        1,
        1,
        0,
        1,
        0,
        1,
    ]


def test_a_files_verdicts_are_audited_or_taken(corpus_file):
    rows = sums(30)
    audit = corpus_stats.audit(corpus_file(rows), quick=True)
    replies = [row["answer"] if n < 20 else "It is 1." for n, row in enumerate(rows)]
    table = pl.DataFrame({"response": replies, "is_correct": [n < 23 for n in range(30)]})
    audit.join(table, "ours").join(table, "theirs", correct_column="is_correct")
    assert audit.sql("SELECT model, n * accuracy, n_regraded FROM model_grading").rows() == [
        ("ours", pytest.approx(20), 3),
        ("theirs", pytest.approx(23), 0),
    ]


def test_shifted_replies_and_explanations_are_refused(corpus_file):
    rows = sums(60)
    audit = corpus_stats.audit(corpus_file(rows), quick=True)
    with pytest.raises(CorpusStatsError, match="as_given"):
        audit.join([row["answer"] for row in rows[1:] + rows[:1]], "late")
    names = [{"question": f"Who is {n}?", "answer": f"Ann {n}"} for n in range(30)]
    audit = corpus_stats.audit(corpus_file(names, "names.jsonl"), quick=True)
    essay = "After a good deal of thought about all that I know, I believe that it must be {}."
    with pytest.raises(CorpusStatsError, match="exact match cannot grade them"):
        audit.join([essay.format(row["answer"]) for row in names], "wordy")
    audit.join([essay.format(row["answer"]) for row in names], "wordy", extract="must be (.*)")
    assert audit.sql("SELECT accuracy FROM model_scores").item() == 1


def test_replies_that_hold_their_answer_in_a_sentence_are_refused(corpus_file):
    names = [{"question": f"Who is {n}?", "answer": f"Ann {n}"} for n in range(30)]
    audit = corpus_stats.audit(corpus_file(names), quick=True)
    with pytest.raises(CorpusStatsError, match="30 of 30 replies hold a right answer"):
        audit.join([f"It was {row['answer']}." for row in names], "m")


def test_a_part_whose_answers_are_all_alike_is_named(measured, corpus_file):
    rows = [row | {"topic": f"t{n % 10}"} for n, row in enumerate(sums(400))]
    rows = [row | {"answer": "none"} if row["topic"] == "t3" else row for row in rows]
    assert [finding.sentence for finding in measured(corpus_file(rows)).findings()] == [
        "A model that always says “none” gets 40 of 40 distinct questions of t3 right (100.0%)."
    ]


@pytest.mark.parametrize("more", [{"hallucination": ("yes", "no")}, {"distractor1": ("x", "y")}])
def test_an_answer_that_is_judged_or_has_rivals_is_no_open_question(cli, corpus_file, more):
    rows = [row | {k: v[n % 2] for k, v in more.items()} for n, row in enumerate(sums(30))]
    assert "for open questions, --answer-column" in cli("run", corpus_file(rows), code=2).err


def test_what_does_not_apply_is_refused_and_a_changed_corpus_runs_again(cli, corpus_file):
    for name, seed in (("a", 0), ("b", 1), ("b", 2)):
        cli("run", corpus_file(sums(30, seed), f"{name}.jsonl"), "--quick")
    assert "a holds questions" in cli("compare", "a", "b", code=2).err
    for subset in ("no_shortcut", "balanced"):
        said = cli("export", "a", "--subset", subset, "--output", "o.jsonl", code=2).err
        assert "have no repairs" in said
    Path("s.toml").write_text(
        '[[corpus]]\nname = "a"\nsources = ["a.jsonl"]\ngate.max_cues_gain = 0.1'
    )
    assert "does not apply to questions" in cli("run", "s.toml", code=2).err


def test_gsm8ks_four_systems_are_graded_from_their_texts(data):
    audit = corpus_stats.audit(data / "benchmarks/gsm8k/test.jsonl")
    audit.join(data / "benchmarks/gsm8k/solutions.jsonl.gz")
    assert audit.sql("SELECT n_correct FROM model_scores ORDER BY 1")["n_correct"].to_list() == [
        146,
        225,
        266,
        371,
    ]
    assert audit.sql("SELECT sum(n_regraded) FROM model_grading").item() == 0
