"""The commands that run the AQuA similarity shared task, for its organiser and its entrants."""

import json
from typing import Any, Literal

from typer import Typer

from corpus_stats import api
from corpus_stats.cli.printing import show_report
from corpus_stats.cli.usage import PAGE, WORKSPACE, usage
from corpus_stats.messages import log

task = Typer(
    name="task", help="Organise or enter the AQuA similarity shared task.", no_args_is_help=True
)

_GOLD = "\n    GOLD  The gold file, or a corpus's name in the workspace."
_DATA = """
    DATA             A file of pairs, or a corpus's name in the workspace.
    --language CODE  The language of rows that have no LanguagePair. Default: eng"""
_METHOD = "\n    FOLDER  The method's folder, inside the task's folder."


@usage(f"""{_GOLD}
    PREDICTIONS          Files with `entailment, semantics` on each line, or methods' folders.
    --format table|json  How to print the scores. Default: table{WORKSPACE}""")
def score(
    gold: str, files: list[str], format: Literal["table", "json"] = "table", **options: Any
) -> None:
    """Score shared-task predictions against the gold file.

    It gives accuracy and Pearson correlation, overall and by language pair, with 95% intervals.

    Example: corpus-stats score gold.csv predictions.txt --format json
    """
    scores = api.score(gold, *files, **options)
    if format == "json":
        print(json.dumps(scores.to_dicts(), indent=2, ensure_ascii=False, allow_nan=False))
    else:
        print(api.task.score_lines(scores))


@task.command()
@usage(f"""{_DATA}
    --output FILE...  An .xlsx to write. Repeat it for each scorer.{WORKSPACE}""")
def sheets(data: str, output: list[str], **options: Any) -> None:
    """Write blank score sheets. They include the rubrics, and leave out the source columns.

    Example: corpus-stats task sheets master.csv --output first.xlsx --output second.xlsx
    """
    print(f"Wrote {len(api.task.sheets(data, output, **options)):,} pairs to {', '.join(output)}")


@task.command()
@usage(f"""
    SHEET          A filled-in sheet from each scorer.
    --output FILE  Its suffix sets the format.
    --master DATA  The file that the sheets were made from. It supplies the row order and sources.
    --tolerance X  How far apart the scorers' semantic scores may be. Default: 0{WORKSPACE}""")
def gold(filled: list[str], output: str, **options: Any) -> None:
    """Keep the rows on which the scorers agree. Also reports their agreement.

    Example: corpus-stats task gold first.xlsx second.xlsx --master master.csv --output gold.csv
    """
    print(api.task.agreement_lines(api.task.gold(*filled, output=output, **options)))
    print(f"Wrote {output}")


@task.command()
@usage(f"""{_GOLD}
    SUBMISSION     The task's folder, methods' folders, or predictions files.
    --name NAME    The page is NAME.html. Default: leaderboard{PAGE}""")
def leaderboard(gold: str, submissions: list[str], open: bool = False, **options: Any) -> None:
    """Write a page that ranks the submissions. It shows intervals, ties and counterexamples.

    Example: corpus-stats task leaderboard gold.csv similarity
    """
    show_report(api.task.leaderboard(gold, *submissions, **options), open, "Wrote")


@task.command()
@usage(_METHOD + WORKSPACE)
def scaffold(folder: str, **_: Any) -> None:
    """Start a method's folder. It is added to the list of methods in the task's README.

    Example: corpus-stats task scaffold similarity/my-method
    """
    written = api.task.scaffold(folder)
    print("\n".join(f"Wrote {path}" for path in written) or f"{folder} is set up already.")


@task.command()
@usage(f"""{_METHOD}
    --data DATA  The evaluation data, to check the number of lines.{WORKSPACE}""")
def check(folder: str, **options: Any) -> None:
    """List a submission's faults. Checks its layout, README, Dockerfile and predictions.

    Example: corpus-stats task check similarity/my-method --data public.csv
    """
    declared = api.task.check(folder, **options)
    if not options.get("data"):
        log.warning("The number of predictions is unchecked. Pass --data with the evaluation data.")
    marked = " It will be marked as using proprietary data." if declared.proprietary else ""
    print(f"{folder}, by {declared.author} ({declared.affiliation}), is ready to submit.{marked}")


@task.command()
@usage(f"""{_DATA}
    --predictions FILE  Rank the passages by these predictions. Default: by the data's own scores,
                        or else by how their words differ.
    --limit N           How many passages to list at a time. Default: 500
    --name NAME         The page is NAME.html. Default: review{PAGE}""")
def review(data: str, open: bool = False, **options: Any) -> None:
    """Write a page for a translation consultant. The most suspect passages come first.

    Example: corpus-stats task review draft.csv --predictions out/predictions.txt --open
    """
    show_report(api.task.review(data, **options), open, "Wrote")
