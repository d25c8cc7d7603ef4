"""Parquet and Arrow files, with their types and the label names in their metadata."""

import io
import json
from collections.abc import Sequence
from typing import Any

from corpus_stats.formats.editing.copy import Copy, NotEditableError, with_cell


def _table(copy: Copy) -> Any:
    import pyarrow as pa
    import pyarrow.parquet

    data = copy.data
    if copy.how["format"] == "Parquet":
        table = pyarrow.parquet.read_table(pa.BufferReader(data))
    else:
        opener = pa.ipc.open_file if data.startswith(b"ARROW1") else pa.ipc.open_stream
        table = opener(pa.BufferReader(data)).read_all()
    changed = {name for cells in copy.cells.values() for name in cells}
    for at, field in enumerate(table.schema):
        own = {n for n in changed if n == field.name or n.startswith(f"{field.name}.")}
        if own := own - ({*table.column_names} - {field.name}):
            values = table.column(at).to_pylist()
            for row, cells in copy.cells.items():
                for name in own & cells.keys():
                    text = cells[name].text
                    value = json.loads(text or "null") if cells[name].literal else text
                    values[row] = with_cell({field.name: values[row]}, name, value)[field.name]
            table = table.set_column(at, field, pa.array(values, field.type))
    if len(copy.kept) < len(table):
        table = table.take(pa.array(copy.kept, pa.int64()))
    for added in copy.added:
        table = table.append_column(added.name, added.to_arrow())
    return table


def edited(copies: Sequence[Copy]) -> bytes:
    import pyarrow as pa
    import pyarrow.parquet

    # Files that name their labels in different ways cannot share a column of numbers.
    forms = {(copy.how["format"], copy.how.get("labels")) for copy in copies}
    if len(forms) > 1 or copies[0].how["format"] not in ("Parquet", "Arrow"):
        raise NotEditableError
    try:
        table, out = pa.concat_tables(map(_table, copies)), io.BytesIO()
    except pa.ArrowException:
        raise NotEditableError from None
    if copies[0].how["format"] == "Parquet":
        pyarrow.parquet.write_table(table, out)
    else:
        is_file = copies[0].source.head().startswith(b"ARROW1")
        with (pa.ipc.new_file if is_file else pa.ipc.new_stream)(out, table.schema) as writer:
            writer.write_table(table)
    return out.getvalue()
