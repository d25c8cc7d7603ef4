"""Each command's job, done from Python."""

from pathlib import Path

import pytest

import corpus_stats
from corpus_stats import CorpusStatsError

pytestmark = pytest.mark.slow

STUDY = """compare = ["a", "b"]
[[corpus]]
name = "a"
sources = "a.jsonl"
quick = true
gate.max_lift = 1.01
[[corpus]]
name = "b"
sources = "b.jsonl"
quick = true
"""


@pytest.fixture
def mine(corpus_file, demo_rows):
    """A corpus called imdb, with a model."""
    audit = corpus_stats.audit(corpus_file(demo_rows[:40]), name="imdb", quick=True)
    return audit.join([row[2] for row in demo_rows[:40]], "oracle")


def test_open_gives_an_audit_back_and_takes_more_models(mine, demo_rows):
    again = corpus_stats.open("imdb")
    assert (again.findings, again.report) == (mine.findings, mine.report)
    files = [Path("seed1.txt"), Path("seed2.txt")]
    for file in files:
        file.write_text("neutral\n" * 40)
    again.join(files, family="lazy")
    neutral = sum(row[2] == "neutral" for row in demo_rows[:40])
    scores = again.sql("SELECT model, n_correct FROM model_scores ORDER BY model")
    assert scores.rows() == [("oracle", 40), ("seed1", neutral), ("seed2", neutral)]
    with pytest.raises(CorpusStatsError, match=r"It holds: 'imdb'.*corpus_stats\.audit"):
        corpus_stats.open("imbd")


def test_the_demo_never_replaces_another_corpus(mine, cli, corpus_file, demo_rows):
    before = Path(".corpus-stats/corpora/imdb.json").read_bytes(), mine.report.read_bytes()
    with pytest.raises(CorpusStatsError, match=r"corpus_stats\.open\('imdb'\)"):
        corpus_stats.audit(name="imdb")
    Path("study.toml").write_text('[[corpus]]\nname = "imdb"\nsources = "demo"\n')
    for arguments in (["--name", "imdb"], ["demo", "--name", "imdb"], ["study.toml"]):
        assert "the demo never replaces" in cli("run", *arguments, code=2).err
    assert (
        Path(".corpus-stats/corpora/imdb.json").read_bytes(),
        mine.report.read_bytes(),
    ) == before

    corpus_stats.audit(corpus_file(demo_rows[:9], "demo.jsonl"), quick=True)
    assert "the demo never replaces" in cli("run", code=2).err


def test_the_demo_replaces_itself_under_any_name():
    corpus_stats.audit(name="trial", quick=True)
    assert "Unchanged" in corpus_stats.audit(name="trial", quick=True).summary[0]


def test_a_study_gives_its_audits_comparison_and_gates(corpus_file, demo_rows):
    corpus_file(demo_rows, "a.jsonl")
    corpus_file(demo_rows[:50], "b.jsonl")
    Path("study.toml").write_text(STUDY)
    results = corpus_stats.run(Path("study.toml"))
    assert [len(audit.sql("FROM pairs")) for audit in results.audits.values()] == [216, 50]
    assert [text.split(" is ")[0] for text in results.crossed] == ["a: max_lift"]
    assert results.comparison == Path("reports/a-vs-b.html").absolute()
    assert corpus_stats.compare("b", "a", name="back").report.read_text("utf-8").count("<table")
    with pytest.raises(CorpusStatsError, match="set top in the file, not as an argument"):
        corpus_stats.run("study.toml", top=5)

    corpus_file(demo_rows[:100], "a.jsonl")
    Path("reports/b.html").write_text("My own page.")  # It stops the last corpus's drawing.
    with pytest.raises(CorpusStatsError, match="left alone"):
        corpus_stats.run("study.toml")
    assert len(corpus_stats.open("a").sql("FROM pairs")) == 216


def test_corpora_and_models_are_listed_and_removed(mine):
    (listed,) = corpus_stats.list()
    assert (listed.name, listed.models) == ("imdb", {"data": ["oracle"]})
    with pytest.raises(TypeError):  # A misspelt option must not remove the whole corpus.
        corpus_stats.remove("imdb", modle="oracle")
    corpus_stats.remove("imdb", model="oracle")
    assert corpus_stats.list()[0].models == {"data": []}
    assert "remove(old=True)" in corpus_stats.remove("imdb")
    assert corpus_stats.list() == []


def test_a_generated_suite_trains_a_model_that_predicts_and_is_probed(mine):
    suite = corpus_stats.generate("type-violation", seed=1).pairs
    assert not list(Path().glob("type-violation*"))
    suite.sample(60, seed=0).drop("split").write_ndjson("suite.jsonl")
    folder = corpus_stats.train("lexical", Path("suite.jsonl"), "model")
    predictions = corpus_stats.predict(folder, "imdb")
    assert set(predictions["predicted"]) <= set(suite["label"])
    mine.join(predictions, "lexical").probe(model=folder, name="lexical", edit="negation", limit=5)
    assert mine.sql("SELECT model, n FROM probe_effects WHERE cue = 'negation'").rows() == [
        ("lexical", 5)
    ]


def test_figures_gives_the_files_that_it_wrote(mine):
    files = mine.figures("paper")
    assert Path("paper/methods.tex") in files
    assert sorted(files) == sorted(Path("paper").glob("[!.]*"))


def test_the_shared_task_goes_from_sheets_to_scores(save):
    rows = "".join(f"A {n}.,B {n}.,{n % 3 - 1},{n % 5}\n" for n in range(12))
    gold = save("Reference,Translation,EntailmentScore,SemanticScore\n" + rows, "gold.csv")
    assert len(corpus_stats.task.sheets(gold, "sheet.xlsx")) == 12
    method = save("".join(f"{n % 3 - 1}, {n % 5}\n" for n in range(12)), "method.txt")
    assert corpus_stats.score(gold, method).select("n", "accuracy").rows() == [(12, 1)]
    assert "method" in corpus_stats.task.leaderboard(gold, method).read_text("utf-8")


def test_a_star_import_hides_no_built_in():
    names = {}
    exec("from corpus_stats import *", names)
    assert {"audit", "run", "task"} <= names.keys()
    assert not {"open", "list"} & names.keys()
