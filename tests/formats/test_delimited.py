import csv
import io
import json
import threading

import pytest

from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats import source
from corpus_stats.formats.table import read_table

ROWS = [
    ("A café opens, at last.", "It isn’t shut.", "entailment"),
    ("Two owls sleep.", "The owls hunt.", "contradiction"),
    ("A tram stops.", "It is late.", "neutral"),
]
HEADER = ("premise", "hypothesis", "label")
TOP = "premise\thypothesis\tlabel\n"


def written(rows, **options):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | options).writerows(rows)
    return text.getvalue()


CLEAN = written([HEADER, *ROWS])
SAVED = {
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-le"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CRCRLF": CLEAN.replace("\n", "\r\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.rstrip(),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n  \n,,\n"),
    "a title": "Pilot study, second round\n\n" + CLEAN,
    "a title as wide as the table": "Pilot study,,\nExported,2024-05-01,\n" + CLEAN,
    "Excel's separator line": "sep=;\n" + written([HEADER, *ROWS], delimiter=";"),
    "padded headers": written([(" Premise ", "HYPOTHESIS ", " label"), *ROWS]),
    "semicolons": written([HEADER, *ROWS], delimiter=";"),
    "pipes": written([HEADER, *ROWS], delimiter="|"),
    "tabs": written([HEADER, *ROWS], delimiter="\t"),
    "tabs from Excel": CLEAN.replace(",", "\t").replace("opens\t", "opens,"),
    "everything quoted": written([HEADER, *ROWS], delimiter="\t", quoting=csv.QUOTE_ALL),
    "a space after each comma": CLEAN.replace(",", ", ").replace(",  ", ", "),
    "a space before an opening mark only": "label,premise,hypothesis\n"
    + "".join(f'{label}, "{premise}",  "{hypothesis}"\n' for premise, hypothesis, label in ROWS),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators on rows only": written([HEADER, *((*row, "") for row in ROWS)]),
    "a trailing separator on the header only": written([(*HEADER, ""), *ROWS]),
    "no header": written(ROWS),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_resaved_file_reads_as_the_clean_one(read, way):
    pairs = read(SAVED[way], "corpus.csv")
    assert pairs.select(HEADER).rows() == ROWS
    assert set(pairs["metadata"]) == {"{}"}


@pytest.mark.parametrize("top", [TOP, ""])
@pytest.mark.parametrize(
    "rows",
    [
        [('"Go on', "He left.", "neutral"), ROWS[1], ('Stay here"', "He sat.", "entailment")],
        [("He sat.", '"Go on', "neutral"), ('Stay here"', "He sat.", "entailment")],
        [('"Go on," he said.', 'A 5" nail.', "neutral"), ('"Quite so."', "No.", "entailment")],
        [('"Go on', 'at once"', "neutral"), ROWS[1]],
    ],
)
def test_stray_quotes_in_raw_tsv_leave_every_line_its_own_row(triples, top, rows):
    assert triples(top + "".join("\t".join(row) + "\n" for row in rows)) == rows


def test_stray_quotes_far_into_a_raw_tsv_are_text(triples, monkeypatch):
    monkeypatch.setattr(source, "BLOCK_BYTES", 50_000)
    rows = [*[ROWS[1]] * 20_000, ('"Go', "On.", "neutral"), ('Stay"', "Here.", "entailment")]
    assert triples(TOP + "".join("\t".join(row) + "\n" for row in rows)) == rows


@pytest.mark.parametrize("separator", ",\t;")
@pytest.mark.parametrize("text", ['She said "no".', "a\tb, c; d", "One.\nTwo.", "One.\r\n\r\nTwo."])
@pytest.mark.parametrize("place", [0, 1])
def test_real_quoting_is_decoded(triples, separator, text, place):
    rows = [(*["Plain."] * place, text, *["Plain."] * (1 - place), "neutral"), *ROWS]
    assert triples(written([HEADER, *rows], delimiter=separator)) == rows


def test_a_long_quoted_text_may_run_over_many_blocks(triples, monkeypatch):
    monkeypatch.setattr(source, "BLOCK_BYTES", 50_000)
    rows = [ROWS[1], ("One more line.\n" * 20_000, "B.", "neutral"), *ROWS]
    assert triples(written([HEADER, *rows])) == rows


def test_a_csv_that_reads_whole_both_ways_needs_a_flag(triples, refusal):
    text = 'premise,hypothesis,label\n"Go on,He left.,neutral\nStay",He sat.,entailment\n'
    assert "line 2" in refusal(text)
    assert "--quoting" in refusal(text)
    assert len(triples(text, quoting="none")) == 2
    assert len(triples(text, quoting="csv")) == 1


def test_marks_around_a_whole_raw_field_are_kept_with_a_warning(triples, caplog):
    text = TOP + '"Quite so."\tYes.\tneutral\nNo.\tYes.\tcontradiction\n'
    assert triples(text)[0][0] == '"Quite so."'
    assert "line 2" in caplog.text
    assert triples(text, quoting="csv")[0][0] == "Quite so."


def test_texts_and_ids_are_kept_as_typed(read):
    pairs = read("id,premise,hypothesis,label\n007,N/A,None,e\n1.10,null,007,c\n1e3, NaN ,,n\n")
    assert pairs.select("pair_id", "premise", "hypothesis").rows() == [
        ("007", "N/A", "None"),
        ("1.10", "null", "007"),
        ("1e3", " NaN ", ""),
    ]


def test_decimal_commas_are_scores(read):
    for top in ("sentence1;sentence2;score\n", ""):
        assert read(top + "A b.;C d.;4,5\nE f.;G h.;0,25\n")["score"].to_list() == [4.5, 0.25]


def test_sts_benchmark_rows_have_seven_or_nine_fields_and_no_ids(read):
    pairs = read(
        'news\tA\t2012test\t0001\t2.500\t"Tides turn.\tTides fall.\n'
        'forum\tB\t2015\t0001\t5.000\tIce melts."\tIce thaws.\tsite one\tsite two\n'
    )
    assert pairs.select("pair_id", "premise", "score").rows() == [
        (None, '"Tides turn.', 2.5),
        (None, 'Ice melts."', 5.0),
    ]
    assert json.loads(pairs["metadata"][1])["source2"] == "site two"


@pytest.mark.parametrize("annotators", ["label1", "label1\tlabel2\tlabel3\tlabel4\tlabel5"])
def test_in_glue_snli_the_last_field_is_the_label(triples, annotators):
    five = "\t".join(["neutral"] * 2 + ["contradiction"] * 3)
    text = (
        f"index\tsentence1\tsentence2\t{annotators}\tgold_label\n"
        f"0\tA b.\tC d.\tentailment\tentailment\n1\tE f.\tG h.\t{five}\tcontradiction\n"
    )
    assert [label for *_, label in triples(text)] == ["entailment", "contradiction"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Too,few", "2 fields"),
        ("Far,too,many,neutral", "4 fields"),
        ('"Never closed,x', "quotation mark"),
        ("premise,hypothesis,label", "repeats the header"),
        ("Total,,", "totals"),
    ],
)
def test_a_bad_row_is_an_error_with_its_line_unless_skipped(triples, refusal, row, cause, caplog):
    text = written([HEADER, ("Two\nlines.", "B.", "neutral")]) + row + "\n" + written(ROWS)
    message = refusal(text, "rows.csv")
    assert "rows.csv, line 4" in message
    assert cause in message
    assert "--skip-bad-rows" in message
    assert triples(text, skip_bad_rows=True)[1:] == ROWS
    assert "line 4" in caplog.text


