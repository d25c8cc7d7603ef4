"""Flags that several commands share."""

from pathlib import Path
from typing import Annotated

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
    Option(metavar="DIR", help="Where HTML goes. Default: $CORPUS_STATS_REPORTS, else reports"),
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
    str | None, Option(metavar="yes|no|LINE", help="Whether there is a header, or its line.")
]
Sheet = Annotated[str | None, Option(metavar="NAME", help="The sheet of an xlsx file to read.")]
