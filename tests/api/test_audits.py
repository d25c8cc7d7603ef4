import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import corpus_stats

TABLE = {"premise": ["A cat.", "No dog."], "hypothesis": ["Why?", "007"], "label": [1, 0]}


@pytest.mark.parametrize("library", [pl.DataFrame, pl.LazyFrame, pd.DataFrame, pa.table])
def test_audit_takes_a_table(library):
    result = corpus_stats.audit(library(TABLE), label_names=["no", "yes"], quick=True)
    assert result.sql("SELECT hypothesis, label FROM pairs").rows() == [
        ("Why?", "yes"),
        ("007", "no"),
    ]
    assert result.report.is_file()


def test_a_polars_expression_is_a_cue_and_an_edited_one_is_run_again():
    for ending, pairs in (("?", [0]), ("7", [1])):
        result = corpus_stats.audit(
            pl.DataFrame(TABLE), cues={"end": pl.col("hypothesis").str.ends_with(ending)}
        )
        assert result.sql("FROM cue_hits WHERE cue = $cue", cue="end")["pair"].to_list() == pairs
    with pytest.raises(corpus_stats.CorpusStatsError, match=r"Cue 'long'.*not true or false"):
        corpus_stats.audit(pl.DataFrame(TABLE), cues={"long": pl.col("hypothesis_length")})


def test_models_join_from_lists_arrays_and_tables(demo_rows):
    gold = [row[2] for row in demo_rows]
    names = ["neutral", "entailment", "contradiction"]
    logits = np.eye(3)[[names.index(label) for label in gold]] * 4
    result = (
        corpus_stats.audit(quick=True).join(gold, "list").join(logits, "array", label_names=names)
    )
    result.join(
        pd.DataFrame({"id": ["demo-2"], "prediction": [gold[1]]}), "table", allow_partial=True
    )
    scores = corpus_stats.connect().cursor().sql("SELECT model, n_correct FROM model_scores")
    assert scores.fetchall() == [("array", 216), ("list", 216), ("table", 1)]
    assert result._repr_html_().startswith('<iframe srcdoc="')


def test_mistakes_raise_the_one_error_class():
    for source, options in ((42, {}), ("missing.csv", {}), (None, {"tops": 5})):
        with pytest.raises(corpus_stats.CorpusStatsError):
            corpus_stats.audit(source, **options)


def test_a_notebook_needs_no_widgets():
    # As much of a Jupyter kernel as DuckDB looks for.
    program = """
import sys, types
kernel = types.SimpleNamespace(config={"IPKernelApp": {}})
sys.modules["IPython"] = types.ModuleType("IPython")
sys.modules["IPython"].get_ipython = lambda: kernel
sys.modules["ipywidgets"] = None
import corpus_stats
print(corpus_stats.connect().sql("SELECT count(*) FROM pairs").fetchall())
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.stdout.strip() == "[(0,)]", result.stderr


def test_an_audit_follows_the_models_that_are_changed_from_elsewhere(demo_rows):
    gold = [label for _, _, label in demo_rows]
    first = corpus_stats.audit(quick=True).join(["neutral"] * 216, "x")
    score = "SELECT n_correct FROM model_scores WHERE model = 'x'"
    assert first.sql(score).item() == gold.count("neutral")
    corpus_stats.open("demo").join(gold[:200] + ["neutral"] * 16, "x")
    right = 200 + gold[200:].count("neutral")
    assert first.sql(score).item() == right
    assert any(f"{right / 216:.1%}" in finding for finding in first.findings)
    corpus_stats.remove("demo", model="x")
    assert first.sql(score).is_empty()


def test_an_audit_never_acts_on_another_corpus_of_its_name(corpus_file, random_rows):
    first, second = (corpus_stats.audit(corpus_file(random_rows(n)), quick=True) for n in (30, 40))
    assert [own.sql("SELECT count(*) FROM pairs").item() for own in (first, second)] == [30, 40]
    for job in (lambda: first.join(["neutral"] * 40, "x"), first.figures, first.export):
        with pytest.raises(corpus_stats.CorpusStatsError, match="since been run with other rows"):
            job()
    assert first._repr_html_() is None
    assert "a later run has replaced it" in repr(first)
    corpus_stats.remove(old=True)
    with pytest.raises(corpus_stats.CorpusStatsError, match="this earlier result has been removed"):
        first.sql("FROM pairs")
