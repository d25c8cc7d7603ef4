"""Which models take which tests, in the five experiments that train on Comparisons."""

from corpus_stats.experiments.bench import Bench, Design, Run, labelled
from corpus_stats.experiments.paper import AUGMENTED, FINE_TUNED, INFERSENT
from corpus_stats.experiments.suites.generate import CONDITIONS


def fine_tune(bench: Bench) -> Design:
    suite = bench.suite("comparisons")
    tests = {
        "comparisons-train": suite["train"],
        "comparisons-test": suite["test"],
        "corpus-test": bench.corpus_test(),
    }
    starts = bench.starts()
    tuned = bench.fine_tuned(FINE_TUNED, starts, suite["train"], suite["dev"])
    return Design(tests, starts + tuned)


def retrain(bench: Bench) -> Design:
    suite = bench.suite("comparisons")
    tests = {
        "combined-train": labelled(bench.learning[0], suite["train"]),
        "comparisons-test": suite["test"],
        "corpus-test": bench.corpus_test(),
    }
    return Design(tests, _with_and_without(bench))


def zero_shot(bench: Bench) -> Design:
    return Design(bench.suite("zero-shot"), _with_and_without(bench))


def type_violation(bench: Bench) -> Design:
    held_out = {"held-out-nouns": bench.suite("zero-shot")["held-out-nouns"]}
    return Design(held_out | bench.suite("type-violation"), _with_and_without(bench))


def biased_exposure(bench: Bench) -> Design:
    suite = bench.suite("biased-exposure")
    tests = {
        "both-t0": labelled(suite["test-c1-t0"], suite["test-c2-t0"]),
        "c1-tstar": suite["test-c1-tstar"],
        "c2-tstar": suite["test-c2-tstar"],
    }
    starts, runs = bench.starts(), []
    for condition in CONDITIONS:
        # No dev set: training holds out some of the condition's own pairs, and sees no others.
        runs += bench.fine_tuned(condition, starts, suite[condition], suite[condition].clear())
    return Design(tests, runs)


def _with_and_without(bench: Bench) -> list[Run]:
    given = bench.given()
    return bench.trained(INFERSENT) + bench.trained(AUGMENTED) + given
