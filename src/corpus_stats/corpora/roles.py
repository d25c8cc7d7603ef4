"""The columns of a corpus file that make a pair: its texts, label, score, id and split."""

from collections.abc import Sequence

import polars as pl

from corpus_stats.corpora import rivals, starting_query
from corpus_stats.corpora.cells import are_codes
from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.formats import columns, label_names
from corpus_stats.formats.stream import Context
from corpus_stats.formats.table import numbers
from corpus_stats.schema import SIDES
from corpus_stats.settings.reading import Reading

_SAMPLE_ROWS = 1_000


def given(reading: Reading) -> dict[str, str]:
    """The columns that flags name, by role."""
    flags = {
        "pair_id": reading.id_column,
        "premise": reading.premise_column or reading.question_column,
        "hypothesis": reading.hypothesis_column,
        "label": reading.answer_column or reading.label_column,
        "score": reading.score_column,
        "split": None if reading.split else reading.split_column,
    }
    return {role: name for role, name in flags.items() if name is not None}


def flag(role: str) -> str:
    return f"--{role.removeprefix('pair_')}-column"


def choose(frame: pl.DataFrame, reading: Reading, context: Context) -> dict[str, str]:
    """The column for each role that the file has, judged by its first rows."""
    names, sample = frame.columns, frame.head(_SAMPLE_ROWS)
    roles = {
        role: columns.chosen(
            names,
            name,
            "--text-column" if name == reading.text_column else flag(role),
            context.name,
        )
        for role, name in context.roles.items()
        if name is not None
    }
    if roles.get("premise", 1) == roles.get("hypothesis", 2):
        raise CorpusStatsError(
            f"{option('premise_column')} and {option('hypothesis_column')} name the same column."
        )
    guessed = _by_name(frame, roles, reading) if context.named else _by_content(sample, roles)
    guessed = {role: name for role, name in guessed.items() if role not in context.roles}
    if not set(SIDES) <= {*context.roles, *guessed}:
        found = f"Its columns are {listing(names)}"
        if not context.named:
            row = listing((cell or "")[:30] for cell in sample.row(0))
            found = f"It has no header, and its first row is {row}"
        raise CorpusStatsError(
            f"{context.name}: cannot tell which columns hold the two texts. {found}. Pass "
            f"{option('premise_column')} and {option('hypothesis_column')}, each with a name or a "
            "position from 1"
            + (f", or check {option('separator')}." if len(names) == 1 else ".")
            + f" For one text a row, pass {option('text_column')}, and for items, "
            f"{option('options_column')}; for open questions, {option('answer_column')}. "
            f"{starting_query.advice(frame)}"
            + f" Labels in a file of their own go to {option('labels')}."
            * (len(names) == 1),
            flags=[*map(flag, SIDES), "--select"],
        )
    label = guessed.get("label")
    if label and _has_fractions(sample[label]):  # As in Hugging Face's copy of STS-B.
        del guessed["label"]
        guessed.setdefault("score", label)
    score = guessed.get("score")
    if score and "label" in {*roles, *guessed} and _is_wordy(sample[score]):
        del guessed["score"]
    if "split" in guessed and not sample[guessed["split"]].str.strip_chars().str.len_bytes().sum():
        del guessed["split"]
    for role, name in guessed.items():
        if twin := next(
            (other for other in names if other not in roles.values() and _is_twin(other, name)),
            None,
        ):
            raise CorpusStatsError(
                f"{context.name} has two columns named {name!r}. Give {option(flag(role))} the "
                f"position of the right one: {names.index(name) + 1} or {names.index(twin) + 1}.",
                flags=[flag(role)],
            )
    return guessed | roles


def later(names: Sequence[str], roles: dict[str, str], context: Context) -> dict[str, str]:
    """Roles for keys that first turn up far into a JSON file."""
    free = [name for name in names if name not in roles.values()]
    found = {
        role: columns.find(free, columns.ROLES[role]) for role in ("label", "score", "pair_id")
    }
    return {
        role: name for role, name in found.items() if name and role not in context.roles
    } | roles


