import json
from collections import Counter
from xml.sax.saxutils import escape, quoteattr

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus_stats.corpora.pairs import read_pairs

TEXT = st.text(st.sampled_from("ab é猫<&>\"'[]\\,"), min_size=1).map(lambda text: f"A{text}.")


def claims(*evidence):
    return "".join(json.dumps({"claim": "It is old.", "evidence": e}) + "\n" for e in evidence)


def test_evidence_is_its_sentences_joined(read, samples):
    pairs = read(samples / "evidence-list")
    assert Counter(pairs["label"]) == {"SUPPORTS": 4, "REFUTES": 2, "NOT ENOUGH INFO": 2}
    assert pairs["premise"][0] == "The mill was built from brick. It stands beside a river."
    assert pairs["premise"][6] == ""


@settings(max_examples=15)
@given(st.lists(st.lists(TEXT, max_size=3), max_size=4))
def test_evidence_reads_alike_as_sentences_as_objects_and_from_a_table(read, drawn):
    lists = [["One.", "Two."], *drawn]
    objects = [[{"title": "Mill", "text": text, "rank": 1} for text in texts] for texts in lists]
    saved = pd.DataFrame({"claim": "It is old.", "evidence": lists}).to_csv(index=False)
    for content in (claims(*lists), claims(*objects), saved):
        assert read(content)["premise"].to_list() == [" ".join(texts) for texts in lists]


def test_evidence_that_is_not_plainly_text_needs_a_path(read, refusal):
    content = claims([["Mill", "It is brick."], ["River", "It is wide."]], [])
    assert "--premise-column" in refusal(content)
    pairs = read(content, premise_column="evidence.*.1")
    assert pairs["premise"].to_list() == ["It is brick. It is wide.", ""]


def test_a_premise_in_brackets_stays_as_typed(read):
    text = "context,claim\n[1],It is old.\n[citation needed],It is new.\n"
    assert read(text)["premise"].to_list() == ["[1]", "[citation needed]"]


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("fever_symmetric_full", {"SUPPORTS": 478, "REFUTES": 478}),
        ("fever_symmetric_generated", {"SUPPORTS": 379, "REFUTES": 338}),
        ("fever_symmetric_dev", {"SUPPORTS": 354, "REFUTES": 354}),
        ("fever_symmetric_test", {"SUPPORTS": 356, "REFUTES": 356}),
        (
            "wice-oracle-claim-test",
            {"supported": 330, "partially_supported": 648, "not_supported": 92},
        ),
    ],
)
def test_real_evidence_reads_with_its_published_counts(read, data, name, counts):
    assert Counter(read(data / f"items/evidence/{name}.jsonl.gz")["label"]) == counts


def test_symmetric_fever_has_no_give_away_in_its_claims(measured, data):
    rows = measured(data / "items/evidence/fever_symmetric_full.jsonl.gz")
    ((tested, found),) = rows(
        "SELECT count(*), count_if(significant) FROM discovered_cues WHERE side = 'hypothesis'"
    )
    assert (tested > 0, found) == (True, 0)


def test_semevals_input_takes_its_scores_from_the_gold_file(samples):
    folder = samples / "sts-input-and-gs/sts"
    gold, texts = sorted(folder.iterdir())
    for sources in ([folder], [texts], [gold], [gold, texts]):
        pairs = read_pairs(sources)
        assert pairs["score"].to_list() == [4.8, None, 3.2, 2, None, 0, 5, 0.2, 4.4, None]
        assert pairs["hypothesis"][5] == "Two chefs taste soup."


def test_semevals_files_may_be_saved_again(read, save, caplog):
    save("1,5\r\n\r\n3", "STS.gs.x.txt")
    text = '"A ""b""."\t"C d."\r\n' * 4
    pairs = read(text, "STS.input.x.txt")
    assert pairs.select("premise", "score").rows() == [('A "b".', x) for x in (1.5, None, 3, None)]
    assert "ends at line 3 of 4" in caplog.text


def test_each_of_semevals_sets_is_a_split(read, refusal, save, tmp_path):
    for name in ("news", "forums"):
        save(
            '"A b.\tC d.\tits source\tanother\nE f.\tG h."\tx\ty\n', f"sts/STS2016.input.{name}.txt"
        )
        save("1\n5\n", f"sts/gold/STS2016.gs.{name}.txt")
    for name in ("00-readme.txt", "STS2016.gs.ALL.txt", "STS2016.output.news.txt"):
        save("1\n", f"sts/{name}")
    assert read(tmp_path / "sts").select("split", "premise", "score").rows() == [
        (split, *row) for split in ("forums", "news") for row in (('"A b.', 1), ("E f.", 5))
    ]
    save("1\n", "sts/gold/STS2016.gs.news.txt")
    assert "same number of lines" in refusal(tmp_path / "sts")


