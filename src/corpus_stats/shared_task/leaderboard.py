"""The leaderboard page: who is ahead, who is tied, and who fails where a shortcut misleads."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import altair as alt
import polars as pl

from corpus_stats.report import style
from corpus_stats.report.blocks import Block, Columns, Figure, Grid, Page, Section, Text
from corpus_stats.schema import FEW_PAIRS
from corpus_stats.shared_task import bootstrap
from corpus_stats.shared_task.entries import Entry
from corpus_stats.shared_task.scoring import Scoring, evaluate
from corpus_stats.shared_task.submission import Declaration, read_declaration
from corpus_stats.shared_task.summaries import FORMATS, estimate

_TITLES = {"accuracy": ("Entailment", "Accuracy"), "pearson": ("Semantics", "Pearson's r")}
#: Each shortcut's column, and what its counterexamples are.
_SHORTCUTS = {
    "high_overlap": ("Overlap", "contradictions whose two texts share most of their words"),
    "negation": ("Negation", "pairs with a negation that do not contradict"),
    "antonym": ("Antonym", "pairs with antonyms that do not contradict"),
}
_PROPRIETARY = " †"
_SILENT = Declaration("", "", "", "", None)


def leaderboard_page(gold: str | Path, sources: Sequence[Path], workspace: Path | None) -> Page:
    scoring = evaluate(gold, sources, workspace)
    declared = {entry.name: _declaration(entry) for entry in scoring.entries}
    names = {name: name + _PROPRIETARY * said.proprietary for name, said in declared.items()}
    count = len(declared)
    return Page(
        "Similarity leaderboard",
        f"{count} method{'s' * (count > 1)} on the {scoring.entries[0].predictions.height:,} "
        f"pairs of {Path(gold).name}.",
        [
            *(Section(_TITLES[m][0], _board(scoring, m, names)) for m in _TITLES),
            Section("By language pair", _by_language(scoring.scores, names)),
            Section("Methods", [_methods(declared, names)]),
            Section("How to read this", _notes()),
        ],
    )


def _declaration(entry: Entry) -> Declaration:
    return read_declaration(entry.folder) if entry.folder else _SILENT


def _board(scoring: Scoring, measure: str, names: dict[str, str]) -> list[Block]:
    entered = scoring.scores.filter(pl.col(f"n_{measure}") > 0)
    if entered.is_empty():
        return []
    entered = entered.sort(-pl.col(measure), "model", nulls_last=True)
    ranks = bootstrap.ranks(scoring.resamples[measure])
    taken = list(ranks.values())
    rows = []
    for row in entered.iter_rows(named=True):
        rank = ranks.get(row["model"])
        rows.append(
            {
                "Rank": "unranked" if rank is None else f"{rank}{'=' * (taken.count(rank) > 1)}",
                "Method": names[row["model"]],
                f"{_TITLES[measure][1]} (95% interval)": estimate(row, measure),
                **_counterexamples(scoring.counterexamples, row["model"]),
            }
        )
    caption = "An equals sign marks a tie."
    if _PROPRIETARY in "".join(names[model] for model in entered["model"]):
        caption += f"{_PROPRIETARY} marks a method that used proprietary data."
    if scoring.counterexamples.height:
        caption += " The other columns give entailment accuracy where a shortcut misleads."
    blocks: list[Block] = [Grid("", pl.DataFrame(rows, infer_schema_length=None), caption)]
    if measure == "accuracy" and scoring.counterexamples.is_empty():
        why = "they need gold contradictions, and pairs in English or at least in one language"
        blocks.append(Text(f"The shortcuts' counterexamples are unavailable: {why}.", "note"))
    if measure == "pearson" and scoring.overlap_pearson is not None:
        reached = format(scoring.overlap_pearson, FORMATS[measure])
        blocks.append(Text(f"Counting shared words alone reaches r = {reached}.", "note"))
    if ranks:
        points = entered.drop_nulls(measure).with_columns(pl.col("model").replace(names))
        blocks.append(Columns([_intervals(points, measure)]))
    return blocks


def _counterexamples(counts: pl.DataFrame, model: str) -> dict[str, str]:
    cells = {}
    for cue, (title, _) in _SHORTCUTS.items() if counts.height else ():
        own = counts.filter(model=model, cue=cue)
        cell = "not scored" if cue in counts["cue"] else "unavailable"
        for n, k in own.select("n", "k").iter_rows():
            share = f"{k / n:.1%}" if n >= FEW_PAIRS else "too few pairs"
            cell = f"{share} ({k:,} of {n:,})" if n else "none in the data"
        cells[f"{title} counterexamples"] = cell
    return cells


def _intervals(points: pl.DataFrame, measure: str) -> Figure:
    title = _TITLES[measure][1]
    axis = (
        style.percent_axis(title) if measure == "accuracy" else alt.Axis(title=title, tickCount=5)
    )
    frame = points.select("model", value=measure, low=f"{measure}_low", high=f"{measure}_high")
    tip = alt.Tooltip("value:Q", title=title, format=FORMATS[measure])
    base = style.chart(frame).encode(y=alt.Y("model:N", sort=None, title=None))
    scale = alt.Scale(zero=False, padding=10)
    line = base.mark_rule(color=style.INK).encode(
        x=alt.X("low:Q", axis=axis, scale=scale), x2="high:Q"
    )
    dot = base.mark_circle(color=style.INK, size=60, opacity=1).encode(
        x="value:Q", tooltip=[alt.Tooltip("model:N", title="Method"), tip]
    )
    chart = (line + dot).properties(width="container", height=22 * frame.height + 45)
    return Figure(f"{title}, with 95% intervals", chart)


def _by_language(scores: pl.DataFrame, names: dict[str, str]) -> list[Block]:
    rows: list[dict[str, Any]] = [
        {
            "Languages": part["language_pair"],
            "Method": names[model],
            "Pairs": part["n"],
            **{title: estimate(part, measure) for measure, (_, title) in _TITLES.items()},
        }
        for model, parts in scores.select("model", "by_language_pair").iter_rows()
        for part in parts
        if len(parts) > 1
    ]
    rows.sort(key=lambda row: row["Languages"])
    return [Grid("", pl.DataFrame(rows), searchable=len(rows) > 20)]


def _methods(declared: dict[str, Declaration], names: dict[str, str]) -> Grid:
    rows = [
        {
            "Method": names[name],
            "Author": said.author or "not declared",
            "Affiliation": said.affiliation or "not declared",
            "Auxiliary data": (
                "not declared" if said.auxiliary is None else "; ".join(said.auxiliary) or "none"
            ),
            "Proprietary data": None if said.auxiliary is None else said.proprietary,
        }
        for name, said in declared.items()
    ]
    frame = pl.DataFrame(rows, infer_schema_length=None)
    return Grid("", frame, "As each method's README declares.", missing="not declared")


def _notes() -> list[Block]:
    kinds = "; ".join(f"for {title.lower()}, {what}" for title, what in _SHORTCUTS.values())
    return [
        Text(
            f"Intervals hold the middle 95% of {bootstrap.RESAMPLES:,} resamples of the pairs. "
            "A method's rank is one more than the number of methods ahead of it, and one is ahead "
            "only if the 95% interval of its lead, over the same resamples, is above zero. "
            "So two methods can be told apart even where their own intervals overlap. "
            f"The intervals are not corrected for the number of comparisons. {bootstrap.TOO_FEW}"
        ),
        Text(
            f"A shortcut's counterexamples are the pairs on which it misleads: {kinds}. A method "
            "that only counts shared words can score well overall, but fails on the first kind. "
            "Overlap is measured within one language, and the other two in English."
        ),
    ]
