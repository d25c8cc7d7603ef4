"""What Dasgupta et al. (2019) report, under this package's names for test sets and models."""

from dataclasses import dataclass

from corpus_stats.experiments.suites.generate import APART
from corpus_stats.schema import CONTRADICTION, ENTAILMENT, NEUTRAL

BOW, INFERSENT, FINE_TUNED, AUGMENTED = "BOW", "InferSent", "fine-tuned", "augmented"


@dataclass(frozen=True)
class Published:
    table: int
    question: str
    finding: str
    #: Accuracy in percent, by test set and then by model.
    figures: dict[str, dict[str, float]]


PUBLISHED = {
    "diagnose": Published(
        3,
        "Does a model use the order of the words, or only which words there are?",
        "Neither model did better than a bag of words can. InferSent answered entailment to the "
        "same type, and mostly contradiction to the other two.",
        {
            "same": {BOW: 50.0, INFERSENT: 50.37},
            "more-less": {BOW: 30.24, INFERSENT: 50.35},
            "not": {BOW: 48.98, INFERSENT: 45.24},
        },
    ),
    "fine-tune": Published(
        9,
        "What does a trained model gain and lose when it is fine-tuned on Comparisons?",
        "InferSent learned the rules, and lost much of its accuracy on SNLI.",
        {
            "comparisons-train": {INFERSENT: 47.81, FINE_TUNED: 99.91},
            "comparisons-test": {INFERSENT: 45.36, FINE_TUNED: 99.8},
            "corpus-test": {INFERSENT: 84.84, FINE_TUNED: 56.37},
        },
    ),
    "retrain": Published(
        10,
        "Can one model learn both the corpus and Comparisons, when trained on the two together?",
        "The augmented model learned the rules at no cost on SNLI.",
        {
            "combined-train": {AUGMENTED: 90.99},
            "comparisons-test": {INFERSENT: 45.36, AUGMENTED: 100.0},
            "corpus-test": {INFERSENT: 84.84, AUGMENTED: 84.96},
        },
    ),
    "zero-shot": Published(
        11,
        "Do the rules carry over to an X and a Z that were never seen in training?",
        "The augmented model generalised about equally well to all three kinds.",
        {
            "held-out-nouns": {INFERSENT: 47.9, AUGMENTED: 82.0},
            "made-up-words": {INFERSENT: 48.0, AUGMENTED: 83.2},
            "long-noun-phrases": {INFERSENT: 49.1, AUGMENTED: 84.9},
        },
    ),
    "type-violation": Published(
        12,
        "Do the rules carry over to known words of the wrong kind: adjectives as X and Z?",
        "The augmented model fell to chance on adjectives, though it managed held-out nouns.",
        {
            "held-out-nouns": {INFERSENT: 47.9, AUGMENTED: 82.0},
            "non-nouns": {INFERSENT: 47.9, AUGMENTED: 49.3},
        },
    ),
    "biased-exposure": Published(
        13,
        "Does a phrase that was seen in one context only get tied to that context?",
        "In the other context, such phrases did far worse than phrases that were never seen. "
        "c1 is the more-less type and c2 the same type. Every model sees the t0 phrases in both; "
        "an exposed model also sees the tstar phrases, in one.",
        {
            "both-t0": {"control": 97.44, "exposed-c1": 97.02, "exposed-c2": 98.0},
            "c1-tstar": {"control": 95.72, "exposed-c1": 99.7, "exposed-c2": 61.16},
            "c2-tstar": {"control": 95.78, "exposed-c1": 67.71, "exposed-c2": 99.96},
        },
    ),
}
#: InferSent's answers, from the authors' notebook: contradiction, neutral and entailment.
_FIGURE_3 = {
    "same": {CONTRADICTION: (54, 147, 7132), ENTAILMENT: (0, 0, 7337)},
    "more-less": {CONTRADICTION: (7370, 0, 0), ENTAILMENT: (7227, 56, 17)},
    "not": {CONTRADICTION: (4677, 338, 2348), ENTAILMENT: (4706, 642, 1959)},
}
#: Other test sets that a figure stands beside: the authors' own files, and our other readings.
_ALSO = {
    "same": ("comp_same_short",),
    "more-less": ("comp_ml_short",),
    "not": ("comp_not_short",),
    "non-nouns": ("corpus-adjectives", "no-vector-dropped", "adjectives-dropped"),
}


def figures(experiment: str) -> list[tuple[str, str, float]]:
    """Each test set, model and accuracy in percent, in the paper's order."""
    return [
        (prefix + name, prefix + model, percent)
        for prefix in (("", APART) if experiment == "biased-exposure" else ("",))
        for test, models in PUBLISHED[experiment].figures.items()
        for name in (test, *_ALSO.get(test, ()))
        for model, percent in models.items()
    ]


def figure_3() -> list[tuple[str, str, str, int]]:
    """Each test set, gold label, answer and count."""
    return [
        (name, gold, answer, n)
        for test, rows in _FIGURE_3.items()
        for name in (test, *_ALSO[test])
        for gold, counts in rows.items()
        for answer, n in zip((CONTRADICTION, NEUTRAL, ENTAILMENT), counts, strict=True)
    ]
