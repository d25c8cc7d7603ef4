"""Whatever is said of models or rows counts examples, and an item is one example."""

import json
import random
import zipfile
from pathlib import Path

import polars as pl
import pytest
from scipy.stats import binomtest

import corpus_stats
from corpus_stats.errors import CorpusStatsError

pytestmark = pytest.mark.slow


def quiz(n, seed=0, options=4):
    rng = random.Random(seed)

    def text():
        return " ".join(f"w{rng.randrange(5000)}" for _ in range(rng.randint(2, 6)))

    return [
        {
            "id": f"q{item}",
            "topic": ("law", "art")[item % 2],
            "question": f"{text()} {item}?",
            "choices": [text() for _ in range(options)],
            "answer": "ABCDEFGHIJ"[rng.randrange(options)],
        }
        for item in range(n)
    ]


def saying(items, right):
    """Answers that are right on the first `right` items."""
    wrong = {"A": "B", "B": "C", "C": "D", "D": "A"}
    return [i["answer"] if n < right else wrong[i["answer"]] for n, i in enumerate(items)]


def test_every_view_about_models_or_rows_counts_items(corpus_file):
    train, test = quiz(60, 1), quiz(40)
    test[-3:] = [item | {"id": f"copy{n}"} for n, item in enumerate(train[:3])]
    test[-4] = test[0] | {"id": "again"}
    audit = corpus_stats.audit([corpus_file(train, "train.jsonl"), corpus_file(test, "test.jsonl")])
    audit.join(saying(test, 30), "good", split="test").join(saying(test, 10), "bad", split="test")

    def rows(sql):
        return audit.sql(sql.replace("WHERE", "WHERE split = 'test' AND")).rows()

    assert rows("SELECT example, example_id, gold FROM examples WHERE true ORDER BY 1") == [
        (n, item["id"], item["answer"]) for n, item in enumerate(test)
    ]
    assert rows("SELECT answer, credit FROM answers WHERE model = 'bad' ORDER BY example") == [
        (said, n < 10) for n, said in enumerate(saying(test, 10))
    ]
    assert rows("SELECT n, n_correct, chance FROM model_scores WHERE model = 'good'") == [
        (40, 30, 0.25)
    ]
    law = sum(item["topic"] == "law" for item in test)
    assert rows(
        "SELECT n, n_correct FROM model_metadata_accuracy WHERE model = 'bad' AND value = 'law'"
    ) == [(law, 5)]
    assert rows(
        "SELECT sum(n) FROM model_slice_accuracy WHERE model = 'bad' AND field = 'label'"
    ) == [(40,)]
    ((n, ahead, behind, p, adjusted),) = rows(
        "SELECT n, only_model, only_other, p_value, p_adjusted FROM model_comparisons "
        "WHERE (model, other) = ('good', 'bad')"
    )
    assert (n, ahead, behind) == (40, 20, 0)
    assert p == adjusted == pytest.approx(binomtest(20, 20).pvalue)
    assert rows("SELECT kept, labelled, duplicated, shared FROM ledger WHERE true") == [
        (40, 40, 1, 3)
    ]
    assert rows("SELECT example, other_example FROM leakage WHERE kind = 'same_pair'") == [
        (37, 0),
        (38, 1),
        (39, 2),
    ]
    assert rows("SELECT label FROM rows_to_review WHERE true ORDER BY example") == [
        (item["answer"],) for item in test
    ]
    sheet = audit.export(subset="suspect", split="test").sort("item")
    assert sheet["question"].to_list() == [item["question"] for item in test]
    assert sheet["options"][1].splitlines()[2] == f"C. {test[1]['choices'][2]}"
    assert len(audit.export(subset="unleaked")) == 37


def test_the_questions_of_one_passage_are_one_group_but_an_instruction_makes_none(
    measured, corpus_file
):
    groups = "SELECT count(DISTINCT group_id), count(DISTINCT (group_id, fold)) FROM examples"
    items = [item | {"context": f"Passage {n // 15}."} for n, item in enumerate(quiz(60))]
    assert measured(corpus_file(items), quick=True)(groups) == [(4, 4)]
    items = [item | {"context": "Choose the best answer."} for item in quiz(60)]
    assert measured(corpus_file(items), quick=True)(groups) == [(60, 60)]


