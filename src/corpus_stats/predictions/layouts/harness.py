"""lm-evaluation-harness's samples, as labels: the likeliest option, which is what `acc` scores."""

import numpy as np
import polars as pl

from corpus_stats.formats.table import Table
from corpus_stats.predictions import harness_log
from corpus_stats.predictions.answers import extracted
from corpus_stats.predictions.harness_log import Log
from corpus_stats.predictions.values import Outputs
from corpus_stats.settings.model import ModelSettings


def read(table: Table, settings: ModelSettings) -> tuple[Table, Outputs | None] | None:
    given = settings.prediction_column
    if not harness_log.is_log(table):
        return None
    if given not in (None, harness_log.RESPONSES, *harness_log.filters(table)):
        return None
    log = harness_log.read_log(table, given)
    if any(sample.generated is None for sample in log.samples):
        return log.docs, _likeliest_options(log)
    answers = pl.Series([sample.generated for sample in log.samples]).str.strip_chars()
    answers = extracted(answers, settings.extract) if settings.extract else answers
    return log.docs, Outputs(answers, notes=["Read as the harness's log of generated answers."])


def _likeliest_options(log: Log) -> Outputs:
    first = log.samples[0]
    count = len(first.log_likelihoods)
    for number, sample in enumerate(log.samples):
        if len(sample.log_likelihoods) != count or count < 2:
            raise log.docs.error(
                number,
                f"it scores {len(sample.log_likelihoods)} options. For options to stand for "
                "labels, every document needs the same two or more.",
            )
    texts = {*first.options}
    shared = len(texts) == count and all({*sample.options} == texts for sample in log.samples)
    # A task may shuffle its options, so each row's are put in the order of the first's.
    places = np.array(
        [[*map(first.options.index, s.options)] if shared else range(count) for s in log.samples]
    )
    logged = np.array([sample.log_likelihoods for sample in log.samples])
    chosen = places[np.arange(len(places)), logged.argmax(axis=1)]
    scores = np.take_along_axis(logged, places.argsort(axis=1), axis=1).clip(min=-1e30)
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    targets = [
        None if sample.target is None else int(place[sample.target])
        for sample, place in zip(log.samples, places, strict=True)
    ]
    return Outputs(
        predicted=pl.Series(chosen).cast(pl.String),
        probabilities=pl.DataFrame({str(n): odds[:, n] / odds.sum(axis=1) for n in range(count)}),
        options=first.options if shared else [],
        targets=pl.Series(targets, dtype=pl.Int64),
        notes=["Read as the harness's log: the likeliest option is the prediction, as in `acc`."],
    )
