import json
from pathlib import Path

import pytest

from corpus_stats.shared_task.submission import read_declaration

PAIRS = [("eng-eng", "A fox ran.", "No fox ran."), ("eng-eng", "A fox ran.", "A fox moved.")]
ENTRY = "- [new](new/README.md)\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# Task\n\nText.", f"# Task\n\nText.\n\n## Methods\n\n{ENTRY}"),
        ("## Methods\n\n## End\n", f"## Methods\n\n{ENTRY}\n## End\n"),
        (
            "## Contributed methods\n- [newer](newer/)\n  Text.\n\n## End\n- x\n",
            f"## Contributed methods\n- [newer](newer/)\n  Text.\n{ENTRY}\n## End\n- x\n",
        ),
        ("## Methods\r\n- a\r\n", "## Methods\r\n- a\r\n- [new](new/README.md)\r\n"),
    ],
)
def test_scaffold_lists_the_method_once_and_keeps_the_rest(cli, before, after):
    Path("README.md").write_bytes(before.encode())
    cli("task", "scaffold", "new")
    Path("new/README.md").write_text("Mine.")
    cli("task", "scaffold", "new")
    assert Path("README.md").read_bytes().decode() == after
    assert Path("new/README.md").read_text() == "Mine."


def test_an_untouched_scaffold_has_every_fault_listed(cli):
    cli("task", "scaffold", "task/new")
    said = cli("task", "check", "task/new", code=2).err
    for fault in ("predictions.txt is missing", "no author", "no affiliation", "does not describe"):
        assert fault in said
    assert "no link" in said
    assert "declares no auxiliary data" in said


def test_a_complete_submission_passes(cli, method, task_file):
    folder = method("new")
    assert "Test Author (Test Lab)" in cli("task", "check", folder, "--data", task_file(PAIRS)).out
    assert "unchecked" in cli("task", "check", folder).err


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("README.md", "Test Author", "Anonymous", "no author"),
        ("README.md", "Test Lab", "", "no affiliation"),
        ("README.md", "It counts words.", "TODO", "does not describe"),
        ("README.md", "[Code](https://example.org/code)", "Ask me.", "has no link"),
        ("README.md", "None", "- SNLI", "no link for the auxiliary data 'SNLI'"),
        ("Dockerfile", "FROM", "# FROM", "no base image"),
        ("Dockerfile", "ENTRYPOINT", "# ENTRYPOINT", "no command to run"),
        ("predictions.txt", "0, ", "2, ", "line 2: entailment cannot be"),
        ("predictions.txt", "0, \n", "", "1 predictions for 2 pairs"),
        ("../README.md", "new", "old", "does not link to this method"),
    ],
)
def test_each_fault_is_found(cli, method, task_file, file, old, new, said):
    path = method("new") / file
    path.write_text(path.read_text().replace(old, new))
    result = cli("task", "check", "task/new", "--data", task_file(PAIRS), code=2)
    assert said in result.err
    assert result.err.count("\n- ") == 1


@pytest.mark.parametrize(
    ("auxiliary", "items", "proprietary"),
    [
        ("None.", 0, False),
        ("We used:\n\n- A, https://example.org/a\n- B,\n  Proprietary", 2, True),
        ("1. A (non-proprietary), https://example.org/proprietary", 1, False),
        ("### Proprietary\n\n- B", 2, True),
    ],
)
def test_auxiliary_data_is_read_as_people_write_it(method, auxiliary, items, proprietary):
    declared = read_declaration(method("new", auxiliary=auxiliary))
    assert (len(declared.auxiliary), declared.proprietary) == (items, proprietary)


def test_the_dockerfiles_entry_point_writes_a_submission(cli, method, task_file):
    folder = method("new")
    train = task_file([(*PAIRS[0], -1, 2), (*PAIRS[1], 1, 4)] * 5)
    cli("train", "lexical", train, "--output", folder / "model")
    task_file([PAIRS[1], PAIRS[0], PAIRS[1]], "input/data.csv")
    line = (folder / "Dockerfile").read_text().partition("ENTRYPOINT")[2]
    mounts = {"/model": folder / "model", "/input": "input", "/out": "out"}
    program, *arguments = (mounts.get(word, word) for word in json.loads(line))
    assert program == "corpus-stats"
    cli(*arguments)
    written = [line.split(", ") for line in Path("out/predictions.txt").read_text().splitlines()]
    assert [(int(a), round(float(b))) for a, b in written] == [(1, 4), (-1, 2), (1, 4)]
    task_file(PAIRS, "input/more.csv")
    assert "must hold one data file" in cli(*arguments, code=2).err
