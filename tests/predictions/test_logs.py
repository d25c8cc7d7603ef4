"""Evaluation tools' logs. Those in cases/inspect-real were written by Inspect 0.3.299's mockllm."""

import json
import random
import zipfile

import polars as pl
import pytest

import corpus_stats
from corpus_stats.errors import CorpusStatsError

PATH = "response.body.choices.0.message.content"


def records(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.fixture
def quiz(cases):
    return cases / "inspect-log/quiz.jsonl"


@pytest.mark.parametrize(
    ("case", "flags", "score", "wrong"),
    [
        ("batch-api-output/batch.jsonl", {}, (8, 10), [2, 5]),
        (
            "batch-api-output/batch.jsonl",
            {"id_column": "custom_id", "prediction_column": PATH},
            (8, 10),
            [2, 5],
        ),
        ("harness-acc-norm-space/samples.jsonl", {"prediction_column": "acc_norm"}, (3, 3), []),
        ("harness-cleaned-endings/samples.jsonl", {}, (4, 4), []),
        ("harness-mutual-info/samples.jsonl", {}, (3, 3), []),
        ("harness-mutual-info/samples.jsonl", {"prediction_column": "acc_mutual_info"}, (3, 3), []),
        ("harness-old-filters/samples.jsonl", {"prediction_column": "filter2"}, (3, 3), []),
        ("harness-pairs-acc-norm/samples.jsonl", {"prediction_column": "acc_norm"}, (6, 8), [0, 1]),
        ("harness-shuffled-options/samples_quiz.jsonl", {}, (8, 10), [2, 5]),
        ("helm-scenario-state/scenario_state.json", {}, (8, 10), [2, 5]),
        ("inspect-log/log.json", {}, (8, 10), [2, 5]),
        ("plain-answers-unparsed/answers.jsonl", {"unparsed": "wrong"}, (7, 10), [3, 5, 8]),
        ("nested-field-as-options/preds.jsonl", {"prediction_column": "model_pred"}, (8, 10), None),
        ("padded-options/answers.txt", {}, (3, 10), None),
    ],
)
def test_each_case_gives_its_own_score(against, cases, case, flags, score, wrong):
    folder = (cases / case).parent
    (corpus,) = (path for path in folder.iterdir() if path.stem in ("quiz", "pairs", "items"))
    found = against(corpus, cases / case, **flags)
    assert found.score == score
    assert wrong in (None, found.wrong)
    assert found.aligned.warnings == []


@pytest.mark.parametrize(
    ("case", "flags", "cause"),
    [
        ("harness-old-filters/samples.jsonl", {}, "2 filters 'filter1', 'filter2'"),
        ("harness-old-filters/samples.jsonl", {"prediction_column": "exact_match"}, "does not say"),
        ("own-gold-ignored/answers.jsonl", {}, "disagree in 10 of 10 items.*gets 10 of 10"),
        ("own-gold-ignored/answers.jsonl", {"allow_partial": True}, "disagree in 10 of 10"),
    ],
)
def test_each_doubtful_case_is_refused(against, cases, case, flags, cause):
    with pytest.raises(CorpusStatsError, match=cause):
        against((cases / case).with_name("quiz.jsonl"), cases / case, **flags)


@pytest.mark.parametrize(
    "name",
    ["plain.eval", "plain.json.gz", "shuffled_dataset.eval", "shuffled_solver.eval", "epochs.eval"],
)
def test_inspects_own_logs_give_its_accuracy(against, cases, quiz, name):
    epoch = "epoch2" if name == "epochs.eval" else None
    found = against(quiz, cases / "inspect-real" / name, unparsed="wrong", prediction_column=epoch)
    assert found.wrong == [2, 5, 7]
    items = found.aligned.frame.gather_every(4)
    assert items["reported_credit"].to_list() == [n not in (2, 5, 7) for n in range(10)]
    assert items["truncated"].arg_true().to_list() == [7]


def test_inspect_on_pairs_is_matched_by_the_texts_in_its_prompts(against, cases):
    backwards = records(cases / "pairs.jsonl")[::-1]
    assert against(backwards, cases / "inspect-real/pairs.eval").wrong == [1, 7]


def test_several_epochs_are_never_merged(against, cases, quiz):
    with pytest.raises(CorpusStatsError, match="2 epochs 'epoch1', 'epoch2'"):
        against(quiz, cases / "inspect-real/epochs.eval")


def test_an_older_deflated_archive_keeps_the_last_try_of_a_sample(against, cases, quiz, tmp_path):
    log = json.loads((cases / "inspect-log/log.json").read_text())
    samples = log.pop("samples")
    with zipfile.ZipFile(path := tmp_path / "log.eval", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("header.json", json.dumps(log))
        archive.writestr("samples/q0_epoch_1.json", json.dumps(samples[0] | {"scores": None}))
        with pytest.warns(UserWarning, match="Duplicate name"):
            for sample in samples[::-1]:
                archive.writestr(f"samples/{sample['id']}_epoch_1.json", json.dumps(sample))
    assert against(quiz, path).wrong == [2, 5]


def test_a_damaged_archive_is_refused_or_read_rightly(against, cases, quiz, save):
    data, rng = (cases / "inspect-real/plain.eval").read_bytes(), random.Random(0)
    for place in rng.sample(range(60, len(data)), 15):
        for damaged in (data[:place], data[:place] + b"\xff\x00\xff" + data[place + 3 :]):
            try:
                assert against(quiz, save(damaged, "a.eval"), unparsed="wrong").wrong == [2, 5, 7]
            except CorpusStatsError as error:
                assert "a.eval" in str(error)


@pytest.mark.parametrize(
    "log",
    ["helm-scenario-state/scenario_state.json", "inspect-log/log.json", "inspect-real/plain.eval"],
)
def test_a_log_that_holds_its_items_is_a_corpus(read, against, cases, quiz, log):
    texts = ["pair_id", "premise", "hypothesis", "label"]
    assert read(cases / log).select(texts).equals(read(quiz).select(texts))
    assert against(cases / log, cases / log, unparsed="skip").wrong == [2, 5]


def test_the_harnesss_log_is_a_corpus_with_each_document_once(triples, cases):
    folder = cases / "harness-old-filters"
    assert triples(folder / "samples.jsonl") == triples(folder / "quiz.jsonl")
    names = "entailment,neutral,contradiction"
    logged = triples(cases / "samples.jsonl", label_names=names)
    assert sorted(logged) == sorted(triples(cases / "pairs.jsonl"))


def test_a_batch_is_no_corpus(refusal, cases):
    assert "holds answers but not the examples" in refusal(cases / "batch-api-output/batch.jsonl")


def test_a_failed_request_is_missing_and_never_wrong(against, cases, quiz, corpus_file):
    rows = records(cases / "batch-api-output/batch.jsonl")
    rows[0] |= {"response": None, "error": {"code": "batch_expired"}}
    path = corpus_file(rows, "batch.jsonl")
    with pytest.raises(CorpusStatsError, match="ended in an error"):
        against(quiz, path, unparsed="wrong")
    assert against(quiz, path, allow_partial=True).score == (7, 9)


def test_a_verdict_on_the_same_choice_must_agree_and_one_on_a_text_is_counted(
    against, cases, corpus_file
):
    folder = cases / "harness-cleaned-endings"
    rows = records(folder / "samples.jsonl")
    rows[2]["acc"] = 0.0
    with pytest.raises(CorpusStatsError, match="line 3: the file gives this answer the credit 0"):
        against(folder / "quiz.jsonl", corpus_file(rows, "log.jsonl"))
    folder = cases / "harness-old-filters"
    log = corpus_file(records(folder / "samples.jsonl")[:3], "log.jsonl")
    found = against(folder / "quiz.jsonl", log, prediction_column="resps")
    assert found.score == (3, 3)
    assert found.aligned.frame["reported_credit"].sum() == 0
    assert "verdicts say: 3 of 3" in " ".join(found.aligned.notes)


def test_subtasks_join_as_one_model_and_the_views_keep_what_a_log_says(cases):
    folder = cases / "harness-group-files"
    audit = corpus_stats.audit(folder / "quiz.jsonl", quick=True)
    audit.join([folder / "samples_a.jsonl", folder / "samples_b.jsonl"], "m")
    sums = "SELECT model, count(*), sum(credit), sum(reported_credit) FROM answers GROUP BY ALL"
    assert audit.sql(sums).rows() == [("m", 8, 8, 8)]


def test_a_reply_that_hit_the_limit_is_truncated(measured, cases, quiz):
    model = {"name": "m", "file": cases / "inspect-real/plain.eval", "unparsed": "wrong"}
    plain = {"name": "n", "file": cases / "batch-api-output/batch.jsonl"}
    rows = measured(quiz, quick=True, model=[model, plain])
    assert rows(
        "SELECT model, status, count(*), sum(reported_credit) FROM answers GROUP BY ALL ORDER BY "
        "ALL"
    ) == [
        ("m", "answered", 9, 7),
        ("m", "truncated", 1, 0),
        ("n", "answered", 10, None),
    ]


@pytest.mark.parametrize(
    ("model", "virology", "facts"), [("openai_gpt-4-0613", 99, 62), ("meta_llama-3-70b", 98, 49)]
)
def test_helms_runs_give_their_published_counts(against, data, model, virology, facts):
    subjects = ("global_facts", "virology")
    corpus = tuple(data / f"benchmarks/mmlu/{subject}_test.csv" for subject in subjects)
    logs = [data / f"benchmarks/helm/{model}/{subject}.json" for subject in subjects]
    assert against(corpus[1], logs[1]).score == (virology, 166)
    found = against(corpus, logs, unparsed="wrong")
    assert found.score == (virology + facts, 266)
    assert found.aligned.frame["truncated"].gather_every(4).sum() == found.aligned.unparsed


def test_two_versions_of_mmlu_pro(against, data):
    old, new = (
        data / f"benchmarks/mmlu_pro/model_outputs_Meta-Llama-{n}-70B_5shots.zip"
        for n in ("3", "3_1")
    )
    with pytest.raises(CorpusStatsError, match="another version"):
        against(new, old, unparsed="wrong")
    assert against(old, old, unparsed="wrong").score == (6258, 12032)
    assert against(new, new, unparsed="wrong").score == (6313, 12032)
    right, _ = against(old, old, unparsed="wrong", prediction_column="generated_text").score
    assert right == pytest.approx(6258, rel=0.01)


@pytest.mark.parametrize("name", ["letters", "cloze", "reply"])
def test_details_from_lightevals_own_logger_give_its_verdicts(against, cases, quiz, name):
    """The files were written by lighteval 0.13's metrics and logger, for random responses."""
    path = cases / f"lighteval-real/{name}.parquet"
    rows = pl.read_parquet(path).to_dicts()
    wrong = sorted(int(row["doc"]["id"]) for row in rows if not any(row["metric"].values()))
    assert against(quiz, path).wrong == wrong