def test_a_refused_file_leaves_no_thread_behind(save):
    before = set(threading.enumerate())
    with pytest.raises(CorpusStatsError) as caught:
        read_table(save(CLEAN + "Too,few\n"))
    assert set(threading.enumerate()) <= before
    assert "line 5" in str(caught.value)


def test_a_file_cut_off_inside_quotes_is_refused(refusal):
    assert "line 5" in refusal(CLEAN + 'A b.,"Cut, off')


def test_what_was_detected_is_reported(save):
    table = read_table(save(("Title\n" + SAVED["semicolons"]).encode("cp1252")))
    assert table.how == {
        "format": "delimited text",
        "encoding": "cp1252",
        "separator": "semicolon",
        "quoting": "csv",
        "header": "line 2",
    }
    assert table.lines.to_list() == [3, 4, 5]


def test_each_detection_has_a_flag(triples):
    text = "notes\nx~y~z\nЁж спит.~Ёж ест.~c\n".encode("koi8-r")
    columns = {"premise_column": 1, "hypothesis_column": "Y", "label_column": "z"}
    assert triples(text, encoding="koi8-r", separator="~", header=2, **columns) == [
        ("Ёж спит.", "Ёж ест.", "contradiction")
    ]
    assert len(triples(CLEAN, header="no", premise_column=1, hypothesis_column=2)) == 4


