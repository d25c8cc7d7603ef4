"""Logs in each tool's layout, generated for models whose picks are known."""

import json
import random

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus_stats.errors import CorpusStatsError


def as_tool(tool, n, item, order, pick):
    """One row of a tool's log, for a model that saw the options in `order` and picked one."""
    shown = [item["choices"][place] for place in order]
    key, said, letters = order.index(item["answer"]), order.index(pick), "ABCDE"[: len(order)]
    listed = "".join(f"\n{letter}. {text}" for letter, text in zip(letters, shown, strict=True))
    prompt, right = f"Question: {item['question']}{listed}\nAnswer:", int(key == said)
    scores = [-1.0 if place == said else -3.0 - place for place in range(len(order))]
    references = [
        {"output": {"text": t}, "tags": ["correct"] * (p == key)} for p, t in enumerate(shown)
    ]
    instance = {"input": {"text": item["question"]}, "references": references, "id": f"id{n}"}
    doc = {"query": prompt, "choices": [f" {letter}" for letter in letters], "gold_index": key}
    if tool == "helm apart":
        tokens = [
            [
                {"text": "Answer:", "logprob": -9 * place},
                *({"text": f" {word}", "logprob": score} for word in text.split()),
            ]
            for place, (text, score) in enumerate(zip(shown, scores, strict=True))
        ]
        return [
            {
                "instance": instance,
                "reference_index": place,
                "request_mode": "original",
                "result": {"completions": [{"tokens": own}]},
            }
            for place, own in enumerate(tokens)
        ]
    row = {
        "harness": {
            "doc_id": n,
            "doc": item,
            "target": str(key),
            "acc": right,
            "arguments": [[prompt, f" {letter}"] for letter in letters],
            "filtered_resps": [[score, False] for score in scores],
        },
        "harness reply": {
            "doc_id": n,
            "doc": item,
            "target": letters[key],
            "exact_match": right,
            "arguments": [[prompt, {}]],
            "filtered_resps": [f"({letters[said]})"],
        },
        "helm": {"instance": instance, "result": {"completions": [{"text": f" {letters[said]}"}]}},
        "lighteval": {
            "doc": doc,
            "metric": {"acc": right},
            "model_response": {"logprobs": scores, "text": []},
        },
        "lighteval reply": {
            "doc": doc,
            "metric": {"em": right},
            "model_response": {"logprobs": [], "text": [f" {letters[said]}"]},
        },
        "lighteval per character": {
            "doc": {
                "query": f"Goal: {item['question']}\nSo:",
                "choices": shown,
                "gold_index": [key],
            },
            "metric": {"acc_norm": right},
            "model_response": {
                "logprobs": [s * len(t) for s, t in zip(scores, shown, strict=True)]
            },
        },
        "lighteval 0.8": {
            "example": prompt,
            "full_prompt": prompt,
            "choices": str(doc["choices"]),
            "gold_index": str([key]),
            "predictions": str([(score, False) for score in scores]),
            "metrics": str({"acc": right}),
        },
    }
    return [row[tool]]


TOOLS = [
    "harness",
    "harness reply",
    "helm",
    "helm apart",
    "lighteval",
    "lighteval reply",
    "lighteval per character",
    "lighteval 0.8",
]


def made_up(rng, count):
    sizes = [rng.randint(2, 5) for _ in range(count)]
    return [
        {
            "question": f"Which is number {n}?",
            "choices": [f"thing{place}" + " long" * rng.randrange(9) for place in range(size)],
            "answer": rng.randrange(size),
        }
        for n, size in enumerate(sizes)
    ] + [{"question": "And last?", "choices": ["this", "that"], "answer": 0}]


@pytest.mark.parametrize("tool", TOOLS)
@settings(max_examples=3)
@given(st.integers(0, 2**32))
def test_the_order_of_a_logs_rows_and_options_never_matters(against, tmp_path, tool, seed):
    rng = random.Random(seed)
    items = made_up(rng, 14)
    picks, rows = [rng.randrange(len(item["choices"])) for item in items], []
    for n in rng.sample(range(len(items)), len(items)):
        size = len(items[n]["choices"])
        rows += as_tool(tool, n, items[n], rng.sample(range(size), size), picks[n])
    path = tmp_path / "log"
    if tool.startswith("lighteval"):
        pl.DataFrame(rows).write_parquet(path)
    else:
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    found = against(items, path).aligned.frame["predicted"].to_list()
    assert found == [
        "correct" if place == pick else "incorrect"
        for item, pick in zip(items, picks, strict=True)
        for place in range(len(item["choices"]))
    ]


JSON = st.recursive(
    st.none() | st.integers(-1, 9) | st.sampled_from(["", "A", "-0.5", "correct"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["text", "tags"]), inner)
    ),
    max_leaves=4,
)


@settings(max_examples=80)
@given(st.sampled_from(TOOLS), st.integers(0, 2**32), JSON)
def test_a_damaged_row_is_read_or_refused_but_never_crashes(
    against, corpus_file, tool, seed, value
):
    rng = random.Random(seed)
    items = made_up(rng, 3)
    rows = [
        row
        for n, item in enumerate(items)
        for row in as_tool(tool, n, item, [*range(len(item["choices"]))], 0)
    ]
    rows = json.loads(json.dumps(rows))
    place = rng.choice(rows)
    while isinstance(place[key := rng.choice([*place])], dict) and rng.random() < 0.8:
        place = place[key]
    place[key] = value
    try:
        against(items, corpus_file(rows, "log.jsonl"))
    except CorpusStatsError as error:
        assert "log.jsonl" in str(error)


def test_a_subtasks_file_takes_its_own_copy_of_a_repeated_item(against, corpus_file):
    items = made_up(random.Random(0), 9)
    items.insert(7, items[1])
    rows = [
        as_tool("helm", n, item, [*range(len(item["choices"]))], 0)[0]
        for n, item in enumerate(items)
    ]
    found = against(items, corpus_file(rows[5:], "second.jsonl"), allow_partial=True).aligned.frame
    assert found["pair"].min() == sum(len(item["choices"]) for item in items[:5])
    files = [corpus_file(rows[5:], "second.jsonl"), corpus_file(rows[:5], "first.jsonl")]
    assert against(items, files).score[1] == 11


@pytest.mark.parametrize("tool", ["helm", "helm apart", "lighteval", "lighteval reply"])
@pytest.mark.parametrize("single", [False, True])
def test_labels_that_were_shown_as_options_join_pairs_and_texts(
    against, cases, corpus_file, tool, single
):
    names, rng = ["entailment", "neutral", "contradiction"], random.Random(0)
    corpus, rows = pl.read_ndjson(cases / "pairs.jsonl").to_dicts(), []
    for n, pair in enumerate(corpus):
        key = names.index(pair["label"])
        asked = f"Premise: {pair['premise']}\nHypothesis: {pair['hypothesis']}"
        item = {"question": asked, "choices": names, "answer": key}
        rows = as_tool(tool, n, item, rng.sample(range(3), 3), (key + (n == 4)) % 3) + rows
    if single:
        corpus = [{"text": pair["hypothesis"], "label": pair["label"]} for pair in corpus]
    assert against(corpus, corpus_file(rows, "log.jsonl")).wrong == [4]
