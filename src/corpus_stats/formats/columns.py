"""Which column holds what: by the names that the field uses, or by the user's flags."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

import polars as pl

from corpus_stats.errors import CorpusStatsError, listing, option

# Names are folded, and the first that a file has is taken.
TEXTS = (
    ("premise", "hypothesis"),
    ("premise", "hypo"),
    ("sentence1", "sentence2"),
    ("sentencea", "sentenceb"),
    ("context", "statement"),
    ("context", "hypothesis"),
    ("reference", "translation"),
    ("1string", "2string"),
    ("question1", "question2"),
    ("question", "sentence"),
    ("text1", "text2"),
    ("texta", "textb"),
    ("text", "hypothesis"),
    ("text", "textpair"),
    ("sent1", "sent2"),
    ("s1", "s2"),
    ("evidence", "claim"),
    *((name, "claim") for name in ("evidencesentence", "evidencesentences", "evidencetext")),
    *((name, "claim") for name in ("evidences", "context", "premise", "document", "doc")),
)
AQUA_LABEL, AQUA_SCORE, LANGUAGE_PAIR = "entailmentscore", "semanticscore", "languagepair"
GOLD = ("goldlabel", "gold", "truelabel", "true", "ytrue", "groundtruth", "target", "actual")
ROLES = {
    "label": (
        *("goldlabel", "label", "entailmentjudgment", "entailmentlabel", AQUA_LABEL, "labels"),
        *("gold", "truelabel", "quality", "isduplicate", "isparaphrase", "entailment"),
        *("relation", "class", "claimlabel"),
    ),
    "score": (
        *("relatednessscore", AQUA_SCORE, "similarityscore", "score", "goldscore"),
        *("similarity", "relatedness"),
    ),
    "pair_id": ("pairid", "uid", "id", "guid", "exampleid", "idx", "index"),
    "split": ("split", "semevalset"),
}
PREDICTED = (
    *("predicted", "predictedlabel", "prediction", "predictions", "pred", "preds", "predlabel"),
    *("predictionlabel", "predictedclass", "predclass", "labelpred", "ypred", "yhat"),
    *("modelprediction", "modellabel"),
)
PREDICTED_SCORE = ("predictedscore", "predscore", "predictedsimilarity", "scorepred")
VECTORS = ("probs", "probabilities", "predictedprobs", "labelprobs", "logits", "scores")
_KNOWN = {
    *(name for names in (*TEXTS, *ROLES.values()) for name in names),
    *(
        *PREDICTED,
        *PREDICTED_SCORE,
        *VECTORS,
        LANGUAGE_PAIR,
        "pair",
        "semantics",
        "hitid",
        "workerid",
    ),
    *("answer", "answerkey", "options", "choices", "chosen", "rejected", "prompt", "sentiment"),
    *("bestanswer", "correctanswer", "modelanswer", "predictedanswer", "verdict", "reward"),
} - {"entailment"}


@lru_cache(maxsize=4_096)
def fold(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name[:200]).casefold())


def is_known(name: str) -> bool:
    # A sentence such as "Question." is data.
    return len(name) < 100 and fold(name) in _KNOWN and not name.rstrip().endswith((".", "!", "?"))


def find(columns: Sequence[str], names: Iterable[str]) -> str | None:
    """The column with the first of these names, at the top level or else nested."""
    names = list(names)
    for parts in (columns, [column.rpartition(".")[2] for column in columns]):
        folded = list(map(fold, parts))
        for name in names:
            if name in folded:
                return columns[folded.index(name)]
    return None


def every(columns: Sequence[str], names: Iterable[str]) -> list[str]:
    """All the columns with these names, in the names' order. Nested ones only if no other is."""
    names = list(names)
    for parts in (columns, [column.rpartition(".")[2] for column in columns]):
        folded = list(zip(map(fold, parts), columns, strict=True))
        if found := [column for name in names for own, column in folded if own == name]:
            return list(dict.fromkeys(found))
    return []


def filled(frame: pl.DataFrame, columns: Iterable[str]) -> list[str]:
    """Those of the columns that hold anything."""
    return [name for name in columns if any(frame[name].head(1)) or (frame[name] != "").any()]


def text_columns(columns: Sequence[str]) -> tuple[str, str] | None:
    for own in ([column for column in columns if "." not in column], columns):
        for first, second in TEXTS:
            if (premise := find(own, [first])) and (hypothesis := find(own, [second])):
                return premise, hypothesis
    return None


def meant(columns: Sequence[str], given: str) -> str | None:
    """The column that a flag means: by its name, or by its position from 1."""
    if given in columns:
        return given
    if given.isdecimal() and 1 <= int(given) <= len(columns):
        return columns[int(given) - 1]
    return find(columns, [fold(given)]) if fold(given) else None


def chosen(columns: Sequence[str], given: str, flag: str, file: str) -> str:
    if (found := meant(columns, given)) is not None:
        return found
    raise CorpusStatsError(
        f"{file} has no column {given!r}. Its columns are {listing(columns)}. "
        f"Give {option(flag)} one of these, or a position from 1.",
        flags=[flag],
    )
