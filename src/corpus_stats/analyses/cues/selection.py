"""What a page leads with: its strongest cues."""

import polars as pl

from corpus_stats.cues.catalogue import PAPER
from corpus_stats.workspace.views import Views

PAPER_CUES = [cue.name for cue in PAPER]

#: A cue is as strong as the bits of the label that it holds.
STRENGTH = "verdict IN ('valid', 'reversed') DESC, bits DESC NULLS LAST, cue"


def claims(views: Views) -> pl.DataFrame:
    """Every cue's claim over the whole split, strongest first."""
    return views.frame(
        f"""SELECT c.*, d.unavailable_because FROM cue_claims AS c
        JOIN cues AS d USING (corpus, split, cue)
        WHERE $here AND subset = 'all' ORDER BY {STRENGTH}"""
    )


def leading_cues(views: Views, others: int) -> list[str]:
    """The paper's cues, the user's first few, and the strongest others, in order of strength."""
    found = claims(views)
    rest = found.filter(~pl.col("cue").is_in(PAPER_CUES))
    own = rest.filter(origin="user").head(others)["cue"]
    best = rest.filter(pl.col("origin") != "user", verdict="valid").head(others)["cue"]
    return [cue for cue in found["cue"] if cue in {*PAPER_CUES, *own, *best}]
