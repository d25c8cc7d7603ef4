"""The AQuA similarity shared task, for its organiser and its entrants.

`data`, `gold` and `master` are each a file of pairs, or the name of a corpus in the workspace.
"""

from pathlib import Path

import polars as pl

from corpus_stats.corpora.protocol import to_protocol
from corpus_stats.errors import require_range
from corpus_stats.formats.writing import write_table
from corpus_stats.pipeline.opening import workspace_at
from corpus_stats.pipeline.outputs import guarded
from corpus_stats.report.page import write_page
from corpus_stats.settings.base import Named, checked, source_names
from corpus_stats.settings.folders import Location, reports_folder
from corpus_stats.settings.options import Sources
from corpus_stats.shared_task import submission
from corpus_stats.shared_task.gold import Gold, build_gold
from corpus_stats.shared_task.passages import read_passages
from corpus_stats.shared_task.predictions import read_predictions
from corpus_stats.shared_task.review import review_page
from corpus_stats.shared_task.scoring import evaluate
from corpus_stats.shared_task.sheets import write_sheets
from corpus_stats.shared_task.summaries import agreement_lines as agreement_lines
from corpus_stats.shared_task.summaries import score_lines as score_lines


def score(gold: str | Path, *predictions: str | Path, workspace: Location = None) -> pl.DataFrame:
    """A row of scores for each predictions file or method's folder. What is undefined is null."""
    return evaluate(gold, predictions, workspace).scores


def sheets(
    data: str | Path, output: Sources, *, language: str = "eng", workspace: Location = None
) -> pl.DataFrame:
    """Write a blank score sheet to each `output`, and give its rows."""
    pairs = to_protocol(read_passages(data, workspace), language, sources=False, scores=False)
    write_sheets(pairs, [Path(name) for name in source_names(output)])
    return pairs


def gold(
    *filled: str | Path,
    output: str | Path,
    master: Location = None,
    tolerance: float = 0,
    workspace: Location = None,
) -> Gold:
    """Write the rows on which the scorers' sheets agree. The result has `frame` and `agreement`."""
    require_range("tolerance", tolerance, 0, 5)
    with guarded(output, workspace_at(workspace), [*filled, master]):
        rows = read_passages(master, workspace) if master else None
        built = build_gold([Path(sheet) for sheet in filled], rows, tolerance)
        write_table(built.frame, Path(output))
    return built


def leaderboard(
    gold: str | Path,
    *submissions: str | Path,
    name: str = "leaderboard",
    workspace: Location = None,
    reports: Location = None,
) -> Path:
    """Write a page that ranks the task's folder, methods' folders, or predictions files."""
    from corpus_stats.shared_task.leaderboard import leaderboard_page  # It loads Altair.

    path, entries = _page(name, reports), [Path(entry) for entry in submissions]
    write_page(leaderboard_page(gold, entries, workspace_at(workspace)), path)
    return path


def scaffold(folder: str | Path) -> list[Path]:
    """Start a method's folder, and give the files that were written."""
    return submission.scaffold(Path(folder))


def check(
    folder: str | Path, *, data: Location = None, workspace: Location = None
) -> submission.Declaration:
    """Raise with every fault of a submission, or give what its README declares."""
    return submission.check(Path(folder), read_passages(data, workspace).height if data else None)


def review(
    data: str | Path,
    *,
    predictions: Location = None,
    limit: int = 500,
    language: str = "eng",
    name: str = "review",
    workspace: Location = None,
    reports: Location = None,
) -> Path:
    """Write a page for a translation consultant, with the most suspect passages first."""
    require_range("limit", limit, 1)
    path, passages = _page(name, reports), read_passages(data, workspace)
    scores = read_predictions(Path(predictions), passages.height) if predictions else None
    write_page(review_page(passages, scores, Path(data).name, language, limit), path)
    return path


def _page(name: str, reports: Location) -> Path:
    return reports_folder(reports) / f"{checked(Named, {'name': name}).name}.html"
