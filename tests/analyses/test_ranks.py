"""Many models at once: their ranks, their votes against a key, and the grading."""

import json
import random
import re
from html import unescape
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score

import corpus_stats
from corpus_stats.analyses.ranks.stage import ranked
from corpus_stats.errors import CorpusStatsError

pytestmark = pytest.mark.slow

N, WRONG_KEYS = 300, (5, 50, 150)
SKILLS = {"best": 0.95, "twin": 0.95, "fair": 0.7, "peer": 0.7, "poor": 0.45, "dice": 0.0}


@pytest.fixture
def answered(corpus_file):
    """A quiz with three wrong keys, and a column of letters for each model."""
    rng = random.Random(0)
    truth = [rng.randrange(4) for _ in range(N)]
    items = [
        {
            "id": f"q{n}",
            "subject": ("law", "art")[n % 2],
            "question": f"What is thing {n}?",
            "choices": [f"the thing {rng.random():.6f}" for _ in range(4)],
            "answer": (key + (n in WRONG_KEYS)) % 4,
        }
        for n, key in enumerate(truth)
    ]
    said = {
        name: ["ABCD"[key if rng.random() < skill else rng.randrange(4)] for key in truth]
        for name, skill in SKILLS.items()
    }
    table = pl.DataFrame({"id": [item["id"] for item in items], **said})
    table.write_csv("answers.csv")
    right = {
        name: [a == "ABCD"[i["answer"]] for a, i in zip(own, items, strict=True)]
        for name, own in said.items()
    }
    return corpus_stats.audit(corpus_file(items), name="c", quick=True), table, pl.DataFrame(right)


def test_a_wide_file_gives_ranks_suspect_keys_and_one_finding(answered):
    audit, table, right = answered
    with pytest.raises(CorpusStatsError, match="takes the answers of models"):
        audit.export(subset="suspect")
    audit.join("answers.csv", wide=True)

    ranks = audit.sql("FROM model_ranks WHERE subset = 'all'")
    assert dict(ranks.select("model", "accuracy").rows()) == pytest.approx(
        right.mean().row(0, named=True)
    )
    spans = {row[0]: row[1:] for row in ranks.select("model", "best_rank", "worst_rank").rows()}
    assert [spans[name] for name in SKILLS] == [(1, 2), (1, 2), (3, 4), (3, 4), (5, 5), (6, 6)]
    said = "\n".join(audit.findings)
    every, none = (
        right.select(test(pl.all()).sum()).item()
        for test in (pl.all_horizontal, lambda c: pl.all_horizontal(~c))
    )
    assert f"Of 300 items, all get {every} right and {none} wrong." in said
    assert "Of the 15 pairs of models, 13 clearly differ." in said
    assert said.count("6 models [") == 2  # One for their ranks, and one for their errors.
    printed, top = "\n".join(audit.summary), right.mean().max_horizontal().item()
    assert f"({top:.1%}), tied with 1" in printed
    assert "fair [" not in printed

    sheet = audit.export(subset="suspect").head(3)
    assert set(sheet["pair_id"]) == {f"q{n}" for n in WRONG_KEYS}
    assert set(sheet["judged_by"]) == {"the votes of 5 models"}
    assert all(
        "ABCD".index(key) == ("ABCD".index(new) + 1) % 4
        for key, new in sheet.select("label", "suggested").rows()
    )

    by_part = audit.sql(
        "FROM model_part_comparisons WHERE (model, other, part) = ('best', 'poor', 'law')"
    )
    assert by_part["difference"].item() == pytest.approx(
        (right["best"][::2].sum() - right["poor"][::2].sum()) / 150
    )
    assert by_part["significant"].item()

    audit.join(table.select("id", prediction="fair"), "late")
    assert f"- late [no clear pattern]: {right['fair'].sum()} of 300" in "\n".join(audit.summary)


