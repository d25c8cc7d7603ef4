import random
import re
from pathlib import Path

import polars as pl
import pytest

import corpus_stats
from corpus_stats.workspace import catalogue, database, store, views
from corpus_stats.workspace.reader import Remembered

WORKSPACE = Path(".corpus-stats")
ACCURACY = "SELECT n_correct FROM model_scores WHERE $here AND model = 'm'"


@pytest.fixture
def asked(monkeypatch):
    """Every query that reaches DuckDB."""
    queries, query = [], database.query
    monkeypatch.setattr(
        database, "query", lambda on, sql, **values: queries.append(sql) or query(on, sql, **values)
    )
    return queries


def corpus_of(kind):
    """Records, and two models' answers to them."""
    rng = random.Random(0)

    def words(n):
        return " ".join(f"w{rng.randrange(60)}" for _ in range(n))

    golds = [rng.choice("ABC") for _ in range(120)]
    names = dict(zip("ABC", ("entailment", "neutral", "contradiction"), strict=True))
    golds = golds if kind == "items" else [names[gold] for gold in golds]
    make = {
        "pairs": lambda gold, text: {"premise": words(7), "hypothesis": text, "label": gold},
        "texts": lambda gold, text: {"text": text, "label": gold},
        "questions": lambda gold, text: {"question": f"{text}?", "answer": f"{gold} {words(1)}"},
        "items": lambda gold, text: {
            "question": text,
            "choices": [words(2) + " indeed" * (own == gold) for own in "ABC"],
            "answer": gold,
        },
    }[kind]
    records = [make(gold, words(5) + " not" * (gold == golds[0])) for gold in golds]
    right = [record.get("label") or record["answer"] for record in records]
    models = [[rng.choice(right) if rng.random() < p else own for own in right] for p in (0.2, 0.6)]
    return records, models


def test_a_join_asks_nothing_about_the_corpus_alone_again(asked, demo_rows):
    audit = corpus_stats.audit("demo")
    assert any("discovered_cues" in sql for sql in asked)
    asked.clear()
    audit.join([row[2] if n % 3 else "neutral" for n, row in enumerate(demo_rows)], "m")
    assert any("model_scores" in sql for sql in asked)
    assert not [sql for sql in asked if re.search("discovered_cues|overlap_curve", sql)]


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["pairs", "texts", "questions", "items"])
def test_what_is_remembered_changes_no_page(kind, corpus_file, monkeypatch):
    records, (good, poor) = corpus_of(kind)

    def pages(folder):
        audit = corpus_stats.audit(corpus_file(records), workspace=folder, reports=folder)
        found = [audit.report.read_text()]
        for name, answers in (("m", good), ("other", poor), ("m", poor[:60] + good[60:])):
            found.append(audit.join(answers, name).report.read_text())
        return found

    remembering = pages("one")
    monkeypatch.setattr(Remembered, "by", lambda *given: Remembered())
    monkeypatch.setattr(views.Reader, "turn_to", lambda *given: False)
    assert remembering == pages("other")
    assert len(set(remembering)) == 4


def test_damaged_answers_are_asked_again(asked, demo_rows):
    audit = corpus_stats.audit("demo")
    (saved,) = WORKSPACE.glob("cache/draw_report-*/asked.zip")
    saved.write_bytes(saved.read_bytes().replace(b"negation", b"nogation"))
    asked.clear()
    audit.join([row[2] if n % 3 else "neutral" for n, row in enumerate(demo_rows)], "m")
    assert any("discovered_cues" in sql for sql in asked)
    assert "nogation" not in audit.report.read_text()


def test_a_reader_that_was_handed_on_never_answers_for_other_tables(demo_rows):
    audit, found = corpus_stats.audit("demo", quick=True), []
    for wrong in (10, 30):
        answers = [row[2] for row in demo_rows]
        answers[:wrong] = ["neutral" if a != "neutral" else "entailment" for a in answers[:wrong]]
        audit.join(answers, "m")
        found.append({"demo": store.read(WORKSPACE, "demo")})
    # The earlier result's files stay until a clean-up.
    for manifests, right in zip(found * 2, (206, 186) * 2, strict=True):
        with views.opened(WORKSPACE, manifests, hand_on=True) as own:
            assert own.frame(ACCURACY).item() == right


def test_a_frame_is_a_table_for_one_query_alone(measured):
    manifest = measured("demo", quick=True).outcome.manifest
    sql = "SELECT count(*) FROM pairs JOIN wanted USING (pair)"
    with views.opened(WORKSPACE, {"c": manifest}) as own:
        for n in (3, 5):
            assert own.frame(sql, wanted=pl.DataFrame({"pair": range(n)})).item() == n
        with pytest.raises(Exception, match="wanted"):
            own.frame(sql)


@pytest.mark.slow
@pytest.mark.parametrize("view", catalogue.definitions())
def test_each_view_names_all_that_it_reads(view):
    """An answer is kept for as long as those stay the same."""
    with database.connect_to(WORKSPACE, {}, [view]) as connection:
        assert connection.sql(f"FROM {view}").columns


def test_earlier_pages_are_left_to_a_clean_up(cli, demo_rows):
    audit = corpus_stats.audit("demo", quick=True)
    for name in "ab":
        audit.join([row[2] if n % 3 else "neutral" for n, row in enumerate(demo_rows)], name)
    cli("remove", "--old")
    assert len([*WORKSPACE.glob("cache/draw_report-*")]) == 1
