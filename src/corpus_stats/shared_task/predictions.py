"""The protocol's predictions file: `entailment, semantics` on a line for each pair."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from corpus_stats.corpora import protocol
from corpus_stats.errors import BadRowError, CorpusStatsError
from corpus_stats.formats.table import Table, read_table
from corpus_stats.messages import log
from corpus_stats.settings.reading import Dialect
from corpus_stats.shared_task.cells import read_scores
from corpus_stats.workspace.files import write_text

#: Its name in a method's folder, and in the container's /out.
FILE_NAME = "predictions.txt"
_FORM = 'Write each line like "-1, 4", or as "-1," or ", 4" throughout.'


def read_predictions(path: Path, rows: int | None) -> pl.DataFrame:
    """`entailment` and `semantics`, either of them null throughout. There must be `rows` rows."""
    table = _two_columns(path)
    scores = read_scores(table, "entailment", "semantics")
    for column in scores:
        if 0 < column.null_count() < len(column):
            mostly_blank = column.null_count() > column.count()
            odd = (column.is_not_null() if mostly_blank else column.is_null()).arg_true()[0]
            raise table.error(
                odd,
                f"{column.name} is {'filled' if mostly_blank else 'blank'} here, but not on "
                f"{max(column.null_count(), column.count()):,} of the {len(column):,} lines. "
                "Fill it on every line, or on none.",
            )
    if rows is not None and scores.height != rows:
        raise _wrong_length(table, rows)
    return scores


def _two_columns(path: Path) -> Table:
    try:
        table = read_table(path, Dialect(header="no"))
        if table.how.get("separator") == "space":  # It would read "0, 3,5" as two decimals.
            table = read_table(path, Dialect(header="no", separator=","))
    except BadRowError as error:  # Its advice names flags that these commands do not have.
        raise CorpusStatsError(f"{error.fault}. {_FORM}") from None
    for warning in table.warnings:
        log.warning("%s", warning)
    frame, lines = table.frame, table.lines
    while frame.width > 2 and (frame[:, -1].str.strip_chars() == "").all():
        frame = frame[:, :-1]
    if frame.width != 2:
        fields = f"{frame.width} field{'s' * (frame.width > 1)}"
        raise table.error(0, f"it has {fields}, not 2. {_FORM}")
    names = ["entailment", "semantics"]
    if header := _header(frame.columns):
        names = header
    elif header := _header(list(frame.row(0))):
        names, frame, lines = header, frame[1:], lines[1:]
    if frame.is_empty():
        raise CorpusStatsError(f"{table.name} holds no predictions. {_FORM}")
    return replace(
        table, frame=frame.rename(dict(zip(frame.columns, names, strict=True))), lines=lines
    )


def _header(cells: list[str]) -> list[str] | None:
    """The protocol has no header, but one that names the two columns leaves no doubt."""
    plain = (protocol.plain_name(cell).removesuffix("score").removesuffix("s") for cell in cells)
    names = ["semantics" if name == "semantic" else name for name in plain]
    return names if sorted(names) == ["entailment", "semantics"] else None


def _wrong_length(table: Table, rows: int) -> CorpusStatsError:
    found = table.frame.height
    counts = f"has {found:,} predictions for {rows:,} pairs. Give one line for each pair, in order."
    if found > rows:
        return table.error(rows, f"the pairs end before this line. The file {counts}")
    if blank := set(range(1, table.lines[-1])).difference(table.lines):
        # Line 1 comes last, as it may be a header.
        where = f"{table.name}, {table.unit} {min(blank - {1} or blank)}"
        return CorpusStatsError(f"{where}: it holds no prediction. The file {counts}")
    return table.error(found - 1, f"the file ends here, and {counts}")


def write_predictions(outputs: pl.DataFrame, path: Path) -> None:
    """Write a model's `predicted` and `predicted_score`, whichever it gives."""
    blank = pl.Series([None] * outputs.height)
    entailment = protocol.entailment_scores(outputs.get_column("predicted", default=blank))
    semantics = protocol.semantic_scores(outputs.get_column("predicted_score", default=blank))
    lines = (
        f"{'' if label is None else label},{'' if score is None else f' {round(score, 4):g}'}\n"
        for label, score in zip(entailment, semantics, strict=True)
    )
    write_text(path, "".join(lines))