def test_a_repair_keeps_or_drops_single_items_of_a_users_group(corpus_file):
    items = [item | {"passage_id": n // 10} for n, item in enumerate(quiz(200))]
    audit = corpus_stats.audit(corpus_file(items), group_column="passage_id")
    kept = audit.export(subset="balanced", against="hypothesis")
    assert len(kept) == pytest.approx(140, abs=2)
    assert kept["passage_id"].n_unique() == 20


@pytest.mark.parametrize(("distinct", "copies"), [(100, 3), (25, 12)])
def test_a_repair_finds_no_bits_in_copies_of_noise(corpus_file, distinct, copies):
    items = [item | {"id": f"{item['id']}-{n}"} for n in range(copies) for item in quiz(distinct)]
    corpus_stats.audit(corpus_file(items), name="c")
    said = corpus_stats.export("c", weights=True, against="hypothesis").summary
    (bits,) = (line for line in said if line.startswith("- Bits in the option"))
    assert abs(float(bits.split(": ")[1].split()[0])) < 0.1


def joined(measured, corpus_file, items, answers, **options):
    model = {"name": "m", "file": corpus_file(answers, "answers.jsonl"), **options}
    return measured(corpus_file(items), quick=True, model=[model])(
        "SELECT n, n_correct FROM model_scores"
    )


@pytest.mark.parametrize("key", ["sample_id", "id", "qid", "question_id"])
def test_shuffled_answers_follow_a_key_of_any_usual_name(measured, corpus_file, key):
    items = [{key: item.pop("id"), **item} for item in quiz(100)]
    answers = [{key: item[key], "prediction": item["answer"]} for item in items]
    random.Random(0).shuffle(answers)
    assert joined(measured, corpus_file, items, answers) == [(100, 100)]


def test_a_repeated_id_is_never_joined_by_position_in_silence(measured, corpus_file):
    items = quiz(100)
    items[7]["id"] = "q3"
    answers = [{"id": i["id"], "question": i["question"], "prediction": i["answer"]} for i in items]
    random.Random(0).shuffle(answers)
    assert joined(measured, corpus_file, items, answers) == [(100, 100)]
    bare = [{"id": row["id"], "prediction": row["prediction"]} for row in answers]
    with pytest.raises(
        CorpusStatsError, match="Several items of the split 'data' have the id 'q3'"
    ):
        joined(measured, corpus_file, items, bare)


def test_shuffled_answers_to_single_texts_follow_their_text(measured, corpus_file):
    texts = [{"text": item["question"], "label": item["topic"]} for item in quiz(50)]
    answers = [{"text": row["text"], "prediction": row["label"]} for row in texts[::-1]]
    assert joined(measured, corpus_file, texts, answers) == [(50, 50)]


def test_answers_to_another_version_of_a_few_items_are_counted_and_left_out(measured, corpus_file):
    items = quiz(50)
    answers = [item | {"prediction": item["answer"]} for item in items]
    answers[3]["question"], answers[9]["choices"] = "Another question?", ["a", "b", "c", "d"]
    with pytest.raises(CorpusStatsError, match=r"line 4: the texts differ .*\(2 of 50 rows do\)"):
        joined(measured, corpus_file, items, answers)
    assert joined(measured, corpus_file, items, answers, allow_partial=True) == [(48, 48)]
    assert joined(measured, corpus_file, items, answers, as_given=True) == [(50, 50)]


def test_ten_options_draw_no_warning_about_labels(measured, corpus_file):
    warnings = measured(corpus_file(quiz(20, options=10)), quick=True).outcome.manifest.warnings
    assert [warning for warning in warnings if "label" in warning] == []


def test_a_condition_can_ask_about_a_whole_item(corpus_file):
    items = quiz(60)
    audit = corpus_stats.audit(corpus_file(items), quick=True)

    def longest_is_right(item):
        lengths = [len(option) for option in item["choices"]]
        own = lengths.pop("ABCD".index(item["answer"]))
        return own > max(lengths)

    def ids(condition):
        return audit.export(subset=condition)["id"].to_list()

    easy = [item["id"] for item in items if longest_is_right(item)]
    rest = [item["id"] for item in items if item["id"] not in easy]
    both = "list_contains(cues, 'longest_option') AND label = 'correct'"
    assert ids(both) == ids("'longest_option' IN gold_cues") == easy
    assert ids(f"NOT ({both})") == ids("'longest_option' NOT IN gold_cues") == rest
    assert ids("gold = 'B' AND len(options) = 4") == [i["id"] for i in items if i["answer"] == "B"]
    with pytest.raises(CorpusStatsError, match="tells none of them apart"):
        ids("NOT list_contains(cues, 'longest_option') OR label <> 'correct'")


def test_mmlu_pros_law_questions_are_counted_as_its_publisher_counts_them(data, measured):
    files = sorted((data / "benchmarks/mmlu_pro").glob("*.zip"))
    models = []
    for name, file in zip(("llama3", "llama3.1"), files, strict=True):
        with zipfile.ZipFile(file) as archive:
            rows = json.loads(archive.read(archive.namelist()[0]))
        pl.DataFrame(rows).select("question_id", "pred").write_csv(f"{name}.csv")
        models.append({"name": name, "file": Path(f"{name}.csv"), "unparsed": "wrong"})
    rows = measured(files[1], quick=True, model=models)
    law = "SELECT n_correct, n FROM model_metadata_accuracy WHERE value = 'law'"
    assert rows(law) == [(385, 1101), (355, 1101)]
    assert rows("SELECT DISTINCT n FROM model_comparisons") == [(12032,)]
