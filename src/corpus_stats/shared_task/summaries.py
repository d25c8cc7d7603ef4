"""Scores and agreement as text for a terminal."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from corpus_stats.messages import aligned
from corpus_stats.shared_task.gold import Gold

#: How each measure is written, here and on the leaderboard.
FORMATS = {"accuracy": ".1%", "pearson": ".3f"}
_MOST_ROWS = 20


def estimate(row: Mapping[str, Any], measure: str) -> str:
    """A score with its interval, or why there is none."""
    if row[measure] is None:
        return "undefined" if row[f"n_{measure}"] else "not scored"
    value, low, high = (
        format(row[measure + end], FORMATS[measure]) for end in ("", "_low", "_high")
    )
    return f"{value} ({low} to {high})"


def score_lines(scores: pl.DataFrame) -> str:
    rows = [["model", "languages", "n", "accuracy (95% interval)", "pearson (95% interval)"]]
    for model in scores.iter_rows(named=True):
        parts = model["by_language_pair"]
        for row in [model, *parts] if len(parts) != 1 else parts:
            cells = (estimate(row, measure) for measure in FORMATS)
            rows.append([model["model"], row.get("language_pair", "all"), f"{row['n']:,}", *cells])
    return aligned(rows)


def agreement_lines(gold: Gold) -> str:
    rows = [["score", "rows compared", "agreed", "Krippendorff's alpha"]]
    for name, compared, agreed, alpha in gold.agreement.iter_rows():
        share = f" ({agreed / compared:.1%})" if compared else ""
        said = "undefined" if alpha is None else f"{alpha:.3f}"
        rows.append([name, f"{compared:,}", f"{agreed:,}{share}", said])
    total = gold.frame.height + len(gold.disputed) + len(gold.unconfirmed)
    lines = [aligned(rows), f"Kept {gold.frame.height:,} of {total:,} rows."]
    for why, left_out in (("scorers differ", gold.disputed), ("no second score", gold.unconfirmed)):
        if left_out:
            first = ", ".join(map(str, left_out[:_MOST_ROWS]))
            more = ", ..." * (len(left_out) > _MOST_ROWS)
            lines.append(f"Left out, {why}: {len(left_out):,} (row {first}{more}).")
    return "\n".join(lines)
