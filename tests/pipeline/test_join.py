from pathlib import Path

import pytest
from sklearn.metrics import f1_score

from corpus_stats.errors import CorpusStatsError
from corpus_stats.pipeline.join import join_files
from corpus_stats.workspace import store
from corpus_stats.workspace.runner import Runner

CASES = Path(__file__).parents[1] / "predictions/cases"
E, N, C = "entailment", "neutral", "contradiction"


def lines(values):
    return "".join(f"{value}\n" for value in values)


def test_the_command_joins_several_files_and_tells_of_unparsed_answers(cli, query, measured):
    measured(CASES / "pairs.jsonl", quick=True)
    files = CASES / "answers.jsonl", CASES / "one_invalid.jsonl"
    result = cli("join", "c", *files, "--unparsed", "wrong", "--map", f"yes={E}", "--family", "llm")
    assert query("SELECT model, n, n_correct FROM model_scores") == [
        {"model": "answers", "n": 9, "n_correct": 6},
        {"model": "one_invalid", "n": 9, "n_correct": 6},
    ]
    models = store.read(Path(".corpus-stats"), "c").models
    assert [(model.family, model.unparsed) for model in models] == [("llm", 1)] * 2
    for text in (result.out + result.err, Path("reports/c.html").read_text("utf-8")):
        assert "66.7% (6 of 9)" in text
        assert "75.0% (6 of 8)" in text


def test_files_join_all_or_nothing_and_no_family_replaces_another(measured, save, tmp_path):
    measured(CASES / "pairs.jsonl", quick=True)
    workspace = tmp_path / ".corpus-stats"

    def join(names, family, last=E):
        files = [save(lines([C] * 8 + [E if n == names[0] else last]), n) for n in names]
        join_files("c", files, None, {"family": family}, Runner(workspace), None)

    def joined():
        return {model.name: model.family for model in store.read(workspace, "c").models}

    with pytest.raises(CorpusStatsError, match=r"s2\.txt, line 9"):
        join(["s1.txt", "s2.txt"], "bert", last="Sorry.")
    with pytest.raises(CorpusStatsError, match="one name"):
        join(["s1.txt", "s1.txt"], "bert")
    assert joined() == {}
    join(["bert/s1/test.txt", "bert/s2/test.txt"], "bert")
    for _ in range(2):
        join(["xlm/s1.txt"], "xlm")
        assert joined() == {"s1": "bert", "s2": "bert", "xlm-s1": "xlm"}


def test_answers_counted_as_wrong_are_no_label_and_no_cues_fault(
    measured, corpus_file, random_rows, save
):
    # "not" goes with contradiction and "yes" against it, and the model refuses both words.
    rows = [
        (premise, f"{hypothesis} {word}", label)
        for n, (premise, hypothesis, label) in enumerate(random_rows(600))
        for word in ["" if n % 2 else "not" if (label == C) == bool(n % 10) else "yes"]
    ]
    gold = [label for *_, label in rows]
    answers = ["Sorry." if row[1].endswith(("not", "yes")) else row[2] for row in rows]
    model = {"name": "m", "file": save(lines(answers)), "unparsed": "wrong", "family": "f"}
    sql = measured(corpus_file(rows), model=[model])
    ((n, right, f1),) = sql("SELECT n, n_correct, macro_f1 FROM model_scores WHERE model = 'm'")
    assert (n, right) == (600, 300)
    assert f1 == pytest.approx(f1_score(gold, answers, labels=[E, N, C], average="macro"))
    assert sql("SELECT DISTINCT k FROM model_shortcuts WHERE model = 'm' AND n > 0") == [(0,)]
    assert sql("FROM model_shortcuts WHERE model = 'm' AND follows") == []
    assert sql("FROM model_cue_stats WHERE label = '(unparsed)'") == []
    assert [m.family for m in sql.outcome.manifest.models if m.name == "m"] == ["f"]
