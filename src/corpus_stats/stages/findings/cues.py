"""The cues that a corpus teaches."""

import polars as pl

from corpus_stats.stages.findings.finding import Finding
from corpus_stats.stages.findings.selection import (
    claims,
    leading_cues,
)
from corpus_stats.stages.findings.wording import Row, count, phrase
from corpus_stats.workspace.views import Views

_BADGES = {
    "valid": "ecologically valid",
    "reversed": "points the other way",
    "no clear effect": "no clear effect",
}


def findings(views: Views) -> list[Finding]:
    if not views.info.labelled:
        return []
    found = claims(views).filter(pl.col("cue").is_in(leading_cues(views, others=2)))
    return [_verdict(claim) for claim in found.iter_rows(named=True)]


def _verdict(claim: Row) -> Finding:
    """A row of cue_claims, with the cue's unavailable_because, as a finding."""
    cue, outcome = claim["cue"], str(claim["verdict"])
    if outcome == "unavailable":
        sentence = f"It cannot be measured here: {claim['unavailable_because']}."
    elif outcome == "no labels":
        sentence = "This split has no labels to set it against."
    elif outcome == "too few pairs":
        n = claim["n_cue"] or 0
        sentence = (
            f"Of {count(claim['n'], 'pair')}, {n:,} {'has' if n == 1 else 'have'} {phrase(cue)}."
        )
    else:
        only = "only " if outcome == "valid" and claim["direction"] == "against" else ""
        sentence = (
            f"Of {count(claim['n_cue'], 'pair')} with {phrase(cue)}, "
            f"{only}{claim['p_label_given_cue']:.1%} are {claim['target_label']}, "
            f"against {claim['base_rate']:.1%} of all."
        )
    return Finding(_BADGES.get(outcome, outcome), cue, sentence, strong=outcome == "valid", cue=cue)