def test_a_folder_is_its_files_and_a_family_is_one_voice(answered):
    audit, table, _ = answered
    Path("seeds").mkdir()
    Path("seeds/results_2026-01-01T00-00-00.json").write_text('{"results": {"acc": 1}}')
    for name in ("best", "twin", "fair"):
        table.select("id", prediction=name).write_csv(f"seeds/{name}.csv")
    audit.join("seeds", family="one").join(table.select("id", prediction="peer"), "peer")
    assert audit.sql("SELECT count(*) FROM models").item() == 4
    top = audit.sql("SELECT judged_by, max(score) FROM rows_to_review GROUP BY ALL")
    assert top.rows() == [("the votes of 2 models", 1.0)]


def test_models_vote_with_their_likelihoods(answered):
    audit, table, _ = answered
    shares = [[0.7 if letter == said else 0.1 for letter in "ABCD"] for said in table["best"]]
    audit.join(table.select("id", scores=pl.Series(shares)), "sure")
    audit.join(table.select("id", scores=pl.Series((np.log(shares) - 3).tolist())), "logs")
    scores = audit.sql("SELECT DISTINCT round(score, 4) AS score FROM rows_to_review ORDER BY 1")
    assert scores["score"].to_list() == [-0.6, 0.6]


@pytest.mark.parametrize("size", [1, 5], ids=["independent", "grouped"])
def test_equal_models_are_seldom_told_apart(size):
    def told_apart(seed):
        rng, group = np.random.default_rng(seed), np.arange(400) // size
        hard = rng.normal(size=400)
        right = {
            str(model): (hard + rng.normal(size=400)[group] + rng.normal(size=400) / 2 < 0.7) * 1.0
            for model in range(6)
        }
        return len(ranked(right, group)[1]) > 0

    assert sum(map(told_apart, range(200))) <= 16


def test_a_lead_that_unparsed_answers_could_explain_is_named(answered):
    audit, table, right = answered
    blank = pl.int_range(pl.len()) % 5 == 0
    table.select("id", "best", mute=pl.when(blank).then(pl.lit("?")).otherwise("best")).write_csv(
        "two.csv"
    )
    audit.join("two.csv", wide=True, unparsed="wrong")
    lead = right["best"][::5].sum() / 3
    assert (
        "the grading [could explain a lead]: Among its 300 answers, mute has 60 unparsed. The "
        "clear lead that depends most on such answers is best's over mute: they could account "
        f"for up to {lead:.1f} of its {lead:.1f} points."
    ) in "\n".join(audit.findings)


def test_the_votes_of_14_models_find_mmlu_reduxs_flaws(data):
    folder = data / "benchmarks/redux"
    audit = corpus_stats.audit(folder / "test.jsonl", quick=True, group_column="id")
    audit.join(folder / "answers.csv", wide=True, unparsed="wrong")
    rows = audit.sql(
        "SELECT example_id AS id, score, rank FROM rows_to_review JOIN examples USING (example)"
    )
    rows = rows.join(pl.read_csv(folder / "verdicts.csv"), on="id")
    assert len(rows.filter(pl.col("rank") <= 100, pl.col("error_type") != "ok")) >= 50
    assert roc_auc_score(rows["error_type"] == "wrong_groundtruth", rows["score"]) >= 0.92
    assert "Of the 91 pairs of models, 49 clearly differ" in "\n".join(audit.findings)
    assert "all get 1,571 right and 111 wrong" in "\n".join(audit.findings)


