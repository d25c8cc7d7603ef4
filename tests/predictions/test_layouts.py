import io
import json
from collections import namedtuple

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import softmax

from corpus_stats.corpora.pairs import read_pairs
from corpus_stats.errors import CorpusStatsError
from corpus_stats.predictions.align import align
from corpus_stats.settings.model import ModelSettings
from corpus_stats.settings.reading import Reading

E, N, C = NAMES = ["entailment", "neutral", "contradiction"]
GOLD = [E, N, C, E, C, E, N, C, E]
SAID = [E, E, C, E, C, E, N, N, E]
SHARES = np.array([[0.7 if name == label else 0.15 for name in NAMES] for label in SAID])
LOGITS = np.log(SHARES) + 2
PredictionOutput = namedtuple("PredictionOutput", "predictions label_ids metrics")


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def npy(array):
    np.save(stream := io.BytesIO(), array)
    return stream.getvalue()


def top_k(names=NAMES, k=3):
    rows = [[{"label": n, "score": p} for n, p in zip(names, row, strict=True)] for row in SHARES]
    return [sorted(row, key=lambda entry: -entry["score"])[:k] for row in rows]


@pytest.fixture
def samples(cases):
    return [json.loads(line) for line in (cases / "samples.jsonl").read_text().splitlines()]


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("top_k.json", {}),
        ("top_k.jsonl", {}),
        ("zero_shot.jsonl", {}),
        ("zero_shot.jsonl", {"label_names": NAMES}),
        ("samples.jsonl", {}),
        ("samples.jsonl", {"label_names": NAMES}),
        ("samples.jsonl", {"map": {"true": E, "neither": N, "false": C}}),
        ("trainer.json", {"label_names": NAMES}),
        ("logits.npy", {"label_names": NAMES}),
    ],
)
def test_each_tools_file_gives_its_labels_and_probabilities(joined, cases, name, flags):
    aligned = joined(cases / name, **flags)
    assert aligned.frame["predicted"].to_list() == SAID
    shares = aligned.frame.select(f"p_{label}" for label in NAMES).row(2)
    assert shares == pytest.approx((0.224, 0.096, 0.68), abs=1e-3)
    assert aligned.warnings == []


FROM_PYTHON = {
    "an array": LOGITS.astype(np.float16),
    "a list of arrays": list(LOGITS),
    "numbers": LOGITS.argmax(axis=1),
    "an array of objects": np.array(SAID, dtype=object),
    "a Trainer's result": PredictionOutput(LOGITS, np.array([*map(NAMES.index, GOLD)]), {"a": 1}),
    "more than logits": PredictionOutput((LOGITS, np.zeros((9, 4, 2))), None, None),
    "its fields": {"predictions": LOGITS, "label_ids": None, "metrics": {"a": 1}},
    "a pipeline's best": [row[0] for row in top_k()],
    "a pipeline's every score": top_k(),
    "a pipeline called once a pair": [[row] for row in top_k()],
    "unnamed classes": top_k(["LABEL_0", "LABEL_1", "LABEL_2"]),
    "the top two": top_k(k=2),
    "zero-shot": [{"labels": NAMES[::-1], "scores": row[::-1]} for row in SHARES],
    "labels to probabilities": [dict(zip(NAMES, row, strict=True)) for row in SHARES],
    "columns": {"doc_id": range(8, -1, -1), "prediction": SAID[::-1]},
    "ids to labels": dict(reversed([*enumerate(SAID)])),
    "a named index": pd.Series(SAID).rename_axis("doc_id")[::-1],
    "pandas with lists": pd.DataFrame({"output": top_k()}),
    "Polars with lists": pl.DataFrame({"output": top_k()}),
    "Arrow": pa.table({"pred": SAID}),
}


@pytest.mark.parametrize("form", FROM_PYTHON)
def test_what_python_holds_joins_as_it_is(joined, form):
    aligned = joined(FROM_PYTHON[form], label_names=NAMES)
    assert aligned.frame["predicted"].to_list() == SAID
    assert aligned.warnings == []


