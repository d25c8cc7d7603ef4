"""`score`: score shared-task predictions against a gold file."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from corpus_stats.cli.options import Workspace

Gold = Annotated[
    str, Argument(metavar="GOLD", help="The gold file, or a corpus's name in the workspace.")
]


class Format(StrEnum):
    table = "table"
    json = "json"


def command(
    gold: Gold,
    predictions: Annotated[
        list[Path],
        Argument(
            metavar="PREDICTIONS...",
            help="Files with `entailment, semantics` on each line, or methods' folders.",
        ),
    ],
    format_: Annotated[Format, Option("--format", help="How to print the scores.")] = Format.table,
    workspace: Workspace = None,
) -> None:
    """Score shared-task predictions against the gold file.

    It gives accuracy and Pearson correlation, overall and by language pair, with 95% intervals.

    Example: corpus-stats score gold.csv predictions.txt --format json
    """
    from corpus_stats.shared_task.scoring import score
    from corpus_stats.shared_task.summaries import score_lines

    scores = score(gold, *predictions, workspace=workspace)
    if format_ is Format.json:
        print(json.dumps(scores.to_dicts(), indent=2, ensure_ascii=False, allow_nan=False))
    else:
        print(score_lines(scores))
