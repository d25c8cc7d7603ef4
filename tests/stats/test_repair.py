import numpy as np
import pytest

from corpus_stats.stats import held_out, repair


def planted(n=6000, strength=0.6, seed=0):
    """Three uneven labels. With probability `strength` a row shows its own, else any one."""
    rng = np.random.default_rng(seed)
    labels = rng.choice(3, n, p=[0.6, 0.3, 0.1])
    shown = np.where(rng.random(n) < strength, labels, rng.integers(3, size=n))
    return np.eye(3, dtype=bool)[shown], held_out.Labelled(labels, 3, np.arange(n) // 3)


def mutual_information(matrix, rows, weights):
    joint = matrix.T @ (np.eye(3)[rows.labels] * weights[:, None]) / weights.sum()
    return (joint * np.log2(joint / np.outer(joint.sum(1), joint.sum(0)))).sum()


def test_weighted_bits_are_the_mutual_information_of_the_weighted_table():
    matrix, rows = planted()
    weights = np.where(matrix[np.arange(6000), rows.labels], 0.5, 2.0)
    bits = held_out.by_folds(matrix, rows, weights, rows.folds(np.random.default_rng(1))).bits
    expected = mutual_information(matrix, rows, weights)
    assert np.average(bits, weights=weights) == pytest.approx(expected, abs=0.01)


def test_weights_cancel_a_planted_shortcut_and_keep_each_labels_total():
    matrix, rows = planted()
    weights = repair.weights(matrix, rows, np.ones(6000, bool))
    assert mutual_information(matrix, rows, np.ones(6000)) > 0.3
    assert mutual_information(matrix, rows, weights) < 0.01
    assert np.bincount(rows.labels, weights) == pytest.approx(np.bincount(rows.labels))


def test_weights_leave_noise_alone():
    matrix, rows = planted(strength=0)
    assert repair.weights(matrix, rows, np.ones(6000, bool)) == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize("share", [0.01, 0.5, 1])
def test_balancing_keeps_the_same_share_of_each_label(share):
    matrix, rows = planted(1500)
    keep = repair.balanced(matrix, rows, share, rounds=2)
    assert np.bincount(rows.labels[keep]) == pytest.approx(np.bincount(rows.labels) * share, abs=1)


def test_balancing_drops_the_rows_that_show_their_label():
    matrix, rows = planted()
    keep = repair.balanced(matrix, rows, 0.4, rounds=3)
    assert keep[~matrix[np.arange(6000), rows.labels]].all()
    assert mutual_information(matrix, rows, keep * 1.0) < 0.02


def test_an_item_is_weighed_by_how_far_its_right_option_stands_out():
    rng, n = np.random.default_rng(0), 3000
    answer = rng.integers(2, size=n)
    marked = np.where(rng.random(n) < 0.8, answer, 1 - answer)
    rows = held_out.Labelled(
        np.eye(2, dtype=int)[answer].ravel(), 2, *[np.arange(2 * n) // 2] * 2, 1
    )
    weights = repair.weights(np.eye(2, dtype=bool)[marked].reshape(-1, 1), rows, np.ones(n, bool))
    assert np.average(marked == answer, weights=weights) == pytest.approx(0.5, abs=0.03)
