"""The pages of items, single texts and open questions, driven in Chromium."""

import csv
import gzip
import json
import random
import re
from pathlib import Path

import pytest

import corpus_stats
from corpus_stats.pipeline.page import corpus_page
from corpus_stats.report.explorer import choice
from corpus_stats.report.page import write_page
from corpus_stats.workspace import store
from corpus_stats.workspace.views import opened

pytestmark = pytest.mark.slow
#: Every word of the page, its menus and its charts. A query has to use the views' own names.
WORDS = """() => {
  const copy = document.body.cloneNode(true);
  for (const code of all("script, .query", copy)) code.remove();
  return copy.textContent + all("figure [aria-label]").map((mark) => mark.ariaLabel).join();
}"""


def written(folder, name, records):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text("".join(json.dumps(record) + "\n" for record in records))
    return folder / name


def words(rng, n):
    return " ".join(f"w{rng.randrange(300)}" for _ in range(n))


@pytest.fixture(scope="module")
def places(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kinds")
    return {"workspace": folder / "w", "reports": folder}


@pytest.fixture(scope="module")
def quiz(places):
    """The test split's items. In art, the right option says "indeed"; some items are in train."""
    rng, items, folder = random.Random(0), [], places["reports"]
    for n in range(400):
        key, options = rng.randrange(4), [words(rng, rng.randint(1, 4)) for _ in range(4)]
        options[key] += " indeed" * (n % 2)
        part = ("law", "art")[n % 2]
        items.append(
            {"question": words(rng, 8), "choices": options, "answer": "ABCD"[key], "subject": part}
        )
    test = items[190:] + items[-3:]
    files = [
        written(folder, "quiz/train.jsonl", items[:200]),
        written(folder, "quiz/test.jsonl", test),
    ]
    audit = corpus_stats.audit(files, name="quiz", **places)
    audit.join(
        [item["answer"] if n % 3 else "A" for n, item in enumerate(test)], "ann", split="test"
    )
    audit.join(
        [item["answer"] if n % 5 else "B" for n, item in enumerate(test)], "bob", split="test"
    )
    return test


@pytest.fixture(scope="module")
def quiz_page(visit, places, quiz):
    return visit(places["reports"] / "quiz.html")


def test_every_link_of_items_counts_items(quiz_page, places, followed):
    hashes = " ".join(link["hash"] for link in followed(quiz_page, places["workspace"]))
    assert all(f"{key}=" in hashes for key in ("part", "defect", "leak", "claim", "result"))
    assert not re.search("hypothes|premise", quiz_page.evaluate(WORDS), re.I)


def test_an_item_is_one_card_and_one_record(quiz_page, quiz, explore):
    n = next(n for n, item in enumerate(quiz) if n % 6 == 3 and n % 5 and item["answer"] == "C")
    assert explore(quiz_page, split="test", example=n, cue="option:indeed") == "1 item of test."
    card = quiz_page.locator(".explorer li")
    assert card.locator("dt").all_inner_texts() == ["Question", "A", "B", "C ✓ key", "D"]
    assert card.locator("dd").first.inner_text() == quiz[n]["question"]
    assert card.locator("dd > span").all_inner_texts() == quiz[n]["choices"]
    assert card.locator("dd.key > span mark").inner_text() == "indeed"
    assert card.locator("dd.key .badge.right").all_inner_texts() == ["bob"]
    assert card.locator("dd").nth(1).locator(".badge.wrong").all_inner_texts() == ["ann"]
    with quiz_page.expect_download() as download:
        quiz_page.locator(".explorer [data-download=csv]").click()
    text = Path(download.value.path()).read_text("utf-8-sig")
    (row,) = csv.DictReader(text.splitlines())
    assert [row[name] for name in ("question", *"ABCD", "key", "answer of ann")] == [
        quiz[n]["question"], *quiz[n]["choices"], "C", "A",
    ]  # fmt: skip
    assert not re.search("hypothes|premise|pair", text + download.value.suggested_filename)


def test_the_menus_filter_by_part_defect_result_and_disagreement(quiz_page, quiz, explore, places):
    def choose(**labels):
        explore(quiz_page, split="test")
        for menu, label in labels.items():
            quiz_page.get_by_label(menu.replace("_", " "), exact=True).select_option(label=label)
        with corpus_stats.connect(places["workspace"]) as connection:
            found = connection.sql(
                quiz_page.locator(".explorer pre code").text_content()
            ).fetchall()
        assert quiz_page.locator(".status span").inner_text() == f"{len(found)} items of test."
        return [row[0] for row in found]

    ann, bob = (
        [q["answer"] if n % m else x for n, q in enumerate(quiz)] for m, x in ((3, "A"), (5, "B"))
    )
    every = range(len(quiz))
    assert choose(Part="art") == [n for n in every if quiz[n]["subject"] == "art"]
    assert choose(Defect="duplicate") == [210, 211, 212]
    assert choose(Model="ann", Its_answer="is right") == [
        n for n in every if ann[n] == quiz[n]["answer"]
    ]
    assert choose(Model="ann", Disagrees_with="bob") == [n for n in every if ann[n] != bob[n]]


def test_a_sampled_page_holds_the_other_end_of_each_leak(
    visit, places, quiz, followed, explore, monkeypatch
):
    monkeypatch.setattr(choice, "MOST_EXAMPLES", 320)
    manifest = store.read(places["workspace"], "quiz")
    with opened(places["workspace"], {"quiz": manifest}) as views:
        write_page(corpus_page(views), Path("s.html"))
    page = visit("s.html")
    assert any(link["sample"] for link in followed(page, places["workspace"]))
    assert explore(page, split="test", leak="same_pair") == "10 items of test."
    assert page.get_by_role("link", name="same item in train").count() == 10
    page.get_by_role("link", name="same item in train").last.click()
    page.wait_for_selector("text=1 item of train.")
    assert page.locator(".explorer dd").first.inner_text() == quiz[9]["question"]


def test_texts_have_their_own_words_and_an_ngram_opens_its_own_count(
    visit, places, followed, monkeypatch
):
    monkeypatch.setattr("corpus_stats.cues.discovery.MOST_CUES", 2)
    rng = random.Random(1)
    ends = {"bad": ["awful", "awful", "awful", "I do.", "I don't."], "good": ["superb"]}
    rows = [(f"{words(rng, 6)} {rng.choice(ends[label])}", label) for label in [*ends] * 200]
    records = [{"text": text, "label": label} for text, label in rows]
    file = written(places["reports"], "reviews/train.jsonl", records)
    audit = corpus_stats.audit(file, name="reviews", **places)
    audit.probe(lambda texts: ["bad" if "awful" in text else "good" for text in texts], "m")
    page = visit(audit.report, 390)
    page.locator("[data-probe] .see").evaluate("(link) => link.click()")
    evidence = page.locator(".block", has_text="Three kinds of evidence").locator(".scroll")
    evidence.wait_for()
    assert evidence.evaluate("(box) => box.scrollWidth <= box.clientWidth")
    assert page.locator("#in-models [data-source] a").count()
    links = followed(page, places["workspace"])
    (do,) = (link for link in links if link["hash"].endswith("cue=hypothesis%3Ado"))
    assert do["examples"] == [n for n, (text, _) in enumerate(rows) if " do" in text]
    assert "approximates" in do["sql"]
    assert not re.search("hypothes|premise", page.evaluate(WORDS), re.I)


def test_an_open_question_shows_its_reference_and_each_answer(visit, places, followed, explore):
    records = [
        {"question": f"What is {n} and {n}, added?", "answer": str(2 * n)} for n in range(1, 41)
    ]
    audit = corpus_stats.audit(written(places["reports"], "sums.jsonl", records), **places)
    audit.join([f"It is {2 * n}." for n in range(1, 41)], "adds")
    audit.join([f"It is {n * n}." for n in range(1, 41)], "squares")
    page = visit(audit.report)
    assert followed(page, places["workspace"])
    explore(page, example=2)
    cells = page.locator(".explorer dl > *").all_inner_texts()
    assert cells[2:] == ["Reference", "6", "adds", "6 right", "squares", "9 wrong"]


def test_a_judges_29_flips_are_listed(visit, data, places, followed):
    folder = data / "items/preference/llmbar"
    verdicts = folder / "Natural.ChatGPT.result.json.gz"
    audit = corpus_stats.audit(folder / "Natural.json", **places).join(verdicts, "ChatGPT")
    page = visit(audit.report)
    page.locator(".strongest").get_by_role("link", name="See these 29").click()
    page.wait_for_selector("text=29 items of")
    winners = [
        {own["winner"] for result in row["results"] for own in result.values()}
        for row in json.loads(gzip.decompress(verdicts.read_bytes()))
    ]
    flips = [f"item {n}" for n, own in enumerate(winners) if len(own) > 1]
    assert page.locator(".explorer li > div > :first-child").all_inner_texts() == flips[:25]
    assert page.get_by_text("ChatGPT (in reverse order)").count() == 25
    assert followed(page, places["workspace"])
