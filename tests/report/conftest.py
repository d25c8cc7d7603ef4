import io
import json
import os
import re
import shutil
from pathlib import Path
from urllib.parse import urlencode

import pytest

import corpus_stats
from corpus_stats.pipeline.audit import audit_corpus
from corpus_stats.pipeline.compare import compare_corpora
from corpus_stats.report import page
from corpus_stats.settings.base import checked
from corpus_stats.settings.corpus import CorpusSettings
from corpus_stats.workspace.runner import Runner

HOSTILE = "</script><img src=x onerror=alert(1)><!-- {{7*7}} '\"&"


@pytest.fixture(scope="session")
def hostile():
    return HOSTILE


@pytest.fixture(scope="session")
def drawn():
    """The site's pages as blocks, once `site` has drawn them."""
    return []


@pytest.fixture(scope="session")
def site(tmp_path_factory, demo_rows, drawn):
    """Reports of a corpus with markup in its texts, labels, metadata and model's name."""
    folder = tmp_path_factory.mktemp("site")
    labels = {"neutral": HOSTILE.replace(" ", "")}
    rows = [
        {
            "premise": f"😀 {p} {HOSTILE} n{i}",
            "hypothesis": h,
            "label": labels.get(x, x) if i % 50 else None,
            "score": len(h) % 5,
            HOSTILE: i % 2,
        }
        for i, (p, h, x) in enumerate(demo_rows * 2)
    ]
    rows[1] |= {"premise": "Rain fell. " * 200 + "It did not stop. " + "Rain fell. " * 200}
    rows[1] |= {"hypothesis": "=It rained."}
    for row in rows[10:120:3]:
        row |= {"hypothesis": f"Never mind, 😀 not so: {row['hypothesis']}"}
    (folder / "train.jsonl").write_text("\n".join(map(json.dumps, rows)))
    places = {"workspace": folder / "w", "reports": folder}
    settings = checked(CorpusSettings, {"name": "odd", "sources": [folder / "train.jsonl"]})
    result = corpus_stats.Audit(
        audit_corpus(settings, Runner(folder / "w"), None), *places.values()
    )
    # A model that calls every negation a contradiction, and is right otherwise.
    guesses = result.sql(
        """SELECT if(cue IS NULL, coalesce(label, 'entailment'), 'contradiction') AS guess
        FROM pairs LEFT JOIN (FROM cue_hits WHERE cue = 'negation') USING (pair) ORDER BY pair"""
    )
    with pytest.MonkeyPatch.context() as patch:
        render = page.render
        patch.setattr(page, "render", lambda blocks: drawn.append(blocks) or render(blocks))
        result.join(guesses["guess"], HOSTILE)
        corpus_stats.audit(name="snli-demo", quick=True, **places)
        compare_corpora(["snli-demo", "odd"], folder / "w", folder, "both")
    return folder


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
        page.set_viewport_size({"width": width, "height": 900})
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


#: Opens each list that the page links to, and gives what was promised and what was found.
FOLLOW = r"""async () => {
  const found = new Map();
  const follow = async (link) => {
    const key = link.hash + link.textContent;
    if (found.has(key)) return;
    const counts = link.matches(".see, .count:not(td:not(.number) a)");
    const promised = counts ? link.textContent.replace(/\D/g, "") : "";
    const sample = link.matches(".sample") || link.textContent.includes("sample");
    await explore(Object.fromEntries(new URLSearchParams(link.hash.slice(7))), true);
    const status = explorer.querySelector(".status span").textContent;
    const sql = explorer.querySelector(".query code").textContent;
    const examples = matching.map(({ example }) => example);
    found.set(key, { hash: link.hash, promised, sample, status, examples, sql });
    return all("a", explorer.querySelector(".examples"));
  };
  const inCards = [];
  for (const link of all("a[href^='#pairs?']:not(.status a)")) {
    inCards.push(...await follow(link) ?? []);
  }
  for (const link of inCards.filter((link, n) => !link.title || n % 100 === 0)) await follow(link);
  return [...found.values()];
}"""
#: The counts of findings that got no link, and the links to sections that are not there.
LOST = """[
  ...all("[data-lists] .sentence")
    .flatMap((sentence) => JSON.parse(sentence.parentNode.dataset.lists)
    .filter(([n]) => n && sentence.textContent.split(/[ (]/).includes(grouped(n)))
    .filter(([n]) => !all("a", sentence).some((link) => link.textContent === grouped(n)))),
  ...all("a[href^='#']:not([href^='#pairs'])").map(({ hash }) => hash)
    .filter((hash) => !document.getElementById(hash.slice(1))),
]"""


@pytest.fixture(scope="session")
def followed():
    """Follow every link of a page, and hold each to its count and one of each form to its SQL."""

    def follow(page, workspace):
        assert page.evaluate(LOST) == []
        links = page.evaluate(FOLLOW)
        for link in links:
            assert link["examples"], link["hash"]
            assert link["sample"] == ("sample" in link["status"]), link["hash"]
            if link["promised"] and link["sample"]:
                assert f"of the {int(link['promised']):,} that match" in link["status"]
            elif link["promised"]:
                assert int(link["promised"]) == len(link["examples"]), link["hash"]
        named = r"(split|cue|gold|model|answer|part|value|example|rank|other|of)=[^&]*"
        forms = {(re.sub(named, r"\1", link["hash"]), link["sample"]): link for link in links}
        with corpus_stats.connect(workspace) as connection:
            for link in (link for link in forms.values() if "approximates" not in link["sql"]):
                found = [row[0] for row in connection.sql(link["sql"]).fetchall()]
                assert len(found) == int(link["promised"] or len(found)), link["sql"]
                held = [n for n in found if n in link["examples"]] if link["sample"] else found
                assert held == link["examples"], link["sql"]
        return links

    return follow


@pytest.fixture(scope="session")
def explore():
    """Go to a filter's address, and give the list's status."""

    def go(page, **filters):
        hash_ = f"pairs?{urlencode(filters)}"
        page.evaluate("(hash) => { location.hash = hash; return follow(); }", hash_)
        return page.locator(".status span").inner_text()

    return go


@pytest.fixture(scope="session")
def printed():
    """The text of each sheet, when a page is printed."""
    pypdf = pytest.importorskip("pypdf", reason="needs the dev extra")
    return lambda page: [
        " ".join(sheet.extract_text().split())
        for sheet in pypdf.PdfReader(io.BytesIO(page.pdf())).pages
    ]
