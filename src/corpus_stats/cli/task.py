"""`task`: run the AQuA similarity shared task, as its organiser or as an entrant."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from corpus_stats.cli.options import Open, Reports, Workspace
from corpus_stats.cli.score import Gold

command = Typer(
    help="Organise or enter the AQuA similarity shared task.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

Data = Annotated[
    str, Argument(metavar="DATA", help="A file of pairs, or a corpus's name in the workspace.")
]
Method = Annotated[
    Path, Argument(metavar="FOLDER", help="The method's folder, inside the task's folder.")
]
Language = Annotated[
    str, Option(metavar="CODE", help="The language of rows that have no LanguagePair.")
]


@command.command()
def sheets(
    data: Data,
    output: Annotated[
        list[Path], Option(metavar="FILE", help="An .xlsx to write. Repeat it for each scorer.")
    ],
    language: Language = "eng",
    workspace: Workspace = None,
) -> None:
    """Write blank score sheets. They include the rubrics, and leave out the source columns.

    Example: corpus-stats task sheets master.csv --output first.xlsx --output second.xlsx
    """
    from corpus_stats.corpora.protocol import to_protocol
    from corpus_stats.shared_task.passages import read_passages
    from corpus_stats.shared_task.sheets import write_sheets

    pairs = to_protocol(read_passages(data, workspace), language, sources=False, scores=False)
    write_sheets(pairs, output)
    print(f"Wrote {pairs.height:,} pairs to {', '.join(map(str, output))}")


@command.command()
def gold(
    filled: Annotated[
        list[Path], Argument(metavar="SHEET...", help="A filled-in sheet from each scorer.")
    ],
    output: Annotated[Path, Option(metavar="FILE", help="Its suffix sets the format.")],
    master: Annotated[
        str | None,
        Option(
            metavar="DATA",
            help="The file that the sheets were made from. It supplies the row order and sources.",
        ),
    ] = None,
    tolerance: Annotated[
        float,
        Option(
            metavar="X", min=0, max=5, help="How far apart the scorers' semantic scores may be."
        ),
    ] = 0,
    workspace: Workspace = None,
) -> None:
    """Keep the rows on which the scorers agree. Also reports their agreement.

    Example: corpus-stats task gold first.xlsx second.xlsx --master master.csv --output gold.csv
    """
    from corpus_stats.formats.writing import write_table
    from corpus_stats.pipeline.outputs import guarded
    from corpus_stats.settings.folders import workspace_folder
    from corpus_stats.shared_task.gold import build_gold
    from corpus_stats.shared_task.passages import read_passages
    from corpus_stats.shared_task.summaries import agreement_lines

    with guarded(output, workspace_folder(workspace), [*filled, master]):
        built = build_gold(filled, read_passages(master, workspace) if master else None, tolerance)
        write_table(built.frame, output)
    print(agreement_lines(built))
    print(f"Wrote {output}")


@command.command()
def leaderboard(
    gold: Gold,
    submissions: Annotated[
        list[Path],
        Argument(
            metavar="SUBMISSION...",
            help="The task's folder, methods' folders, or predictions files.",
        ),
    ],
    name: Annotated[
        str, Option("--name", metavar="NAME", help="The page is NAME.html.")
    ] = "leaderboard",
    open_: Open = False,
    reports: Reports = None,
    workspace: Workspace = None,
) -> None:
    """Write a page that ranks the submissions. It shows intervals, ties and counterexamples.

    Example: corpus-stats task leaderboard gold.csv similarity
    """
    from corpus_stats.report.page import write_page
    from corpus_stats.shared_task.leaderboard import leaderboard_page

    path = _page_path(name, reports)
    write_page(leaderboard_page(gold, submissions, workspace), path)
    _announce(path, open_)


@command.command()
def scaffold(folder: Method, workspace: Workspace = None) -> None:
    """Start a method's folder. It is added to the list of methods in the task's README.

    Example: corpus-stats task scaffold similarity/my-method
    """
    from corpus_stats.shared_task import submission

    written = submission.scaffold(folder)
    print("\n".join(f"Wrote {path}" for path in written) or f"{folder} is set up already.")


@command.command()
def check(
    folder: Method,
    data: Annotated[
        str | None,
        Option("--data", metavar="DATA", help="The evaluation data, to check the number of lines."),
    ] = None,
    workspace: Workspace = None,
) -> None:
    """List a submission's faults. Checks its layout, README, Dockerfile and predictions.

    Example: corpus-stats task check similarity/my-method --data public.csv
    """
    from corpus_stats.messages import log
    from corpus_stats.shared_task import submission
    from corpus_stats.shared_task.passages import read_passages

    declared = submission.check(folder, read_passages(data, workspace).height if data else None)
    if not data:
        log.warning("The number of predictions is unchecked. Pass --data with the evaluation data.")
    marked = " It will be marked as using proprietary data." if declared.proprietary else ""
    print(f"{folder}, by {declared.author} ({declared.affiliation}), is ready to submit.{marked}")


@command.command()
def review(
    data: Data,
    predictions: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Rank the passages by these predictions. Default: by the data's own scores, or "
            "else by how their words differ.",
        ),
    ] = None,
    limit: Annotated[
        int, Option(metavar="N", min=1, help="How many passages to list at a time.")
    ] = 500,
    language: Language = "eng",
    name: Annotated[
        str, Option("--name", metavar="NAME", help="The page is NAME.html.")
    ] = "review",
    open_: Open = False,
    reports: Reports = None,
    workspace: Workspace = None,
) -> None:
    """Write a page for a translation consultant. The most suspect passages come first.

    Example: corpus-stats task review draft.csv --predictions out/predictions.txt --open
    """
    from corpus_stats.report.page import write_page
    from corpus_stats.shared_task.passages import read_passages
    from corpus_stats.shared_task.predictions import read_predictions
    from corpus_stats.shared_task.review import review_page

    path, passages = _page_path(name, reports), read_passages(data, workspace)
    scores = read_predictions(predictions, passages.height) if predictions else None
    write_page(review_page(passages, scores, Path(data).name, language, limit), path)
    _announce(path, open_)


def _page_path(name: str, reports: Path | None) -> Path:
    from corpus_stats.settings.base import Name, Settings, checked
    from corpus_stats.settings.folders import reports_folder

    class Named(Settings):
        name: Name

    checked(Named, {"name": name})
    return reports_folder(reports) / f"{name}.html"


def _announce(path: Path, open_: bool) -> None:
    print(f"Wrote {path}")
    if open_:
        import webbrowser

        webbrowser.open(path.as_uri())
