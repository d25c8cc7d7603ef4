"""The answers that could not be read, were cut off, or were graded otherwise by their own log."""

from collections.abc import Sequence

from corpus_stats import kinds
from corpus_stats.report.finding import Finding
from corpus_stats.report.wording import Row, count, joined
from corpus_stats.workspace.views import Views

_GRADING = "FROM model_grading WHERE $here AND model IN $models ORDER BY accuracy DESC, model"
#: A lead is on the examples that both models answered, and so only doubts about those bear on it.
_AT_RISK = """
    WITH own AS MATERIALIZED (
        SELECT model, example, gain, loss FROM internal.doubts WHERE $here AND model IN $models
    ),
    shared AS MATERIALIZED (
        SELECT a.model, b.model AS other, sum(a.gain) AS gain, sum(a.loss) AS loss
        FROM (FROM own WHERE gain + loss > 0) AS a JOIN own AS b USING (example) GROUP BY ALL
    )
    SELECT first, second, difference, (coalesce(a.loss, 0) + coalesce(b.gain, 0)) / n AS doubt, n
    FROM (FROM stored.model_leads WHERE $here AND subset = 'all')
    JOIN (FROM model_comparisons WHERE $here AND measure = 'accuracy') AS c
        ON (c.model, c.other) = (first, second)
    LEFT JOIN shared AS a ON (a.model, a.other) = (first, second)
    LEFT JOIN shared AS b ON (b.model, b.other) = (second, first)
    WHERE doubt > 0
    ORDER BY round(doubt / difference, 9) DESC, first, second LIMIT 1"""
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
    said = [f"{worst[name]:,} {what}" for name, what in _KINDS.items() if worst[name]]
    sentence = f"Among its {count(worst['n'], 'answer')}, {worst['model']} has {joined(said)}"
    if others := sum(row["n_doubtful"] > 0 for row in rows) - 1:
        sentence += f", and {count(others, 'other model')} {'has' if others == 1 else 'have'} some"
    share = 0.0
    if at_risk := views.rows(_AT_RISK, models=[row["model"] for row in rows]):
        first, second, lead, doubt, n = at_risk[0].values()
        share = doubt / lead
        sentence += (
            f". The clear lead that depends most on such answers is {first}'s over {second}: they "
            f"could account for up to {100 * min(doubt, lead):.1f} of its {100 * lead:.1f} points"
        )
        if any(row["n"] > n for row in rows if row["model"] in (first, second)):
            sentence += f", on the {count(n, kinds.of(views).example)} that both answered"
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
