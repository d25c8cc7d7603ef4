import json
import random

import numpy as np
import polars as pl
import pytest
from scipy.special import softmax

from corpus_stats.errors import CorpusStatsError
from corpus_stats.predictions.align import align
from corpus_stats.schema import in_label_order
from corpus_stats.settings.model import ModelSettings

E, N, C, X = "entailment", "neutral", "contradiction", "non-entailment"
GOLD = [E, None, C, N, C]
SAID = [E, C, C, N]
EXPECTED = list(zip([0, 2, 3, 4], SAID, strict=True))
LOGITS = [[2.0, 0.5, -1.0], [-2.0, 0.1, 3.0], [0.0, 0.5, 1.5], [1.0, 4.0, 1.0]]
SHARES = softmax(LOGITS, axis=1)


def split(labels=GOLD, **columns):
    count = range(len(labels))
    usual = {
        "pair": count,
        "pair_id": [f"p{n}" for n in count],
        "premise": [f"Premise {n}." for n in count],
        "hypothesis": [f"Hypothesis {n}." for n in count],
        "label": labels,
        "score": [None] * len(labels),
    }
    kinds = {"pair": pl.Int64, "pair_id": pl.String, "label": pl.String, "score": pl.Float64}
    return pl.DataFrame(usual | columns).cast(kinds)


@pytest.fixture
def join(save):
    def aligned(content, corpus=None, **flags):
        splits = (
            corpus if isinstance(corpus, dict) else {"test": split() if corpus is None else corpus}
        )
        labels = in_label_order(pl.concat(splits.values())["label"].drop_nulls())
        source = content if isinstance(content, pl.DataFrame) else save(content, "model.txt")
        lazy = {name: pairs.lazy() for name, pairs in splits.items()}
        return align(source, lazy, labels, ModelSettings(name="m", **flags))

    return aligned


@pytest.fixture
def refusal(join):
    def message(*args, **flags):
        with pytest.raises(CorpusStatsError) as caught:
            join(*args, **flags)
        return str(caught.value)

    return message


def lines(values):
    return "".join(f"{value}\n" for value in values)


def said(aligned):
    return aligned.frame.select("pair", "predicted").rows()


def grid(rows, separator=","):
    return lines(separator.join(map(str, row)) for row in rows)


LABEL_FILES = {
    "a label a line": lines(SAID),
    "other spellings": "ENTAILMENT\r\ncontradictory\r\n c\r\nNeutral",
    "integers": "0\n2\n2\n1\n",
    "numpy.savetxt": lines(f"{n:.18e}" for n in (0, 2, 2, 1)),
    "an array": "[0, 2, 2, 1]",
    "an array of names": json.dumps(SAID, indent=1),
    "a header": lines(["prediction", *SAID]),
    "pandas": grid([("", 0), *enumerate(SAID)]),
    "a GLUE submission": grid([("index", "prediction"), *enumerate(SAID)], "\t"),
    "a pipeline's output": json.dumps(
        [{"label": f"LABEL_{n}", "score": 0.9} for n in (0, 2, 2, 1)]
    ),
    "beside gold": grid([("label", "pred"), *zip([E, C, N, C], SAID, strict=True)]),
    "by id": grid([("pairID", "label"), *((f"p{n}", label) for n, label in EXPECTED[::-1])]),
    "by id without a header": grid((f"p{n}", label) for n, label in EXPECTED[::-1]),
    "an object of ids": json.dumps({f"p{n}": label for n, label in EXPECTED[::-1]}),
    "by pair": grid([("pair", "predicted"), *EXPECTED[::-1]]),
    "by texts": grid(
        [("sentence1", "sentence2", "pred")]
        + [(f"premise {n} .", f"hypothesis {n} .", label) for n, label in EXPECTED[::-1]]
    ),
}
NUMBER_FILES = {
    "probabilities": grid(SHARES, " "),
    "trailing separators": grid((*row, "") for row in SHARES),
    "logits": grid(LOGITS, "\t"),
    "percentages": grid(SHARES * 100),
    "an array": json.dumps(LOGITS),
    "a list a line": lines(LOGITS),
    "a column of lists": lines(json.dumps({"label": 1, "logits": row}) for row in LOGITS),
    "NumPy's lists in CSV": grid([("index", "logits"), *enumerate(np.array(LOGITS))]),
    "numbered columns": grid([("logit_0", "logit_1", "logit_2"), *LOGITS]),
    "named columns": grid([(C, N, E), *SHARES[:, ::-1]]),
    "prefixed columns": grid([(f"prob_{name}" for name in (C, N, E)), *SHARES[:, ::-1]]),
    "an object": lines(json.dumps({"probs": dict(zip((E, N, C), r, strict=True))}) for r in SHARES),
}


