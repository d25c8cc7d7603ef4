"""An author's fixes change what they were asked to, and nothing else."""

import csv
import gzip
import io
import json
import random
import re
import shutil
from collections import Counter
from pathlib import Path

import openpyxl
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import corpus_stats
from corpus_stats.corpora.pairs import read_pairs

#: In each, OLD stands for the label of the row with the id 3.
FILES = {
    "train.txt": "pair_ID\tsentence_A\tsentence_B\trelatedness_score\tentailment_judgment\r\n"
    '1\ta "b\tc\t4.500\tNEUTRAL\r\n3\td\te\t3\tOLD\r\n4\tf\tg\t1e0\tENTAILMENT',
    "train.csv": '\ufeffMy corpus;;;\n\nid;premise;hypothesis;label\n1;"é;\n""x""";b;NEUTRAL\n\n'
    '3;"d";e;"OLD"\n4;f;=1;ENTAILMENT\n',
    "train.jsonl": '{"id":1,"premise":"\\u00e9","hypothesis":"b","label":"NEUTRAL"}\n\n'
    '{ "label" : "OLD", "id": 3, "m": {"x": 1.10, "label": 0}, "premise": "d", "hypothesis": "e"}\n'
    '{"id": 4, "premise": "f", "hypothesis": "g", "label": "ENTAILMENT"}\n',
    "train.json": '{"version": 1.0, "data": [\n {"id": 1, "premise": "a", "hypothesis": "b", '
    '"label": "NEUTRAL"},\n {\n  "id": 3, "premise": "d", "hypothesis": "e",\n  "label": "OLD"\n },'
    '\n {"id": 4, "premise": "f", "hypothesis": "g", "label": "ENTAILMENT"}\n]}\n',
}


def lines_of(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [*((name, "utf-8") for name in FILES), ("train.csv", "utf-16-be"), ("train.jsonl.gz", "utf-8")],
)
def test_a_relabelled_file_differs_only_in_that_label(cli, measured, save, name, encoding):
    text, packed = FILES[name.removesuffix(".gz")], name.endswith(".gz")
    data = text.replace("OLD", "NEUTRAL").encode(encoding)
    measured(save(gzip.compress(data) if packed else data, name), quick=True)
    sheet = save("id,verdict\n3,entailment\n1,neutral\n", "sheet.csv")
    said = cli("export", "c", "--relabel", sheet, "--output", f"new/{name}").out
    found = Path("new", name).read_bytes()
    found = gzip.decompress(found) if packed else found
    assert found == text.replace("OLD", "ENTAILMENT").encode(encoding)
    assert "- 3: neutral to entailment" in said
    (changes,) = Path("reports").glob("*changes.csv")
    assert changes.read_text().splitlines()[1:] == ["train,3,relabelled,neutral,entailment"]


def test_parquet_keeps_its_types_and_its_names_of_labels(cli, measured, save):
    names = {"info": {"features": {"label": {"names": ["yes", "no", "maybe"]}}}}
    columns = {"idx": pa.array([5, 6, 7], pa.int32()), "premise": [*"abc"], "hypothesis": [*"def"]}

    def table(labels):
        own = pa.table(columns | {"label": pa.array(labels, pa.int8())})
        return own.replace_schema_metadata({"huggingface": json.dumps(names)})

    pq.write_table(table([0, 1, -1]), "train.parquet")
    measured("train.parquet", quick=True)
    sheet = save("idx,verdict\n7,yes\n5,no\n", "sheet.csv")
    cli("export", "c", "--relabel", sheet, "--output", "new.parquet")
    assert pq.read_table("new.parquet").equals(table([1, 1, 0]), check_metadata=True)
    cli("export", "c", "--subset", "pair < 2", "--output", "new.jsonl")
    assert [(row["idx"], row["label"]) for row in lines_of("new.jsonl")] == [(5, "yes"), (6, "no")]


