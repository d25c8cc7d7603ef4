from pathlib import Path

import pytest

from corpus_stats.errors import CorpusStatsError
from corpus_stats.report import index
from corpus_stats.report.blocks import Page
from corpus_stats.report.page import write_page

EARLIER = """<!doctype html><meta charset="utf-8">
<meta name="generator" content="corpus-stats 0.1.0">
<title>{}</title>
<meta name="description" content="Words.">
<meta name="viewport" content="width=device-width, initial-scale=1">"""


def test_a_page_records_its_kind_and_corpora_and_the_index_lists_it():
    write_page(Page("A <b>", "Two.", [], "comparison", ["a", "b+é"]), Path("x y.html"))
    assert index.pages(Path()) == {
        Path("x y.html"): index.Heading("A <b>", "Two.", "comparison", ("a", "b+é"))
    }
    listed = Path("index.html").read_text("utf-8")
    assert "<h2>Comparisons</h2>" in listed
    assert '<a href="./x%20y.html"><b>A &lt;b&gt;' in listed


@pytest.mark.parametrize(
    ("title", "kind", "corpora"),
    [
        ("Shortcuts in mine", "corpus", ("mine",)),
        ("a, b-2 and c, side by side", "comparison", ("a", "b-2", "c")),
        ("Experiment: retrain", "experiment", ()),
        ("Similarity leaderboard", "leaderboard", ()),
        ("Review of mine.csv", "review", ()),
    ],
)
def test_a_page_of_the_first_release_is_known_by_its_title(save, title, kind, corpora):
    found = index.heading(save(EARLIER.format(title), "old.html"))
    assert (found.kind, found.corpora) == (kind, corpora)


def test_no_page_replaces_one_of_another_kind():
    path = Path("mine.html")
    write_page(Page("First", "", [], "corpus"), path)
    write_page(Page("Second", "", [], "corpus"), path)
    with pytest.raises(CorpusStatsError, match=r"a corpus's report \(Second\)"):
        write_page(Page("Third", "", [], "review"), path)
    assert index.heading(path).title == "Second"
