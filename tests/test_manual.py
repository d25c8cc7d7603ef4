"""The manual names all that users can call, and the help stays quick and whole."""

import re

import pytest

from corpus_stats.workspace import database


def commands(command, path=""):
    found = {path: sorted(name for parameter in command.params for name in parameter.opts)}
    for name, child in getattr(command, "commands", {}).items():
        found |= commands(child, f"{path} {name}".strip())
    return found


def test_every_view_is_documented(root):
    docs = " ".join(page.read_text("utf-8") for page in (root / "docs").glob("*.md"))
    names = database.view_names()
    assert [name for name in names if not re.search(rf"{name}(?![\w-])", docs)] == []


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


@pytest.mark.parametrize("group", [[], ["task"]])
def test_no_command_is_cut_short_in_help(cli, monkeypatch, group):
    monkeypatch.setenv("COLUMNS", "80")
    assert "..." not in cli(*group, "--help").out.partition("Options:")[2]
