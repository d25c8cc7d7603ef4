"""Sentence pairs, as in SNLI: a premise, a hypothesis, and a label or a score."""

from collections.abc import Sequence

from corpus_stats.cues import catalogue
from corpus_stats.cues.cue import Cue
from corpus_stats.kinds.kind import Kind, Trait
from corpus_stats.schema import PAIR_SIDES

_PHRASES = {
    "antonym": "an antonym across the two sentences",
    "negation": "a negation",
    "high_overlap": "high word overlap",
    "antonym_strict": "directly opposite words",
    "negation_broad": "a negation on one side only",
    "lexical_overlap": "no new word in the hypothesis",
    "subsequence": "a hypothesis cut from the premise",
    "same_words": "the same words on both sides",
    "short_hypothesis": "a short hypothesis",
    "long_hypothesis": "a long hypothesis",
    "high_coverage": "most of the hypothesis's words in the premise",
    "low_coverage": "few of the hypothesis's words in the premise",
    "sentence_overlap": "a premise sentence close to the hypothesis",
    "sentence_negation": "a negation mismatch with the closest premise sentence",
    "new_number": "a number that the premise lacks",
    "new_name": "a name that the premise lacks",
}


class Pairs(Kind):
    name = "pairs"
    traits = frozenset({Trait.CLOSED, Trait.CLASSES, Trait.TWO_TEXTS})
    example = row = "pair"
    sides = PAIR_SIDES
    grouped_by = "premise"
    about_leaks = (
        "same_pair: both texts. swapped: both, the other way round. near_duplicate: both, at least "
        "90% alike. premise, hypothesis: that text, on either side. A pair may count under several."
    )
    named_cues = catalogue.NAMED
    paper_cues = tuple(cue.name for cue in catalogue.PAPER)
    phrases = _PHRASES
    places = {
        "premise": " in the premise",
        "hypothesis": " in the hypothesis",
        "hypothesis_new": " in the hypothesis only",
    }
    usual_side = "either"
    baselines = {
        "majority": "always the commonest label",
        "hypothesis_only": "the hypothesis's words, without the premise",
        "paper_cues": "the paper's three cues alone",
        "all_cues": "every cue, discovered ones included",
    }
    sources = {name: name for name in ("hypothesis", "premise", "overlap", "cues")} | {
        "pair": "whole pair"
    }
    about_sources = "Only the whole pair should hold any, so bits in another source are a shortcut."

    def _built_in(
        self, redefined: dict[str, Cue], labels: Sequence[str], quick: bool
    ) -> list[list[Cue]]:
        paper = [
            catalogue.with_papers_claim(redefined.get(cue.name, cue), cue, labels)
            for cue in catalogue.PAPER
        ]
        return [paper] if quick else [paper, list(catalogue.BUILT_IN)]
