"""Pairs with the evidence of a cue marked in them."""

from collections.abc import Sequence

import polars as pl

from corpus_stats import kinds
from corpus_stats.cues.spans import evidence_spans
from corpus_stats.report.blocks import Example, Marked
from corpus_stats.schema import SIDES
from corpus_stats.text.offsets import Span
from corpus_stats.workspace.views import Views

#: In characters: how much of a long text an example keeps.
_ROOM = 700
_MOST_PARTS = 4
_GAP = " … "


def side_captions(views: Views) -> dict[str, str]:
    """What the corpus calls each of its texts. A side that it lacks is left out."""
    return {side: name.title() for side, name in kinds.of(views).sides._asdict().items() if name}


def spans_of(views: Views, hits: pl.DataFrame) -> list[tuple[list[Span], list[Span]]]:
    """Each side's spans, for each row of cue, premise, hypothesis and evidence."""
    if hits.is_empty():
        return []
    kind, language = kinds.of(views), views.language
    return evidence_spans(hits, views.manifest.settings, language, kind.named_cues, kind.usual_side)


def examples(frame: pl.DataFrame, views: Views) -> list[Example]:
    """An example for each row of cue, premise, hypothesis, evidence, tags and perhaps pair."""
    captions = side_captions(views)
    found = []
    for row, spans in zip(frame.iter_rows(named=True), spans_of(views, frame), strict=True):
        sides = [
            (captions[side], marked(row[side] or "", own))
            for side, own in zip(SIDES, spans, strict=True)
            if side in captions
        ]
        found.append(
            Example(row["tags"], sides, (views.split, row["pair"]) if "pair" in row else None)
        )
    return found


def marked(text: str, spans: Sequence[Span], kinds: Sequence[str] | None = None) -> Marked:
    """The text in pieces, cut around its spans if it is long. Spans are in order, and apart."""
    text, moved = cut(text, spans, _ROOM)
    pieces: list[tuple[str, str | None]] = []
    end = 0
    for span, kind in zip(moved, kinds or "a" * len(spans), strict=True):
        if span:
            pieces += [(text[end : span[0]], None), (text[slice(*span)], kind)]
            end = span[1]
    return [piece for piece in (*pieces, (text[end:], None)) if piece[0]]


def cut(text: str, spans: Sequence[Span], room: int) -> tuple[str, list[Span | None]]:
    """About `room` characters around the first few spans, and where each span went, if anywhere."""
    if len(text) <= room:
        return text, list(spans)
    parts = _parts(text, spans, room)
    kept = ""
    moved: list[Span | None] = [None] * len(spans)
    for low, high in parts:
        kept += _GAP * (low > 0)
        for i, (start, end) in enumerate(spans):
            if low <= start < high:
                moved[i] = (len(kept) + start - low, len(kept) + min(end, high) - low)
        kept += text[low:high]
    return kept + _GAP.rstrip() * (parts[-1][1] < len(text)), moved


def _parts(text: str, spans: Sequence[Span], room: int) -> list[Span]:
    def space(at: int) -> int:
        return min(len(text), max(at, text.find(" ", at, at + 20))) if at > 0 else 0

    chosen: list[Span] = []
    for start, end in spans:
        if len(chosen) < _MOST_PARTS and not any(abs(start - at) < 50 for at, _ in chosen):
            chosen.append((start, min(end, start + room)))
    margin = room // (2 * max(len(chosen), 1))
    parts: list[Span] = []
    for start, end in sorted(chosen) or [(0, margin)]:
        low, high = space(start - margin), space(end + margin)
        if parts and low <= parts[-1][1]:
            low, high = parts[-1][0], max(high, parts.pop()[1])
        parts.append((low, high))
    return parts
