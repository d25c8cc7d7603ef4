"""The pages, driven in Chromium. One browser serves them all, and each page is opened once."""

import csv
import os
import re
import shutil
from pathlib import Path
from urllib.parse import urlencode

import pytest

import corpus_stats
from corpus_stats.pipeline.page import corpus_page
from corpus_stats.report.explorer import choice
from corpus_stats.report.page import write_page
from corpus_stats.workspace import store

#: For each link whose text is a count: that count, the pairs that it shows, and their SQL.
FOLLOW_EVERY_COUNT = r"""async () => {
  const counts = new Map(all("a[href^='#pairs?']")
    .filter((a) => a.matches(".count, .see, .number a") && /\d/.test(a.textContent))
    .map((a) => [a.hash, Number(a.textContent.replace(/\D/g, ""))]));
  const pairs = await heldPairs();
  return [...counts].map(([hash, n]) => {
    const filter = Object.fromEntries(new URLSearchParams(hash.slice(7)));
    return [hash, n, pairs.filter(matcher(filter)).map(({ pair }) => pair), sqlOf(filter)];
  });
}"""


@pytest.fixture(scope="module")
def visit():
    """Open a page. Nothing may go wrong on it, or leave the machine."""
    if not os.environ.get("CI"):
        pytest.importorskip("playwright", reason="needs the dev extra")
        if not shutil.which("chromium"):
            pytest.skip("needs chromium on PATH")
    from playwright.sync_api import sync_playwright

    faults = []

    def opened(path, width=1280, fragment="", ready=True):
        page, address = context.new_page(), Path(path).absolute().as_uri()
        page.set_viewport_size({"width": width, "height": 800})
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda r: r.url.startswith((address, "blob:")) or faults.append(r.url))
        page.goto(address + fragment)
        if ready:
            page.wait_for_selector("body[data-ready]")
        return page

    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
        context.set_default_timeout(40_000)
        yield opened
    assert faults == []


@pytest.fixture(scope="module")
def odd(visit, site):
    return visit(site / "odd.html")


@pytest.fixture(scope="module")
def rows(site):
    with corpus_stats.connect(site / "w") as connection:
        yield lambda sql, *values: connection.execute(sql, values).fetchall()


def explore(page, **filters):
    page.evaluate(
        "(hash) => { location.hash = hash; return follow(); }", f"pairs?{urlencode(filters)}"
    )


def status(page):
    return page.locator(".status span").inner_text()


def downloaded(page, button):
    with page.expect_download() as download:
        button.click()
    return Path(download.value.path()).read_bytes()


def test_every_count_leads_to_that_many_pairs_and_their_sql_agrees(odd, rows):
    # A link to one pair shows its number, and not a count.
    links = [(h, 1 if "&pair=" in h else n, *r) for h, n, *r in odd.evaluate(FOLLOW_EVERY_COUNT)]
    assert len(links) > 100
    assert [hash_ for hash_, n, pairs, _ in links if n != len(pairs)] == []
    one_of_each_kind = {re.sub("=[^&]*", "", link[0]): link for link in links}
    assert len(one_of_each_kind) > 8
    for _, _, pairs, sql in one_of_each_kind.values():
        assert [row[0] for row in rows(sql)] == pairs, sql


def test_a_finding_leads_by_keyboard_to_its_pairs_with_the_evidence_marked(odd, rows, hostile):
    finding = odd.locator("section:first-child li", has_text="with a negation (")
    gold = (
        "entailment" if "On true entailment" in finding.inner_text() else hostile.replace(" ", "")
    )
    finding.locator(".see").press("Enter")
    odd.wait_for_selector(".explorer .status:focus")
    ((k,),) = rows(
        """SELECT k_with FROM model_reliance WHERE model = ? AND cue = 'negation'
        AND gold = ? AND predicted = 'contradiction'""",
        hostile,
        gold,
    )
    assert status(odd) == f"{k} pairs of train."
    assert odd.locator(".explorer li").count() == k
    assert set(odd.locator(".explorer mark").all_inner_texts()) <= {"no", "not", "n't"}
    assert odd.locator(".explorer li:has(mark)").count() == k


