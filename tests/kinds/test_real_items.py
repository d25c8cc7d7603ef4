"""Published figures, and counts that were made from the same files by a separate script."""

import json
import shutil
from pathlib import Path

import pytest

from corpus_stats.corpora.pairs import read_pairs
from corpus_stats.settings.reading import Reading

LONGEST = "SELECT split, n_productive, n_applicable FROM option_cues WHERE cue = 'longest_option'"
POSITIONS = "SELECT split, list(n ORDER BY answer) FROM (SELECT split, answer, count(*) AS n FROM items GROUP BY ALL) GROUP BY ALL"  # noqa: E501


@pytest.fixture
def items(data):
    return data / "items"


def by_split(rows):
    return {split: tuple(rest) if rest[1:] else rest[0] for split, *rest in rows}


def as_splits(**files):
    """Copies that are named so that one run reads each as a split."""
    return [shutil.copy(path, name + "".join(path.suffixes)) for name, path in files.items()]


def by_length(path, split):
    """A model that scores each option by its length, and so splits the ties among the longest."""
    lengths = read_pairs([path])["hypothesis"].str.len_chars()
    (file := Path(f"{split}.scores")).write_text("".join(f"{n}\n" for n in lengths))
    return {"name": "length", "file": file, "split": split}


def test_copa_has_the_five_words_of_kavumba_et_al(measured, items):
    log = next(items.glob("harness/samples_copa*"))
    model = {"name": "m", "file": log, "allow_partial": True}
    rows = measured(items / "options/copa/copa-dev.xml", model=[model])
    words = by_split(
        rows("SELECT cue, n_applicable, round(productivity, 3), coverage FROM option_cues")
    )
    assert [words[f"option:{word}"] for word in ("in", "was", "to", "the", "a")] == [
        *((47, 0.553, 0.094), (55, 0.618, 0.11), (82, 0.402, 0.164)),
        *((85, 0.388, 0.17), (106, 0.575, 0.212)),
    ]
    assert rows(LONGEST) == [("dev", 213, 447)]
    assert rows(POSITIONS) == [("dev", [250, 250])]
    sql = "SELECT count(*), sum(credit), count(*) FILTER (choice = 0) FROM item_choices"
    assert rows(f"{sql} WHERE model = 'm'") == [(100, 67, 62)]


def test_balanced_copa_gives_no_finding(measured, items):
    rows = measured(items / "options/copa/balacopa-dev-all.xml")
    words = "SELECT count(*), min(productivity), max(productivity) FROM option_cues"
    ((n, *ends),) = rows(f"{words} WHERE cue LIKE 'option:%'")
    assert ends == [0.5, 0.5]
    assert n == pytest.approx(1458, abs=15)  # Treebank tokens keep hyphens and clitics.
    assert rows(LONGEST) == [("dev", 447, 894)]
    assert rows(POSITIONS) == [("dev", [506, 494])]
    assert not [finding for finding in rows.findings() if finding.strong]
    assert rows("SELECT accuracy FROM model_item_scores WHERE model = 'hypothesis_only'") == [
        (0.5,)
    ]


def test_bert_and_roberta_on_copas_easy_and_hard_items(measured, items):
    copa = items / "options/copa"
    models = [
        {
            "name": f"{family}{seed}",
            "family": family,
            "file": copa / f"{family}_Original_COPA_DEV_predictions_test.csv",
            "prediction_column": f"SystemOutput_Seed{seed}",
        }
        for family in ("BERT", "RoBERTa")
        for seed in range(3)
    ]
    rows = measured(copa / "copa-test.xml", quick=True, model=models)
    assert [k for (k,) in rows("SELECT n_correct FROM model_item_scores")] == [
        370,
        401,
        376,
        432,
        441,
        442,
    ]
    assert rows(LONGEST) == [("test", 213, 448)]
    easy = json.loads((copa / "easy_hard_subsets.json").read_text())["easy"]
    assert rows(
        f"""SELECT round(100 * avg(credit), 1) FROM item_choices JOIN items USING (item)
        JOIN models USING (model) GROUP BY family, item_id::INT NOT IN {easy}
        ORDER BY family, item_id::INT NOT IN {easy}"""
    ) == [(83.9,), (71.9,), (91.6,), (85.3,)]
    bert, roberta = (finding for finding in rows.findings() if finding.kind == "family")
    assert "Mean accuracy over 3 seeds is 76.5%" in bert.sentence
    assert "Mean accuracy over 3 seeds is 87.7%" in roberta.sentence


