import logging
from pathlib import Path

import pytest

import corpus_stats
from corpus_stats.workspace import store

pytestmark = pytest.mark.slow

WORKSPACE = Path(".corpus-stats")


def test_only_what_depends_on_a_change_is_recomputed(measured, corpus_file, demo_rows):
    def computed(rows=demo_rows, file="a/train.jsonl", **options):
        return dict(measured(corpus_file(rows, file), shard_rows=100, **options).computed)

    assert computed()["tokenise"] == 3
    assert computed() == {}
    assert computed(file="moved/train.jsonl", name="renamed") == {}
    reranked = computed(top=[7]).keys()
    assert {"rank", "count", "count_predictions"} <= reranked
    assert not reranked & {"read", "tokenise", "find_cues", "count_ngrams", "fit_baselines"}
    assert computed(smoothing=3).keys() == {"describe_split"}
    with_cue = computed(cue=[{"name": "mine", "words": "dog"}])
    assert with_cue["find_cues"] == 3
    assert not with_cue.keys() & {"read", "tokenise", "rank", "count_ngrams"}
    grown = computed([*demo_rows, ("New.", "Row.", "neutral")])
    assert (grown["read"], grown["tokenise"], grown["count_ngrams"]) == (1, 1, 1)


def test_quick_skips_all_but_the_papers_measures(measured):
    sql = measured("demo", quick=True)
    assert sql("SELECT DISTINCT origin FROM cues") == [("paper",)]
    assert not [name for name in sql.computed if "ngrams" in name or "baselines" in name]


def test_one_shard_or_many_give_identical_tables(
    measured, every_view, corpus_file, demo_rows, monkeypatch
):
    rows = [
        {"premise": p, "hypothesis": h, "label": x, "score": len(h) / 7} for p, h, x in demo_rows
    ]
    measured(corpus_file(rows), shard_rows=31)
    many = every_view(corpus_stats.connect())
    monkeypatch.setenv("POLARS_MAX_THREADS", "1")
    measured(corpus_file(rows))
    assert every_view(corpus_stats.connect()) == many


def test_an_unchanged_rerun_says_so_and_writes_no_report(cli):
    cli("run", "--quick")
    written = Path("reports/demo.html").stat().st_mtime_ns
    assert "Unchanged" in cli("run", "--quick").out
    assert Path("reports/demo.html").stat().st_mtime_ns == written


def test_predictions_stay_only_while_the_rows_do(
    cli, query, measured, corpus_file, demo_rows, caplog
):
    measured(corpus_file(demo_rows), quick=True)
    Path("m.txt").write_text("\n".join(row[2] for row in demo_rows))
    cli("join", "c", "m.txt")
    joined = "SELECT count(DISTINCT cue) FROM model_reliance WHERE model = 'm'"
    with_metadata = [
        {"premise": p, "hypothesis": h, "label": x, "note": 1} for p, h, x in demo_rows
    ]
    assert measured(corpus_file(with_metadata), shard_rows=50)(joined)[0][0] >= 10
    with caplog.at_level(logging.WARNING):
        assert measured(corpus_file(demo_rows[::-1]), quick=True)(joined) == [(0,)]
    assert "no longer joined" in caplog.text
    assert query("FROM predictions") == []


def test_a_changed_input_keeps_the_earlier_result_and_shows_what_moved(cli, corpus_file, demo_rows):
    cli("run", corpus_file(demo_rows), "--quick")
    more = [(f"A white cat {i}.", "A black cat.", "entailment") for i in range(60)]
    printed = cli("run", corpus_file(demo_rows + more), "--quick").out
    assert "Since the last result, these moved:" in printed
    said = cli("sql", "SELECT text FROM findings", "--format", "csv").out
    assert "26.4% of 87 pairs are contradiction" in said
    assert "against 85.2% of 27 in the earlier result" in said
    assert "What moved since" in Path("reports/corpus.html").read_text("utf-8")
    assert "1 earlier kept" in cli("list").out
    assert "Removed 1 earlier result" in cli("remove", "--old").out
    assert "these moved" not in cli("run", "corpus.jsonl", "--quick").out


@pytest.mark.parametrize(
    "content", [None, "", '{"premise": "a", "hypothesis": "b", "label": "x"}\n{"prem']
)
def test_a_missing_empty_or_truncated_file_leaves_the_workspace_as_it_was(cli, measured, content):
    measured("demo", quick=True)
    before = store.read(WORKSPACE, "c")
    if content is not None:
        Path("bad.jsonl").write_text(content)
    error = cli("run", "bad.jsonl", "--name", "c", code=2).err
    assert "bad.jsonl" in error
    assert "Traceback" not in error
    assert store.read(WORKSPACE, "c") == before


def test_a_damaged_file_is_noticed_and_rebuilt(cli, query, measured):
    expected = measured("demo", quick=True)("SELECT count(*) FROM cue_hits")
    (file,) = WORKSPACE.glob("cache/*/cue_hits.parquet")
    data = bytearray(file.read_bytes())
    data[len(data) // 3] ^= 1
    file.write_bytes(data)
    assert "damaged" in cli("sql", "FROM cue_hits", code=2).err
    again = measured("demo", quick=True)
    assert again.computed == {"find_cues": 1}
    assert again("SELECT count(*) FROM cue_hits") == expected


def test_a_damaged_manifest_is_noticed_and_replaced(cli, measured):
    measured("demo", quick=True)
    (WORKSPACE / "corpora/c.json").write_text('{"format": 1, "na')
    assert "damaged" in cli("sql", "FROM pairs", code=2).err
    assert measured("demo", quick=True)("SELECT count(*) FROM pairs") == [(216,)]


def test_a_file_of_the_users_is_never_overwritten_by_a_report(cli):
    Path("reports").mkdir()
    for name in ("demo", "index"):
        Path(f"reports/{name}.html").write_text("mine")
    assert "left alone" in cli("run", "--quick", code=2).err
    cli("run", "--quick", "--name", "other")
    assert Path("reports/demo.html").read_text() == Path("reports/index.html").read_text() == "mine"