@pytest.mark.parametrize("form", LABEL_FILES)
def test_labels_are_read_as_they_come(join, form):
    aligned = join(LABEL_FILES[form], label_names="e,n,c")
    assert said(aligned) == EXPECTED
    assert aligned.warnings == []


@pytest.mark.parametrize("form", NUMBER_FILES)
def test_probabilities_and_logits_are_read_as_they_come(join, form):
    aligned = join(NUMBER_FILES[form], label_names="e,n,c")
    assert said(aligned) == EXPECTED
    assert np.allclose(aligned.frame.select(f"p_{label}" for label in (E, N, C)), SHARES)


@pytest.mark.parametrize("keys", [[], ["pair_id"], ["premise", "hypothesis"]])
def test_a_models_own_output_needs_no_flags(join, keys):
    corpus = split(["same", "other"], score=[1.0, 2.0])
    output = pl.DataFrame(
        {"predicted": ["other", "same"], "predicted_score": [0.5, 4.0]}
        | {"p_other": [0.75, 0.125], "p_same": [0.25, 0.875]}
    )
    assert (
        join(output.with_columns(corpus[key] for key in keys), corpus)
        .frame.drop("pair")
        .equals(output)
    )
    scorer = output.select(pl.lit(None).alias("predicted"), "predicted_score")
    assert join(scorer, corpus).frame.drop("pair").equals(scorer)


def test_scores_join_a_corpus_of_scores(join, refusal):
    corpus = split([None] * 3, score=[1.0, None, 5.0])
    assert join("2\n4\n", corpus).frame.rows() == [(0, None, 2.0), (2, None, 4.0)]
    assert "line 2: 'nan'" in refusal("2.5\nnan\n3.5\n", corpus)
    assert "only scores" in refusal(lines([E, C]), corpus)


@pytest.mark.parametrize("names", [("gold_label", "output"), ("label", "output"), ("pred", "yhat")])
def test_the_gold_column_is_never_taken_by_default(join, refusal, names):
    text = grid([names, *zip([E, C, N, C], SAID, strict=True)])
    assert "--prediction-column" in refusal(text)
    assert said(join(text, prediction_column=2)) == EXPECTED


def test_gold_scores_are_never_taken_by_default(refusal):
    corpus = split([None] * 2, score=[1.5, 5.0])
    assert "--prediction-column" in refusal("label,score\n1.5,2.25\n5.0,4.5\n", corpus)


def test_a_label_column_that_is_always_right_is_taken_only_on_request(join, refusal):
    text = lines(["label", *MANY])
    assert "right on every pair" in refusal(text, split(MANY))
    assert join(text, split(MANY), prediction_column="label").warnings == []


def test_the_corpus_itself_is_no_file_of_predictions(refusal):
    assert "may be the gold one" in refusal(split().select("premise", "hypothesis", "label"))


def test_position_takes_the_raw_or_the_labelled_count(join, refusal):
    assert join(lines(SAID)).how == "by position (labelled rows)"
    assert join(lines([E, N, *SAID[1:]])).frame["pair"].to_list() == [0, 1, 2, 3, 4]
    assert said(join(lines([E, "-", *SAID[1:]]))) == EXPECTED
    message = refusal(lines(SAID[:3]), allow_partial=True)
    assert "3 predictions" in message
    assert "5 pairs, 4 of them labelled" in message


@pytest.mark.parametrize(
    ("ids", "cause"),
    [
        (["p0", "p2", "p9", "p4"], "line 4: the id 'p9' is not in the split"),
        (["p0", "p2", "p3", "p2"], "line 5: the id 'p2' is on line 3 too"),
        (["p0", "p1", "p2", "p4"], "1 are missing, such as the id 'p3'"),
    ],
)
def test_unknown_repeated_and_missing_ids_are_errors(refusal, ids, cause):
    assert cause in refusal(grid([("id", "pred"), *zip(ids, SAID, strict=True)]))


def test_a_part_of_a_split_needs_the_flag(join, refusal):
    text = f"id,pred\np0,{E}\np2,\np3,{C}\np4,{N}\n"
    assert "line 3: the prediction is empty" in refusal(text)
    aligned = join(text, allow_partial=True)
    assert said(aligned) == [(0, E), (3, C), (4, N)]
    assert "3 of the 4" in aligned.notes[-1]


def test_a_row_counter_is_not_taken_for_the_corpus_ids(join):
    corpus = split(pair_id=["1", "2", "3", "4", "5"])
    assert said(join(LABEL_FILES["a GLUE submission"], corpus)) == EXPECTED