def test_both_texts_in_one_cell_are_parted(read, samples):
    pairs = read(samples / "pair-in-one-cell")
    assert pairs.drop("pair", "metadata").row(0) == (
        *("train", "ENG-train-0000", "A kettle boils on the stove."),
        *("A kettle is boiling on the stove.", None, 1),
    )
    assert (len(pairs), pairs["score"].sum()) == (10, pytest.approx(5.44))


@settings(max_examples=15)
@given(
    st.lists(st.tuples(TEXT, TEXT), min_size=1, max_size=4),
    st.sampled_from(["\n", "\r\n", "\t", " [SEP] "]),
)
def test_any_two_texts_come_out_of_one_cell(read, rows, mark):
    content = "".join(json.dumps({"both": mark.join(row)}) + "\n" for row in rows)
    pairs = read(content, premise_column="both", hypothesis_column="both")
    assert pairs.select("premise", "hypothesis").rows() == rows


def test_a_cell_of_three_lines_is_a_bad_row(refusal):
    assert "line 8" in refusal("Text,Score\n" + '"A.\nB.",1\n' * 3 + '"A.\nB.\nC.",1\n')


def test_whole_number_scores_earn_a_warning_that_names_the_flag(read, samples, caplog):
    read(samples / "sts-integer-scores")
    assert "--score-column label" in caplog.text
    pairs = read(samples / "sts-integer-scores", score_column="label")
    assert (pairs["score"].sum(), pairs["label"].count()) == (26, 0)


def test_two_test_sets_are_two_splits(read, samples):
    splits = read(samples / "two-test-sets/nli")["split"]
    assert Counter(splits) == {"train": 5, "test_lay": 4, "test_expert": 3}


def test_rte_is_read_from_its_xml(read, samples):
    pairs = read(samples / "rte-xml")
    assert Counter(pairs["label"]) == {"entailment": 4, "non-entailment": 4}
    assert pairs.select("split", "pair_id").rows() == [("dev", str(n)) for n in range(1, 9)]
    assert json.loads(pairs["metadata"][0]) == {"task": "IE", "length": "short"}
    assert pairs["premise"][7].endswith("Salt & Pepper.")


def rte(judgements, top="", text="A b."):
    pairs = "".join(f"<pair {judged}>\n<t>{text}</t><h>C d.</h></pair>" for judged in judgements)
    return f'<?xml version="1.0"?>{top}<entailment-corpus>{pairs}</entailment-corpus>'


@pytest.mark.parametrize(
    ("attribute", "typed", "stored"),
    [
        ("value", "TRUE,FALSE", "entailment,non-entailment"),
        ("entailment", "YES,NO,UNKNOWN", "entailment,contradiction,neutral"),
        ("entailment", "ENTAILMENT,CONTRADICTION,UNKNOWN", "entailment,contradiction,neutral"),
        ("entailment", "ENTAILMENT,NO ENTAILMENT", "entailment,non-entailment"),
    ],
)
def test_each_years_judgements_are_understood(read, attribute, typed, stored):
    pairs = read(rte(f'{attribute}="{word}"' for word in typed.split(",")))
    assert ",".join(pairs["label"]) == stored


@settings(max_examples=15)
@given(TEXT, TEXT, st.sampled_from(["utf-8", "utf-16", "gb18030"]))
def test_any_text_comes_out_of_xml(read, text, note, encoding):
    content = rte([f"note={quoteattr(note)}"], text=escape(text))
    pairs = read(content.replace("?>", f' encoding="{encoding}"?>', 1).encode(encoding))
    assert (pairs["premise"][0], json.loads(pairs["metadata"][0])) == (text, {"note": note})


def test_no_entity_is_expanded_and_no_other_file_is_read(read, refusal, save):
    save('<!ENTITY x "outside"><!ATTLIST pair task CDATA "outside">', "rte.dtd")
    outside = '<!DOCTYPE entailment-corpus SYSTEM "rte.dtd">'
    assert read(rte([""], outside))["metadata"][0] == "{}"
    assert "undefined entity" in refusal(rte([""], outside, "&x;"))
    for entity in ('"more"', 'SYSTEM "rte.dtd"'):
        assert "never expanded" in refusal(rte([""], f"<!DOCTYPE c [<!ENTITY x {entity}>]>", "&x;"))


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (rte([""])[:-9], "not valid XML"),
        (rte([""], text="<b>" * 200), "levels deep"),
        (rte([]), "no rows"),
    ],
)
def test_broken_xml_is_refused(refusal, content, said):
    assert said in refusal(content)
