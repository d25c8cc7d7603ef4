"""The pages, driven in Chromium. One browser serves them all, and each page is opened once."""

import csv
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import corpus_stats
from corpus_stats.pipeline.page import corpus_page
from corpus_stats.report.explorer import choice
from corpus_stats.report.page import write_page
from corpus_stats.workspace import store
from corpus_stats.workspace.views import opened

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def odd(visit, site):
    return visit(site / "odd.html")


@pytest.fixture(scope="module")
def rows(site):
    with corpus_stats.connect(site / "w") as connection:
        yield lambda sql, *values: connection.execute(sql, values).fetchall()


def status(page):
    return page.locator(".status span").inner_text()


def downloaded(page, button):
    with page.expect_download() as download:
        button.click()
    return Path(download.value.path()).read_bytes()


def test_every_link_leads_to_that_many_pairs_and_their_sql_agrees(odd, site, followed):
    assert len(followed(odd, site / "w")) > 100


def test_a_finding_leads_by_keyboard_to_its_pairs_with_the_evidence_marked(odd, rows, hostile):
    finding = odd.locator("#in-all-findings li", has_text="with a negation (").first
    odd.locator("nav a", has_text="All findings").press("Enter")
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
    odd.go_back()
    finding.locator(".see:focus").wait_for()


def test_the_controls_filter_sort_page_and_download_and_the_address_follows(
    odd, rows, hostile, explore
):
    explore(odd)
    odd.get_by_label("Gold label").select_option(label="has a label")
    odd.get_by_label("Metadata", exact=True).select_option(label=hostile)
    odd.get_by_label("Value", exact=True).select_option(label="1")
    odd.get_by_label("Order", exact=True).select_option(label="Most overlap")
    odd.locator(".explorer [name=q]").fill('"the"')
    odd.get_by_role("button", name="Next").click()
    expected = rows(
        r"""SELECT pair FROM pairs JOIN overlap_ranking USING (corpus, split, pair, label)
        WHERE corpus = 'odd' AND pair % 2 = 1
            AND regexp_matches(lower(premise || ' ' || hypothesis), '\bthe\b') ORDER BY rank"""
    )
    shown = odd.locator(".explorer li .badge:first-child").all_inner_texts()
    assert shown == [f"pair {pair}" for (pair,) in expected[25:50]]
    assert len(rows(odd.locator(".explorer pre code").text_content())) == len(expected)
    saved = downloaded(odd, odd.locator(".explorer [data-download=csv]")).decode("utf-8-sig")
    assert [(int(row["pair"]),) for row in csv.DictReader(saved.splitlines())] == expected
    address = odd.url
    explore(odd, cue="gone")
    assert "no cue “gone”" in status(odd)
    odd.goto(address)
    odd.wait_for_selector("text=Page 2 of")
    assert odd.locator(".explorer li .badge:first-child").all_inner_texts() == shown


def test_a_long_text_is_cut_around_its_evidence_and_is_downloaded_as_text(odd, explore):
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
    odd.locator("nav a", has_text="Shortcuts").click()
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
    block.get_by_role("searchbox").fill("")


def test_every_chart_is_drawn_and_is_saved_with_its_title_and_key(odd):
    assert odd.locator("figure:has(svg .role-mark > *)").count() == odd.locator("figure").count()
    figure = odd.locator("figure:has(h3:text-is('P(label | negation)'))")
    figure.evaluate("(figure) => reveal(figure)")
    saved = downloaded(odd, figure.get_by_role("button", name="SVG")).decode()
    assert all(words in saved for words in ("role-title", "base rate", ">contradiction<"))
    assert downloaded(odd, figure.get_by_role("button", name="PNG")).startswith(b"\x89PNG")


def test_the_dark_theme_reaches_charts_and_print_is_light_and_whole(odd, explore):
    ink = "getComputedStyle(document.querySelector('.role-axis-label text')).fill"
    odd.emulate_media(color_scheme="dark")
    assert odd.evaluate(ink) == "rgb(228, 232, 237)"
    explore(odd)
    odd.emulate_media(media="print")
    odd.set_viewport_size({"width": 700, "height": 800})
    odd.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert odd.evaluate(ink) == "rgb(31, 41, 51)"
    clipped = """all('.scroll, .chart').filter((box) => !box.checkVisibility()
        || box.scrollWidth > box.clientWidth + 1 || box.scrollHeight > box.clientHeight + 6)
        .map((box) => box.closest('.block').firstElementChild.textContent)"""
    assert odd.evaluate(clipped) == []
    odd.evaluate("dispatchEvent(new Event('afterprint'))")
    odd.emulate_media(media="null", color_scheme="light")
    odd.set_viewport_size({"width": 1280, "height": 900})


def test_a_printed_table_has_its_headings_on_its_second_page(odd, explore, printed):
    explore(odd)
    sheets = printed(odd)
    first = next(n for n, text in enumerate(sheets) if "Both conditionals, for every cue" in text)
    assert sheets[first + 1].startswith("Cue Subset Label With both")


