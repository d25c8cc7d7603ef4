"""An option has one name, as a flag, an argument and a setting, in errors and in the docs."""

import inspect
import re
from typing import get_args, get_type_hints

import pytest
import typer

import corpus_stats
from corpus_stats import Audit, CorpusStatsError
from corpus_stats.cli import application
from corpus_stats.experiments.settings import ExperimentSettings
from corpus_stats.settings import options
from corpus_stats.settings.corpus import CorpusSettings
from corpus_stats.settings.export import Export
from corpus_stats.settings.model import ModelSettings
from corpus_stats.settings.probe import ProbeSettings
from corpus_stats.settings.reading import Reading


def commands(group=None, path=()):
    """Each command's flags, by its words."""
    found = {}
    for name, command in (group or typer.main.get_command(application())).commands.items():
        if hasattr(command, "commands"):
            found |= commands(command, (*path, name))
        else:
            found[*path, name] = {f for p in command.params for f in p.opts if f.startswith("--")}
    return found


def arguments(function):
    names = set()
    for name, parameter in inspect.signature(function).parameters.items():
        packed = parameter.kind is parameter.VAR_KEYWORD
        names |= set(get_type_hints(get_args(parameter.annotation)[0])) if packed else {name}
    return names


@pytest.mark.parametrize(
    ("typed", "settings", "positional"),
    [
        (options.ReadingOptions, Reading, ""),
        (options.CorpusOptions, CorpusSettings, "sources"),
        (options.JoinOptions, ModelSettings, "name file"),
        (options.ProbeOptions, ProbeSettings, "model"),
        (options.ExportOptions, Export, "output"),
        (options.ExperimentOptions, ExperimentSettings, "name"),
    ],
)
def test_the_typed_options_are_the_settings_fields(typed, settings, positional):
    named = set(get_type_hints(typed)) - {"workspace", "reports", "wide"}
    assert named == settings.model_fields.keys() - positional.split()


@pytest.mark.parametrize(
    "words", [words for words in commands() if words != ("sql",)], ids=" ".join
)
def test_a_command_and_its_function_take_the_same_options(words):
    if words[0] in ("join", "probe", "figures"):
        taken = arguments(getattr(Audit, words[0])) | arguments(corpus_stats.open)
    else:
        taken = arguments(getattr(corpus_stats.task if words[1:] else corpus_stats, words[-1]))
    flags = {flag[2:].replace("-", "_") for flag in commands()[words]}
    assert flags - taken <= {"open", "format", "workspace"}
    only_in_python = {"self", "function", "source", "study", "suite", "kind", "corpus", "corpora"}
    only_in_python |= {"name", "model", "predictions", "reports", "gold", "data", "folder"}
    only_in_python |= {"filled", "submissions", "cue", "probe", "gate", "edits", "shard_rows"}
    assert taken - flags <= only_in_python | {"negation_words", "antonym_pairs"}


def test_every_command_flag_and_python_name_is_documented(root):
    from corpus_stats import flows

    def missing(names, *pages):
        text = " ".join(page.read_text("utf-8") for page in pages)
        return [name for name in names if not re.search(rf"{re.escape(name)}(?![\w-])", text)]

    found = commands()
    words = [*map(" ".join, found), *set().union(*found.values())]
    assert missing(words, *(root / "docs").glob("*.md")) == []
    names = [f"`{name}" for name in dir(corpus_stats)]
    names += [f"`Audit.{name}" for name in dir(corpus_stats.audit(quick=True)) if name[0] != "_"]
    names += [f"`task.{words[1]}" for words in found if words[1:]]
    names += [f"`flows.{name}" for name in flows.__all__]
    assert missing(names, root / "docs/python.md") == []


UNNAMED = "left,right\nA b.,C d.\n"
NUMBERED = "premise,hypothesis,label\nA b.,C d.,0\nE f.,G h.,2\n"


@pytest.mark.parametrize(
    ("content", "given", "argument", "flag"),
    [
        (UNNAMED, {}, "premise_column= and", "--premise-column and"),
        (NUMBERED, {"label_names": "a,b"}, "label_names= gives", "--label-names gives"),
        (NUMBERED, {"label_names": "a"}, "label_names: give", "--label-names: give"),
        (NUMBERED, {"id_column": "x"}, "Give id_column= one", "Give --id-column one"),
        (NUMBERED + "a,b,c,d,e\n", {}, "skip_bad_rows=True to", "--skip-bad-rows to"),
    ],
)
def test_an_error_names_arguments_in_python_and_flags_in_a_command(
    cli, save, content, given, argument, flag
):
    files = [save(content, name) for name in ("train.csv", "test.csv")]  # Each is read on a thread.
    flags = [word for key, value in given.items() for word in (f"--{key.replace('_', '-')}", value)]
    assert flag in cli("run", *files, *flags, code=2).err
    with pytest.raises(CorpusStatsError) as caught:
        corpus_stats.audit(files, **given)
    assert argument in str(caught.value)
    assert "--" not in str(caught.value)


def test_a_value_is_spelled_with_its_option_and_the_users_own_words_are_left_alone(cli, save):
    with pytest.raises(CorpusStatsError, match='subset="balanced" or weights=True'):
        corpus_stats.export("c", against="cues")
    said = cli("export", "c", "--output", "o.csv", "--against", "cues", code=2).err
    assert "--against goes with --subset balanced or --weights" in said
    with pytest.raises(CorpusStatsError, match="no column '--label-names'"):
        corpus_stats.audit(save(NUMBERED, "c.csv"), id_column="--label-names")


def test_a_number_out_of_range_is_refused_by_both(cli):
    with pytest.raises(CorpusStatsError, match="epochs= must be at least 1"):
        corpus_stats.train("bow", "demo", "m", epochs=0)
    said = cli("task", "gold", "a", "b", "--output", "g.csv", "--tolerance", 6, code=2).err
    assert "--tolerance must be from 0 to 5" in said
