from hypothesis import given
from hypothesis import strategies as st

from corpus_stats.report.examples import cut, marked


def test_a_long_text_is_cut_around_its_evidence():
    text = "word " * 500 + "not" + " word" * 500
    before, evidence, after = marked(text, [(2500, 2503)])
    assert evidence == ("not", "a")
    assert before[0].split()[:2] == ["…", "word"]
    assert after[0].split()[-2:] == ["word", "…"]
    assert len(before[0]) + len(after[0]) < 800


@given(st.text("ab é", min_size=1, max_size=400), st.lists(st.integers(0, 400), unique=True))
def test_a_span_that_is_kept_marks_the_same_words(text, edges):
    edges = sorted(edge for edge in edges if edge <= len(text))
    spans = [(a, b) for a, b in zip(edges[::2], edges[1::2], strict=False)]
    kept, moved = cut(text, spans, 60)
    assert not spans or moved[0]
    for (start, end), now in zip(spans, moved, strict=True):
        assert now is None or text[start:end].startswith(kept[slice(*now)])
    assert "".join(piece for piece, _ in marked(text, spans)) == text
