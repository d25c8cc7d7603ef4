"""A log's samples as labels: the option with the highest score, or what the reply names."""

import numpy as np
import polars as pl

from corpus_stats.corpora.logs.sample import Sample
from corpus_stats.formats.table import Table
from corpus_stats.predictions import prose
from corpus_stats.predictions.answers import extracted
from corpus_stats.predictions.values import Outputs


def outputs_of(samples: list[Sample], docs: Table, extract: str | None) -> Outputs:
    if any(sample.scores is not None for sample in samples):
        return _likeliest_options(samples, docs)
    replies = pl.Series([sample.reply for sample in samples], dtype=pl.String).str.strip_chars()
    if extract:
        replies = extracted(replies, extract)
    answers, gold = [], []
    for sample, reply in zip(samples, replies, strict=True):
        # Where the labels were shown as lettered options, a letter stands for its option's text.
        said = sample.letters if sample.letters and not extract else reply
        place = prose.chosen(said, sample.options) if sample.options else None
        answers.append(reply if place is None else sample.options[place])
        gold.append(sample.options[sample.keys[0]] if len(sample.keys) == 1 else sample.target)
    return Outputs(pl.Series(answers, dtype=pl.String), gold=pl.Series(gold) if any(gold) else None)


def _likeliest_options(samples: list[Sample], docs: Table) -> Outputs:
    first = samples[0]
    count = len(first.scores or ())
    for number, sample in enumerate(samples):
        if len(sample.scores or ()) != count or count < 2:
            raise docs.error(
                number,
                f"it scores {len(sample.scores or ())} options. For options to stand for labels, "
                "every document needs the same two or more.",
            )
    texts = {*first.options}
    shared = len(texts) == count and all({*sample.options} == texts for sample in samples)
    # A task may shuffle its options, so each row's are put in the order of the first's.
    places = np.array(
        [[*map(first.options.index, s.options)] if shared else range(count) for s in samples]
    )
    logged = np.array([sample.scores for sample in samples])
    chosen = places[np.arange(len(places)), logged.argmax(axis=1)]
    scores = np.take_along_axis(logged, places.argsort(axis=1), axis=1).clip(min=-1e30)
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    targets = [
        int(place[sample.keys[0]]) if len(sample.keys) == 1 else None
        for sample, place in zip(samples, places, strict=True)
    ]
    return Outputs(
        predicted=pl.Series(chosen).cast(pl.String),
        probabilities=pl.DataFrame({str(n): odds[:, n] / odds.sum(axis=1) for n in range(count)}),
        options=first.options if shared else [],
        targets=pl.Series(targets, dtype=pl.Int64),
    )
