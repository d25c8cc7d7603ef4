"""The lexical method: linear models over word overlap and the words that differ."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import polars as pl
from scipy import sparse
from scipy.special import softmax
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics.pairwise import rbf_kernel

from corpus_stats.errors import CorpusStatsError
from corpus_stats.messages import log, progress
from corpus_stats.models.kinds import Training
from corpus_stats.models.lexical_features import Pair, differences, prepared, rarities, similarities
from corpus_stats.models.outputs import classified

Array = npt.NDArray[np.float64]

_WORDS, _WEIGHTS = "words.json", "weights.npz"
# Chosen on SICK's trial split and STS-B's dev split.
_LANDMARKS = 300
_GAMMA = 0.015
_WORD_SCALE = 0.15
_C = 10.0
_ALPHA = 0.6
#: More pairs than this add little, and cost memory.
_MOST_PAIRS = 100_000
_BATCH = 10_000


@dataclass(frozen=True)
class Lexical:
    language: str
    labels: list[str]
    #: The lowest and highest score seen in training; None if there were no scores.
    score_range: list[float] | None
    rarity: dict[str, float]
    vocabulary: list[str]
    weights: dict[str, Array]

    def predict(self, pairs: pl.DataFrame) -> pl.DataFrame:
        with progress("Predicting", pairs.height) as advance:
            batches = []
            for batch in pairs.iter_slices(_BATCH):
                batches.append(self._outputs(prepared(batch, self.language)))
                advance(batch.height)
        outputs = np.vstack([np.empty((0, len(self.weights["bias"]))), *batches])
        columns = []
        if self.labels:
            logits = outputs[:, : len(self.labels)]
            columns += classified(softmax(logits, axis=1), self.labels).get_columns()
        if self.score_range:
            lowest, highest = self.score_range
            columns.append(pl.Series("predicted_score", outputs[:, -1].clip(lowest, highest)))
        return pl.DataFrame(columns)

    def _outputs(self, texts: list[Pair]) -> Array:
        weights = self.weights
        measures = (self.measures(texts) - weights["mean"]) / weights["spread"]
        near = rbf_kernel(measures, weights["landmarks"], gamma=float(weights["gamma"]))
        outputs: Array = near @ weights["near"] + self.differing(texts) @ weights["words"]
        return outputs + weights["bias"]

    def measures(self, texts: Iterable[Pair]) -> Array:
        return np.array([similarities(pair, self.rarity) for pair in texts], np.float64)

    def differing(self, texts: list[Pair]) -> Any:
        """A sparse row for each pair, with a column for each word of the vocabulary."""
        counter = CountVectorizer(analyzer=differences, vocabulary=self.vocabulary)
        return counter.transform(texts)


def train(
    pairs: pl.DataFrame, dev: pl.DataFrame, training: Training, folder: Path
) -> dict[str, Any]:
    """Fit a classifier to the labels and a regression to the scores, whichever there are."""
    pairs = pairs.filter(pl.col("label").is_not_null() | pl.col("score").is_not_null())
    if pairs.height > _MOST_PAIRS:
        log.info("Training on a sample of %s pairs.", f"{_MOST_PAIRS:,}")
        pairs = pairs.sample(_MOST_PAIRS, seed=training.seed)
    labels, scores = pairs["label"].drop_nulls(), pairs["score"].drop_nulls().to_numpy()
    if labels.n_unique() < 2 and len(set(scores)) < 2:
        raise CorpusStatsError(
            "The lexical model needs pairs with two or more different labels or scores. "
            "Train it on a split that has them."
        )
    texts = prepared(pairs, training.language)
    counts = Counter(word for pair in texts for word in differences(pair))
    # The empty word never occurs; it keeps a tiny corpus's vocabulary from being empty.
    vocabulary = ["", *sorted(word for word, count in counts.items() if count > 1)]
    rarity = rarities([passage for pair in texts for passage in (pair.first, pair.second)])
    model = Lexical(training.language, [], None, rarity, vocabulary, {})

    measures = model.measures(texts)
    mean, spread = measures.mean(axis=0), np.maximum(measures.std(axis=0), 0.05)
    kernel = Nystroem(
        gamma=_GAMMA, n_components=min(_LANDMARKS, len(texts)), random_state=training.seed
    )
    near = kernel.fit_transform((measures - mean) / spread)
    features = sparse.hstack([near, model.differing(texts) * _WORD_SCALE], format="csr")

    heads = []
    if labels.n_unique() > 1:
        rows = pairs["label"].is_not_null().to_numpy()
        fit = LogisticRegression(C=_C, max_iter=1000).fit(features[rows], labels.to_numpy())
        model = replace(model, labels=[str(label) for label in fit.classes_])
        head = np.column_stack([fit.coef_, fit.intercept_])
        # With two labels scikit-learn gives one row, the second label's logit against the first.
        heads += [np.zeros_like(head[0]), head[0]] if len(head) == 1 else list(head)
    if len(set(scores)) > 1:
        fit = Ridge(alpha=_ALPHA).fit(features[pairs["score"].is_not_null().to_numpy()], scores)
        model = replace(model, score_range=[float(scores.min()), float(scores.max())])
        heads.append(np.append(fit.coef_, fit.intercept_))

    table, size = np.column_stack(heads), near.shape[1]
    np.savez_compressed(
        folder / _WEIGHTS,
        mean=mean,
        spread=spread,
        gamma=_GAMMA,
        landmarks=kernel.components_,
        near=kernel.normalization_.T @ table[:size],
        words=table[size:-1] * _WORD_SCALE,
        bias=table[-1],
    )
    words = json.dumps({"rarity": rarity, "vocabulary": vocabulary})
    (folder / _WORDS).write_text(words, encoding="utf-8")
    return {"language": model.language, "labels": model.labels, "score_range": model.score_range}


def load(folder: Path, settings: dict[str, Any]) -> Lexical:
    with np.load(folder / _WEIGHTS, allow_pickle=False) as arrays:
        weights = dict(arrays)
    return Lexical(**settings, **json.loads((folder / _WORDS).read_bytes()), weights=weights)
