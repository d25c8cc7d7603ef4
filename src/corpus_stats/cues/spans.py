"""Where a cue's evidence lies in a pair's two texts, for a report to mark."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from corpus_stats.cues.catalogue import NAMED
from corpus_stats.cues.cue import Cue, Marks, Phrase
from corpus_stats.cues.user import phrases_of
from corpus_stats.schema import SIDES
from corpus_stats.text import offsets, tokens
from corpus_stats.text.offsets import Span
from corpus_stats.text.vocabulary import Form, in_form, sentence_ends, vocabulary_frame

#: What to look for in the premise, and in the hypothesis.
_Wanted = tuple[Sequence[Phrase], Sequence[Phrase]]


def evidence_spans(
    hits: pl.DataFrame,
    settings: Mapping[str, Any],
    language: str,
    named: Mapping[str, Cue] = NAMED,
    usual_side: str = "either",
) -> list[tuple[list[Span], list[Span]]]:
    """For each row of cue, premise, hypothesis and evidence, the spans on each of the two sides.

    `settings` are the manifest's, and `language` is the split's in the `splits` view. A side's
    spans are in order and do not overlap. There are none where cue or evidence is NULL, or where
    the cue points at no words, as a length or a SQL condition does not.
    """
    hits = hits.select(pl.col("cue", *SIDES, "evidence").cast(pl.String).fill_null(""))
    texts = _Texts(pl.concat([hits[side] for side in SIDES]).unique(), language)
    found: list[tuple[list[Span], list[Span]]] = [([], []) for _ in range(len(hits))]
    for (cue,), rows in hits.with_row_index().filter(pl.col("evidence") != "").group_by("cue"):
        rule = _rule(str(cue), settings, language, named, usual_side)
        for i, side in enumerate(SIDES):
            if rule and rule.marks.side.removesuffix("_new") in (side, "either"):
                for at, spans in zip(rows["index"], _spans(rule, texts, rows, i), strict=True):
                    found[at][i].extend(spans)
    return found


@dataclass(frozen=True)
class _Rule:
    marks: Marks
    #: What each item of evidence stands for, where that is known: a phrase may hold a comma.
    items: Mapping[str, _Wanted] = field(default_factory=dict)

    def wanted(self, evidence: str, side: int) -> dict[str, list[list[str]]]:
        """The phrases to look for on one side, by their first word."""
        by_first = defaultdict(list)
        for phrase in self._phrases(evidence, side):
            by_first[phrase[0]].append(list(phrase))
        return by_first

    def _phrases(self, evidence: str, side: int) -> list[Phrase]:
        if self.items:
            listed = f", {evidence}, "
            fired = (sides for item, sides in self.items.items() if f", {item}, " in listed)
            return [phrase for sides in fired for phrase in sides[side]]
        items = evidence.split(", ")[self.marks.in_sentence :]
        if self.marks.paired:
            items = [item.partition("/")[2 * side] for item in items]
        return [item.split(" ") for item in items]


def _rule(
    name: str, settings: Mapping[str, Any], language: str, named: Mapping[str, Cue], usual_side: str
) -> _Rule | None:
    own: dict[str, dict[str, Any]] = {
        "negation": {"words": settings.get("negation_words")},
        "antonym": {"pairs": settings.get("antonym_pairs")},
    }
    users = {cue["name"]: cue for cue in settings.get("cue", ())}
    given = (own | users).get(name, {})
    side = given.get("side", "either" if given.get("pairs") else usual_side)
    marks = Marks(side, regex=given.get("regex"))
    if marks.regex:
        return _Rule(marks)
    if given.get("words"):
        phrases = phrases_of(given["words"], language, name)
        return _Rule(marks, {" ".join(phrase): ([phrase], [phrase]) for phrase in phrases})
    if given.get("pairs"):
        ones, others = (
            phrases_of(half, language, name) for half in zip(*given["pairs"], strict=True)
        )
        both_ways = zip(ones + others, others + ones, strict=True)
        return _Rule(marks, {f"{' '.join(a)}/{' '.join(b)}": ([a], [b]) for a, b in both_ways})
    side, colon, ngram = name.replace("option:", "hypothesis:", 1).partition(":")
    if colon and side.removesuffix("_new") in SIDES:
        phrase = ngram.split(" ")
        return _Rule(Marks(side, ("lower", "word")), {ngram: ([phrase], [phrase])})
    built_in = named[name].marks if name in named and name not in users else None
    return _Rule(built_in) if built_in else None


def _spans(rule: _Rule, texts: "_Texts", rows: pl.DataFrame, side: int) -> list[list[Span]]:
    written = rows[SIDES[side]]
    if rule.marks.regex:
        plain = tokens.plain_spelling(written)
        matches = offsets.match_spans(plain, rule.marks.regex)
        found = [
            [(a, b) for a, b in spans if f", {text[a:b]}, " in f", {evidence}, "]
            for text, spans, evidence in zip(plain, matches, rows["evidence"], strict=True)
        ]
    else:
        found, wanted = [], {e: rule.wanted(e, side) for e in rows["evidence"].unique()}
        for text, evidence in zip(written, rows["evidence"], strict=True):
            in_one = rule.marks.in_sentence and side == 0
            sentence = int(evidence.split(", ")[0].split(" ")[1]) if in_one else None
            found.append(texts.find(text, wanted[evidence], rule.marks, sentence))
    return [
        _merged(offsets.in_original(text, texts.plain[text], spans))
        for text, spans in zip(written, found, strict=True)
    ]


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


class _Texts:
    """Texts with the tokens that the cues saw, so that a mark falls only on what fired."""

    def __init__(self, texts: pl.Series, language: str) -> None:
        self.plain = dict(zip(texts, tokens.plain_spelling(texts), strict=True))
        found = tokens.tokenise(texts, language)
        self._vocabulary = vocabulary_frame(found.vocabulary)
        self._ids = found.ids.values
        ends = np.cumsum(found.ids.lengths).tolist()
        self._rows = dict(zip(texts, map(slice, [0, *ends], ends), strict=False))
        self._written = self._vocabulary["text"].to_numpy()
        self._ends = sentence_ends(self._vocabulary).to_numpy()
        self._forms: dict[tuple[Form, bool], tuple[np.ndarray, np.ndarray]] = {}
        self._words: dict[tuple[str, Form, bool], tuple[list[str], list[int]]] = {}
        self._token_spans: dict[str, list[Span]] = {}

    def find(
        self, text: str, by_first: dict[str, list[list[str]]], marks: Marks, sentence: int | None
    ) -> list[Span]:
        """Spans of the text's plain spelling. Sentences are counted from 1."""
        rows, found = self._rows[text], []
        for form in marks.forms:
            if (key := (text, form, marks.skips_punctuation)) not in self._words:
                places, every = self._form(form, marks.skips_punctuation)
                own = slice(*places.searchsorted((rows.start, rows.stop)))
                self._words[key] = every[own].tolist(), (places[own] - rows.start).tolist()
            words, at = self._words[key]
            for i in [i for i, word in enumerate(words) if word in by_first]:
                for phrase in by_first[words[i]]:
                    if words[i : i + len(phrase)] == phrase and self._in(rows, at[i], sentence):
                        start = self._span(text, words, at, i)[0]
                        found.append((start, self._span(text, words, at, i + len(phrase) - 1)[1]))
        return found

    def _in(self, rows: slice, token: int, sentence: int | None) -> bool:
        if sentence is None:
            return True
        ends = self._ends[self._ids[rows][: token + 1]]
        return int((ends[:-1] & ~ends[1:]).sum()) + 1 == sentence

    def _span(self, text: str, words: list[str], at: list[int], i: int) -> Span:
        if text not in self._token_spans:
            written = self._written[self._ids[self._rows[text]]].tolist()
            self._token_spans[text] = offsets.token_spans(self.plain[text], written)
        start, end = self._token_spans[text][at[i]]
        if at[max(i - 1, 0) : i + 2].count(at[i]) == 1:
            return start, end - (self.plain[text][end - 1] == "." and not words[i].endswith("."))
        # One of a token's several words, which may have marks between them.
        token, stop = self.plain[text][start:end].lower(), 0
        for word in words[at.index(at[i]) : i + 1]:
            stop = max(token.find(word, stop), stop) + len(word)
        return min(start + stop, end) - len(words[i]), min(start + stop, end)

    def _form(self, form: Form, words_only: bool) -> tuple[np.ndarray, np.ndarray]:
        """Every text's words in one form, end to end, and the place of each one's token."""
        if (form, words_only) not in self._forms:
            frame = pl.DataFrame({"at": np.arange(len(self._ids)), "id": self._ids})
            frame = in_form(frame, self._vocabulary, form)
            if words_only:
                frame = frame.filter(self._vocabulary["is_word"].gather(frame["id"]))
            texts = self._vocabulary["text" if form == "token" else f"{form}_text"].to_numpy()
            self._forms[form, words_only] = frame["at"].to_numpy(), texts[frame["id"].to_numpy()]
        return self._forms[form, words_only]
