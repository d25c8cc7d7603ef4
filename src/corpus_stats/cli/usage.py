"""How a command declares its arguments and flags, and the flags that several commands share."""

import re
from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any

from typer import Argument, Option

Command = Callable[..., None]
_ENTRY = re.compile(r"^ {4}(\S+)(?: (\S+?)(\.\.\.)?)?  +(.+(?:\n {5,}.+)*)", re.MULTILINE)
_NUMBERS = {"N": int, "X": float, "K": float, "SHARE": float, "SECONDS": float}


def usage(text: str) -> Callable[[Command], Command]:
    """Declare what a command takes as its help shows it: `--flag VALUE`, two spaces, the help.

    `VALUE...` is repeatable. Arguments fill the command's first parameters. A flag that is not one
    of its parameters goes to `**options`, and only if typed, so that the defaults are the API's.
    """

    def decorate(command: Command) -> Command:
        own, found = signature(command).parameters, {}
        arguments = iter(own)
        for head, value, repeatable, words in _ENTRY.findall(text):
            help, one = " ".join(words.split()), _NUMBERS.get(value, str) if value else bool
            if head.startswith("--"):
                name = head[2:].replace("-", "_")
                info = Option(head, metavar=value or None, help=help, show_default=False)
            else:
                name, info = next(arguments), Argument(metavar=head, help=help)
            kind: Any = list[one] if repeatable else one  # type: ignore[valid-type]
            kind, default = (
                (own[name].annotation, own[name].default) if name in own else (kind, None)
            )
            typed = Annotated[kind, info]
            found[name] = Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=typed)

        @wraps(command)
        def run(**given: Any) -> None:
            command(**{name: value for name, value in given.items() if value not in (None, [])})

        run.__signature__ = signature(command).replace(parameters=[*found.values()])  # type: ignore[attr-defined]
        run.__annotations__ = {name: parameter.annotation for name, parameter in found.items()}
        return run

    return decorate


CORPUS = "\n    CORPUS  The name of a corpus that `run` has audited."
WORKSPACE = """
    --workspace DIR  Where results are cached. Default: $CORPUS_STATS_WORKSPACE, else
                     .corpus-stats"""
FOLDERS = f"""{WORKSPACE}
    --reports DIR  Where reports go. Default: $CORPUS_STATS_REPORTS, else reports"""
PAGE = f"\n    --open  Open the report in a browser.{FOLDERS}"
FILE = """
    --label-names A,B,C    The names of the integer labels 0, 1, 2.
    --id-column COLUMN     The column of pair ids.
    --encoding NAME        The file's encoding, such as cp1252, if misdetected.
    --separator CHAR       The field separator, such as ';' or tab.
    --quoting csv|none     Whether quotation marks enclose fields.
    --header yes|no|LINE   Whether there is a header, or its line number.
    --sheet NAME           The sheet of an xlsx file to read.
    --select SQL           A DuckDB query over the file's records, as the table source. Its result
                           is read in their place."""
ANSWER_FORM = "\n    --answer-form FORM  How answers name options: letter, from-0, from-1 or text."
READING = f"""
    --premise-column COLUMN     The column of first sentences. Give any COLUMN by its name, its
                                position from 1, or a dotted path such as texts.0.
    --hypothesis-column COLUMN  The column of second sentences.
    --text-column COLUMN        The column of texts, where a row has only one.
    --question-column COLUMN    The column of items' questions.
    --options-column COLUMN...  The column that lists an item's options. Repeat it if each option
                                has a column.
    --answer-column COLUMN...   The one column of items' right answers.
    --answer-form FORM          How answers name options: letter, from-0, from-1, text or label;
                                between two, also 1-is-first, negative-is-first or
                                positive-is-first.
    --labels FILE...            A file with a label or answer a line. Repeat it for each data file.
    --minus-one label|unlabelled  What -1 means beside the labels 0 and 1.
    --all-responses             Count every response of a nested Argilla export as submitted.
    --label-column COLUMN       The column of labels.
    --score-column COLUMN       The column of similarity scores.
    --split-column COLUMN       The column of split names.{FILE}
    --skip-bad-rows             Leave out broken rows, and say which."""
VECTORS = """
    --vectors FILE|NAME  Word vectors: a GloVe text file or a spaCy pipeline. Default: those that
                         the model was trained with, or en_core_web_lg for a new one."""
PROMPT = """
    --prompt FILE  A language model's prompt, with {premise} and {hypothesis}, {text}, or {question}
                   and {options} in it. Each kind of corpus has a default."""
