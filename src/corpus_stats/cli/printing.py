"""How results reach the terminal."""

import shutil
import sys
import textwrap
from collections.abc import Iterable
from pathlib import Path

from corpus_stats.messages import visible


def show_lines(lines: Iterable[str]) -> None:
    width = min(shutil.get_terminal_size().columns, 110)
    for line in map(visible, lines):
        print(textwrap.fill(line, width, subsequent_indent="  ") if sys.stdout.isatty() else line)


def show_report(path: Path, in_browser: bool = False, lead: str = "Report:") -> None:
    print(lead, path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
    if in_browser:
        import webbrowser

        webbrowser.open(path.as_uri())
