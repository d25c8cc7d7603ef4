import re

import pytest


# Typer loads pydantic for a subcommand's flags, so there our own use of it is what is looked for.
@pytest.mark.parametrize(
    ("arguments", "settings"),
    [(["--help"], "pydantic"), (["run", "--help"], "corpus_stats.settings.base")],
)
def test_help_loads_no_heavy_library(start, arguments, settings):
    said = start(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"}).communicate()[0]
    assert "Usage: corpus-stats" in said
    heavy = f"polars|duckdb|numpy|prefect|altair|{settings}"
    assert not re.findall(rf"\| +({heavy})$", said, re.MULTILINE)


@pytest.mark.parametrize("arguments", [["sql", "SELECT count(*) FROM pairs"], ["list"]])
def test_a_query_and_a_listing_load_no_frame_library(start, arguments):
    process = start(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"})
    said = process.communicate()[0]
    assert process.returncode == 0
    assert not re.findall(r"\| +(polars|numpy|prefect|altair|nltk)$", said, re.MULTILINE)


@pytest.mark.parametrize("group", [[], ["task"]])
def test_no_command_is_cut_short_in_help(cli, monkeypatch, group):
    monkeypatch.setenv("COLUMNS", "80")
    assert "..." not in cli(*group, "--help").out.partition("Options:")[2]
