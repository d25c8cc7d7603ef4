from dataclasses import replace

import numpy as np
import pytest

from corpus_stats.stats import held_out, raking, repair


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


def drawn(seed, n=600):
    """Three labels and two parts, with two cues that go with the label more in the first part."""
    rng = np.random.default_rng(seed)
    labels, parts = rng.choice(3, n, p=[0.5, 0.3, 0.2]), rng.integers(2, size=n)
    cues = [rng.random(n) < 0.25 + (labels == own) * np.where(parts, 0.1, 0.5) for own in (0, 1)]
    return cues, held_out.Labelled(labels, 3, np.arange(n), parts=parts)


@pytest.mark.parametrize("seed", range(5))
def test_raking_makes_each_cue_independent_in_each_part(seed):
    cues, rows = drawn(seed)
    weights = raking.raked(cues, rows, np.ones(600, bool))
    for part in (rows.parts == 0, rows.parts == 1):
        counts = np.bincount(rows.labels[part])
        assert np.bincount(rows.labels, weights * part) == pytest.approx(counts)
        for cue in cues:
            own = np.bincount(rows.labels, weights * (part & cue))
            assert own / own.sum() == pytest.approx(counts / counts.sum(), abs=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_thinning_does_so_to_within_a_row_and_spares_the_counterexamples(seed):
    (cue, _), rows = drawn(seed)
    keep = raking.thinned([cue], rows, np.ones(600, bool))
    for part in (rows.parts == 0, rows.parts == 1):
        shares = np.bincount(rows.labels[part]) / part.sum()
        for side in (part & cue, part & ~cue):
            left = np.bincount(rows.labels[side & keep])
            assert left == pytest.approx(shares * left.sum(), abs=1)
            assert (left == np.bincount(rows.labels[side])).any()


def test_raking_brings_an_options_cue_to_chance():
    rng, n = np.random.default_rng(0), 400
    answer = rng.integers(4, size=n)
    marked = np.where(rng.random(n) < 0.5, answer, rng.integers(4, size=n))
    items = np.arange(4 * n) // 4
    rows = held_out.Labelled(np.eye(4, dtype=int)[answer].ravel(), 2, items, items, 1)
    weights = raking.raked([np.eye(4, dtype=bool)[marked].ravel()], rows, np.ones(n, bool))
    assert np.average(marked == answer, weights=weights) == pytest.approx(0.25)


@pytest.mark.parametrize("seed", range(5))
def test_a_cue_that_misses_a_label_is_independent_on_what_can_be_balanced(seed):
    (cue, other), rows = drawn(seed, 3000)
    cues = [cue & ((rows.labels != 2) | (rows.parts == 0)), other & (rows.labels == 1)]
    keep = raking.balanceable(cues, rows)
    assert (keep == ~(cues[1] | (cues[0] & (rows.parts == 1)))).all()
    assert np.bincount(rows.labels, raking.fair(cues, rows)) == pytest.approx(
        np.bincount(rows.labels)
    )
    weights = raking.fair(cues, rows) * (rows.parts == 0)
    own, every = (np.bincount(rows.labels, weights * among) for among in (cues[0], 1))
    assert own / own.sum() == pytest.approx(every / every.sum(), abs=1e-3)


def test_balancing_takes_as_much_from_each_part_and_meets_opposite_shortcuts():
    matrix, rows = planted(3000)
    parts = np.arange(3000) % 2
    matrix = np.where(parts[:, None], np.roll(matrix, 1, axis=1), matrix)
    rows = replace(rows, parts=parts)
    keep = repair.balanced(repair.by_part(matrix, rows), rows, 0.4, rounds=3)
    assert np.bincount(parts, keep) == pytest.approx([600, 600], abs=2)
    for part in (0, 1):
        assert mutual_information(matrix, rows, 1.0 * (keep & (parts == part))) < 0.03
