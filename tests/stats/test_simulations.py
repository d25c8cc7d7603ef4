"""The simulations of benchmarks/simulations.py, with few runs and so with wide limits."""

import runpy
from types import SimpleNamespace

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def simulated(root):
    return SimpleNamespace(**runpy.run_path(str(root / "benchmarks/simulations.py")))


@pytest.mark.parametrize("shape", ["60 groups of 50", "300 groups of 1 to 300"])
def test_clustered_noise_is_covered_and_gives_no_finding(simulated, shape):
    covered, false_verdicts, any_discovery = simulated.on_noise(*simulated.SHAPES[shape], runs=20)
    assert covered >= 0.85
    assert false_verdicts <= 0.15
    assert any_discovery <= 0.05


def test_the_cue_that_a_model_follows_is_named_and_no_other(simulated):
    innocent, named = simulated.on_followers(size=10, runs=20)
    assert innocent <= 0.05
    assert named >= 0.9
