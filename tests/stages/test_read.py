import os
import subprocess
import sys

import polars as pl
import pytest

from corpus_stats.corpora import corpus
from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats import registry, source
from corpus_stats.formats.stream import Context
from corpus_stats.settings.corpus import CorpusSettings
from corpus_stats.stages import read as module
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stages.read import default_name, ingest
from corpus_stats.workspace.runner import Runner

ROWS = [(f"Premise {n}.", f"Hypothesis {n}.", str(n % 3)) for n in range(25)]


@pytest.fixture
def run(tmp_path):
    """What was ingested, and how many readings it took."""

    def ingested(*sources, **flags):
        runner = Runner(tmp_path / "workspace")
        settings = CorpusSettings(name="x", sources=sources, **{"shard_rows": 10} | flags)
        return ingest(settings, runner), runner.computed.total()

    return ingested


def hashes(result):
    return [shard.sha256 for shard in result.shards["data"]]


def test_rows_are_cut_into_numbered_shards(run, corpus_file):
    result, _ = run(corpus_file([*ROWS, ("", "Empty.", "-")]))
    shards = [pl.read_parquet(shard.path) for shard in result.shards["data"]]
    assert [shard.height for shard in shards] == [10, 10, 6]
    assert pl.concat(shards).rows() == [
        (n, None, *row, None, "{}") for n, row in enumerate([*ROWS, ("", "Empty.", "-")])
    ]
    assert (result.splits[0].rows, result.splits[0].labelled) == (26, 25)
    assert result.label_map == {"0": "0", "1": "1", "2": "2", "-": None}
    assert "premise = premise" in result.notes[0]
    assert "--label-names" in result.notes[-1]


def test_the_same_rows_give_the_same_bytes(run, corpus_file, tmp_path, monkeypatch):
    before = hashes(run(corpus_file(ROWS))[0])
    monkeypatch.setattr(source, "BLOCK_BYTES", 100)
    (other := tmp_path / "rows.csv").write_text(
        "premise,hypothesis,label\n" + "\n\n".join(map(",".join, ROWS))
    )
    assert hashes(run(other)[0]) == before
    after = hashes(run(corpus_file([*ROWS, ROWS[0]]))[0])
    assert (after[:2], after[2] == before[2]) == (before[:2], False)


def test_long_texts_make_shorter_shards_of_the_same_rows(run, corpus_file, monkeypatch):
    monkeypatch.setattr(module, "TEXT_BYTES", 1_000)
    rows = [("x" * length, "y", "0") for length in (399, 399, 399, 2_000, *[9] * 12)]
    result, _ = run(corpus_file(rows))
    shards = [pl.read_parquet(shard.path) for shard in result.shards["data"]]
    assert [shard.height for shard in shards] == [2, 1, 1, 10, 2]
    assert pl.concat(shards).select("pair", "premise").rows() == [
        (n, row[0]) for n, row in enumerate(rows)
    ]


@pytest.mark.parametrize("form", ["parquet", "ipc", "json", "ndjson", "csv"])
def test_a_batch_of_long_texts_is_bounded(form, tmp_path, monkeypatch):
    monkeypatch.setattr(source, "BLOCK_BYTES", 100_000)
    rows = pl.DataFrame({"premise": ["word " * 100] * 2_000, "hypothesis": "A word."})
    getattr(rows.cast({"premise": pl.Categorical}), f"write_{form}")(tmp_path / "rows")
    batches = registry.batches([source.Source(tmp_path / "rows")], Context("rows"))
    heights = [batch.frame.height for batch in batches]
    assert (sum(heights), max(heights) <= 500) == (2_000, True)


def test_a_file_whose_name_is_not_utf8_is_read(measured, save):
    try:
        path = save(
            "premise,hypothesis,label\nA.,B.,e\n", os.fsdecode(b"caf\xe9/\xe9t\xe9 dev.csv")
        )
    except (OSError, UnicodeError):
        pytest.skip("this file system has no such names")
    save("Notes", path.with_name(os.fsdecode(b"\xe9.md")))
    for given in (path, path.parent):
        rows = measured(given, name=default_name([str(given)]), quick=True)
        assert rows("SELECT split, premise FROM pairs") == [("dev", "A.")]
        assert rows.outcome.manifest.inputs[0].name == r"\xe9t\xe9 dev.csv"