@pytest.mark.parametrize("value", [42, [], {"id": [1], "pred": [1, 2]}, np.zeros((9, 3, 2)), {1}])
def test_other_python_values_get_a_plain_error(refused, value):
    assert refused(value)


def test_lists_that_pandas_saved_as_csv_are_read(said, cases, samples):
    shares = SHARES.tolist()
    scored = [[{"label": n, "score": p} for n, p in zip(NAMES, r, strict=True)] for r in shares]
    zero_shot = pd.read_json(cases / "zero_shot.jsonl", lines=True)
    for table in (pd.DataFrame({"pred": scored}), zero_shot, pd.json_normalize(samples)):
        assert said(table.to_csv(index=False)) == SAID


def test_a_score_without_its_label_is_refused_and_a_further_key_is_not(said, refused):
    rows = top_k()
    rows[0][0]["checked"] = True
    assert said(json_lines(rows)) == SAID
    del rows[3][0]["label"]
    assert "line 4: a score has no label" in refused(json_lines(rows))


def test_some_of_the_scores_are_not_passed_off_as_probabilities(joined):
    assert "p_entailment" not in joined(json.dumps(top_k(k=2))).frame


@settings(max_examples=5)
@given(st.integers(0, 2**32))
def test_the_order_in_which_a_tool_lists_labels_never_matters(joined, seed):
    rng = np.random.default_rng(seed)
    logits = rng.normal(size=(9, 3))
    shares, orders = softmax(logits, axis=1), [rng.permutation(3) for _ in range(9)]
    pipeline = [[{"label": NAMES[k], "score": shares[n, k]} for k in orders[n]] for n in range(9)]
    zero_shot = [{f"{k}s": [e[k] for e in row] for k in ("label", "score")} for row in pipeline]
    log = [
        {
            "doc_id": int(n),
            "target": f" {GOLD[n].title()}",
            "arguments": [["Prompt", f" {NAMES[k].title()}"] for k in orders[n]],
            "filtered_resps": [[logits[n, k] - 9, False] for k in orders[n]],
        }
        for n in rng.permutation(9)
    ]
    for records in (pipeline, zero_shot, log):
        frame = joined(json_lines(records)).frame
        assert frame["predicted"].to_list() == [NAMES[k] for k in logits.argmax(axis=1)]
        assert np.allclose(frame.select(f"p_{name}" for name in NAMES), shares)


JSON = st.recursive(
    st.none() | st.integers(-1, 3) | st.sampled_from(["", E, "-0.5", "label"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["label", "score"]), inner)
    ),
    max_leaves=5,
)
DAMAGED = [
    ("samples.jsonl", "filtered_resps"),
    ("samples.jsonl", "arguments"),
    ("zero_shot.jsonl", "labels"),
    ("zero_shot.jsonl", "scores"),
    ("top_k.jsonl", 0),
    ("trainer.json", "predictions"),
    ("trainer.json", "label_ids"),
]


@settings(max_examples=30)
@given(st.sampled_from(DAMAGED), st.sampled_from([0, -1]), JSON)
def test_a_damaged_record_is_read_or_refused_but_never_crashes(joined, cases, place, row, value):
    records = [json.loads(line) for line in (cases / place[0]).read_text().splitlines()]
    records[row][place[1]] = value
    try:
        assert joined(json_lines(records), label_names=NAMES).frame.height == 9
    except CorpusStatsError as error:
        assert "model.txt" in str(error)


def test_names_that_contradict_a_logs_targets_stop_the_join(refused, cases):
    assert "disagree in 5 of 9 pairs" in refused(cases / "samples.jsonl", label_names=[E, C, N])


def test_options_are_not_named_from_targets_that_do_not_fit(refused, samples):
    for sample in samples:
        sample["target"] = "True"
    assert "options 'True', 'Neither', 'False'" in refused(samples)