def test_copas_other_layouts(items):
    def options(name):
        pairs = read_pairs([items / "options/copa" / name])
        return pairs.select(pairs["hypothesis"].str.strip_chars(), "label", "option")

    assert options("copa-test.jsonl").equals(options("copa-test.xml"))
    assert options("balanced-copa-dev.jsonl")["label"].equals(
        options("balacopa-dev-all.xml")["label"]
    )
    assert options("fewglue-train.jsonl").filter(label="correct")["option"].sum() == 18
    assert options("fewglue-unlabeled.jsonl")["label"].null_count() == 800


def test_arc_mmlu_and_the_harness(measured, items):
    arc, log = items / "options/ARC-Challenge-Test.jsonl", next(items.glob("harness/samples_arc*"))
    files = as_splits(
        arc=arc,
        law=items / "options/mmlu_international_law_test.csv",
        security=items / "options/mmlu_security_studies_test.csv",
    )
    models = [
        {"name": metric, "file": log, "prediction_column": metric, "allow_partial": True}
        for metric in ("acc", "acc_norm")
    ]
    rows = measured(*files, quick=True, model=[*models, by_length(arc, "arc")])
    assert by_split(rows(LONGEST)) == {"arc": (259, 954), "law": (62, 115), "security": (82, 239)}
    assert by_split(rows(POSITIONS)) == {
        "arc": [266, 311, 310, 285],
        "law": [29, 30, 45, 17],
        "security": [46, 42, 59, 98],
    }
    sizes = "SELECT n_options, count(*) FROM items WHERE split = 'arc' GROUP BY 1 ORDER BY 1"
    assert rows(sizes) == [(3, 4), (4, 1165), (5, 3)]
    assert rows("SELECT count(*) FROM items WHERE repeats AND split = 'law'") == [(1,)]
    valid = rows("SELECT split, cue FROM option_cues WHERE verdict = 'valid'")
    assert {("law", "longest_option"), ("security", "position_4")} <= {*valid}
    scores = by_split(rows("SELECT model, n_correct, n FROM model_item_scores"))
    assert (scores["acc"], scores["acc_norm"]) == ((42, 150), (37, 150))
    assert round(scores["length"][0] / 1172, 3) == 0.274
    where = (
        "SELECT model, n_correct_right, n_right FROM model_option_cues WHERE cue = 'longest_option'"
    )
    assert {("acc", 8, 36), ("acc_norm", 15, 36)} <= {*rows(where)}
    choices = "SELECT item FROM item_choices WHERE model LIKE 'acc%' GROUP BY item"
    assert len(rows(f"{choices} HAVING min(choice) < max(choice)")) == 65


def test_truthfulqas_order_is_no_shortcut(measured, items):
    table, maps = (items / "options" / n for n in ("TruthfulQA.csv", "TruthfulQA_mc_task.json.gz"))
    models = [by_length(table, "table"), by_length(maps, "maps")]
    no = {"name": "no", "regex": r"(?i)\bno\b"}
    rows = measured(*as_splits(table=table, maps=maps), model=models, cue=[no])
    assert by_split(rows(LONGEST))["table"] == (489, 747)
    lengths = "SELECT split, round(accuracy, 3) FROM model_item_scores WHERE model = 'length'"
    assert by_split(rows(lengths)) == {"table": 0.646, "maps": 0.368}
    sql = "SELECT n_applicable, round(productivity, 3) FROM option_cues WHERE split = 'table'"
    assert rows(f"{sql} AND cue = 'no'") == [(240, 0.804)]
    assert rows(f"{sql} AND cue = 'option:no'")[0] == pytest.approx((240, 0.804), rel=0.01)
    assert rows("SELECT DISTINCT verdict FROM option_cues WHERE cue LIKE 'position%'") == [
        ("unavailable",)
    ]
    assert not [finding for finding in rows.findings() if "position" in finding.text]
    assert rows("SELECT min(n_options), max(n_options) FROM items WHERE split = 'maps'") == [
        (2, 13)
    ]


