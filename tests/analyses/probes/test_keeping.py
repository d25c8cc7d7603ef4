import polars as pl

import corpus_stats
from corpus_stats.pipeline.join import join_model, remove_model
from corpus_stats.settings.model import ModelSettings
from corpus_stats.workspace.runner import Runner

MODULE = """
import re

def answer(premises, hypotheses):
    return ["contradiction" if re.search(" not | no |n't", h) else "neutral" for h in hypotheses]
"""
STUDY = """
[[corpus]]
name = "c"
sources = "../corpus.jsonl"
quick = true
gate = {max_probe_effect = 0.5}

[[corpus.probe]]
model = "mine:answer"
edit = ["negation", "antonym"]
limit = 30
"""


def test_a_probe_lasts_until_its_model_rows_or_cue_go(
    measured, corpus_file, scenes, probed, effects, tmp_path
):
    def probe():
        return probed(lambda p, h: "neutral", edit=["negation", "antonym"], limit=20)

    runner = Runner(tmp_path / ".corpus-stats")
    measured(corpus_file(scenes), quick=True)
    probe()
    remove_model("c", "m", None, runner, None)
    assert not effects()
    first = probe()
    join_model(
        "c", ModelSettings(name="m"), runner, None, pl.DataFrame({"prediction": ["neutral"] * 240})
    )
    assert measured(corpus_file(scenes), quick=True).outcome.unchanged
    assert effects() == first
    measured(corpus_file(scenes), quick=True, negation_words=["never"])
    assert list(effects()) == ["antonym"]
    measured(corpus_file(scenes[1:]), quick=True)
    assert not effects()


def test_a_studys_probe_crosses_its_gate_and_goes_with_its_table(
    cli, measured, corpus_file, scenes, save, effects
):
    corpus = corpus_file(scenes)
    save(MODULE, "study/mine.py")
    result = cli("run", save(STUDY, "study/study.toml"), code=1)
    assert "mine:answer under negation has 1.000" in result.out + result.err
    assert "mine:answer on edited pairs: uses a negation" in result.out
    measured(corpus, quick=True)
    assert not effects()


def test_a_notebook_gets_the_three_kinds_of_evidence(corpus_file, scenes):
    scope = {}
    exec(MODULE, scope)
    audit = corpus_stats.audit(corpus_file(scenes), quick=True)
    audit.predict(scope["answer"], "mine").probe(scope["answer"], "mine", limit=40)
    right = sum(label == "neutral" for *_, label in scenes)
    assert audit.sql("SELECT n_correct FROM model_scores").item() == right
    (finding,) = audit.sql("SELECT text FROM findings WHERE kind = 'probe'")["text"]
    assert "contradiction for 40 of 40 pairs, and under the placebo for 0" in finding
    page = audit.report.read_text(encoding="utf-8")
    for text in ("The corpus teaches it", "not under this edit", "contradiction with the cue"):
        assert text in page
