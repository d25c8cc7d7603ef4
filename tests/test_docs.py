"""Run each page's `sh` and `python` blocks in order, and check its `output` blocks.

A block of another kind whose first line names a file, as in `# study.toml`, is saved there.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
QUICK = {"README", "guide"}
PLAIN_COMMAND = r"""^(corpus-stats (?:[\w ./%,=-]|"[^"$`\\\n]*")*)$"""


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def steps(kind, text):
    """A block's commands. Ours, where they need no shell, are quicker to run in this process."""
    if kind == "python":
        return [(sys.executable, "-c", text)]
    parts = re.split(PLAIN_COMMAND, text, flags=re.MULTILINE)
    return [
        shlex.split(part) if i % 2 else ("bash", "-ec", part)
        for i, part in enumerate(parts)
        if part.strip()
    ]


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, marks=[pytest.mark.slow] * (page.stem not in QUICK))
        for page in PAGES
        if any(kind in ("sh", "python") for kind, _ in blocks(page))
    ],
    ids=lambda page: page.name,
)
def test_the_documented_commands_run(cli, page):
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    printed = ""
    for kind, text in blocks(page):
        if kind == "output":
            assert missing(text, printed) == [], printed
        elif kind in ("sh", "python"):
            printed = ""
            for command in steps(kind, text):
                if command[0] == "corpus-stats":
                    result = cli(*command[1:])
                    printed += result.err + result.out
                else:
                    result = subprocess.run(command, env=env, capture_output=True, text=True)
                    assert result.returncode == 0, f"{text}\n{result.stderr}"
                    printed += result.stdout
        elif name := re.match(r"# (\S+\.\w+)\n", text):
            Path(name[1]).write_text(text, encoding="utf-8")


def missing(shown, printed):
    """The parts of a page's output that were not printed. A page may wrap lines, and cut with …."""
    parts = re.split(r"…|\n(?=\S)", shown)
    return [part for part in parts if " ".join(part.split()) not in " ".join(printed.split())]


def test_output_that_was_not_printed_is_noticed():
    assert missing("a: 12 of\n  20 … right\nb", "a: 12 of 20 are right\nb") == []
    assert missing("a: 13 of 20\nb", "a: 12 of 20\nb") == ["a: 13 of 20"]


@pytest.mark.slow
def test_the_guides_notebook_runs(capsys):
    cells = json.loads((ROOT / "docs/guide.ipynb").read_text("utf-8"))["cells"]
    names = {}
    for cell in cells:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert any(line.startswith("shallow") for line in names["result"].findings)
    assert Path("weighted.csv").is_file()


def test_links_between_pages_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(
            r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
        ):
            path = page.parent / target if target else page
            assert path.exists(), (page, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
                assert anchor in [
                    re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings
                ]
