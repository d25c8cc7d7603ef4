"""What users' programs rely on. Nothing in surface.json may ever be taken out."""

import inspect
import json
import re
from pathlib import Path

import pytest
import typer

import corpus_stats
from corpus_stats.cli import application
from corpus_stats.cues.catalogue import BUILT_IN, PAPER
from corpus_stats.flows import prefect_api
from corpus_stats.flows.experiments import experiment
from corpus_stats.schema import BASELINES
from corpus_stats.settings import corpus, cues, model, probe, study
from corpus_stats.workspace import database


def commands(command, path=""):
    found = {path: sorted(name for parameter in command.params for name in parameter.opts)}
    for name, child in getattr(command, "commands", {}).items():
        found |= commands(child, f"{path} {name}".strip())
    return found


def surface():
    connection = corpus_stats.connect("none")
    audit = corpus_stats.Audit
    functions = [
        corpus_stats.audit,
        corpus_stats.connect,
        corpus_stats.score,
        audit.sql,
        audit.join,
        audit.predict,
        audit.probe,
        audit.export,
        audit.chart,
        experiment.fn,
        prefect_api,
    ]
    tables = (
        study.Study,
        corpus.CorpusSettings,
        model.ModelSettings,
        probe.ProbeSettings,
        cues.CueSettings,
        corpus.Gate,
    )
    found = {
        "commands": commands(typer.main.get_command(application())),
        "views": {view: connection.table(view).columns for view in database.view_names()},
        "python": {
            "__all__": corpus_stats.__all__,
            "Audit": [name for name in dir(audit) if not name.startswith("_")],
            **{f.__qualname__: list(inspect.signature(f).parameters) for f in functions},
        },
        "names": {"cues": [cue.name for cue in (*PAPER, *BUILT_IN)], "baselines": list(BASELINES)},
        "study": {table.__name__: sorted(table.model_fields) for table in tables},
    }
    return {
        kind: {name: " ".join(items) for name, items in part.items()}
        for kind, part in found.items()
    }


def test_the_public_surface_is_the_pinned_one():
    assert surface() == json.loads((Path(__file__).parent / "surface.json").read_text())


@pytest.mark.parametrize("frozen", sorted(Path(__file__).parent.glob("releases/*/surface.json")))
def test_all_that_a_release_offered_is_still_there(frozen):
    now = surface()
    for kind, part in json.loads(frozen.read_text()).items():
        for name, offered in part.items():
            was, still = offered.split(), now[kind][name].split()
            assert set(was) <= set(still), (kind, name)
            if kind == "views":  # A program may read columns by their position.
                assert still[: len(was)] == was, name


def test_every_command_flag_and_view_is_documented(root):
    docs = " ".join(page.read_text("utf-8") for page in (root / "docs").glob("*.md"))
    found = surface()
    flags = {flag for flags in found["commands"].values() for flag in flags.split() if "--" in flag}
    names = [*found["commands"], *(flags - {"--version"}), *found["views"]]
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
