"""Run each page's `sh` and `python` blocks in order, after writing its named `toml` blocks."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def needs_no_shell(text):
    """Whether each line is one plain command of ours, which is quicker to run in this process."""
    unquoted = re.sub(r'"[^"$`\\\n]*"', "", text)
    return re.fullmatch(r"(corpus-stats [\w ./%,=-]*\n)+", unquoted)


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(kind in ("sh", "python") for kind, _ in blocks(page))],
    ids=lambda page: page.name,
)
def test_the_documented_commands_run(cli, page):
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for kind, text in blocks(page):
        if kind == "toml" and (name := re.match(r"# (\S+\.\w+)\n", text)):
            Path(name[1]).write_text(text, encoding="utf-8")
        elif kind == "sh" and needs_no_shell(text):
            for line in text.splitlines():
                cli(*shlex.split(line)[1:])
        elif kind in ("sh", "python"):
            command = ["bash", "-ec", text] if kind == "sh" else [sys.executable, "-c", text]
            result = subprocess.run(command, env=env, capture_output=True, text=True)
            assert result.returncode == 0, f"{text}\n{result.stderr}"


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
