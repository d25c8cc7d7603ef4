"""Test every mark on the surface, in each split and part, and turn the strongest into cues."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from corpus_stats.cues import surface
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stages.marks import marks
from corpus_stats.stages.units import Units
from corpus_stats.stats import screening
from corpus_stats.workspace.cache import Facts, Output, stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import read, write

_MOST_CUES = 8


@stage(version=1)
def screen(out: Path, hits: list[File], units: Units, by_part: bool) -> Facts:
    tests, n_tests = screening.screened(read(hits), units.frame(by_part), every=False)
    write(tests, out, "tests")
    return {"tests": n_tests}


@stage(version=1)
def count_marks(out: Path, hits: list[File], units: Units) -> None:
    """A comparison needs a mark's counts in a corpus where it is no cue."""
    write(screening.counted(read(hits), units.frame(by_part=False)), out, "mark_counts")


def strongest(screened: Sequence[Output], most: int) -> pl.DataFrame:
    """Each cue's best test, of those that pass one correction over all.

    The best of every part comes before the second best of any, so that none is crowded out.
    """
    tests = pl.concat(
        read(own["tests"]).with_columns(source=n).collect() for n, own in enumerate(screened)
    )
    found = screening.passed(screening.corrected(tests, sum(s.facts["tests"] for s in screened)))
    place = pl.int_range(pl.len()).over("source", "part")
    found = found.with_columns(first=place == 0).sort("first", descending=True, maintain_order=True)
    found = found.unique("cue", keep="first", maintain_order=True)
    return found.head(max(most, int(found["first"].sum())))


def add(audit: AuditBuilder) -> None:
    jobs, counts = [], {}
    for split, found in marks(audit).items():
        units = Units.of(audit, split)
        counts[split] = [count_marks(found, units)]
        jobs += [screen(found, units, by_part) for by_part in {False, bool(units.parts)}]
    audit.store_all("Counting the surface marks", counts)
    if jobs:
        chosen = strongest(audit.run("Testing surface marks", jobs), _MOST_CUES)
        audit.add_cues(surface.surface_cue(name, audit.kind.sides) for name in chosen["cue"])
