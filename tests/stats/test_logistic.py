import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from corpus_stats.stats import logistic


@pytest.mark.parametrize("seed", range(12))
def test_it_finds_what_scikit_learn_does(seed):
    random = np.random.default_rng(seed)
    n, width, n_labels = random.integers(30, 300), random.integers(1, 80), 2 + seed % 3
    features = (random.random((n, width)) < 0.2).astype(float)
    pulls = features @ random.normal(0, 3, (width, n_labels)) + random.gumbel(size=(n, n_labels))
    labels, weights, c = pulls.argmax(axis=1) * 2, random.uniform(0.1, 50, n), (0.5, 1)[seed % 2]
    theirs = LogisticRegression(C=c, tol=1e-10, max_iter=10_000).fit(features, labels, weights)
    table = logistic.fit(csr_array(features) if seed % 2 else features, labels, weights, c)
    ours = np.exp(logistic.log_softmax(features @ table[:-1] + table[-1]))
    assert ours == pytest.approx(theirs.predict_proba(features), abs=5e-3)