def test_numbered_rows_are_put_in_order_where_the_corpus_has_no_ids(join):
    text = grid([("idx", "pred"), *list(enumerate(SAID))[::-1]])
    assert said(join(text, split(pair_id=[None] * 5))) == EXPECTED


def test_ids_whose_texts_differ_are_refused(refusal):
    file = split().select("pair_id", "premise", pl.col("hypothesis").shift(1), pred=pl.lit(E))
    assert "texts are not those" in refusal(file)


def test_duplicate_pairs_never_multiply_rows(join, refusal):
    corpus = split([None, E, C, N], premise=["A."] * 4, hypothesis=["B.", "B.", "B.", "C."])

    def file(*labels):
        return grid(
            [("premise", "hypothesis", "pred"), *(("A.", "B.", x) for x in labels), ("A.", "C.", N)]
        )

    assert said(join(file(C, E), corpus)) == [(1, C), (2, E), (3, N)]
    assert said(join(file(N, C, E), corpus)) == [(0, N), (1, C), (2, E), (3, N)]
    assert said(join(file(C), corpus)) == [(1, C), (2, C), (3, N)]
    assert "line 5" in refusal(file(E, E, E, E), corpus)


def test_ids_that_the_corpus_repeats_match_only_in_its_order(join, refusal):
    corpus = split([E, C, N], pair_id=["a", "a", "b"])
    assert said(join(f"id,pred\na,{C}\na,{E}\nb,{N}\n", corpus)) == [(0, C), (1, E), (2, N)]
    assert "Several pairs" in refusal(f"id,pred\nb,{C}\na,{E}\na,{N}\n", corpus)


def test_the_only_split_that_fits_is_taken(join, refusal):
    splits = {"train": split([E] * 9), "dev": split(), "test": split([E, C])}
    assert join(lines(SAID), splits).split == "dev"
    assert join(LABEL_FILES["by id"], splits).split == "dev"
    splits["test"] = split()
    assert "'dev', 'test'" in refusal(lines(SAID), splits)
    assert join(lines(SAID), splits, split="test").split == "test"
    assert "'train', 'dev', 'test'" in refusal(lines(SAID), splits, split="trial")


@pytest.mark.parametrize("text", [lines([E, C, "maybe", N]), "0\n1\n3\n2\n", "0\n1\n-1\n2\n"])
def test_a_prediction_outside_the_label_set_is_an_error_with_its_line(refusal, text):
    assert "model.txt, line 3: the prediction" in refusal(text, label_names="e,n,c")


def test_integers_without_names_show_what_each_order_would_give(refusal):
    message = refusal("2\n0\n1\n0\n")
    assert f"100.0%  --label-names {C},{N},{E}" in message
    assert f" 25.0%  --label-names {E},{N},{C}" in message
    assert message.count("%") == 6


def test_integers_join_a_corpus_of_bare_integers(join, refusal):
    assert said(join("1\n0\n", split(["0", "1"]))) == [(0, "1"), (1, "0")]
    assert "bare numbers" in refusal("1\n0\n", split(["0", "1"]), label_names="e,c")


def test_three_way_predictions_are_collapsed_after_the_argmax(join):
    aligned = join("0.4 0.3 0.3\n0.2 0.5 0.3\n", split([E, X]), label_names="e,n,c")
    assert said(aligned) == [(0, E), (1, X)]
    assert aligned.frame[f"p_{X}"].to_list() == pytest.approx([0.6, 0.8])
    assert "collapsed" in aligned.notes[-1]


def test_neutral_stays_neutral_where_gold_is_entailment_or_contradiction(join):
    aligned = join("0.4 0.3 0.3\n0.2 0.5 0.3\n", split([E, C]), label_names="e,n,c")
    assert aligned.frame.select("predicted", "p_neutral").rows() == [(E, 0.3), (N, 0.5)]


MANY = random.Random(0).choices([E, N, C], k=600)


@pytest.mark.parametrize(
    ("predicted", "cause"),
    [
        ([[C, N, E].index(label) for label in MANY], "order c,n,e would give 100.0%"),
        ([*MANY[1:], E], "shifted down by 1"),
        ([*MANY[:400], E, *MANY[400:-1]], "shifted up by 1"),
        ([*MANY[:200], *MANY[201:260], E, *MANY[260:]], "shifted down by 1"),
    ],
    ids=["order", "shift", "late shift", "a shifted run"],
)
def test_a_far_better_reading_stops_the_join_and_is_never_applied(join, refusal, predicted, cause):
    message = refusal(lines(predicted), split(MANY), label_names="e,n,c")
    assert cause in message
    assert "--as-given" in message
    aligned = join(lines(predicted), split(MANY), label_names="e,n,c", as_given=True)
    as_given = [[E, N, C][label] if isinstance(label, int) else label for label in predicted]
    assert aligned.frame["predicted"].to_list() == as_given


