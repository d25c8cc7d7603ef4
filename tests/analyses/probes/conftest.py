import random

import pytest

from corpus_stats.pipeline.probe import probe_model
from corpus_stats.settings.base import checked
from corpus_stats.settings.probe import ProbeSettings
from corpus_stats.workspace import database
from corpus_stats.workspace.runner import Runner


@pytest.fixture(scope="session")
def scenes():
    """Short pairs with random labels, in which "sleeping" gives contradiction away."""
    rng = random.Random(0)
    who = "cook dancer farmer nurse pilot sailor singer waiter".split()
    doing = "holds paints lifts washes carries".split()
    what = "basket ladder bucket blanket bottle".split()
    rows = []
    for n in range(240):
        one, act, thing = (rng.choice(words) for words in (who, doing, what))
        label = rng.choice(["entailment", "neutral", "contradiction"])
        hypothesis = f"Some {rng.choice(who)} {rng.choice(doing)} things."
        if n % 6 == 0:
            hypothesis, label = f"Some {one} keeps sleeping.", "contradiction"
        rows.append((f"A {one} {act} a {thing} at gate {n}.", hypothesis, label))
    return rows


@pytest.fixture
def effects(tmp_path):
    """The rows of probe_effects by edit."""

    def rows():
        with database.connect(tmp_path / ".corpus-stats", None, ["probe_effects"]) as connection:
            found = database.query(connection, "FROM probe_effects")
        return {row["edit"]: row for row in found.to_dicts()}

    return rows


@pytest.fixture
def probed(tmp_path, effects):
    """Probe corpus `c`, with a function of one pair or else a file of answers, and no report."""

    def run(answer=None, **options):
        settings = checked(ProbeSettings, {"model": "m", **options})
        function = answer and (lambda *sides: list(map(answer, *sides)))
        probe_model("c", settings, Runner(tmp_path / ".corpus-stats"), None, function)
        return effects()

    return run
