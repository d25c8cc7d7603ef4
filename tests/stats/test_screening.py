import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from corpus_stats.stats import screening


def corpus(seed, n=600):
    """Cue 0 is planted on label a, and the other eleven are noise."""
    random = np.random.default_rng(seed)
    label = random.choice(["a", "b", "c"], n)
    units = pl.DataFrame({"label": label, "part": random.choice(["x", "y"], n)}).with_columns(
        judged=random.random(n) < 0.9, cluster=np.arange(n) // 2, shares_cluster=True
    )
    fired = random.random((12, n)) < 0.3
    fired[0] |= label == "a"
    cue, pair = np.nonzero(fired)
    return pl.LazyFrame({"pair": pair, "cue": cue.astype(str)}), units, fired


@pytest.mark.parametrize("seed", range(3))
def test_screening_in_batches_gives_what_screening_at_once_does(seed, monkeypatch):
    hits, units, fired = corpus(seed)
    whole, n_tests = screening.screened(hits, units, every=True)
    monkeypatch.setattr(screening, "_HITS_AT_ONCE", 400)
    batched, n_batched = screening.screened(hits, units, every=True)
    assert_frame_equal(batched, whole)
    assert n_tests == n_batched == 12 * 2 * 3
    assert set(screening.passed(screening.corrected(batched, n_tests))["cue"]) == {"0"}

    counts = screening.counted(hits, units.with_columns(part=pl.lit("")))
    judged, labels = units["judged"].to_numpy(), units["label"].to_numpy()
    assert len(counts) == 12 * 3
    for cue, label, n, k, chance in counts.rows():
        own = fired[int(cue)] & judged
        assert (n, k) == (own.sum(), (labels[own] == label).sum())
        assert chance == pytest.approx((labels[judged] == label).mean())