def test_the_controls_filter_sort_page_and_download_and_the_address_follows(odd, rows, hostile):
    explore(odd)
    odd.get_by_label("Gold label").select_option(label="has a label")
    odd.get_by_label("Metadata", exact=True).select_option(label=hostile)
    odd.get_by_label("Value", exact=True).select_option(label="1")
    odd.get_by_label("Order", exact=True).select_option(label="Most overlap")
    odd.locator(".explorer input").fill('"the"')
    odd.get_by_role("button", name="Next").click()
    expected = rows(
        r"""SELECT pair FROM pairs JOIN overlap_ranking USING (corpus, split, pair, label)
        WHERE corpus = 'odd' AND pair % 2 = 1
            AND regexp_matches(lower(premise || ' ' || hypothesis), '\bthe\b') ORDER BY rank"""
    )
    shown = odd.locator(".explorer li .badge:first-child").all_inner_texts()
    assert shown == [f"pair {pair}" for (pair,) in expected[25:50]]
    assert len(rows(odd.locator(".explorer pre").text_content())) == len(expected)
    saved = downloaded(odd, odd.locator(".explorer [data-download=csv]")).decode("utf-8-sig")
    assert [(int(row["pair"]),) for row in csv.DictReader(saved.splitlines())] == expected
    address = odd.url
    explore(odd, cue="gone")
    assert "no cue “gone”" in status(odd)
    odd.goto(address)
    odd.wait_for_selector("text=Page 2 of")
    assert odd.locator(".explorer li .badge:first-child").all_inner_texts() == shown


def test_a_long_text_is_cut_around_its_evidence_and_is_downloaded_as_text(odd):
    explore(odd, cue="negation", pair=1)
    premise = odd.locator(".explorer dd").first
    assert "It did not stop." in premise.inner_text()
    assert len(premise.inner_text()) < 400
    premise.get_by_role("button").click()
    assert premise.inner_text().count("Rain fell.") == 400
    assert b",'=It rained.," in downloaded(odd, odd.locator(".explorer [data-download=csv]"))


def test_a_cell_of_a_chart_leads_to_its_pairs(odd, rows, hostile):
    odd.locator("nav a", has_text="Models").click()
    cell = odd.locator("figure", has_text="Confusion matrices").locator(".mark-rect path")
    cell.and_(
        odd.locator('[aria-label*="Gold: entailment"][aria-label*="Predicted: contradiction"]')
    ).click(force=True)
    odd.wait_for_selector(".explorer .status:focus")
    ((n,),) = rows(
        "SELECT n FROM model_confusion WHERE (model, gold, predicted) = (?, ?, ?)",
        *(hostile, "entailment", "contradiction"),
    )
    assert status(odd) == f"{n} pairs of train."


def test_a_table_is_searched_sorted_and_copied_as_shown(odd):
    odd.get_by_role("link", name="Cues", exact=True).click()
    block = odd.locator("details.block", has_text="Both conditionals")
    block.evaluate("(fold) => (fold.open = true)")
    block.get_by_role("searchbox").fill("negation")
    block.get_by_role("combobox").select_option(label="in Cue")
    block.get_by_role("button", name="Interval", exact=True).click()
    shown = [row.split("\t") for row in block.locator("tbody tr:visible").all_inner_texts()]
    assert {row[0] for row in shown} == {"negation", "negation_broad"}
    assert block.locator("td:first-child mark").count() == len(shown)
    lows = [float(row[7].partition("–")[0]) for row in shown if "–" in row[7]]
    assert lows == sorted(lows, reverse=True)
    block.get_by_role("button", name="CSV").click()
    copied = odd.evaluate("navigator.clipboard.readText()")
    assert list(csv.reader(copied.splitlines()))[1:] == shown


def test_every_chart_is_drawn_and_is_saved_with_its_title_and_key(odd):
    assert odd.locator("figure:has(svg .role-mark > *)").count() == odd.locator("figure").count()
    odd.locator("nav a", has_text="heuristics").click()
    figure = odd.locator("figure:has(h3:text-is('P(label | negation)'))")
    saved = downloaded(odd, figure.get_by_role("button", name="SVG")).decode()
    assert all(words in saved for words in ("role-title", "base rate", ">contradiction<"))
    assert downloaded(odd, figure.get_by_role("button", name="PNG")).startswith(b"\x89PNG")