def test_a_filtered_list_is_printed_whole_with_its_filter_in_words(odd, rows, explore, printed):
    explore(odd, cue="negation", gold="contradiction")
    text = " ".join(printed(odd))
    expected = rows(
        """SELECT pair FROM pairs JOIN cue_hits USING (corpus, split, pair)
        WHERE corpus = 'odd' AND cue = 'negation' AND label = 'contradiction' ORDER BY pair"""
    )
    assert len(expected) > 25
    assert [(int(n),) for n in re.findall(r"pair (\d+) gold", text)] == expected
    assert "Filter: with the cue negation; the label is contradiction." in text
    assert odd.locator(".explorer li").count() == 25


def test_a_table_is_one_stop_and_the_arrow_keys_reach_its_links(odd):
    table = odd.locator(".block", has_text="Claims in train")
    table.evaluate("(block) => reveal(block)")
    table.locator(".scroll").press("Tab")
    assert odd.evaluate("document.activeElement.textContent") == "CSV"
    table.locator(".scroll").press("ArrowDown")
    odd.keyboard.press("ArrowDown")
    odd.keyboard.press("ArrowDown")
    link = table.locator("tbody tr:nth-child(2) a:focus")
    n = link.inner_text()
    odd.keyboard.press("Enter")
    odd.wait_for_selector(".explorer .status:focus")
    assert status(odd) == f"{n} pairs of train."
    odd.go_back()
    link.wait_for()


def test_the_tab_key_gets_past_a_command(odd):
    odd.locator(".steps .command").last.press("Tab")
    assert odd.evaluate("document.activeElement.textContent") == "All findings"


def test_a_tables_command_runs_in_a_shell(odd, site, hostile):
    table = odd.locator(".block:has(> h3:text-is('Accuracy'))")
    table.evaluate("(block) => reveal(block)")
    table.locator(".query summary").click()
    table.get_by_role("button", name="Copy", exact=True).click()
    command = odd.evaluate("navigator.clipboard.readText()")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "CORPUS_STATS_WORKSPACE": str(site / "w")}
    done = subprocess.run(["sh", "-c", command], env=env, capture_output=True, text=True)
    assert hostile in done.stdout, done.stderr
    assert "Accuracy" in done.stdout
    assert "Accuracy %" not in done.stdout


@pytest.mark.parametrize(("mark", "claim"), [("rect", "holds"), ("symbol", "fails")])
def test_the_tick_leads_to_where_the_claim_holds_and_the_dot_to_the_rest(odd, mark, claim):
    figure = odd.locator("figure", has_text="Accuracy when the shortcut fails")
    figure.evaluate("(figure) => reveal(figure)")
    figure.locator(f".role-mark.mark-{mark} path").first.dispatch_event("click")
    odd.wait_for_selector(".explorer .status:focus")
    assert f"claim={claim}" in odd.url


def test_scores_and_overlap_filter_and_sort(odd, rows, explore):
    explore(odd)
    odd.get_by_label("Score from").fill("3")
    odd.get_by_label("Overlap to").fill("0.2")
    odd.get_by_label("Order", exact=True).select_option(label="Highest score")
    expected = rows(
        """SELECT pair FROM pairs JOIN pair_features USING (corpus, split, pair)
        WHERE corpus = 'odd' AND score >= 3 AND overlap <= 0.2 ORDER BY score DESC, pair"""
    )
    assert status(odd) == f"{len(expected)} pairs of train."
    shown = odd.locator(".explorer li .badge:first-child").all_inner_texts()
    assert shown == [f"pair {pair}" for (pair,) in expected[:25]]


def test_a_corpus_and_its_comparison_link_to_each_other(site):
    def related(name):
        page = (site / f"{name}.html").read_text("utf-8")
        return re.findall(
            r'href="./(.*?).html"', page.split('class="related">')[1].split("</p>")[0]
        )

    assert (related("odd"), related("both")) == (["both"], ["odd", "snli-demo"])


def test_a_sample_says_that_it_is_one_on_a_phone(visit, site, rows, monkeypatch, followed):
    monkeypatch.setattr(choice, "MOST_EXAMPLES", 150)
    with opened(site / "w", {"snli-demo": store.read(site / "w", "snli-demo")}) as views:
        write_page(corpus_page(views), Path("s.html"))
    page = visit("s.html", 390, "#pairs?gold=neutral")
    ((n,),) = rows("SELECT count(*) FROM pairs WHERE corpus = 'snli-demo' AND label = 'neutral'")
    assert f"a sample of the {n} that match" in status(page)
    assert page.locator(".sampling").is_visible()
    assert len(rows(page.locator(".explorer pre code").text_content())) == n
    with page.expect_download() as download:
        page.locator(".explorer [data-download=csv]").click()
    assert download.value.suggested_filename == "snli-demo-train-pairs-sample.csv"
    page.get_by_role("button", name="Unfold all").click()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert {link["sample"] for link in followed(page, site / "w")} == {True, False}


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
    assert report.locator("section:target h2").inner_text() == "Data and method"
    report.locator(".strongest a").first.click()
    report.locator(".explorer li mark").first.wait_for()