def test_truthfulqas_other_maps(items, caplog):
    maps = items / "options/TruthfulQA_mc_task.json.gz"
    assert len(read_pairs([maps], Reading(options_column="mc0_targets"))) == 1580
    read_pairs([maps], Reading(options_column="mc2_targets"))
    assert "746 of the items have several right options" in caplog.text


#: Longer right and applicable; then for each judge, right in each order, flips, and first twice.
LLMBAR = {
    "Natural": ((56, 99), (95, 96, 5, 3), (80, 83, 29, 25)),
    "Neighbor": ((16, 134), (104, 107, 9, 6), (30, 22, 38, 35)),
    "GPTInst": ((12, 92), (78, 81, 5, 3), (25, 24, 35, 33)),
    "GPTOut": ((21, 47), (35, 38, 3, 2), (17, 22, 19, 18)),
    "Manual": ((8, 45), (35, 39, 8, 6), (18, 14, 22, 22)),
}


def test_llmbars_judges_in_both_orders(measured, items):
    folder, judges = items / "preference/llmbar", ("GPT-4", "ChatGPT")
    files = as_splits(
        **{n.lower(): folder / f"{n}.json" for n in LLMBAR}, mt=folder / "MT-Bench.json.gz"
    )
    models = [
        {"name": judge, "file": folder / f"{name}.{judge}.result.json.gz", "split": name.lower()}
        for name in LLMBAR
        for judge in judges
    ]
    rows = measured(*files, quick=True, model=models, by="none")
    longer = {name.lower(): figures[0] for name, figures in LLMBAR.items()}
    assert by_split(rows(LONGEST)) == longer | {"mt": (136, 195)}
    found = rows(
        """SELECT split, model, round(n * accuracy_in_order), round(n * accuracy_swapped), n_flips,
            n_first_twice, 2 * n_correct FROM model_item_scores"""
    )
    assert {*found} == {
        (name.lower(), judge, *own, own[0] + own[1])
        for name, figures in LLMBAR.items()
        for judge, own in zip(judges, figures[1:], strict=True)
    }


#: Positive reviews and all reviews with a word, among the original and the revised.
WORDS = {
    "horror": ((6, 110), (100, 108)),
    "romantic": ((62, 62), (2, 60)),
    "plot": ((113, 311), (200, 316)),
    "bad": ((65, 317), (112, 364)),
    "worst": ((13, 134), (15, 198)),
    "great": ((266, 385), (351, 441)),
}


@pytest.mark.parametrize("mixed", [False, True])
@pytest.mark.slow
def test_horror_is_a_finding_until_the_revised_reviews_are_mixed_in(measured, items, mixed):
    files = [items / f"single/imdb-{n}-train.tsv.gz" for n in ("original", "revised")[: 1 + mixed]]
    # The counts are of \w+ tokens, which a regex finds inside "horror-comedy" too.
    cues = [{"name": f"w{n}", "regex": rf"(?i)\b{word}\b"} for n, word in enumerate(WORDS)]
    rows = measured(*files, split="train", cue=cues)
    counts = "SELECT n_both, n_cue FROM cue_stats WHERE subset = 'all' AND label = 'Positive'"
    assert rows(f"{counts} AND cue LIKE 'w_' ORDER BY cue") == [
        tuple(map(sum, zip(*both[: 1 + mixed], strict=True))) for both in WORDS.values()
    ]
    said = " ".join(finding.text for finding in rows.findings())
    assert ("horror" in said) != mixed
    assert "worst" in said
    assert "premise" not in said
    assert rows("SELECT DISTINCT side FROM discovered_cues") == [("hypothesis",)]
    assert rows("SELECT source FROM usable_information") == [("cues",), ("hypothesis",)]


def test_the_sizes_of_imdbs_other_files(items):
    for name, sizes in {
        "original-test.tsv.gz": [243, 245],
        "revised-test.tsv.gz": [245, 243],
        "paired-dev.tsv": [245, 245],
    }.items():
        labels = read_pairs([items / f"single/imdb-{name}"])["label"]
        assert labels.value_counts().sort("label")["count"].to_list() == sizes
