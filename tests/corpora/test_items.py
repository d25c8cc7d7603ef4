import json

import pytest

from corpus_stats.corpora.original import from_workspace
from corpus_stats.formats.records import as_json, nested
from corpus_stats.workspace.manifest import SplitInfo

ITEMS = [
    ("What melts ice?", ["Warm air", "Cold air", "Shade"], 0),
    ("What do bees make?", ["Milk", "Silk", "Honey"], 2),
    ("Where do fish live?", ["In trees", "In water", "In sand"], 1),
]
EXPECTED = [
    (question, option, "correct" if n == right else "incorrect")
    for question, options, right in ITEMS
    for n, option in enumerate(options)
]
SHAPES = {
    "from 0": lambda q, o, r: {"question": q, "choices": o, "answer": r},
    "from 1": lambda q, o, r: {"question": q, "options": o, "answer": r + 1},
    "letters": lambda q, o, r: {"Question": q, "Options": o, "Answer": f"({'abc'[r]})"},
    "texts": lambda q, o, r: {"question": q, "choices": o, "answer": o[r].upper()},
    "objects": lambda q, o, r: {
        "question": {
            "stem": q,
            "choices": [{"text": t, "label": k} for t, k in zip(o, "PQR", strict=True)],
        },
        "answerKey": "PQR"[r],
    },
    "parallel": lambda q, o, r: {
        "question": q,
        "choices": {"text": o, "label": ["1", "2", "3"]},
        "answerKey": str(r + 1),
    },
    "keyed": lambda q, o, r: {
        "question": q,
        "options": dict(zip("ABC", o, strict=True)),
        "answer_idx": "ABC"[r],
    },
    "columns": lambda q, o, r: {"ctx": q, **{f"ending{n}": t for n, t in enumerate(o)}, "label": r},
    "map": lambda q, o, r: {"input": q, "target_scores": {t: int(t == o[r]) for t in o}},
    "marks": lambda q, o, r: {
        "question": q,
        "mc1_targets": {"choices": o, "labels": [int(t == o[r]) for t in o]},
    },
}


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize("shape", SHAPES)
def test_each_layout_gives_the_same_options_and_its_own_records_back(read, shape):
    records = [SHAPES[shape](*item) for item in ITEMS]
    pairs = read(lines(records), "c.jsonl")
    assert pairs.select("premise", "hypothesis", "label").rows() == EXPECTED
    split = SplitInfo(name="data", rows=len(pairs), labelled=0, scored=0)
    back = nested(from_workspace({}, split, pairs).batch)
    assert [*map(json.loads, as_json(back))] == records


@pytest.mark.parametrize("top", ["", "question;A;B;C;answer\n", "Quiz\n\nQuestion;A;B;C;Answer\n"])
def test_a_table_reads_with_or_without_a_header(triples, top):
    rows = "".join(f"{q};{';'.join(options)};{'ABC'[r]}\r\n" for q, options, r in ITEMS)
    assert triples(top + rows, "c.csv") == EXPECTED


def test_flags_name_columns_of_any_name(triples):
    rows = "".join(f"{'ABC'[r]},{q},{','.join(options)}\n" for q, options, r in ITEMS)
    flags = {"premise_column": "frage", "options_column": ("x", "y", "z"), "answer_column": "ok"}
    assert triples("ok,frage,x,y,z\n" + rows, "c.csv", **flags) == EXPECTED


def chat(reply):
    return [{"role": "user", "content": "Hi there"}, {"role": "assistant", "content": reply}]


@pytest.mark.parametrize(
    ("record", "question"),
    [
        ({"prompt": "Hi there", "chosen": "Hello", "rejected": "Help"}, "Hi there"),
        ({"chosen": chat("Hello"), "rejected": chat("Help")}, "Hi there"),
        ({"prompt": "Hi there", "chosen": chat("Hello"), "rejected": chat("Help")}, "Hi there"),
        (
            {"prompt": chat("")[:1], "chosen": chat("Hello")[1:], "rejected": chat("Help")[1:]},
            "Hi there",
        ),
        (
            {
                key: f"\n\nHuman: Hi\n\nAssistant: Yes?\n\nHuman: Hi there\n\nAssistant: {reply}"
                for key, reply in (("chosen", "Hello"), ("rejected", "Help"))
            },
            "Human: Hi\n\nAssistant: Yes?\n\nHuman: Hi there",
        ),
    ],
)
def test_what_two_dialogues_share_is_the_question(triples, record, question):
    expected = [(question, "Hello", "correct"), (question, "Help", "incorrect")]
    assert triples(lines([record] * 2), "c.jsonl") == expected * 2


def test_positions_that_fit_both_ways_are_asked_about(triples, refusal):
    text = lines({"question": q, "choices": o, "answer": 1} for q, o, _ in ITEMS)
    assert "--answer-form from-0 or --answer-form from-1" in refusal(text, "c.jsonl")
    assert triples(text, "c.jsonl", answer_form="from-1")[0] == EXPECTED[0]


def test_numbers_that_are_texts_too_are_asked_about(refusal):
    records = ({"question": "How many?", "choices": ["2", "0", "1"], "answer": n} for n in (0, 2))
    assert "--answer-form text" in refusal(lines(records), "c.jsonl")


def test_odd_items_are_kept_and_counted(read, caplog):
    odd = [("AB", "A"), ("AB", "B"), ("AB", "E"), ("ABC", ["A", "C"]), ("AA", "B"), ("AB", "")]
    records = ({"question": "Q?", "choices": [f"{c}!" for c in o], "answer": a} for o, a in odd)
    assert read(lines(records), "c.jsonl")["label"].null_count() == 2
    for said in ("no right option, first on line 3", "several right", "a repeated option"):
        assert f"1 of the items has {said}" in caplog.text


def test_a_broken_item_is_named_or_left_out_whole(refusal, triples):
    records = [SHAPES["from 0"](*item) for item in ITEMS]
    text = lines([*records, {"question": "And?", "choices": [], "answer": 0}])
    assert "line 4: it has no options" in refusal(text, "c.jsonl")
    assert triples(text, "c.jsonl", skip_bad_rows=True) == EXPECTED


def test_pairs_with_a_column_of_options_stay_pairs(triples):
    record = {"premise": "A b", "hypothesis": "C d", "options": ["yes", "no"], "label": "neutral"}
    assert triples(lines([record] * 2), "c.jsonl")[0] == ("A b", "C d", "neutral")


@pytest.mark.parametrize(
    ("top", "flags"),
    [("text,label\n", {}), ("Review,Sentiment\n", {}), ("", {}), ("a,b\n", {"text_column": "a"})],
)
def test_one_text_a_row_has_no_premise(triples, top, flags):
    rows = [("", f"Film number {n} was long.", ("good", "bad")[n % 2]) for n in range(6)]
    text = top + "".join(f"{text},{label}\n" for _, text, label in rows)
    assert triples(text, "c.csv", **flags) == rows
