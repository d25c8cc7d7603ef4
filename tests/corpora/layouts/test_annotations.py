import csv
import io
import json
from collections import Counter

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus_stats.corpora.pairs import read_pairs
from corpus_stats.formats.frames import frames_of

E, N, C = "entailment", "neutral", "contradiction"
EIGHT = {E: 3, N: 2, C: 3, None: 1}
EXPORTS = {
    "argilla-export/records.jsonl": EIGHT,
    "label-studio-json/export.json": EIGHT,
    "list-labels/all.jsonl": EIGHT,
    "mturk-short-rows/Batch_1_batch_results.csv": {E: 2, N: 1, C: 1},
    "prodigy-rejects/annotations.jsonl": {E: 4, N: 1, C: 1, None: 3},
}


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def table(records):
    names = list(dict.fromkeys(key for record in records for key in record))
    writer = csv.DictWriter(text := io.StringIO(), names)
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()


def votes(pairs):
    return [json.loads(text)["votes"] for text in pairs["metadata"]]


def texts(n, prefix=""):
    return {f"{prefix}premise": f"Owl {n} sleeps.", f"{prefix}hypothesis": f"Owl {n} hunts."}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_its_majority_labels_and_no_score(read, samples, name):
    pairs = read(samples / name)
    assert (Counter(pairs["label"]), pairs["score"].count()) == (EXPORTS[name], 0)


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_reads_alike_after_a_trip_through_pandas(read, samples, name):
    path = samples / name
    if path.suffix == ".csv":
        frame = pd.read_csv(path)
    else:
        frame = pd.json_normalize(
            pd.read_json(path, lines=path.suffix == ".jsonl", dtype=False).to_dict("records")
        )
    want = read(path)
    for pairs in (read(frame.to_csv(index=False)), read_pairs(frames_of(frame))):
        assert pairs.drop("metadata").equals(want.drop("metadata"))
        assert votes(pairs) == votes(want)


@pytest.mark.parametrize("name", EXPORTS)
def test_our_own_export_of_it_reads_back(read, samples, measured, cli, tmp_path, name):
    want = read(samples / name)
    measured(samples / name, quick=True)
    for output in ("out.jsonl", "out.csv"):
        cli("export", "c", "--output", output)
        again = read(tmp_path / output)
        assert again.select("premise", "label", "score").equals(
            want.select("premise", "label", "score")
        )


def test_what_was_left_out_and_what_was_merged_is_said(measured, samples):
    def notes(name):
        return " ".join(measured(samples / name, quick=True).outcome.manifest.notes)

    assert "are no labels: 3 of them" in notes("prodigy-rejects")
    assert "12 answers in 'Answer.label' are votes on 4 pairs" in notes("mturk-short-rows")


def argilla(items):
    return lines(
        texts(n)
        | {
            "label.responses": [label for label, _ in item],
            "label.responses.status": ["submitted" if ok else "discarded" for _, ok in item],
            "label.suggestion": E,
            "label.suggestion.score": 0.9,
        }
        for n, item in enumerate(items)
    )


def argilla_nested(items):
    def response(label, ok):
        return {"value": label, "user_id": "u", "status": "submitted" if ok else "draft"}

    return json.dumps(
        [
            {
                "fields": texts(n),
                "suggestions": {"verdict": {"value": E, "score": 0.9}},
                "responses": {"verdict": [response(*vote) for vote in item]},
            }
            for n, item in enumerate(items)
        ]
    )


def label_studio(items):
    def result(label):
        return [{"from_name": "nli", "type": "choices", "value": {"choices": [label]}}]

    return json.dumps(
        [
            {
                "data": texts(n),
                "annotations": [
                    {"result": result(label), "was_cancelled": not ok} for label, ok in item
                ],
                "predictions": [{"result": result(E), "score": 0.9}],
            }
            for n, item in enumerate(items)
        ]
    )


def by_annotator(items):
    """Every item's first annotation, then every item's second, as a tool lists them."""
    rows = [(k, n, *vote) for n, item in enumerate(items) for k, vote in enumerate(item)]
    return [row[1:] for row in sorted(rows)]


def label_studio_csv(items):
    return table(
        [
            {"annotation_id": k, "annotator": k, "choice": label * ok, "id": n, "lead_time": 2.5}
            | texts(n)
            for k, (n, label, ok) in enumerate(by_annotator(items))
        ]
    )


def prodigy(items):
    return lines(
        texts(n)
        | {"_input_hash": 7, "label": label, "answer": "accept" if ok else "reject", "score": 0.5}
        for n, label, ok in by_annotator(items)
    )


def prodigy_choice(items):
    return lines(
        texts(n) | {"_input_hash": n, "accept": [label], "answer": "accept" if ok else "ignore"}
        for n, label, ok in by_annotator(items)
    )


def turk(items, answer=lambda label: {"Answer.category.label": label}):
    return table(
        [
            {
                "HITId": f"H{n}",
                "WorkerId": "W",
                "AssignmentStatus": "Approved" if ok else "Rejected",
            }
            | texts(n, "Input.")
            | answer(label)
            for n, label, ok in by_annotator(items)
        ]
    )


