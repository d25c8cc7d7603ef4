"""No query may pair every row of one table with every row of another, as a bad plan would."""

import json
import random
import re
from pathlib import Path

import pytest

import corpus_stats
from corpus_stats.workspace import catalogue, database

pytestmark = pytest.mark.slow
SIZES = {"train": 1500, "dev": 600, "test": 600}
#: A query as users write them. Joined in the order written, it pairs every row with every other.
LINKED_LAST = """
    FROM pairs AS a, pairs AS b, leakage AS leak
    WHERE a.corpus = leak.corpus AND a.split = leak.split AND a.pair = leak.pair
        AND b.corpus = leak.corpus AND b.split = leak.other_split AND b.pair = leak.other_pair"""


def most_rows(plan):
    """The rows that the largest step of a profiled plan gave."""
    if isinstance(plan, list):
        return max(map(most_rows, plan), default=0)
    if isinstance(plan, dict):
        return max(plan.get("intermediate_rows", 0), most_rows([*plan.values()]))
    return 0


def records(kind):
    rng, labels = random.Random(0), ["entailment", "neutral", "contradiction"]

    def words(n):
        return " ".join(f"w{rng.randrange(40)}" for _ in range(n))

    for split, size in SIZES.items():
        for _ in range(size):
            own = {"premise": words(6), "hypothesis": words(3), "label": rng.choice(labels)}
            if kind == "items":
                options = [words(2) for _ in "ABC"]
                own = {"question": words(6), "choices": options, "answer": rng.choice("ABC")}
            yield own | {"split": split, "genre": rng.choice("xyz")}


@pytest.mark.parametrize("kind", ["pairs", "items"])
def test_every_view_and_page_works_in_step_with_the_rows(kind, corpus_file, monkeypatch):
    largest, query = {}, database.query

    def profiled(connection, sql, **values):
        used = database.used_by(sql, values)
        plan = connection.execute(f"EXPLAIN (ANALYZE, FORMAT JSON) {sql}", used).fetchone()[1]
        largest[sql] = most_rows(json.loads(plan))
        return query(connection, sql, **values)

    # As with a large corpus, whose files are not first copied into tables.
    monkeypatch.setattr(database, "_SMALL_BYTES", 0)
    monkeypatch.setattr(database, "query", profiled)
    rows = list(records(kind))
    audit = corpus_stats.audit(corpus_file(rows), by="genre")
    gold = [row.get("label") or row["answer"] for row in rows[-SIZES["test"] :]]
    for every in (3, 4):
        said = [own if n % every else gold[0] for n, own in enumerate(gold)]
        audit.join(said, f"m{every}", split="test")
    for view in catalogue.view_names():
        audit.sql(f"FROM {view}")
    audit.sql(LINKED_LAST)
    assert max(largest.values()) > len(rows)
    assert {sql: n for sql, n in largest.items() if n > 100 * len(rows)} == {}


def test_the_readmes_first_lines_are_what_snli_and_infersent_give(cli, data, root):
    names = ("train_sample", "1.0_dev", "1.0_test")
    cli("run", *(data / f"snli/snli_{name}.jsonl.gz" for name in names), "--name", "snli")
    answers = data / "snli_predictions/test_labels_InferSentMLP"
    flags = ["--model", "infersent", "--split", "test", "--label-names", "c,n,e"]
    printed = cli("join", "snli", answers, *flags).out
    shown = re.search(r"(?s)```text\n(.*?)```", (root / "README.md").read_text("utf-8"))[1]
    for line in shown.replace("\n  ", " ").splitlines():
        assert line in printed
    assert Path("reports/snli.html").exists()
