"""A file's records as the DuckDB table `source`, with typed columns and nested objects."""

import json
from typing import Any

import polars as pl

from corpus_stats.formats import columns
from corpus_stats.formats.stream import Batch, Batches
from corpus_stats.workspace.database import Connection

#: Neither matches 007 or a number too long to hold exactly, which are codes.
_WHOLE = r"^(0|-?[1-9][0-9]{0,17})$"
_DECIMAL = r"^-?((0|[1-9][0-9]{0,14})(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,2})?$"
_Tree = dict[str, "str | _Tree"]


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def create(connection: Connection, batches: Batches) -> None:
    places: dict[str, str] = {}
    parts = [_cells(batch, places) for batch in batches]
    cells = pl.concat(parts, how="diagonal")
    connection.register("cells", cells.to_arrow())
    typed = {name: _typed(connection, cells, name, place) for name, place in places.items()}
    # An object that is null in some records is also a column of nulls.
    parents = {name.rpartition(".")[0] for name in places}
    kept = {n: sql for n, sql in typed.items() if n not in parents or cells[places[n]].count()}
    chosen = (f"{_packed(part)} AS {quoted(name)}" for name, part in _nested(kept).items())
    connection.execute(f"CREATE TABLE source AS SELECT {', '.join(chosen)} FROM cells")
    connection.unregister("cells")


def _cells(batch: Batch, places: dict[str, str]) -> pl.DataFrame:
    """Each column under a plain name, and beside it whether each cell is JSON and not a text."""
    found = {}
    for cells in batch.frame:
        place = places.setdefault(cells.name, f"c{len(places)}")
        literal = batch.literal.get(cells.name, pl.repeat(False, len(cells), eager=True))
        cells = cells.alias(place)
        found[place] = cells.set((literal & (cells == "")).fill_null(False), None)
        found[f"{place}_json"] = literal & (cells != "")
    return pl.DataFrame(found)


def _typed(connection: Connection, cells: pl.DataFrame, name: str, place: str) -> str:
    """The SQL that gives a column its type. As text, "9" would be more than "10"."""
    filled = cells.filter(pl.col(place) != "")
    values, is_json = filled[place], filled[f"{place}_json"]
    if values.is_empty():
        return place
    if is_json.any() and values.filter(is_json).str.contains(r"^[\[{]").any():
        if not is_json.all():
            return f"CASE WHEN {place}_json THEN {place}::JSON ELSE to_json({place}) END"
        if not values.str.starts_with("[").all():  # An object whose keys are data.
            return f"nullif({place}, '')::JSON"
        found = connection.sql(f"SELECT json_group_structure(nullif({place}, '')::JSON) FROM cells")
        structure = json.dumps(_signed(json.loads(found.fetchall()[0][0]))).replace("'", "''")
        return f"from_json(nullif({place}, ''), '{structure}')"
    is_id = columns.find([name], columns.ROLES["pair_id"]) is not None
    for pattern, kind in ((_WHOLE, "BIGINT"), (_DECIMAL, "DOUBLE"), ("^(true|false)$", "BOOLEAN")):
        fits = values.str.contains(pattern).all() and (kind != "BOOLEAN" or is_json.all())
        if fits and not (is_id and kind == "DOUBLE"):
            return f"nullif({place}, '')::{kind}"
    return place


def _signed(structure: Any) -> Any:
    """An unsigned number could not index a list, and a null has no type to store."""
    if isinstance(structure, dict):
        return {key: _signed(part) for key, part in structure.items()} or "JSON"
    if isinstance(structure, list):
        return [_signed(part) for part in structure]
    return {"UBIGINT": "BIGINT", "NULL": "VARCHAR"}.get(structure, structure)


def _nested(typed: dict[str, str]) -> _Tree:
    """Dotted names as objects again, unless the object's own name is a column too."""
    tree: _Tree = {}
    for name, sql in typed.items():
        *parents, last = steps = name.split(".")
        if "" in steps or any(".".join(steps[: n + 1]) in typed for n in range(len(parents))):
            parents, last = [], name
        place: Any = tree
        for parent in parents:
            place = place.setdefault(parent, {})
        place[last] = sql
    return tree


def _packed(part: "str | _Tree") -> str:
    if isinstance(part, str):
        return part
    return f"struct_pack({', '.join(f'{quoted(k)} := {_packed(v)}' for k, v in part.items())})"