def test_a_workbook_keeps_its_numbers_and_its_other_sheets(cli, measured, save):
    book = openpyxl.Workbook()
    rows = [
        ("id", "premise", "hypothesis", "label"),
        *((n, "a", f"b{n % 3}", n % 2) for n in range(5)),
    ]
    for row in rows:
        book.active.append(row)
    book.create_sheet("notes").append(["By us"])
    book.save("c.xlsx")
    measured("c.xlsx", quick=True)
    cli("export", "c", "--relabel", save("id,verdict\n2,1\n", "s.csv"), "--output", "new.xlsx")
    new = openpyxl.load_workbook("new.xlsx")
    assert [*new.active.values] == [*rows[:3], (2, "a", "b2", 1), *rows[4:]]
    assert [*new["notes"].values] == [("By us",)]
    cli("export", "c", "--subset", "pair IN (1, 3)", "--output", "few.xlsx")
    assert [*openpyxl.load_workbook("few.xlsx").active.values] == [rows[0], rows[2], rows[4]]


def test_a_table_in_memory_and_a_file_that_has_gone_keep_their_numbers(cli, measured, corpus_file):
    rows = [{"id": n, "premise": "a", "hypothesis": f"b{n}", "label": n % 2} for n in range(4)]
    audit = corpus_stats.audit(pl.DataFrame(rows), quick=True, label_names="no,yes")
    assert audit.export().to_dicts() == rows
    measured(file := corpus_file(rows), quick=True)
    file.write_text("changed")
    assert "from the workspace" in cli("export", "c", "--output", "out.jsonl").out
    assert lines_of("out.jsonl") == rows


def test_a_row_number_that_is_also_an_id_is_refused(cli, measured, save):
    measured(save(FILES["train.txt"].replace("OLD", "NEUTRAL"), "train.txt"), quick=True)
    sheet = save("pair,verdict\n1,entailment\n", "s.csv")
    said = cli("export", "c", "--relabel", sheet, "--output", "o.txt", code=2).err
    assert "position of one row, from 0, and the id of another" in said


def marks(key):
    return [int(n == key) for n in range(4)]