def _is_twin(other: str, name: str) -> bool:
    """Whether two columns have one name, apart from case or the object that holds them."""
    if other == name or ("." in other) != ("." in name):
        return False
    renamed = other.startswith(f"{name} (") and other[len(name) + 2 : -1].isdigit()
    first, second = (columns.fold(path.rpartition(".")[2]) for path in (other, name))
    return renamed or first == second


def _by_name(frame: pl.DataFrame, taken: dict[str, str], reading: Reading) -> dict[str, str]:
    names = frame.columns
    free = [name for name in names if name not in taken.values()]
    found: dict[str, str | None] = {}
    missing = [side for side in SIDES if side not in taken]
    if len(missing) == 2:
        texts = columns.text_columns(columns.filled(frame, free)) or columns.text_columns(free)
        found.update(zip(SIDES, texts or (), strict=False))
    elif missing:  # The other text, even where the flag swaps the two.
        usual = [name for name in columns.text_columns(names) or () if name in free]
        side = [pair[SIDES.index(missing[0])] for pair in columns.TEXTS]
        found[missing[0]] = usual[0] if len(usual) == 1 else columns.find(free, side)
    beside = ("", (taken.get("premise") or found.get("premise") or "").rpartition(".")[0])
    for role, usual_names in columns.ROLES.items():
        if role not in taken and not (role == "split" and reading.split):
            rest = [name for name in free if name not in found.values()]
            if role in ("pair_id", "split"):  # `annotator.id` is not the pair's.
                rest = [name for name in rest if name.rpartition(".")[0] in beside]
            if role == "label":
                found[role] = rivals.label_column(frame, rest, usual_names)
            else:
                filled = columns.filled(frame, columns.every(rest, usual_names))
                found[role] = next(iter(filled), None) or columns.find(rest, usual_names)
    return {role: name for role, name in found.items() if name}


def _numbers(cells: pl.Series) -> pl.Series:
    filled = cells.filter(cells.str.strip_chars() != "")
    return pl.select(numbers(pl.lit(filled))).to_series()


def _has_fractions(cells: pl.Series) -> bool:
    values = _numbers(cells)
    return (values % 1 != 0).sum() * 10 > len(values) and not _is_wordy(cells)


def _is_wordy(cells: pl.Series) -> bool:
    values = _numbers(cells)
    return values.null_count() * 2 > len(values)


def _by_content(sample: pl.DataFrame, taken: dict[str, str]) -> dict[str, str]:
    """Without a header: two columns of sentences, and what can only be a label, score or id."""
    found: dict[str, str] = {}
    free = [cells.drop_nulls() for cells in sample if cells.name not in taken.values()]
    free = [cells for cells in free if (cells != "").any()]
    named = [
        cells
        for cells in free
        if sum(label_names.inference_name(cell) is not None for cell in cells) * 2 > len(cells)
    ]
    others = [cells for cells in free if not any(cells is label for label in named)]
    if not taken.keys() & set(SIDES):
        texts = [cells for cells in others if _is_wordy(cells)]
        if len(texts) > 2:
            texts = [c for c in texts if c.str.contains(r"\S\s+\S|\p{Han}").sum() * 2 > len(c)]
        texts = [cells for cells in texts if not are_codes(cells)]
        if len(texts) != 2:
            return {}
        found.update(premise=texts[0].name, hypothesis=texts[1].name)
    others = [cells for cells in others if cells.name not in found.values()]
    scores = [cells for cells in others if _has_fractions(cells)]
    others = [cells for cells in others if not _has_fractions(cells)]
    if named or len(others) > 1:
        ids = [cells for cells in others if cells.name == "1" and cells.is_unique().all()]
        found.update({"pair_id": "1"} if ids else {})
        others = [cells for cells in others if cells.name not in found.values()]
    classes = named or [cells for cells in others if cells.n_unique() <= 20]
    for role, candidates in (("label", classes), ("score", scores)):
        if len(candidates) == 1:
            found[role] = candidates[0].name
    return {role: name for role, name in found.items() if role not in taken}
