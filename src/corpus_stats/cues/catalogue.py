"""The named cues of sentence pairs, what each claims there, and which cannot be measured."""

from collections.abc import Sequence
from dataclasses import replace

from corpus_stats.cues import antonym, length, long_premise, negation, overlap, unsupported
from corpus_stats.cues.cue import Cue
from corpus_stats.cues.user import user_cue
from corpus_stats.errors import CorpusStatsError, listing
from corpus_stats.schema import CONTRADICTION, NON_ENTAILMENT, Sides
from corpus_stats.settings.cues import CueSettings

PAPER = (antonym.ANTONYM, negation.NEGATION, overlap.HIGH_OVERLAP)
BUILT_IN = (
    antonym.ANTONYM_STRICT,
    negation.NEGATION_BROAD,
    overlap.LEXICAL_OVERLAP,
    overlap.SUBSEQUENCE,
    overlap.SAME_WORDS,
    length.SHORT_HYPOTHESIS,
    length.LONG_HYPOTHESIS,
)
FOR_LONG_PREMISES = (
    long_premise.HIGH_COVERAGE,
    long_premise.LOW_COVERAGE,
    long_premise.SENTENCE_OVERLAP,
    long_premise.SENTENCE_NEGATION,
    unsupported.NEW_NUMBER,
    unsupported.NEW_NAME,
)
NAMED = {cue.name: cue for cue in (*PAPER, *BUILT_IN, *FOR_LONG_PREMISES)}


def with_papers_claim(cue: Cue, original: Cue, labels: Sequence[str]) -> Cue:
    """The paper's claims are about contradiction, which a two-way corpus calls non-entailment."""
    label = next((name for name in (CONTRADICTION, NON_ENTAILMENT) if name in labels), None)
    return replace(cue, label=label, direction=original.direction if label else "to")


def with_users_claim(settings: CueSettings, labels: Sequence[str], sides: Sides) -> Cue:
    label = settings.label
    if label is not None and label not in labels:
        label = next((name for name in labels if name.lower() == str(label).lower()), None)
        if label is None:
            raise CorpusStatsError(
                f"Cue {settings.name!r}: the corpus has no label {settings.label!r}. "
                f"Its labels are: {listing(labels)}."
            )
    return replace(user_cue(settings, sides), label=label, direction=settings.direction)


def unavailable_because(cue: Cue, language: str, one_language: bool) -> str | None:
    if cue.compares_sides and not one_language:
        return "it compares words, and some pairs are in two languages"
    if cue.needs_english and language != "en":
        key = {"antonym": "antonym_pairs", "negation": "negation_words"}.get(cue.name)
        return "it needs English" + (f", or your own {key} in --cues" if key else "")
    return None