@pytest.mark.parametrize("flags", [{"encoding": "hex"}, {"separator": "ab"}, {"header": "top"}])
def test_a_bad_flag_is_named(refusal, flags):
    assert repr(*flags.values()) in refusal(CLEAN, **flags)


def test_a_bad_byte_in_a_later_block_of_utf8_is_an_error_with_its_line(refusal, monkeypatch):
    monkeypatch.setattr(source, "BLOCK_BYTES", 1_000)
    damaged = b"Caf\xe9.,B.,neutral\n"
    message = refusal(written([HEADER, *ROWS * 200]).encode() + damaged)
    assert "line 602: this is not valid utf-8" in message
    assert "--encoding" in message


def test_utf8_with_an_early_bad_byte_is_refused_with_its_line(refusal):
    mixed = CLEAN.encode() + b"Caf\xe9.,B.,neutral\n"
    assert "line 5: this is not valid utf-8" in refusal(mixed)


@pytest.mark.parametrize(
    "text", ["Ёжик спит на траве.", "一个男人在弹吉他。", "Er läuft über Straßen."]
)
def test_damaged_utf8_is_not_taken_for_another_encoding(refusal, text):
    damaged = written([HEADER, *[(text, text, "neutral")] * 9]).encode() + b"Caf\xe9.,B.,neutral\n"
    assert "line 11: this is not valid utf-8" in refusal(damaged)


def test_an_accent_far_into_a_windows_file_is_decoded(triples, monkeypatch):
    monkeypatch.setattr(source, "BLOCK_BYTES", 1_000)
    rows = [*[ROWS[1]] * 100, ROWS[0]]
    assert triples(written([HEADER, *rows]).encode("cp1252")) == rows


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Příliš žluťoučký kůň úpěl ďábelské ódy.", "cp1250"),
        ("Mężczyzna gra na gitarze i śpiewa.", "iso8859-2"),
        ("Un garçon joue à côté de l'église.", "mac_roman"),
        ("Ёжик спит на траве.", "cp1251"),
        ("Ёжик спит на траве.", "cp866"),
        ("一个男人在弹吉他。", "gb18030"),
        ("男がギターを弾いている。", "shift_jis"),
        *(
            (f"He sees the {word}.", "cp1252")
            for word in ("½", "£5", "Åsa", "straße", "œuvre", "®")
        ),
    ],
)
def test_a_legacy_encoding_is_read_with_a_warning(triples, caplog, text, encoding):
    rows = [ROWS[1], (text, text, "neutral")]
    assert triples(written([HEADER, *rows]).encode(encoding)) == rows
    assert "--encoding" in caplog.text