def test_the_dark_theme_reaches_charts_and_print_is_light_and_whole(odd):
    ink = "getComputedStyle(document.querySelector('.role-axis-label text')).fill"
    odd.emulate_media(color_scheme="dark")
    assert odd.evaluate(ink) == "rgb(228, 232, 237)"
    odd.emulate_media(media="print")
    odd.set_viewport_size({"width": 700, "height": 800})
    odd.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert odd.evaluate(ink) == "rgb(31, 41, 51)"
    clipped = """all('.scroll, .chart').filter((box) => !box.checkVisibility()
        || box.scrollWidth > box.clientWidth + 1 || box.scrollHeight > box.clientHeight + 6)
        .map((box) => box.closest('.block').firstElementChild.textContent)"""
    assert odd.evaluate(clipped) == []
    odd.emulate_media(media="screen", color_scheme="light")


def test_a_sample_says_that_it_is_one_on_a_phone(visit, site, rows, monkeypatch):
    monkeypatch.setattr(choice, "MOST_PAIRS", 150)
    write_page(corpus_page(site / "w", store.read(site / "w", "snli-demo"), None), Path("s.html"))
    page = visit("s.html", 390, "#pairs?gold=neutral")
    ((n,),) = rows("SELECT count(*) FROM pairs WHERE corpus = 'snli-demo' AND label = 'neutral'")
    assert f"a sample of the {n} that match" in status(page)
    assert page.locator(".sampling").is_visible()
    assert len(rows(page.locator(".explorer pre").text_content())) == n
    page.get_by_role("button", name="Unfold all").click()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_the_review_goes_from_book_to_chapter_to_verse_and_searches(visit, cli, save):
    lines = ["Reference,Translation,SemanticScore,ReferenceSource"]
    lines += [
        f"It was heard,It was{' not' * (v == 2)} said,{1 if v == 2 else 5},{book} {c}:{v}"
        for book, c in (("1John", 1), ("1 John", 2), ("KJV Jonah", 1))
        for v in (3, 1, 2)
    ]
    cli("task", "review", save("\n".join(lines), "draft.csv"), "--limit", 4)
    page = visit("reports/review.html", 390)
    assert status(page) == "9 passages, 3 suspect."
    assert page.locator(".review li").count() == 4
    books, chapters = page.locator(".table").all()
    books.get_by_role("link", name="1 John").click()
    page.wait_for_selector("text=6 passages in 1 John, 2 suspect.")
    assert chapters.locator("tbody tr:visible").count() == 2
    chapters.locator("td:nth-child(2)").get_by_role("link", name="2").press("Enter")
    page.wait_for_selector("text=3 passages in 1 John 2, 1 suspect.")
    assert page.locator(".review li a").all_inner_texts() == [f"1 John 2:{v}" for v in "123"]
    page.get_by_role("link", name="1 John 2:2").click()
    page.wait_for_selector("text=1 passage in 1 John 2:2, 1 suspect.")
    assert page.locator(".review li mark.b").inner_text() == "not"
    page.get_by_label("Book").select_option("")
    page.locator(".review input").fill("jonah not")
    assert status(page) == "1 passage, 1 suspect."
    assert page.url.endswith("#passages?q=jonah+not")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_page_with_no_labels_and_no_charts_lists_its_pairs(visit, cli, save):
    cli("run", save("premise,hypothesis\nA b,c d\n", "one.csv"), "--quick")
    assert status(visit("reports/one.html", fragment="#pairs")) == "1 pair of data."


def test_the_links_work_inside_a_notebook(visit, site):
    places = {"workspace": site / "w", "reports": site}
    result = corpus_stats.audit(name="snli-demo", quick=True, **places)
    Path("notebook.html").write_text(result._repr_html_(), "utf-8")
    report = visit("notebook.html", ready=False).frame_locator("iframe")
    report.locator("body[data-ready]").wait_for()
    report.locator("nav a").last.click()
    assert report.locator("section:target h2").inner_text() == "Method"
    report.locator(".see").first.click()
    report.locator(".explorer li mark").first.wait_for()