def turk_buttons(items):
    return turk(items, lambda label: {f"Answer.{x}.on": str(x == label).lower() for x in (E, N, C)})


def turk_form(items):
    def form(label):
        return [{"label": {x: x == label for x in (E, N, C)}, "comment": "Fine."}]

    return turk(items, lambda label: {"Answer.taskAnswers": json.dumps(form(label))})


def doccano_csv(items):
    return table(
        [
            {"id": n, "text": f"Owl {n} sleeps.", "hypothesis": "It hunts.", "Comments": "[]"}
            | {"label": "#".join(label for label, ok in item if ok)}
            for n, item in enumerate(items)
        ]
    )


TOOLS = [
    *(argilla, argilla_nested, label_studio, label_studio_csv, prodigy, prodigy_choice),
    *(turk, turk_buttons, turk_form, doccano_csv),
]
VOTE = st.tuples(st.sampled_from([E, N, C]), st.booleans())


@pytest.mark.parametrize("write", TOOLS)
@settings(max_examples=6)
@given(st.lists(st.lists(VOTE, min_size=1, max_size=5), max_size=8))
def test_the_commonest_vote_that_counts_is_the_label(read, write, drawn):
    items = [
        [(N, True), (C, False), (C, False), (N, True), (E, True)],
        [(E, True), (C, True)],
        *drawn,
    ]
    counted = [[label for label, ok in item if ok] for item in items]
    ahead = [
        [x for x in (E, N, C) if all(v.count(x) > v.count(y) for y in {E, N, C} - {x})]
        for v in counted
    ]
    pairs = read(write(items))
    assert votes(pairs) == counted
    assert pairs["label"].to_list() == [next(iter(labels), None) for labels in ahead]
    assert pairs["premise"].to_list() == [f"Owl {n} sleeps." for n in range(len(items))]
    assert not pairs["score"].count()


def test_doccanos_file_for_each_annotator_gives_votes(read, save, caplog):
    for name, labels in {"ana": [E, N, None], "bo": [E, C, None], "cy": [C, None, N]}.items():
        rows = [
            {
                "id": n,
                "text": "An owl sleeps.",
                "hypothesis": "It hunts.",
                "label": [x] * bool(x),
                "Comments": [],
            }
            for n, x in enumerate(labels)
        ]
        path = save(lines(rows), f"export/{name}.jsonl")
    pairs = read(path.parent)
    assert pairs.select("split", "label").rows() == [("data", E), ("data", None), ("data", N)]
    assert "tied on 1 of the pairs" in caplog.text


def test_a_flag_chooses_among_questions_and_ratings_are_averaged(read, refusal):
    record = {"_server_id": "x", "nli.responses": [E, E], "alike.responses": [4, 5]} | texts(0)
    assert "'nli', 'alike'" in refusal(lines([record]))
    for flag in ("nli", "nli.responses"):
        pairs = read(lines([record]), label_column=flag, score_column="alike.responses")
        assert pairs.select("label", "score").rows() == [(E, 4.5)]


def test_a_misspelt_verdict_does_not_make_the_rejected_labels_gold(refusal, samples):
    text = (samples / "prodigy-rejects/annotations.jsonl").read_text()
    assert "line 2: its answer" in refusal(text.replace("reject", "rejct", 1))


def test_prodigys_verdicts_can_be_the_labels(read, samples):
    pairs = read(samples / "prodigy-rejects", label_column="answer")
    assert Counter(pairs["label"]) == {"accept": 6, "reject": 2, None: 1}


@pytest.mark.parametrize(
    ("path", "third"),
    [("annotations.0.result.0.value.choices.0", None), ("annotations.result.value.choices", C)],
)
def test_a_flag_can_name_a_path_through_lists(read, samples, path, third):
    assert read(samples / "label-studio-json", label_column=path)["label"][:3].to_list() == [
        E,
        N,
        third,
    ]


def test_a_path_that_leads_nowhere_is_refused(refusal, samples):
    assert "has no column" in refusal(samples / "label-studio-json", label_column="annotations.0.x")


@pytest.mark.parametrize(
    "cell", ["['neutral', 'neutral', 'entailment']", "['neutral' 'neutral' 'entailment']"]
)
def test_a_list_that_python_wrote_into_a_table_is_a_list(read, cell):
    assert read(table([texts(0) | {"label": cell}]))["label"].to_list() == [N]


@pytest.mark.parametrize(
    ("label", "said"),
    [
        ([[0, 3, "ANIMAL"]], "a list or an object"),
        ([{"label": E}], "a list or an object"),
        ({}, "a list or an object"),
        ("{'value': 'neutral'}", "a list or an object"),
        ([0, 1, 0], "a share for each class"),
    ],
)
def test_a_list_or_an_object_is_never_a_labels_text(refusal, label, said):
    assert said in refusal(lines([texts(0) | {"label": label}] * 2))
