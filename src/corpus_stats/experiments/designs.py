"""Which models take which tests, in the five experiments that train on Comparisons."""

from dataclasses import replace

import polars as pl

from corpus_stats.experiments.context import Design, ExperimentContext, Run, labelled
from corpus_stats.experiments.paper import AUGMENTED, FINE_TUNED, INFERSENT
from corpus_stats.experiments.suites.generate import APART, CONDITIONS
from corpus_stats.experiments.suites.templates import TABLE_1
from corpus_stats.experiments.suites.vocabulary import word_types
from corpus_stats.messages import log
from corpus_stats.schema import SIDES

#: One of a condition's twins in this many joins the corpus's dev pairs.
_HOLD_OUT_EVERY = 20
#: What each test of type violation reads the paper to mean.
_READINGS = {
    "non-nouns": "the suite's own adjectives as X and Z",
    "corpus-adjectives": "adjectives of the corpus that the suite lacks",
    "no-vector-dropped": "the pairs of the last test without any word that has no vector",
    "adjectives-dropped": "X and Z dropped altogether, as they would be if none had a vector. Its "
    "twins are identical, so no model can pass 50%",
}


def fine_tune(context: ExperimentContext) -> Design:
    tests = {
        "comparisons-train": context.comparisons[0],
        "comparisons-test": context.comparisons_test(),
        "corpus-test": context.corpus_test(),
    }
    starts = context.starts()
    return Design(tests, starts + context.fine_tuned(FINE_TUNED, starts, *context.comparisons))


def retrain(context: ExperimentContext) -> Design:
    tests = {
        "combined-train": labelled(context.learning[0], context.comparisons[0]),
        "comparisons-test": context.comparisons_test(),
        "corpus-test": context.corpus_test(),
    }
    return Design(tests, _with_and_without(context))


def zero_shot(context: ExperimentContext) -> Design:
    return Design(context.suite("zero-shot"), _with_and_without(context))


def type_violation(context: ExperimentContext) -> Design:
    tests = {"held-out-nouns": context.suite("zero-shot")["held-out-nouns"]}
    tests |= context.suite("type-violation")
    if context.settings.forms == TABLE_1:
        return Design(tests, _with_and_without(context))
    if context.settings.corpus:
        pairs = tests.get("corpus-adjectives", tests["non-nouns"])
        lacking = list(context.vectors.lacking(sorted(word_types(pairs))))
        known = pl.element().filter(~pl.element().is_in(lacking))
        tests["no-vector-dropped"] = pairs.with_columns(
            pl.col(SIDES).str.split(" ").list.eval(known).list.join(" ")
        )
    tests["adjectives-dropped"] = tests["non-nouns"].with_columns(
        pl.col(SIDES).str.replace_all(r"\bthe \S+", "the")
    )
    readings = " ".join(f"{name} has {text}." for name, text in _READINGS.items() if name in tests)
    note = f"The paper leaves this test open, so each reading stands beside its figure. {readings}"
    return Design(tests, _with_and_without(context), (note,))


def biased_exposure(context: ExperimentContext) -> Design:
    suite = context.suite("biased-exposure")
    starts = context.starts() if context.settings.model else []
    if starts:
        log.warning(
            "Each condition was learned by fine-tuning --model, which is not the paper's method. "
            "To train each from scratch, give --corpus in its place."
        )
    tests: dict[str, pl.DataFrame] = {}
    runs = []
    for way in (way for way in ("", APART) if f"{way}control" in suite):
        own = {
            f"{way}both-t0": labelled(suite[f"{way}test-c1-t0"], suite[f"{way}test-c2-t0"]),
            f"{way}c1-tstar": suite[f"{way}test-c1-tstar"],
            f"{way}c2-tstar": suite[f"{way}test-c2-tstar"],
        }
        tests |= own
        for model in (way + condition for condition in CONDITIONS):
            pairs = labelled(suite[model])
            # Training stops on pairs held out of the condition, and sees no other condition's.
            held = pl.int_range(pl.len()) // 2 % _HOLD_OUT_EVERY == 0
            trained = (
                context.fine_tuned(model, starts, pairs, pairs.clear())
                if starts
                else context.from_scratch(model, (pairs.filter(~held), pairs.filter(held)))
            )
            runs += [replace(run, tests=tuple(own)) for run in trained]
    return Design(tests, runs)


def _with_and_without(context: ExperimentContext) -> list[Run]:
    given = context.given()
    if given:
        log.warning(
            "The held-out words were checked against %s. A model that was trained or pretrained "
            "on other text may have seen them.",
            "the corpus given here" if context.vocabulary.seen else "Comparisons alone",
        )
    return context.trained(INFERSENT) + context.trained(AUGMENTED) + given
