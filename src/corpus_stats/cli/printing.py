"""How results reach the terminal."""

import re
import shutil
import sys
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from corpus_stats.pipeline.publish import Outcome


def visible(text: str) -> str:
    """Text with its control characters spelt out, so that a corpus cannot drive the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], text)


def show_lines(lines: Iterable[str]) -> None:
    width = min(shutil.get_terminal_size().columns, 110)
    for line in map(visible, lines):
        print(textwrap.fill(line, width, subsequent_indent="  ") if sys.stdout.isatty() else line)


def show_report(path: Path, in_browser: bool = False) -> None:
    print(f"Report: {path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path}")
    if in_browser:
        import webbrowser

        webbrowser.open(path.as_uri())


def show_outcome(outcome: "Outcome", in_browser: bool = False, only_new: bool = False) -> None:
    from corpus_stats.report.finding import by_question

    manifest = outcome.manifest
    sizes = "; ".join(f"{split.name} {split.size}" for split in manifest.splits)
    unchanged = ". Unchanged since the last run." if outcome.unchanged else ""
    demo = ["The demo is model-written and model-labelled: only an illustration."]
    heading = [f"{manifest.name}: {sizes}{unchanged}", *(demo * ("demo" in manifest.settings))]
    show_lines(heading)
    shown = outcome.new_findings if only_new else outcome.findings
    for question, findings in by_question(shown).items():
        show_lines([question, *(f"- {finding.text}" for finding in findings)])
    if outcome.report:
        show_report(outcome.report, in_browser)