@pytest.mark.parametrize(
    ("predicted", "warning"), [(MANY[::-1], "chance"), ([N] * 600, "only one label, 'neutral'")]
)
def test_a_model_that_no_reading_would_help_joins(join, predicted, warning):
    (only,) = join(lines(predicted), split(MANY)).warnings
    assert warning in only


def test_another_order_of_many_labels_stops_the_join(refusal):
    gold = random.Random(1).choices(range(12), k=300)
    corpus, names = split([f"topic{n}" for n in gold]), [f"topic{n}" for n in range(12)]
    assert ",".join(names) in refusal(lines(gold), corpus, label_names=sorted(names))


def test_bare_numbers_in_another_order_stop_the_join(refusal):
    gold = random.Random(1).choices("01", k=100)
    assert "would give 100.0%" in refusal(lines(1 - int(n) for n in gold), split(gold))


def test_honest_models_of_any_accuracy_join(join):
    rng = random.Random(2)
    for size in (12, 30, 100, 1000) * 10:
        gold, skill = rng.choices(range(3), k=size), rng.choice([0, 0, 0.2, 0.8])
        answers = [n if rng.random() < skill else rng.randrange(3) for n in gold]
        join(
            pl.DataFrame({"pred": answers}),
            split([[E, N, C][n] for n in gold]),
            label_names="e,n,c",
        )


def test_a_gold_column_that_disagrees_with_the_corpus_stops_the_join(join, refusal):
    file = pl.DataFrame({"gold": MANY[::-1], "pred": MANY})
    differ = sum(one != other for one, other in zip(MANY, MANY[::-1], strict=True))
    assert f"disagree in {differ} of 600 pairs" in refusal(file, split(MANY))
    assert len(join(file, split(MANY), as_given=True).frame) == 600


def test_a_few_changed_labels_are_counted_and_left_out(join, refusal):
    gold = [{E: N, N: C, C: E}[label] if n in (7, 9) else label for n, label in enumerate(MANY)]
    file = pl.DataFrame({"gold": gold, "pred": MANY})
    assert "(2 of 600 rows do)" in refusal(file, split(MANY))
    kept = join(file, split(MANY), allow_partial=True).frame["pair"]
    assert {*range(600)} - {*kept} == {7, 9}


def test_numbered_gold_labels_say_what_the_numbers_mean(join, refusal):
    numbers = [[C, N, E].index(label) for label in (E, C, N, C)]
    file = pl.DataFrame({"gold": numbers, "pred": numbers})
    assert "0 is contradiction, 1 is neutral, 2 is entailment" in refusal(file, label_names="e,n,c")
    # The gold labels may have been copied from a corpus that numbers them in its own way.
    copied = file.with_columns(gold=2 - pl.col("gold"))
    assert said(join(copied, label_names="c,n,e")) == [(0, E), (2, C), (3, N), (4, C)]


def test_a_files_own_verdicts_are_a_checksum(join, refusal):
    file = pl.DataFrame({"pred": SAID, "ok": [True, True, False, False]})
    assert join(file, correct_column="ok").frame["reported_credit"].to_list() == [1, 1, 0, 0]
    message = refusal(file.with_columns(ok=True), correct_column="ok")
    assert "row 3: the file gives this answer the credit 1" in message
    assert "is no verdict" in refusal(file.with_columns(ok=7), correct_column="ok")


def test_probabilities_that_contradict_every_label_stop_the_join(refusal):
    file = pl.DataFrame({"pred": SAID, "probs": SHARES.tolist()})
    assert "probabilities in another order" in refusal(file, label_names="c,n,e")


def test_two_models_lists_are_rivals_and_an_empty_column_is_none(join, refusal):
    file = pl.DataFrame({"probs": SHARES.tolist(), "logits": LOGITS, "pred": [""] * 4})
    assert said(join(file, label_names="e,n,c")) == EXPECTED
    rivals = file.with_columns(pl.col("logits").list.reverse())
    assert "'probs', 'logits'" in refusal(rivals, label_names="e,n,c")


@pytest.mark.parametrize("name", ["same", "ml", "not"])
@pytest.mark.parametrize("model", ["InferSent", "BOW"])
def test_the_papers_models_join_comparisons_however_badly_they_do(join, data, name, model):
    gold = (data / f"comparisons/labels.comp_{name}_short").read_text().split()
    answers = (data / f"comparisons/comp_{name}_short_labels_{model}MLP").read_text()
    aligned = join(answers, split([[C, N, E][int(n)] for n in gold]), label_names="c,n,e")
    assert len(aligned.frame) == len(gold)
