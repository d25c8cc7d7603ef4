"""Flags that several commands share."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Option

Workspace = Annotated[
    Path | None,
    Option(
        metavar="DIR",
        help="Where results are cached. Default: $CORPUS_STATS_WORKSPACE, else .corpus-stats",
    ),
]
Reports = Annotated[
    Path | None,
    Option(metavar="DIR", help="Where reports go. Default: $CORPUS_STATS_REPORTS, else reports"),
]
Open = Annotated[bool, Option("--open", help="Open the report in a browser.")]
LabelNames = Annotated[
    str | None, Option(metavar="A,B,C", help="The names of the integer labels 0, 1, 2.")
]
IdColumn = Annotated[str | None, Option(metavar="COLUMN", help="The column of pair ids.")]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="The file's encoding, such as cp1252, if misdetected.")
]
Separator = Annotated[
    str | None, Option(metavar="CHAR", help="The field separator, such as ';' or tab.")
]
Quoting = Annotated[
    str | None, Option(metavar="csv|none", help="Whether quotation marks enclose fields.")
]
Header = Annotated[
    str | None, Option(metavar="yes|no|LINE", help="Whether there is a header, or its line number.")
]
AnswerForm = Annotated[
    str | None,
    Option(metavar="FORM", help="How answers name options: letter, from-0, from-1 or text."),
]
Sheet = Annotated[str | None, Option(metavar="NAME", help="The sheet of an xlsx file to read.")]


def column(what: str) -> Any:
    return Option(metavar="COLUMN", help=f"The column of {what}: its name, or its position from 1.")


#: A flag for each field of `settings.reading.Reading`, but `split`, which commands use in two ways.
_READING: dict[str, Any] = {
    "label_names": LabelNames,
    "premise_column": Annotated[str | None, column("first sentences, or of questions")],
    "hypothesis_column": Annotated[str | None, column("second sentences")],
    "text_column": Annotated[str | None, column("texts, where a row has only one")],
    "options_column": Annotated[
        list[str] | None,
        Option(
            metavar="COLUMN",
            help="The column that lists an item's options. Repeat it if each option has a column.",
        ),
    ],
    "answer_column": Annotated[str | None, column("items' right answers")],
    "answer_form": AnswerForm,
    "label_column": Annotated[str | None, column("labels")],
    "score_column": Annotated[str | None, column("similarity scores")],
    "id_column": Annotated[str | None, column("pair ids")],
    "split_column": Annotated[str | None, column("split names")],
    "encoding": Encoding,
    "separator": Separator,
    "quoting": Quoting,
    "header": Header,
    "sheet": Sheet,
    "skip_bad_rows": Annotated[
        bool | None, Option("--skip-bad-rows", help="Leave out broken rows, and say which.")
    ],
}
#: The reading flags that were given, by their names in `Reading`.
ReadingFlags = dict[str, Any] | None


def with_reading_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Put the reading flags in the place of a command's parameter `reading`, which gets them.

    A flag that the command declares itself, such as `predict`'s --label-names, stays its own.
    """
    own = signature(command).parameters
    flags = [
        Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, default=None, annotation=kind)
        for name, kind in _READING.items()
        if name not in own
    ]

    @wraps(command)
    def run(**given: Any) -> None:
        values = {flag.name: given.pop(flag.name) for flag in flags}
        command(**given, reading={key: value for key, value in values.items() if value is not None})

    parameters = [p for name in own for p in (flags if name == "reading" else [own[name]])]
    run.__signature__ = signature(command).replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
