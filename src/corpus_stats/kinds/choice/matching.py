"""Which item each row of predictions is for: by its texts, else its id, else its place."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from corpus_stats.corpora.items import finding
from corpus_stats.corpora.items.answers import plain
from corpus_stats.corpora.items.shapes import Item
from corpus_stats.errors import CorpusStatsError, listing
from corpus_stats.formats import columns
from corpus_stats.formats.stream import shown
from corpus_stats.formats.table import Table
from corpus_stats.kinds.choice.index import ItemIndex
from corpus_stats.predictions.keys import AlignmentError, find_keys

_QUESTIONS = ("question", "prompt", "premise", "input", "instruction", "stem")
_NUMBERED = ("questionnumber", "questionno", "itemnumber", "number", "item")


@dataclass(frozen=True)
class Rows:
    """What a file says about which items its rows are for."""

    table: Table
    #: Each row's own copy of its item, if the file has them.
    items: list[Item] | None
    ids: list[str]
    #: Those of `ids` that may just count rows.
    doubtful: frozenset[str]
    question: str | None
    #: All the columns behind these.
    taken: list[str]


@dataclass(frozen=True)
class Match:
    split: str
    how: str
    items: list[int]
    #: For each row, where the corpus has each of the row's own options.
    places: list[list[int]]


def rows_of(table: Table, id_column: str | None, outputs: Sequence[str]) -> Rows:
    frame = table.frame.drop(outputs)
    keys = find_keys(table, id_column)
    ids = [name for name in keys.ids if name not in outputs]
    if not id_column and (numbered := columns.find(frame.columns, _NUMBERED)):
        ids.append(numbered)
    shape = finding.shape_of(frame, table.named) if frame.width and table.named else None
    try:
        items = [*map(shape.read, frame[shape.columns].iter_rows(named=True))] if shape else None
    except ValueError:
        shape = items = None
    question = columns.find([name for name in frame.columns if name not in ids], _QUESTIONS)
    taken = [*ids, *(shape.columns if shape else filter(None, [question]))]
    doubtful = frozenset() if id_column else keys.doubtful | {"doc_id", *_NUMBERED}
    return Rows(table, items, sorted(ids, key="doc_id".__eq__), doubtful, question, taken)


def match(rows: Rows, splits: Mapping[str, ItemIndex]) -> Match:
    found, misfits = [], []
    for split, known in splits.items():
        try:
            how, items = _items(rows, known, split)
            _require_once(rows.table, items)
            found.append(Match(split, how, items, _places(rows, known, items)))
        except AlignmentError as misfit:
            misfits.append(misfit)
    if not found:
        raise max(misfits, key=lambda misfit: misfit.near)
    best = [one for one in found if "position" not in one.how] or found
    if best[1:]:
        raise CorpusStatsError(
            f"{rows.table.name} fits {listing(one.split for one in best)}. Pass --split.",
            flags=["--split"],
        )
    return best[0]


def _items(rows: Rows, known: ItemIndex, split: str) -> tuple[str, list[int]]:
    table = rows.table
    if rows.items:
        return "by their texts", _by_texts(rows, known, split)
    if by_id := _by_id(rows, known, split):
        return by_id
    if rows.question and len({*map(plain, known.questions)}) == len(known):
        place = {plain(question): item for item, question in enumerate(known.questions)}
        asked = [plain(cell) for cell in table.frame[rows.question]]
        if all(question in place for question in asked):
            return "by their questions", [place[question] for question in asked]
    for name in rows.ids:
        cells = [cell.strip() for cell in table.frame[name]]
        numbers = [int(cell) for cell in cells if cell.isdecimal()]
        start = int(sorted(numbers) == [*range(1, len(known) + 1)])
        whole = name in ("doc_id", "item") or len(numbers) == len(known)
        if whole and len(numbers) == len(cells) and max(numbers) < len(known) + start:
            return f"by the position in {name!r}", [number - start for number in numbers]
    if table.frame.height != len(known):
        raise AlignmentError(
            f"{table.name} has {table.frame.height:,} rows, but {split!r} has {len(known):,} items "
            f"and {sum(map(len, known.options)):,} options. Give it a row for each item or each "
            "option, or a column of the items' ids."
        )
    return "by position", list(range(len(known)))


def _by_texts(rows: Rows, known: ItemIndex, split: str) -> list[int]:
    """A tool may have put the question together in its own way, so options alone will do."""
    keys: list[Callable[[str, list[str]], object]] = [
        lambda question, options: (plain(question), *sorted(map(plain, options))),
        lambda question, options: tuple(sorted(map(plain, options))),
    ]
    own = rows.items or []
    ids = rows.table.frame[rows.ids[0]].to_list() if rows.ids else [""] * len(own)
    tries = []
    for key in keys:
        free = defaultdict(list)
        for item in reversed(range(len(known))):
            free[key(known.questions[item], known.options[item])].append(item)
        by_id = {(k, known.ids[item]): item for k, items in free.items() for item in items}
        found: list[int | None] = []
        for one, id_ in zip(own, ids, strict=True):
            copies = free[asked := key(one.question, one.options)]
            # Copies of a whole item are taken in order, but the same options prove nothing.
            if len(copies) > 1 and (key is keys[1] or (asked, id_) in by_id):
                found.append(by_id.get((asked, id_)))
            else:
                found.append(copies.pop() if len(copies) > 1 else next(iter(copies), None))
        if None not in found:
            return [item for item in found if item is not None]
        tries.append(found)
    found = min(tries, key=lambda items: items.count(None))
    lost, first = found.count(None), found.index(None)
    raise AlignmentError(
        rows.table.error(
            first,
            f"no item of {split!r} has this question and these options ({lost:,} of "
            f"{len(found):,} rows are like that). Check that the file is for this corpus.",
        ),
        len(found) - lost + 1,
    )


def _by_id(rows: Rows, known: ItemIndex, split: str) -> tuple[str, list[int]] | None:
    place = {id_: item for item, id_ in enumerate(known.ids) if id_}
    if len(place) < len(known):
        return None
    for name in (name for name in rows.ids if name != "doc_id"):
        cells = [cell.strip() for cell in rows.table.frame[name]]
        # As in Q501 for the item 501.
        for ids in (cells, [re.sub(r"^[A-Za-z]+[-_ ]?|\.0$", "", cell) for cell in cells]):
            if all(id_ in place for id_ in ids):
                return f"by the ids in {name!r}", [place[id_] for id_ in ids]
        if name not in rows.doubtful:
            lost = [row for row, cell in enumerate(cells) if cell not in place]
            said = f"{split!r} has no item {shown(cells[lost[0]])} ({len(lost):,} ids are unknown)."
            raise AlignmentError(rows.table.error(lost[0], said), len(cells) - len(lost) + 1)
    return None


def _require_once(table: Table, items: list[int]) -> None:
    first: dict[int, int] = {}
    for row, item in enumerate(items):
        if first.setdefault(item, row) != row:
            said = f"this item is also on {table.unit} {table.lines[first[item]]}. Keep one answer."
            raise AlignmentError(table.error(row, said), len(items) + 1)


def _places(rows: Rows, known: ItemIndex, items: list[int]) -> list[list[int]]:
    if not rows.items:
        return [list(range(len(known.options[item]))) for item in items]
    return [
        same_options(own.options, known.options[item]) or []
        for own, item in zip(rows.items, items, strict=True)
    ]


def same_options(own: Sequence[str], theirs: Sequence[str]) -> list[int] | None:
    """Where each of some options stands among the same ones in another order."""
    for form in (str.strip, plain):
        free: dict[str, list[int]] = defaultdict(list)
        for position, text in enumerate(theirs):
            free[form(text)].append(position)
        if sorted(map(form, own)) == sorted(map(form, theirs)):
            return [free[form(text)].pop(0) for text in own]
    return None