def test_only_new_bytes_are_read(run, corpus_file):
    train, test = corpus_file(ROWS, "train.jsonl"), corpus_file(ROWS[:5], "test.jsonl")
    first, readings = run(test, train)
    assert ([split.name for split in first.splits], readings) == (["train", "test"], 2)
    assert run(test, train) == (first, 0)
    named, readings = run(train, test, label_names="c,n,e")
    assert (named.label_map["0"], readings) == ("contradiction", 0)
    assert run(train, corpus_file(ROWS[:6], "test.jsonl"))[1] == 1


def test_a_renamed_file_is_reported_under_its_new_name(run, tmp_path):
    (old := tmp_path / "old.csv").write_text("id,s1,s2\n7,A.,B.\nragged\n7,C.,D.\n")
    run(old, skip_bad_rows=True)
    result, readings = run(old.rename(tmp_path / "dev.csv"), skip_bad_rows=True)
    assert readings == 0
    assert result.splits[0].skipped == [("dev.csv", 3, "it has 1 field, not 3")]
    assert "In the split 'dev', 2 rows share an id with another, such as '7'" in result.warnings[-1]
    assert "old" not in str([result.notes, result.warnings, result.inputs])


@pytest.mark.parametrize(
    ("names", "warned"),
    [
        (["test", "kept"], True),
        (["test_a", "test_b"], True),
        (["test", "train"], False),
        (["test"], False),
    ],
)
def test_a_test_set_that_is_learned_from_earns_a_warning(tmp_path, corpus_file, names, warned):
    files = [corpus_file(ROWS[n * 9 :], f"{name}.jsonl") for n, name in enumerate(names)]
    audit = AuditBuilder.new(
        CorpusSettings(name="x", sources=files), Runner(tmp_path / "workspace")
    )
    module.add(audit)
    assert any("is a test set" in warning for warning in audit.warnings) == warned


def test_language_pairs_are_recorded(run, corpus_file):
    rows = [
        {"LanguagePair": pair, "Reference": "A.", "Translation": "B.", "SemanticScore": 2}
        for pair in ("eng–fra", "eng-eng", "eng-fra")
    ]
    (split,) = run(corpus_file(rows))[0].splits
    assert (split.language_pairs, split.scored) == ([("eng", "eng"), ("eng", "fra")], 3)


def test_a_file_that_changes_while_it_is_read_is_not_cached(run, corpus_file, monkeypatch):
    read_records = corpus.read_records

    def after_an_edit(*arguments):
        corpus_file(ROWS[:3])
        return read_records(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(corpus, "read_records", after_an_edit)
        with pytest.raises(CorpusStatsError, match="changed while"):
            run(corpus_file(ROWS))
    assert run(corpus_file(ROWS))[0].splits[0].rows == 25


def test_reading_text_imports_nothing_heavy(corpus_file):
    script = f"""
import sys, pathlib
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stages.read import CorpusSettings, Runner, ingest
settings = CorpusSettings(name="x", sources=[{str(corpus_file(ROWS))!r}])
ingest(settings, Runner(pathlib.Path("workspace")))
print(*{{"pyarrow", "pooch", "fastexcel", "chardet", "scipy"}} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


@pytest.mark.parametrize(
    ("sources", "name"),
    [
        (["snli"], "snli"),
        (["data/snli_1.0_test.jsonl.gz"], "snli_1.0_test"),
        (["rte/validation-00000-of-00001.parquet"], "rte"),
        (["sts/sts-train.csv", "sts/sts-test.csv"], "sts"),
        (["pilot/a.csv", "pilot/b.csv"], "pilot"),
        (["sets/s1.comp_same"], "comp_same"),
        (["My pairs (final).XLSX"], "My-pairs-final"),
        (["index.csv"], "index-corpus"),
        (["###.csv"], "corpus"),
    ],
)
def test_default_names(sources, name):
    assert default_name(sources) == name
