"""The answers that could not be read, were cut off, or were graded otherwise by their own log."""

from collections.abc import Sequence
from itertools import combinations

from corpus_stats.report.finding import Finding
from corpus_stats.report.wording import Row, count, joined
from corpus_stats.workspace.views import Views

_GRADING = "FROM model_grading WHERE $here AND model IN $models ORDER BY accuracy DESC, model"
_LEADS = "SELECT first, second FROM stored.model_leads WHERE $here AND subset = 'all'"
_KINDS = {
    "n_unparsed": "unparsed",
    "n_truncated": "cut off at the token limit",
    "n_regraded": "graded otherwise by the log",
}


def findings(views: Views) -> list[Finding]:
    found = []
    for split in (info.name for info in views.manifest.splits):
        own = [m.name for m in views.manifest.models if m.split == split and m.origin != "baseline"]
        rows = views.on(split).rows(_GRADING, models=own) if own else []
        # A single model's own finding counts its unparsed answers.
        if any(row["n_doubtful"] > row["n_unparsed"] * (len(rows) == 1) for row in rows):
            found.append(_finding(views.on(split), rows))
    return found


def _finding(views: Views, rows: Sequence[Row]) -> Finding:
    worst = max(rows, key=lambda row: row["n_doubtful"] / row["n"])
    kinds = [f"{worst[name]:,} {what}" for name, what in _KINDS.items() if worst[name]]
    sentence = f"Among its {count(worst['n'], 'answer')}, {worst['model']} has {joined(kinds)}"
    if others := sum(row["n_doubtful"] > 0 for row in rows) - 1:
        sentence += f", and {count(others, 'other model')} {'has' if others == 1 else 'have'} some"
    clear, at_risk = set(views.frame(_LEADS).iter_rows()), []
    for first, second in combinations(rows, 2):
        doubt = first["could_lose"] + second["could_gain"]
        if doubt and (first["model"], second["model"]) in clear:
            at_risk.append(
                (doubt / max(first["accuracy"] - second["accuracy"], 1e-9), first, second, doubt)
            )
    share = 0.0
    if at_risk:
        share, first, second, doubt = max(at_risk, key=lambda risk: risk[0])
        lead = 100 * (first["accuracy"] - second["accuracy"])
        sentence += (
            f". The clear lead that depends most on such answers is {first['model']}'s over "
            f"{second['model']}: they could account for up to {min(100 * doubt, lead):.1f} of its "
            f"{lead:.1f} points"
        )
    else:
        sentence += f". They could add up to {100 * worst['could_gain']:.1f} points to its score"
    badge = "could explain a lead" if share >= 0.5 else "some answers are in doubt"
    subject = "the grading" + f" on {views.split}" * bool(views.manifest.splits[1:])
    return Finding(
        badge,
        subject,
        f"{sentence}.",
        share >= 0.5,
        "grading",
        views.split,
        lead="The grading",
        brief=f"{worst['n_doubtful']:,} answers of {worst['model']} are in doubt",
        faults=("answers that may be misgraded",),
    )
