import json
import os
import re
import shutil
from html import unescape
from pathlib import Path

import altair as alt
import pytest

import corpus_stats
from corpus_stats.cli import main
from corpus_stats.report.examples import mark

HOSTILE = "</script><img src=x onerror=alert(1)><!-- {{7*7}} '\"&"


@pytest.fixture(scope="module")
def site(tmp_path_factory, demo_rows):
    """Reports of a corpus with markup in its texts, labels, metadata and model's name."""
    folder = tmp_path_factory.mktemp("site")
    labels = {"neutral": HOSTILE.replace(" ", "")}
    rows = [
        {
            "premise": f"{p} {HOSTILE}",
            "hypothesis": h,
            "label": labels.get(x, x),
            "score": len(h) % 5,
            HOSTILE: i % 2,
        }
        for i, (p, h, x) in enumerate(demo_rows * 3)
    ]
    (folder / "train.jsonl").write_text("\n".join(map(json.dumps, rows)))
    places = {"workspace": folder / "w", "reports": folder}
    result = corpus_stats.audit(folder / "train.jsonl", name="odd", **places)
    guesses = result.sql("FROM predictions WHERE model = 'all_cues' ORDER BY pair")["predicted"]
    result.join(guesses, HOSTILE)
    corpus_stats.audit(**places)
    with pytest.raises(SystemExit):
        main(["compare", "demo", "odd", "--workspace", str(folder / "w"), "--reports", str(folder)])
    return folder


def test_corpus_text_stays_text(site):
    page = (site / "odd.html").read_text("utf-8")
    assert "<img src=x" not in page
    assert "&lt;/script&gt;&lt;img" in page


def test_every_chart_is_valid_vega_lite(site):
    for name in ("odd", "demo-vs-odd"):
        page = (site / f"{name}.html").read_text("utf-8")
        charts = re.findall(r'<script type="application/json">([^<]*)</script>\s*</figure>', page)
        assert charts
        for chart in charts:
            alt.TopLevelSpec.validate(json.loads(chart))


def test_the_sql_behind_every_table_runs_as_shown(site):
    connection = corpus_stats.connect(site / "w")
    page = (site / "odd.html").read_text("utf-8")
    queries = re.findall(r"SQL</summary><pre>(.*?)</pre>", page, re.DOTALL)
    assert len(queries) > 10
    for sql in queries:
        assert connection.sql(unescape(sql)).fetchall(), sql


def test_the_demo_says_what_it_is_and_leaves_out_empty_sections(site):
    page = (site / "demo.html").read_text("utf-8")
    assert "model-written and model-labelled" in page
    sections = re.findall(r"<h2>(.*?)</h2>", page)
    assert "Models" in sections
    assert not {"Scores", "Beside the paper"} & set(sections)


@pytest.mark.parametrize(
    ("text", "words", "marked"),
    [
        ("No note, no.", ["no"], ["No", "no"]),
        ("It isn’t; I cannot.", ["n't", "not"], ["n’t", "not"]),
        ("a (b) c*", ["(", "c*"], ["(", "c*"]),
        ("लड़का लड़", ["लड़"], ["लड़"]),
        ("他没有猫", ["没 有"], ["没有"]),
    ],
)
def test_evidence_is_marked_without_changing_the_text(text, words, marked):
    pieces = mark(text, dict.fromkeys(words, "a"))
    assert "".join(piece for piece, _ in pieces) == text
    assert [piece for piece, kind in pieces if kind] == marked


@pytest.fixture(scope="module")
def browser():
    if not os.environ.get("CI"):
        pytest.importorskip("playwright", reason="needs the dev extra")
        if not shutil.which("chromium"):
            pytest.skip("needs chromium on PATH")
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)


def opened(browser, path, width=1280):
    """The page once it is drawn, and anything that went wrong or left the machine."""
    context = browser.new_context(
        viewport={"width": width, "height": 800}, permissions=["clipboard-read", "clipboard-write"]
    )
    page, faults, address = context.new_page(), [], Path(path).as_uri()
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on(
        "request", lambda r: r.url == address or r.url.startswith("blob:") or faults.append(r.url)
    )
    page.goto(address)
    page.wait_for_selector("body[data-ready]", timeout=120_000)
    return page, faults


@pytest.mark.parametrize(("name", "width"), [("odd", 1280), ("demo", 390), ("demo-vs-odd", 390)])
def test_every_chart_is_drawn_with_no_request_and_no_error(browser, site, name, width):
    page, faults = opened(browser, site / f"{name}.html", width)
    assert (
        page.locator("figure:has(svg .role-mark > *)").count() == page.locator("figure").count() > 0
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert faults == []


def test_tables_search_sort_and_copy_and_charts_save(browser, site):
    page, faults = opened(browser, site / "demo.html")
    table = page.locator(".block", has_text="The significant n-grams").locator(".table")
    table.get_by_role("button", name="Pairs").click()
    sizes = [int(text) for text in table.locator("td:nth-child(4)").all_inner_texts()]
    assert sizes == sorted(sizes, reverse=True)
    table.get_by_role("searchbox").fill("because")
    assert set(table.locator("tr:visible td:first-child").all_inner_texts()) == {"because"}
    table.get_by_role("button", name="LaTeX").click()
    assert r"because & hypothesis & neutral & 29 & 100.0\%" in page.evaluate(
        "navigator.clipboard.readText()"
    )
    for kind, start in (("SVG", b"<svg"), ("PNG", b"\x89PNG")):
        with page.expect_download() as download:
            page.get_by_role("button", name=kind).first.click()
        assert Path(download.value.path()).read_bytes().startswith(start)
    assert faults == []


def test_the_contents_list_works_inside_a_notebook(browser):
    Path("notebook.html").write_text(corpus_stats.audit(quick=True)._repr_html_(), "utf-8")
    page = browser.new_page()
    page.goto(Path("notebook.html").absolute().as_uri())
    report = page.frame_locator("iframe")
    report.locator("body[data-ready]").wait_for(timeout=120_000)
    report.locator("nav a").last.click()
    assert report.locator("section:target h2").inner_text() == "Method"
