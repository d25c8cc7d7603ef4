from pathlib import Path
from urllib.parse import quote

import pytest

STUDY = """
workspace = "cache"
compare = ["demo", "mine"]

[[corpus]]
name = "demo"
sources = "demo"
quick = true

[[corpus]]
name = "mine"
sources = ["data/corpus.jsonl"]
top = [10, "50%"]
gate = { max_hypothesis_only_gain = 0.1, max_cues_gain = 0.9, max_lift = 2, max_z = 100 }

[[corpus.model]]
name = "oracle"
file = "data/oracle.txt"
"""


def test_a_study_runs_from_any_folder_and_its_gate_names_what_is_crossed(
    cli, query, corpus_file, demo_rows
):
    corpus_file(demo_rows, "project/data/corpus.jsonl")
    Path("project/data/oracle.txt").write_text("\n".join(row[2] for row in demo_rows))
    Path("project/study.toml").write_text(STUDY, encoding="utf-8-sig")
    crossed = [
        line for line in cli("run", "project/study.toml", code=1).err.splitlines() if "gate" in line
    ]
    assert [line.split()[3] for line in crossed] == ["max_hypothesis_only_gain", "max_lift"]
    assert query(
        "SELECT accuracy FROM model_scores WHERE model = 'oracle'", "--workspace", "project/cache"
    ) == [{"accuracy": 1}]
    assert {path.name for path in Path("reports").iterdir()} == {
        "demo.html",
        "mine.html",
        "demo-vs-mine.html",
        "index.html",
    }


def test_a_corpus_that_gives_nothing_away_passes_the_gate(measured, corpus_file, random_rows):
    gate = {"max_hypothesis_only_gain": 0.05, "max_lift": 1.2, "max_z": 1}
    assert measured(corpus_file(random_rows(2000)), gate=gate).outcome.crossed == []


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("[[corpus]", "not valid TOML"),
        ("", "corpus"),
        ("format = 2", "Upgrade"),
        ('[[corpus]]\nname = "a"\nsource = "demo"', "sources"),
        ('[[corpus]]\nname = "../a"\nsources = "demo"', "cannot name a file"),
        ('[[corpus]]\nname = "a"\nsources = "demo"\ntop = 0', "neither a count"),
        ('[[corpus]]\nname = "a"\nsources = "demo"\n' * 2, "more than one corpus"),
        (
            '[[corpus]]\nname = "a"\nsources = "demo"\ngate.max_hypothesis_only_gain = 10',
            "less than or equal to 1",
        ),
        ('[[corpus]]\nname = "a"\nsources = "demo"\nquick = true\ngate.max_z = 9', "quick skips"),
        ('[[corpus]]\nname = "a"\nsources = "demo"\ncue = [{name = "?"}]', "100 letters"),
        ('[[corpus]]\nname = "a"\nsources = "demo"\nnegation_words = [" "]', "not be blank"),
        ('[[corpus]]\nname = "\\u0301a"\nsources = "demo"', "cannot name a file"),
        ('[[corpus]]\nname = "' + "a\\u0301" * 51 + '"\nsources = "demo"', "cannot name a file"),
    ],
)
def test_a_bad_study_is_refused(cli, text, reason):
    Path("study.toml").write_text(text)
    assert reason in cli("run", "study.toml", code=2).err


def test_flags_never_lose_silently_to_a_study(cli):
    Path("study.toml").write_text('[[corpus]]\nname = "a"\nsources = "demo"')
    assert "set top in the file" in cli("run", "study.toml", "--top", 5, code=2).err


def test_an_empty_cue_file_is_refused(cli):
    Path("cues.toml").touch()
    assert "defines no cues" in cli("run", "--cues", "cues.toml", code=2).err


def test_a_name_in_any_script_is_still_linked_by_a_run_in_an_ascii_locale(cli, start):
    cli("run", "--quick", "--name", "हिंदी")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    process = start("run", "--quick", env=ascii_only)
    said = process.communicate()[0]
    assert process.returncode == 0, said
    assert f'href="./{quote("हिंदी")}.html"' in Path("reports/index.html").read_text("utf-8")
