"""The protocol's columns and rubrics, and any corpus rewritten in them."""

import json
import re
from typing import Final

import polars as pl

from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.schema import CONTRADICTION, ENTAILMENT, NEUTRAL

LANGUAGE_PAIR: Final = "LanguagePair"
REFERENCE: Final = "Reference"
TRANSLATION: Final = "Translation"
ENTAILMENT_SCORE: Final = "EntailmentScore"
SEMANTIC_SCORE: Final = "SemanticScore"
REFERENCE_SOURCE: Final = "ReferenceSource"
TRANSLATION_SOURCE: Final = "TranslationSource"
#: The protocol's own example has this name in place of TranslationSource.
COMPARISON_SOURCE: Final = "ComparisonSource"

ENTAILMENT_SCORES: Final = {CONTRADICTION: -1, NEUTRAL: 0, ENTAILMENT: 1}
LABELS: Final = {value: label for label, value in ENTAILMENT_SCORES.items()}
HIGHEST_SCORE: Final = 5

ENTAILMENT_RUBRIC: Final = {
    1: "Follows. If the reference is true, the translation must be true too.",
    0: "Left open. The reference neither settles the translation nor rules it out.",
    -1: "Conflicts. The reference and the translation cannot both be true.",
}
SEMANTIC_RUBRIC: Final = {
    5: "They mean the same in every respect.",
    4: "They mean the same, apart from details that do not matter.",
    3: "The gist is the same, but a detail that matters is changed or left out.",
    2: "They mean different things, yet have some details in common.",
    1: "They mean different things, and only the subject is shared.",
    0: "They have nothing to do with each other.",
}


def plain_name(name: str) -> str:
    """A column's name without the case, spaces and underscores that people vary."""
    return re.sub(r"[\W_]", "", name).lower()


def carried_columns(metadata: pl.Series) -> pl.DataFrame:
    """LanguagePair and the two source columns, from pairs' metadata. Null where absent."""
    rows = []
    for text in metadata:
        fields = {
            plain_name(name): str(value).strip()
            for name, value in json.loads(text or "{}").items()
            if value is not None and str(value).strip()
        }
        languages, reference, translation, comparison = (
            fields.get(plain_name(name))
            for name in (LANGUAGE_PAIR, REFERENCE_SOURCE, TRANSLATION_SOURCE, COMPARISON_SOURCE)
        )
        rows.append((languages and language_pair(languages), reference, translation or comparison))
    names = (LANGUAGE_PAIR, REFERENCE_SOURCE, TRANSLATION_SOURCE)
    return pl.DataFrame(rows, schema=dict.fromkeys(names, pl.String), orient="row")


def language_pair(text: str) -> str:
    """One spelling for each pair of languages: lower case, joined by a hyphen."""
    return re.sub(r"\s*[-‐‑–—−]\s*", "-", text.strip().lower())


def with_default(languages: pl.Series, language: str) -> pl.Series:
    """Language pairs, with `language` on both sides where there is none."""
    if not languages.has_nulls():
        return languages
    code = _three_letters(language)
    return languages.fill_null(f"{code}-{code}")


def to_protocol(pairs: pl.DataFrame, language: str, *, sources: bool, scores: bool) -> pl.DataFrame:
    """Pairs in the protocol's columns. `language` stands in where a row names no language pair."""
    carried = carried_columns(pairs["metadata"])
    languages = with_default(carried[LANGUAGE_PAIR], language)
    columns = [languages, pairs["premise"].alias(REFERENCE), pairs["hypothesis"].alias(TRANSLATION)]
    if scores:
        columns += [entailment_scores(pairs["label"]), semantic_scores(pairs["score"])]
    if sources:
        columns += [carried[REFERENCE_SOURCE], carried[TRANSLATION_SOURCE]]
    return pl.DataFrame(columns)


def entailment_scores(labels: pl.Series) -> pl.Series:
    """Labels as -1, 0 and 1."""
    labels = labels.cast(pl.String)
    if others := sorted(set(labels.drop_nulls()) - ENTAILMENT_SCORES.keys()):
        raise CorpusStatsError(
            f"The protocol has no EntailmentScore for the label {listing(others)}. "
            f"It needs the three labels {listing(ENTAILMENT_SCORES)}."
        )
    values = labels.replace_strict(ENTAILMENT_SCORES, default=None, return_dtype=pl.Int64)
    return values.alias(ENTAILMENT_SCORE)


def semantic_scores(scores: pl.Series) -> pl.Series:
    """Scores on the protocol's scale, as whole numbers if they all are."""
    scores = scores.cast(pl.Float64).alias(SEMANTIC_SCORE)
    if len(outside := scores.filter(~scores.is_between(0, HIGHEST_SCORE))):
        raise CorpusStatsError(
            f"The protocol's SemanticScore runs from 0 to {HIGHEST_SCORE}, but one score is "
            f"{outside[0]:g}. Rescale the corpus's scores first."
        )
    return scores.cast(pl.Int64) if (scores == scores.floor()).all() else scores


def _three_letters(language: str) -> str:
    from spacy.util import LANG_ALIASES

    code = re.split(r"[-_]", language.lower())[0]
    if re.fullmatch(r"[a-z]{3}", code):
        return code
    if code not in LANG_ALIASES:
        raise CorpusStatsError(
            f"No ISO 639-3 code is known for the language {language!r}. Run the corpus again with "
            f"a three-letter {option('language')}, or give it a LanguagePair column."
        )
    return str(LANG_ALIASES[code][0])
