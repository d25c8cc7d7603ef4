"""What Dasgupta et al. (2019) report, under this package's names for test sets and models."""

from dataclasses import dataclass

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
#: The splits of the authors' own files.
_THEIR_SETS = {"comp_same_short": "same", "comp_ml_short": "more-less", "comp_not_short": "not"}


def figure(experiment: str, test: str, model: str) -> float | None:
    """The paper's accuracy as a share, where it gives one."""
    percent = PUBLISHED[experiment].figures.get(_THEIR_SETS.get(test, test), {}).get(model)
    return None if percent is None else round(percent / 100, 4)