def test_a_leader_that_answered_only_some_items_says_so(answered):
    audit, table, right = answered
    audit.join(table.select("id", prediction="best")[: N // 2], "half", allow_partial=True)
    audit.join(table.select("id", prediction=[*SKILLS][-1]), "whole")
    assert f"half ({right['best'][: N // 2].mean():.1%}, with 50.0% answered)" in "".join(
        corpus_stats.open("c").summary
    )


def test_the_sql_beside_the_suspect_keys_runs_everywhere(answered, cli):
    audit, *_ = answered
    audit.join("answers.csv", wide=True)
    page = unescape(audit.report.read_text("utf-8"))
    (sql,) = re.findall(r"SELECT[^<]*?internal\.item_texts[^<]*", page)
    shell = duckdb.connect().execute(cli("sql", "--setup-script").out)
    rows = audit.sql(sql).rows()
    assert {row[0] for row in rows} >= {f"q{n}" for n in WRONG_KEYS}
    assert rows == corpus_stats.connect().sql(sql).fetchall() == shell.sql(sql).fetchall()
    assert len(json.loads(cli("sql", sql, "--format", "json").out)) == len(rows)


def joined_in_part(audit, table, **models):
    """Each model is a column of the table, and the items that it answered."""
    for name, (column, rows) in models.items():
        audit.join(table.select("id", prediction=column)[rows], name, allow_partial=True)
    (said,) = audit.sql("SELECT text FROM findings WHERE kind = 'ranks'")["text"]
    return said


def test_a_model_that_answered_only_easy_items_is_behind_one_that_beats_it_there(answered):
    audit, table, right = answered
    easy = (right["best"] & (right["fair"] | (pl.int_range(N, eager=True) % 4 == 0))).arg_true()
    table = table.with_columns(
        whole=pl.when(pl.int_range(N).is_in(easy.implode())).then("best").otherwise("dice")
    )
    said = joined_in_part(audit, table, whole=("whole", slice(None)), picky=("fair", easy))
    ranks = audit.sql("FROM model_ranks WHERE subset = 'all'")
    assert ranks["accuracy"].is_sorted()
    assert ranks["model", "rank", "best_rank", "worst_rank"].rows() == [
        ("whole", 1, 1, 1),
        ("picky", 2, 2, 2),
    ]
    assert re.search(r"\[one is ahead\]: whole \(.*\) is clearly ahead of picky", said)
    gap = 100 * (1 - right["fair"][easy].mean())
    assert f"picky ({gap:.1f} points lower on the {len(easy)} items that they share)" in said


def test_models_that_share_no_item_are_not_tied(answered):
    audit, table, _ = answered
    said = joined_in_part(audit, table, a=("best", slice(150)), b=("poor", slice(150, None)))
    assert re.search(r"\[no clear leader\]: a \(.*\) shares no item with b \(.*\)\.$", said)
    assert "2 models: no two answered the same item" in "".join(audit.summary)


def test_only_the_models_that_answered_an_item_vote_on_it(answered):
    audit, table, right = answered
    halves = {"a": slice(100), "b": slice(100), "c": slice(100), "d": slice(100, None)}
    halves |= {"e": slice(200, None), "f": slice(200, None)}
    said = joined_in_part(audit, table, **{name: ("best", own) for name, own in halves.items()})
    wrong = ~right["best"]
    scores = audit.sql("SELECT score, judged_by FROM rows_to_review ORDER BY example")
    expected = [(1 if bad else -1) / (3 if 100 <= n < 200 else 1) for n, bad in enumerate(wrong)]
    assert scores["score"].to_list() == pytest.approx(expected, abs=1e-5)
    assert scores["judged_by"][[0, 150]].to_list() == [
        "the votes of 3 models",
        "the votes of 1 model",
    ]
    outvoted = wrong[:100].sum() + wrong[200:].sum()
    assert f"Without the {outvoted} items whose key is outvoted" in said
    assert f"In {outvoted} items, another answer leads the key" in "".join(audit.findings)
    assert "Of the 15 pairs of models, 0 clearly differ, and 9 cannot be compared." in said


@pytest.mark.parametrize("shared", [True, False])
def test_only_doubts_about_shared_items_could_explain_a_lead(answered, shared):
    audit, table, right = answered
    blank = pl.int_range(pl.len()).is_between(*((0, 29) if shared else (200, 229)))
    table = table.with_columns(
        mute=pl.when(blank).then(pl.lit("?")).otherwise("best" if shared else "poor")
    )
    audit.join(table.select("id", prediction="best")[:100], "some", allow_partial=True)
    audit.join(table.select("id", prediction="mute"), "mute", unparsed="wrong")
    (said,) = audit.sql("SELECT text FROM findings WHERE kind = 'grading'")["text"]
    lead = right["best"][:30].sum()
    told = f"up to {lead:.1f} of its {lead:.1f} points, on the 100 items that both answered."
    assert said.endswith(told if shared else "They could add up to 10.0 points to its score.")
