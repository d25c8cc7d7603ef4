import pytest

from corpus_stats.report.explorer import choice, contents
from corpus_stats.report.explorer.linked import Linked
from corpus_stats.workspace.views import opened


@pytest.fixture
def views_of(measured, tmp_path):
    def open_views(*sources):
        manifest = measured(*sources, quick=True).outcome.manifest
        return opened(tmp_path / ".corpus-stats", {"c": manifest})

    return open_views


def test_a_small_split_and_small_cited_cells_are_held_whole(views_of, corpus_file, monkeypatch):
    monkeypatch.setattr(choice, "MOST_EXAMPLES", 1600)
    rows = [(f"w{i}", "not so", "neutral" if i < 150 else "entailment") for i in range(2000)]
    files = corpus_file(rows, "train.jsonl"), corpus_file(rows[:40], "test.jsonl")
    with views_of(*files) as views:
        held = choice.chosen(views, Linked([{"split": "train", "cue": "negation"}]), 1)
    assert held.filter(split="test", sampled=False)["example"].to_list() == list(range(40))
    train = held.filter(split="train", sampled=True)["example"]
    assert set(range(150)) <= set(train)
    assert 100 <= (train >= 150).sum() <= 200
    assert (train >= 1000).sum() > 30


def test_long_texts_are_sampled_cut_and_kept_within_the_room(views_of, corpus_file, monkeypatch):
    monkeypatch.setattr(choice, "_MOST_TOKENS", 8000)
    text = "so it goes " * 300 + "not here " + "so it goes " * 300
    with views_of(corpus_file([(text, f"h{i}", "ab"[i % 2]) for i in range(12)])) as views:
        held = choice.chosen(views, Linked(), 1).with_row_index("row")
        frames = contents._frames(views, held, Linked())
        monkeypatch.setattr(contents, "_MOST_BYTES", 520)
        (explorer,) = contents.section(views, []).blocks
    assert 2 < len(frames["examples"]) < 12
    for row, edges in frames["hits"].select("row", "premise").rows():
        kept = frames["examples"]["premise"][row]
        assert len(kept) < 1600
        assert kept[slice(*map(int, edges.split(",")))] == "not"
    assert len(explorer.packed) <= 520
