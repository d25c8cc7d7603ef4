import json
import re
from html import unescape

import altair as alt
import pytest

import corpus_stats
from corpus_stats.analyses.ledger import section as provenance
from corpus_stats.analyses.overlap import paper
from corpus_stats.report.blocks import Grid
from corpus_stats.report.page import filled, leaves
from corpus_stats.workspace.views import opened


def test_corpus_text_stays_text(site):
    page = (site / "odd.html").read_text("utf-8")
    assert "<img src=x" not in page
    assert "&lt;/script&gt;&lt;img" in page


def test_every_chart_is_valid_vega_lite(site):
    for name in ("odd", "both"):
        page = (site / f"{name}.html").read_text("utf-8")
        charts = re.findall(r'<script type="application/json">([^<]*)</script>\s*</figure>', page)
        assert charts
        for chart in charts:
            alt.TopLevelSpec.validate(json.loads(chart))


def test_the_sql_under_every_table_gives_its_rows(site, drawn):
    blocks = leaves(block for page in drawn for section in filled(page) for block in section.blocks)
    tables = [block for block in blocks if isinstance(block, Grid) and block.sql]
    assert len(drawn) == 3
    assert len(tables) > 20
    assert any("Dasgupta" in table.title for table in tables)
    with corpus_stats.connect(site / "w") as connection:
        for table in tables:
            assert connection.sql(table.sql).pl().rows() == table.frame.rows(), table.title


def test_the_first_screen_is_short_and_every_finding_is_folded_below_it(site):
    first, *rest = (site / "odd.html").read_text("utf-8").split("<section id=")[1:]
    shown = [unescape(re.sub("<[^>]*>", "", item)) for item in re.findall("<li.*</li>", rest[0])]
    with corpus_stats.connect(site / "w") as connection:
        texts = connection.sql("SELECT text FROM findings WHERE corpus = 'odd'").fetchall()
    assert sorted(shown) == sorted(text for (text,) in texts)
    assert len(re.sub("<[^>]*>", "", first).split()) < 250
    assert len(rest) <= 8
    assert all("<details><summary><h2>" in section for section in rest)
    printed = " ".join(corpus_stats.open("odd", workspace=site / "w").summary)
    leads = [unescape(lead) for lead in re.findall("<b><bdi>(.*?)</bdi>", first)]
    assert leads == sorted(leads, key=printed.rindex)
    assert "hypothesis:" not in first.replace("hypothesis</bdi></b>:", "")


def test_the_demo_says_what_it_is_and_leaves_out_empty_sections(site):
    page = (site / "snli-demo.html").read_text("utf-8")
    assert "model-written and model-labelled" in page
    assert '<a class="back" href="./index.html">' in page
    sections = re.findall(r"<h[23]>(.*?)</h[23]>", page)
    assert "Cues" in sections
    assert "Scores" not in sections


@pytest.fixture
def table_of(measured, tmp_path):
    def build(section, source, name):
        manifest = measured(source, name=name, quick=True).outcome.manifest
        with opened(tmp_path / ".corpus-stats", {name: manifest}) as views:
            return next(b.frame for b in section(views).blocks if isinstance(b, Grid))

    return build


def test_a_sample_is_set_beside_the_paper_in_full_with_no_flag(table_of, corpus_file):
    # The paper's top 10,000 is 1.82% of its split, which of 550 pairs is 10.
    close = [("The door is open now", "The door is not open now", "contradiction")] * 6
    close += [("The door is open", "The door is closed", "entailment")] * 4
    far = [("A cat sleeps", "There is no dog", "neutral")] * 540
    table = table_of(paper.section, corpus_file(far + close), "snli")
    rows = {
        (row["Table"], row["Measure"], row["Our subset"]): (row["Count"], row["Out of"])
        for row in table.to_dicts()
    }
    assert len(table) == 29
    assert rows["4", "P(contradiction)", "top 10"] == (6, 10)
    assert rows["4", "P(neutral)", "all"] == (540, 550)
    assert rows["7", "P(contradiction | negation)", "all"] == (6, 546)
    assert rows["8", "P(negation | contradiction)", "top 10"] == (6, 6)
    assert rows["6, as captioned", "P(entailment | antonym)", "top 10"] == (4, 4)


def test_scored_rows_are_not_called_unlabelled(table_of, corpus_file):
    rows = [{"premise": f"a {i}", "hypothesis": "a", "score": i / 4 or None} for i in range(9)]
    (row,) = table_of(
        lambda views: provenance.sections(views)[0], corpus_file(rows), "sts"
    ).to_dicts()
    assert (row["Scored"], row["No label or score"]) == (8, 1)
    assert "Unlabelled" not in row