#: From a question's options and the position of its key, the rest of its record.
LAYOUTS = {
    "list": lambda o, k: {"choices": o, "answer": k},
    "two keys": lambda o, k: {"options": o, "answer": "ABCD"[k], "answer_index": k},
    "columns": lambda o, k: {**dict(zip("ABCD", o, strict=True)), "answer": f"({'abcd'[k]})"},
    "text": lambda o, k: {"choices": o, "answer": o[k]},
    "lettered": lambda o, k: {
        "options": [f"{'ABCD'[n]}) {x}" for n, x in enumerate(o)],
        "correct": "ABCD"[k],
    },
    "objects": lambda o, k: {
        "choices": [{"text": x, "label": "ABCD"[n]} for n, x in enumerate(o)],
        "answerKey": "ABCD"[k],
    },
    "hub": lambda o, k: {"choices": {"text": o, "label": [*"1234"]}, "answerKey": str(k + 1)},
    "marks": lambda o, k: {"mc1_targets": {"choices": o, "labels": marks(k)}},
    "map": lambda o, k: {"target_scores": dict(zip(o, marks(k), strict=True))},
    "one cell": lambda o, k: {
        "options": " ".join(f"({'ABCD'[n]}) {x}" for n, x in enumerate(o)),
        "answer": "ABCD"[k],
    },
    "scores": lambda o, k: {"choices": o, "option_scores": [len(x) for x in o], "answer": k},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_options_move_with_their_keys_and_a_key_can_be_corrected(
    measured, corpus_file, save, layout
):
    rng = random.Random(0)
    items = [
        ([f"w{n} {'x' * i}y" for i in range(4)], rng.choice([0, 0, 0, 1, 3])) for n in range(40)
    ]

    def records(items):
        return [
            {"id": f"q{n}", "question": f"What is {n}?", **LAYOUTS[layout](*item)}
            for n, item in enumerate(items)
        ]

    measured(corpus_file(records(items)), quick=True)
    changes = corpus_stats.export("c", "new.jsonl", shuffle_options=True).changes
    orders = {
        name: ["ABCD".index(x) for x in to.split(",")] for name, to in changes["id", "after"].rows()
    }
    moved = []
    for n, (options, key) in enumerate(items):
        order = orders.get(f"q{n}", range(4))
        moved.append(([options[old] for old in order], order.index(key)))
    assert (
        Path("new.jsonl").read_text() == corpus_file(records(moved), "expected.jsonl").read_text()
    )
    assert Counter(key for _, key in moved) == dict.fromkeys(range(4), 10)

    corpus_stats.export("c", "new.jsonl", relabel=save("id,verdict\nq1,c\n", "s.csv"))
    assert lines_of("new.jsonl") == records([items[0], (items[1][0], 2), *items[2:]])


def test_a_shuffle_names_the_columns_that_may_still_point_at_the_old_order(
    cli, measured, corpus_file
):
    rng = random.Random(0)
    rows = [
        {
            "question": f"What is {n}?",
            "choices": [f"w{n} {'x' * i}y" for i in range(4)],
            "answer": "A" if n % 4 else "C",
            "guess": rng.randrange(4),
            "judged": [{"winner": rng.choice("12")}],
            "year": 1990 + n,
            "source": "exam",
        }
        for n in range(40)
    ]
    measured(corpus_file(rows), quick=True)
    said = cli("export", "c", "--shuffle-options", "--output", "new.jsonl")
    assert "The columns 'guess', 'judged' are as they were." in said.out + said.err


def test_a_preference_moves_with_its_models_and_a_rejected_reply_can_become_the_chosen(
    cli, measured, corpus_file, save
):
    def battle(n, swapped):
        ends = "ba" if swapped else "ab"
        own = {f"response_{ends[0]}": f"good {n}", f"response_{ends[1]}": f"bad {n}"}
        own |= {f"model_{ends[0]}": "big", f"model_{ends[1]}": "small"}
        return {"prompt": f"Say {n}", **dict(sorted(own.items())), "winner": f"model_{ends[0]}"}

    measured(corpus_file([battle(n, n == 0) for n in range(20)]), quick=True)
    cli("export", "c", "--shuffle-options", "--output", "new.jsonl")
    swapped = [row["response_b"].startswith("good") for row in lines_of("new.jsonl")]
    assert sum(swapped) == 10
    assert lines_of("new.jsonl") == [battle(n, own) for n, own in enumerate(swapped)]

    rows = [{"prompt": f"Say {n}", "chosen": "yes", "rejected": "no"} for n in range(3)]
    measured(corpus_file(rows), quick=True)
    cli("export", "c", "--relabel", save("item,verdict\n1,B\n", "s.csv"), "--output", "o.jsonl")
    assert lines_of("o.jsonl") == [rows[0], rows[1] | {"chosen": "no", "rejected": "yes"}, rows[2]]
    assert "no order" in cli("export", "c", "--shuffle-options", "--output", "x.csv", code=2).err


def test_a_folder_of_subjects_is_fixed_file_by_file(cli, measured, save):
    def subject(name):
        rows = [[f"What is {name} {n}?", f" {n}, yes.", "b", "c", "d", "A"] for n in range(8)]
        rows[0][4], rows[1][3:5] = "None of the above", ["e", "e"]
        return [*rows, ["What is shared?", "p", "q", "r", "s", "A"]]

    for name in "wxyz":
        csv.writer(text := io.StringIO()).writerows(subject(name))
        save(text.getvalue(), f"quiz/{name}_test.csv")
    measured("quiz", quick=True)
    flags = ["--shuffle-options", "--uniform", "leading_space", "--uniform", "ends_full_stop"]
    said = cli("export", "c", "--drop", "defects", *flags, "--output", "fixed").out
    assert "x 22.2%, y 22.2%, z 22.2% and w 11.1%" in said
    for name in "wxyz":
        rows = [*csv.reader(Path(f"fixed/{name}_test.csv").read_text().splitlines())]
        assert rows[0] == [f"What is {name} 0?", "0, yes", "b", "c", "None of the above", "A"]
        keys = [row[1 + "ABCD".index(row[5])] for row in rows]
        assert keys == [f"{n}, yes" for n in (0, *range(2, 8))] + ["p"] * (name == "w")
        assert max(Counter(row[5] for row in rows).values()) == 2
    (changes,) = Path("reports").glob("*changes.csv")
    assert "test,x#8,dropped: repeats w#8" in changes.read_text()
    assert "is a source" in cli("export", "c", "--drop", "defects", "--output", "quiz", code=2).err
    shutil.rmtree("quiz")
    assert "have moved" in cli("export", "c", "--drop", "defects", "--output", "again", code=2).err


def test_of_several_copies_the_first_with_a_label_stays(measured, corpus_file):
    rows = [("a", "b", "-"), ("a", "b", "yes"), ("c", "", "no"), ("a", "b", "no"), ("d", "e", "no")]
    measured(corpus_file(rows), quick=True)
    done = corpus_stats.export("c", drop="duplicates")
    assert done.frame.rows() == [rows[1], rows[2], rows[4]]
    assert done.changes["id", "change"].rows() == [
        ("#0", "dropped: repeats #1"),
        ("#3", "dropped: repeats #1, with another label"),
    ]
    assert corpus_stats.export("c", drop="defects").frame.rows() == [rows[1], rows[4]]


@pytest.mark.slow
def test_mmlu_is_fixed_by_one_command(cli, measured, data):
    def keys(source):
        rows = read_pairs([source]).with_columns(item=(pl.col("option") == 0).cum_sum())
        right = pl.col("hypothesis").filter(label="correct").first()
        items = rows.group_by("item").agg(
            pl.first("premise"), pl.col("hypothesis").sort(), key=right
        )
        return {(question, *options, key) for _, question, options, key in items.rows()}

    measured(data / "benchmarks/mmlu", quick=True)
    cli("export", "c", "--drop", "duplicates", "--shuffle-options", "--output", "fixed")
    assert keys(Path("fixed")) == keys(data / "benchmarks/mmlu")
    sql = measured("fixed", name="fixed")
    assert sql("FROM defects WHERE kind LIKE '%duplicate'") == []
    for view in ("option_cues", "part_cues"):
        assert sql(f"SELECT cue FROM {view} WHERE cue LIKE 'position%' AND verdict = 'valid'") == []


@pytest.mark.slow
def test_columns_that_mark_the_key_follow_it_and_other_numbered_ones_are_named(
    cli, measured, corpus_file, save
):
    def record(n, options, key):
        marks = {f"is_correct_{i + 1}": i == key for i in range(4)}
        own = {"id": f"q{n}", "question": f"What is {n}?", "choices": options, "answer": key}
        return own | marks | {"hot": [int(i == key) for i in range(4)]}

    rows = []
    for n in range(40):
        options = [f"w{n} {'x' * i}y" for i in range(4)]
        stale = {f"logprob_{i}": -n - i / 8 for i in range(4)} | {"shown": " / ".join(options)}
        stale |= {f"opt_{i + 1}_why": f"as {n * i}" for i in range(4)}
        rows.append(record(n, options, 0 if n % 4 else 2) | stale)
    measured(corpus_file(rows), quick=True)
    said = cli("export", "c", "--shuffle-options", "--output", "new.jsonl")
    corpus_stats.export("c", "keyed.jsonl", relabel=save("id,verdict\nq1,d\n", "s.csv"))
    assert lines_of("keyed.jsonl")[1]["answer"] == 3
    for file in ("new.jsonl", "keyed.jsonl"):
        for n, row in enumerate(lines_of(file)):
            assert row == rows[n] | record(n, row["choices"], row["answer"])
    (warning,) = (line for line in (said.out + said.err).splitlines() if "as they were" in line)
    assert all(name in warning for name in ("shown", "logprob_0", "opt_1_why"))
    assert "is_correct" not in warning


@pytest.mark.slow
def test_deleting_a_word_that_is_always_right_is_no_loss_once_it_is_independent(corpus_file):
    rng, items = random.Random(0), []
    for n in range(600):
        options, key = [f"thing w{rng.randrange(50)} {i}{n}" for i in "pqrs"], rng.randrange(4)
        options[key] += " zork" * (n % 4 == 0)
        items.append({"question": f"Which is {n}?", "choices": options, "answer": "ABCD"[key]})
    corpus_stats.audit(corpus_file(items), name="c")
    said = "\n".join(corpus_stats.export("c", "new.jsonl", delete_word="zork").summary)
    before = re.search(r"made independent of the answer \[no clear change\]: ([\d.]+)%", said)
    assert float(before[1]) == pytest.approx(25, abs=6)
    assert "do not keep it" not in said


@pytest.mark.slow
def test_the_answers_of_raters_and_models_are_never_rewritten(measured, corpus_file, save):
    rng, rows = random.Random(0), []
    for n in range(200):
        key, options = rng.randrange(4), [f"w{n} {'x' * i}y" for i in range(4)]
        picks = [key if rng.random() < 0.7 else rng.randrange(4) for _ in range(4)]
        own = {"id": f"q{n}", "question": f"What is {n}?", "choices": options, "answer": key}
        own |= {"labellers": [key, *picks[:2]], "votes": picks, "earlier": key if n else 3 - key}
        for name, pick in zip("abcd", picks, strict=True):
            own |= {f"model_{name}": "ABCD"[pick], f"model_{name}_correct": int(pick == key)}
            own[f"model_{name}_reply"] = f"The answer is {'ABCD'[pick]}."
        rows.append(own)
    measured(corpus_file(rows), quick=True)
    sheet = save(f"id,verdict\nq1,{'abcd'[rows[1]['answer'] - 1]}\n", "s.csv")
    theirs = [name for name in rows[0] if name.startswith(("labellers", "votes", "model"))]
    for fix in ({"shuffle_options": True}, {"relabel": sheet}):
        said = corpus_stats.export("c", "new.jsonl", **fix).summary
        (warning,) = (line for line in said if "as they were" in line)
        new = lines_of("new.jsonl")
        for name in theirs:
            assert repr(name) in warning
            assert [row[name] for row in new] == [row[name] for row in rows]
        assert all(row["earlier"] == row["answer"] for row in new[1:])
        assert new[0]["choices"][new[0]["earlier"]] == rows[0]["choices"][rows[0]["earlier"]]


@pytest.mark.slow
def test_to_delete_a_word_with_no_counterexample_is_not_advised_against(corpus_file, random_rows):
    rows = [
        (premise, hypothesis + " zork" * (label == "neutral" and n % 2), label)
        for n, (premise, hypothesis, label) in enumerate(random_rows(900))
    ]
    corpus_stats.audit(corpus_file(rows), name="c")
    said = "\n".join(corpus_stats.export("c", "new.jsonl", delete_word="zork").summary)
    n = sum("zork" not in hypothesis for _, hypothesis, _ in rows)
    assert f"Accuracy on {n} pairs of data (by folds) with the cue made independent" in said
    assert "Verdict [no clear difference]" in said


@pytest.mark.slow
def test_a_test_that_a_word_wholly_gives_away_judges_no_repair(corpus_file, random_rows):
    rows = [(p, h + " zork" * (label == "neutral"), label) for p, h, label in random_rows(600)]
    corpus_stats.audit(corpus_file(rows), name="c")
    said = "\n".join(corpus_stats.export("c", "new.jsonl", delete_word="zork").summary)
    assert "Verdict [no clear difference]: No weights can make the shortcut independent" in said
    assert "made independent" not in said
