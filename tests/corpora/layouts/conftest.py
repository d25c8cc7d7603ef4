from pathlib import Path

import pytest


@pytest.fixture
def samples():
    """Invented files in the layouts of real tools and corpora."""
    return Path(__file__).parents[1] / "samples"