def test_scores_without_a_prompt_are_no_further_options(said, samples):
    for sample in samples:
        asked = [(a["arg_0"], a["arg_1"]) for a in sample["arguments"].values()]
        sample["arguments"] = [*asked, *(("", option) for _, option in asked)]
        sample["filtered_resps"] += [(-0.01, False)] * 3
    assert said(samples) == SAID


def test_a_log_of_generated_answers_is_read_one_filter_at_a_time(said, refused):
    texts = {"strict": ["[invalid]", *SAID[1:]], "loose": [f" Answer: {x}" for x in SAID]}
    log = json_lines(
        {"doc_id": n, "filter": name, "filtered_resps": [answers[n]]}
        for name, answers in texts.items()
        for n in range(8, -1, -1)
    )
    assert "filters 'strict', 'loose'" in refused(log)
    assert said(log, prediction_column="loose") == SAID
    assert said(log, prediction_column="strict", unparsed="skip") == SAID[1:]


@pytest.mark.parametrize("corpus", ["items/harness/inputs/rte_100.jsonl", "rte/validation*"])
def test_a_real_log_gives_the_harnesss_own_accuracy(data, corpus):
    pairs = read_pairs([*data.glob(corpus)], Reading()).select(pl.all().exclude("pair"))
    pairs = pairs.with_columns(pair=pl.int_range(pl.len()))
    (log,) = data.glob("items/harness/samples_rte_*")
    labels = sorted(pairs["label"].unique())
    aligned = align(log, {"dev": pairs.lazy()}, labels, ModelSettings(name="m", allow_partial=True))
    both = aligned.frame.join(pairs, on="pair").sort("pair")
    right = (both["predicted"] == both["label"]).to_list()
    assert right == [json.loads(line)["acc"] == 1 for line in log.read_text().splitlines()]
    assert (sum(right), len(right), (both["predicted"] == labels[0]).sum()) == (52, 100, 40)


def test_a_trainers_gold_labels_show_that_rows_were_shuffled(refused):
    gold = np.array([*map(NAMES.index, GOLD)])
    shuffled = PredictionOutput(LOGITS, np.roll(gold, 1), None)
    assert "its rows are in another order" in refused(shuffled, label_names=NAMES)


def test_a_regressions_single_outputs_are_scores(joined):
    scores, corpus = np.arange(9.0)[:, None] / 2, {"label": [None] * 9, "score": range(9)}
    dump = {"predictions": scores.tolist(), "label_ids": [*range(9)], "metrics": None}
    for content in (npy(scores), json.dumps(dump), PredictionOutput(scores, None, None)):
        assert joined(content, corpus).frame["predicted_score"].to_list() == [*scores[:, 0]]


@pytest.mark.parametrize(
    "array",
    [
        np.asfortranarray(LOGITS),
        LOGITS.astype(">f4"),
        LOGITS[:, None, :],
        np.eye(3, dtype=int)[LOGITS.argmax(axis=1)],
        LOGITS.argmax(axis=1).astype(np.uint8),
        np.array(SAID),
        np.array(SAID, dtype="S"),
        np.rec.fromarrays([np.arange(9)[::-1], SAID[::-1]], names="doc_id,pred"),
    ],
)
def test_arrays_are_read_however_numpy_stored_them(said, array):
    assert said(npy(array), label_names=NAMES) == SAID


def test_an_array_is_never_unpickled(refused, tmp_path):
    class Trap:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    assert "pickled" in refused(npy(np.array([Trap()] * 9)))
    assert not (tmp_path / "ran").exists()


def test_an_array_that_is_not_whole_is_refused(refused):
    data = npy(LOGITS)
    assert "several arrays" in refused(data * 2)
    assert "damaged" in refused(data.replace(b"(9, 3), }" + b" " * 9, b"(9999999999, 3), }"))
    for end in range(6, len(data), 17):
        assert "damaged" in refused(data[:end])
