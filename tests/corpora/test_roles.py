import json
import pickle

import pytest

from corpus_stats.errors import BadRowError, CorpusStatsError

LAYOUTS = {
    "SNLI": ("pairID", "sentence1", "sentence2", "gold_label"),
    "XNLI training": ("id", "premise", "hypo", "label"),
    "ANLI": ("uid", "context", "statement", "label"),
    "ANLI rounds": ("uid", "context", "hypothesis", "label"),
    "SICK": ("pair_ID", "sentence_A", "sentence_B", "entailment_judgment"),
    "QNLI": ("index", "question", "sentence", "label"),
    "QQP": ("id", "question1", "question2", "is_duplicate"),
    "MRPC": ("idx", "#1 String", "#2 String", "Quality"),
    "spelt out": ("Pair ID", "Sentence 1", "Sentence 2", "Gold Label"),
}


@pytest.mark.parametrize("case", [str, str.upper])
@pytest.mark.parametrize("corpus", LAYOUTS)
def test_the_fields_own_names_are_found_in_any_order(read, corpus, case):
    rows = [[*map(case, LAYOUTS[corpus]), "genre"], ["7", "A b.", "C d.", "yes", "news"]]
    pairs = read("".join("\t".join(row[::-1]) + "\n" for row in rows))
    assert pairs.row(0) == ("data", 0, "7", "A b.", "C d.", "yes", None, '{"genre":"news"}')


def test_flags_take_a_name_or_a_position(triples):
    text = "left,right,verdict\nA b.,C d.,same\n"
    assert triples(text, premise_column=2, hypothesis_column="LEFT", label_column=3) == [
        ("C d.", "A b.", "same")
    ]


@pytest.mark.parametrize("flags", [{}, {"premise_column": "middle"}, {"premise_column": 4}])
def test_a_failure_lists_the_columns(refusal, flags):
    message = refusal("left,right,verdict\nA b.,C d.,same\n", **flags)
    assert "'left', 'right', 'verdict'" in message
    assert "--premise-column" in message


def test_an_unknown_label_column_is_pointed_out(read, caplog):
    read("premise,hypothesis,verdict\nA b.,C d.,same\n")
    assert "has no labels. If one of 'verdict' holds them, pass --label-column" in caplog.text


def test_two_columns_of_one_name_need_a_position(triples, refusal):
    text = "premise,hypothesis,label,label\nA b.,C d.,neutral,entailment\n"
    assert "3 or 4" in refusal(text)
    assert triples(text, label_column=4)[0][2] == "entailment"


def test_nested_fields_are_found_unless_two_could_be_meant(read, refusal):
    record = {"item": {"premise": "A.", "hypothesis": "B."}, "rater": {"id": 7, "label": "e"}}
    assert read((json.dumps(record) + "\n") * 2).row(0)[2:6] == (None, "A.", "B.", "entailment")
    assert "--label-column" in refusal((json.dumps(record | {"model": {"label": "c"}}) + "\n") * 2)


def test_a_first_row_that_may_or_may_not_be_a_header_is_asked_about(read, refusal):
    flags = {"premise_column": 1, "hypothesis_column": 2}
    assert read("left,right\na dog runs,it moves\n", **flags).height == 1
    assert "--header yes or --header no" in refusal("left,right\ndog,animal\n", **flags)
    assert read("left,right\ndog,animal\n", header="no", **flags).height == 2


def test_a_label_column_of_fractions_is_a_score(read):
    pairs = read("sentence1,sentence2,label\nA.,B.,5.0\nC.,D.,3.8\n")
    assert pairs.select("label", "score").rows() == [(None, 5.0), (None, 3.8)]


def test_a_score_that_is_no_number_is_an_error(refusal):
    assert "line 3: the score 'high'" in refusal("s1,s2,score\nA.,B.,1.5\nC.,D.,high\n")


def test_ids_as_labels_are_refused(refusal):
    rows = "".join(f"A.,B.,x{n}\n" for n in range(1_001))
    assert "--label-column" in refusal("premise,hypothesis,label\n" + rows)


AQUA = (
    "LanguagePair\tReference\tTranslation\tEntailmentScore\tSemanticScore\tComparisonSource\n"
    "eng–eng\tRain fell.\tNo rain fell.\t-1\t3\tdraft\n"
    "eng-fra\tRain fell.\tIl a plu.\t1\t5\tfinal\n"
    "eng-eng\tRain fell.\tIt was cold.\t0\t1\tdraft\n"
    "eng-eng\tRain fell.\tIt rained.\t\t\tdraft\n"
)


def test_in_the_shared_task_minus_one_is_contradiction(read, refusal):
    assert read(AQUA).select("label", "score").rows() == [
        ("contradiction", 3),
        ("entailment", 5),
        ("neutral", 1),
        (None, None),
    ]
    assert "line 2: the label '2'" in refusal(AQUA.replace("\t-1\t", "\t2\t"))
    assert "line 3: 'French'" in refusal(AQUA.replace("eng-fra", "French"))


def test_the_language_pair_stays_in_metadata_when_it_names_the_splits(read):
    pairs = read(AQUA, split_column="LanguagePair")
    assert pairs.select("split", "pair").rows() == [
        *(("eng-eng", n) for n in range(3)),
        ("eng-fra", 0),
    ]
    assert json.loads(pairs["metadata"][0]) == {
        "LanguagePair": "eng–eng",
        "ComparisonSource": "draft",
    }


def test_an_error_carries_the_flags_that_it_advises(read):
    with pytest.raises(CorpusStatsError) as caught:
        read("first,second\nA b.,C d.\n")
    assert caught.value.flags == {"--premise-column", "--hypothesis-column", "--select"}
    with pytest.raises(BadRowError) as caught:
        read("premise,hypothesis\nA b.,C d.\nE f.\n")
    error = pickle.loads(pickle.dumps(caught.value))  # As from a worker.
    assert error.flags == {"--separator", "--skip-bad-rows"}
    assert error.fault.endswith("line 3: it has 1 field, not 2")
