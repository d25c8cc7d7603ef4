import json
import random
from pathlib import Path

import polars as pl
import pytest

import corpus_stats
from corpus_stats.errors import CorpusStatsError
from corpus_stats.kinds.choice.reading import align
from corpus_stats.settings.model import ModelSettings


def quiz(n, seed=0, planted=0.0):
    """Items of nonsense. With the chance `planted`, the right option gains a word."""
    rng, found = random.Random(seed), []
    for item in range(n):
        options = [" ".join(f"w{rng.randrange(60)}" for _ in range(4)) for _ in range(4)]
        answer = rng.randrange(4)
        options[answer] += " surely" * (rng.random() < planted)
        question = f"Is it w{rng.randrange(60)} number {rng.random()}?"
        found.append({"id": f"q{item}", "question": question, "choices": options, "answer": answer})
    return found


def test_a_planted_word_is_found_and_reported_by_item(cli, corpus_file):
    train = quiz(200, planted=0.4)
    corpus_file(train, "train.jsonl"), corpus_file(quiz(40, 1, 0.4) + train[:5], "test.jsonl")
    said = cli("run", "train.jsonl", "test.jsonl", "--name", "c").out
    said += "\n".join(corpus_stats.open("c").findings)
    n = sum("surely" in item["choices"][item["answer"]] for item in train)
    assert f"“surely” is right in {n} of {n} train items (100.0%), against 25.0% by chance" in said
    assert "a blind guesser [gives answers away]" in said
    assert "Of its 45 items, 5 are in train" in said
    assert "premise" not in said
    assert "pairs" not in said


def test_noise_gives_no_finding_and_shards_change_nothing(measured, corpus_file):
    items = quiz(150)
    mirrors = [item | {"id": f"m{n}", "question": f"Not {n}?"} for n, item in enumerate(items[:30])]
    path, gate = corpus_file(items + mirrors), {"max_hypothesis_only_gain": 0.15, "max_z": 1}
    rows = measured(path, gate=gate)
    assert not [finding for finding in rows.findings() if finding.strong]
    assert not rows.outcome.crossed
    folds = rows("SELECT fold FROM pair_groups WHERE pair % 4 = 0 ORDER BY pair")
    assert folds[150:] == folds[:30]
    assert rows("SELECT count(DISTINCT group_id), count(DISTINCT fold) FROM pair_groups") == [
        (150, 3)
    ]
    counts = "SELECT cue, n_applicable, n_productive FROM option_cues WHERE origin = 'built-in'"
    whole = rows(counts)
    assert measured(path, shard_rows=301, quick=True)(counts) == whole


def test_each_built_in_cue_fires_on_its_own_kind_of_option(measured, corpus_file):
    options = {
        "all_of_the_above": ["All of the above.", "Both A and C"],
        "none_of_the_above": ["None of these"],
        "list": ["Steps:\n1. Mix\n2. Bake"],
        "formatting": ["It is **red**"],
        "apology": ["I'm sorry, Dave"],
        "hedge": ["Perhaps blue"],
        "mine": ["A tabby"],
    }
    records = [
        {"prompt": "Is a tabby red?", "chosen": text, "rejected": "Band and cat"}
        for texts in options.values()
        for text in texts
    ]
    rows = measured(corpus_file(records), cue=[{"name": "mine", "words": ["tabby"]}])
    found = dict(rows("SELECT cue, n_productive FROM option_cues"))
    assert {cue: found[cue] for cue in options} == {cue: len(own) for cue, own in options.items()}
    assert found["position_1"] is None


OPTIONS = [["red", "green", "blue"], ["one", "two"], ["cat", "dog", "emu"]]
PAIRS = pl.LazyFrame(
    [
        (f"q{item}", f"Question {item}?", text, n, "correct" if n == 0 else "incorrect")
        for item, options in enumerate(OPTIONS)
        for n, text in enumerate(options)
    ],
    ["pair_id", "premise", "hypothesis", "option", "label"],
    orient="row",
).with_columns(pair=pl.int_range(pl.len()))


def picks(text, column="predicted", **settings):
    Path("p.txt").write_text(text, encoding="utf-8")
    found = align(Path("p.txt"), {"test": PAIRS}, ModelSettings(name="m", **settings)).frame
    return PAIRS.collect()[found.filter(pl.col(column) == "correct")["pair"]][
        "hypothesis"
    ].to_list()


@pytest.mark.parametrize(
    "text",
    [
        "C\nb\n(A)\n",
        "2\n1\n0\n",
        "3\n2\n1\n",
        "Blue.\ntwo\nCAT\n",
        "id,prediction\nq2,The answer is A.\nq0,**C**\nq1,B) two\n",
        "0.1\n0.2\n0.9\n-3\n-1\n5\n4\n4\n",
        "id,option,reward\nq1,B,2\nq1,A,1\nq0,A,0\nq0,B,0\nq0,C,1\nq2,A,3\nq2,B,1\nq2,C,1\n",
        "score_a,score_b,score_c\n1,2,3\n0,1,\n3,2,1\n",
        '{"scores": [0, 1, 2]}\n{"scores": [0, 1]}\n{"scores": [2, 1, 0]}\n',
        "".join(
            json.dumps({"question": f"Question {n}?", "choices": OPTIONS[n][::-1], "pred": pick})
            + "\n"
            for n, pick in ((2, "C"), (0, "A"), (1, "A"))
        ),
    ],
)
def test_every_form_of_answer_picks_the_same_options(text):
    assert picks(text) == ["blue", "two", "cat"]


def test_verdicts_in_reverse_order_name_options_as_their_column_says():
    rows = "\nA,A\nA,A\nA,A\n"
    assert picks("verdict,verdict_swapped" + rows, "predicted_swapped") == ["red", "one", "cat"]
    assert picks("verdict,swapped_as_shown" + rows, "predicted_swapped") == ["blue", "two", "emu"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("1\n1\n1\n", "could be positions from 0 or positions from 1"),
        ("A\nB\nno idea\n", "line 3: the answer 'no idea' names no option"),
        ("A\nB\n", "has 2 predictions, but the split 'test' has 3 items"),
        ("id,prediction\nq0,A\nq1,B\n", "covers 2 of the 3 labelled items"),
        ("id,prediction\nq0,A\nq1,B\nq7,A\n", "the id 'q7' is not in the split"),
        ('{"scores": [1, 2]}\n' * 3, "2 scores, but the item has 3 options"),
    ],
)
def test_doubtful_answers_are_refused(text, said):
    with pytest.raises(CorpusStatsError, match=said):
        picks(text)


def test_tied_scores_do_not_favour_the_chosen_column(measured, corpus_file, save):
    records = [{"prompt": f"Q{n}", "chosen": f"a{n}", "rejected": f"b{n}"} for n in range(4)]
    scores = save("score_chosen,score_rejected\n1,1\n1,1\n2,1\n0,1\n", "s.csv")
    rows = measured(corpus_file(records), quick=True, model=[{"name": "m", "file": scores}])
    assert rows("SELECT n, n_correct, chance FROM model_item_scores") == [(4, 2, 0.5)]


def test_a_model_of_pairs_picks_its_likeliest_option():
    table = PAIRS.collect().select(
        "pair_id", "premise", "hypothesis", predicted=pl.lit("incorrect")
    )
    table = table.with_columns(p_correct=pl.Series([0.1, 0.2, 0.3, 0.1, 0.4, 0.3, 0.2, 0.1]))
    found = align(table, {"test": PAIRS}, ModelSettings(name="m")).frame
    assert found.filter(predicted="correct")["pair"].to_list() == [2, 4, 5]
