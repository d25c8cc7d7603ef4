import pytest

E, N, C, X = "entailment", "neutral", "contradiction", "non-entailment"


def corpus(labels):
    return "premise\thypothesis\tlabel\n" + "".join(f"A b.\tC d.\t{label}\n" for label in labels)


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        (["ENTAILMENT", " Neutral ", "contradictory", "entails"], [E, N, C, E]),
        (["e", "n", "c", "-", ""], [E, N, C, None, None]),
        (["entailment", "not_entailment", "Non-Entailment"], [E, X, X]),
        (["y", "n"], ["y", "n"]),
        (["a", "c", "e"], ["a", "c", "e"]),
        (["Good", "Neutral", "Bad"], ["Good", "Neutral", "Bad"]),
        (["Same", "same ", "Same", "other"], ["Same", "Same", "Same", "other"]),
        (["é", "e\u0301", "x"], ["é", "é", "x"]),
        (["+", "-"], ["+", "-"]),
        (["0", "1", "2", "-1"], ["0", "1", "2", None]),
        (["0", "1.0", "2.00"], ["0", "1", "2"]),
        (["-1", "1"], ["-1", "1"]),
        (["-1", "0", "1"], ["-1", "0", "1"]),
        (["-2", "-1", "0", "1", "2"], ["-2", "-1", "0", "1", "2"]),
        (["0", "1", "NA", "nan"], ["0", "1", None, None]),
        (["cause", "NA", "nan"], ["cause", "NA", None]),
        (["-1", "-1"], [None, None]),
        (["-1", E, C], [None, E, C]),
        (["hidden", "hidden"], [None, None]),
    ],
)
def test_a_rule_applies_only_where_the_whole_set_fits(read, typed, stored):
    assert read(corpus(typed))["label"].to_list() == stored


def test_a_rare_minus_one_beside_0_and_1_is_asked_about(read, refusal):
    typed = ["-1", *"01" * 12]
    assert "--minus-one label or --minus-one unlabelled" in refusal(corpus(typed))
    assert read(corpus(typed), minus_one="label")["label"].to_list() == typed
    assert read(corpus(typed), minus_one="unlabelled")["label"].to_list() == [None, *typed[1:]]
    named = read(corpus(typed), minus_one="label", label_names="low,mid,high")
    assert named["label"].to_list()[:3] == ["low", "mid", "high"]


def test_a_split_of_minus_ones_is_unlabelled_beside_labelled_ones(read, save):
    save(corpus("01"), "set/train.tsv")
    folder = save(corpus(["-1"] * 5), "set/test.tsv").parent
    assert read(folder)["label"].to_list() == ["0", "1", *[None] * 5]


@pytest.mark.parametrize(
    ("typed", "names", "stored"),
    [
        ("012", "contradiction,Neutral,entails", [C, N, E]),
        ("02", "c,n,e", [C, E]),
        (["0", "1", "-1"], "different,same", ["different", "same", None]),
    ],
)
def test_label_names_name_the_integers(read, typed, names, stored):
    assert read(corpus(typed), label_names=names)["label"].to_list() == stored


@pytest.mark.parametrize("typed", [["1", "2", "3"], ["1", "0", "-1"]])
def test_an_integer_without_a_name_is_an_error(refusal, typed):
    assert f"line 4: the label {typed[2]}" in refusal(corpus(typed), label_names="e,n,c")


@pytest.mark.parametrize("usual", [["E", "N", "C"], [E.upper(), N, C]])
def test_one_misspelt_label_is_shown_with_its_line(read, caplog, usual):
    labels = read(corpus([*usual * 1000, "entialment", *usual]))["label"]
    assert set(labels) == {E, N, C, "entialment"}
    (warning,) = caplog.messages
    assert "line 3002: the label 'entialment'" in warning


def test_a_single_label_is_pointed_out(read, caplog):
    read(corpus([E, E]))
    assert "Every labelled pair has the label 'entailment'" in caplog.text
