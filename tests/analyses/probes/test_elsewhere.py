import polars as pl
import pytest

from corpus_stats.errors import CorpusStatsError


@pytest.fixture
def written(cli, measured, corpus_file, scenes):
    measured(corpus_file(scenes), quick=True)

    def write(*flags):
        cli("probe", "c", "--output", "edited.csv", "--limit", 30, *flags)
        negated = pl.col("hypothesis").str.contains(r"\b(no|not)\b|n't")
        answer = pl.when(negated).then(pl.lit("contradiction")).otherwise(pl.lit("neutral"))
        return pl.read_csv("edited.csv").with_columns(prediction=answer)

    return write


def test_the_file_keeps_labels_and_its_arms_differ_in_the_cue(written, measured, scenes):
    pairs = written().drop("prediction")
    assert pairs.columns == "pair_id premise hypothesis label edit arm source_pair".split()
    assert pairs.equals(written().drop("prediction"))
    for row in pairs.filter(pl.col("arm") != "changed").to_dicts():
        premise, hypothesis, label = scenes[row["source_pair"]]
        assert row["premise"].startswith(premise) and row["hypothesis"].startswith(hypothesis)
        assert row["label"] == label
    assert not pairs.filter(arm="changed")["label"].count()
    assert "entailment" not in pairs.filter(edit="negation:hypothesis")["label"]
    hits = set(measured("edited.csv", name="e", quick=True)("SELECT pair, cue FROM cue_hits"))
    for pair, (edit, arm) in enumerate(pairs.select("edit", "arm").rows()):
        if arm in ("cue", "placebo"):
            assert ((pair, edit.partition(":")[0]) in hits) == (arm == "cue")


def test_answers_are_read_back_without_the_flags(written, probed):
    whole = written("--seed", 3)
    by_text = whole.select("premise", "hypothesis", "prediction").reverse()
    for answers in (whole.reverse(), by_text, whole.select("prediction")):
        answers.write_csv("answers.csv")
        rows = probed(predictions="answers.csv")
        assert (rows["negation"]["effect"], rows["negation:premise"]["effect"]) == (1, 0)


def test_answers_to_other_edits_are_refused(written, probed, measured, corpus_file, scenes):
    first, _ = written("--edit", "negation"), written("--edit", "negation", "--seed", 1)
    first.select("pair_id", "prediction").write_csv("ids.csv")
    first.select("prediction").write_csv("bare.csv")
    assert probed(predictions="ids.csv")["negation"]["effect"] == 1
    with pytest.raises(CorpusStatsError, match="cannot be read as answers"):
        probed(predictions="ids.csv", seed=1)
    with pytest.raises(CorpusStatsError, match="Keep the pair_id column"):
        probed(predictions="bare.csv", seed=1)
    measured(corpus_file(scenes[1:]), quick=True)
    with pytest.raises(CorpusStatsError, match="cannot be read as answers"):
        probed(predictions="ids.csv")


def test_a_missing_answer_takes_its_other_arm_with_it(written, probed):
    written("--edit", "negation").select("pair_id", "prediction")[3:].write_csv("answers.csv")
    with pytest.raises(CorpusStatsError, match="allow_partial"):
        probed(predictions="answers.csv")
    assert probed(predictions="answers.csv", allow_partial=True)["negation"]["n"] == 28


def test_a_single_text_gains_the_sentence_once(cli, measured, corpus_file, scenes):
    rows = [
        {"text": h, "label": "bad" if label == "contradiction" else "good"}
        for _, h, label in scenes
    ]
    measured(corpus_file(rows), cue=[{"name": "fruit", "words": ["kiwi"], "label": "bad"}])
    cli("probe", "c", "--output", "edited.jsonl", "--limit", 20)
    pairs = pl.read_ndjson("edited.jsonl")
    assert set(pairs["premise"]) == {""}
    assert "other_premise" not in pairs["edit"]
    assert (
        pairs.filter(edit="fruit")["hypothesis"].str.count_matches("kiwi").to_list() == [1, 0] * 20
    )


def test_an_edit_of_a_review_says_nothing_good_or_bad(cli, measured, corpus_file):
    rows = [{"text": f"Film {n} was long.", "label": ["good", "bad"][n % 2]} for n in range(60)]
    measured(corpus_file([*rows, {"text": "Not again.", "label": "bad"}]), quick=True)
    cli("probe", "c", "--edit", "negation", "--output", "edited.csv")
    edited = pl.read_csv("edited.csv")["hypothesis"]
    assert edited.str.contains("wooden").any()
    assert not edited.str.contains("popular|famous|profitable|spacious|expensive").any()


def test_a_file_that_has_been_given_answers_is_not_written_over(written, cli):
    written().write_csv("edited.csv")
    assert "has been edited" in cli("probe", "c", "--output", "edited.csv", code=2).err
