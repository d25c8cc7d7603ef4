"""The manual names every view. tests/api/test_options.py checks the commands and flags."""

import re

from corpus_stats.workspace import catalogue


def test_every_view_is_documented(root):
    docs = " ".join(page.read_text("utf-8") for page in (root / "docs").glob("*.md"))
    names = catalogue.view_names()
    assert [name for name in names if not re.search(rf"{name}(?![\w-])", docs)] == []
