"""The review and the leaderboard, driven in Chromium."""


def status(page):
    return page.locator(".status span").inner_text()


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


def test_ranges_and_short_books_are_placed_and_any_name_finds_them(visit, cli, save, printed):
    verses = ["GEN 3:22", "GEN 3:24-25", "Jude 3", "GEN 3:26-4:1", "GEN 4:2"]
    lines = [f"It was heard,It was said,{1 if n == 1 else 5},{v}" for n, v in enumerate(verses)]
    draft = save("\n".join(["Reference,Translation,SemanticScore,Verse", *lines]), "draft.csv")
    cli("task", "review", draft, "--limit", 2)
    page = visit("reports/review.html", fragment="#passages?book=GEN&chapter=3")
    assert page.get_by_label("Verse").locator("option").all_inner_texts() == [
        "all",
        "22",
        "24",
        "25",
        "26",
    ]
    assert page.locator(".flagged a").all_inner_texts() == ["GEN 3:24-25"]
    assert all(verse in printed(page)[0] for verse in ("3 passages in GEN 3", "GEN 3:26-4:1"))
    page.get_by_label("Book").select_option("")
    searches = {"Genesis 3:22": 0, "gen 3:25": 1, "Jude 3": 2, "Jude 1:3": 2, "Gen. 4:1": 3}
    for query, row in searches.items():
        page.locator(".review input").fill(query)
        assert page.locator(".review li a").all_inner_texts() == [
            verses[row].replace("e 3", "e 1:3")
        ]
    for link in page.locator("td.number a[title='See them']").all():
        link.click()
        page.locator(".status:focus").wait_for()
        assert status(page).startswith(f"{link.text_content()} passage")
        page.go_back()


def test_the_leaderboard_is_in_view_on_a_phone(visit, cli, save):
    lines = [f"Dog {n} ran,Dog {n} {'ran' if n % 2 else 'sat'},{n % 2}" for n in range(40)]
    gold = save("\n".join(["Reference,Translation,EntailmentScore", *lines]), "gold.csv")
    entry = save("1,\n" * 40, "a-multilingual-sentence-transformer-large-and-tuned.txt")
    cli("task", "leaderboard", gold, entry, save("0,\n1,\n" * 20, "b.txt"))
    page = visit("reports/leaderboard.html", 390)
    assert page.evaluate(
        "all('.chart, .scroll').every((box) => box.scrollWidth <= box.clientWidth)"
    )
    assert page.evaluate("document.querySelector('figure').view.width()") > 250
