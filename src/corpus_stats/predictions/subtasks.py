"""Which of several files are one model's answers to different subtasks."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from corpus_stats.formats import columns
from corpus_stats.predictions import sources
from corpus_stats.predictions.keys import find_keys
from corpus_stats.settings.model import ModelSettings

_TEXTS = ("question", "premise", "hypothesis", "sentence1", "sentence2", "text", "prompt", "input")
_OPTIONS = ("choices", "options", "endings")


@dataclass(frozen=True)
class _File:
    path: Path
    is_log: bool
    #: The model that a log names.
    model: str
    rows: int
    #: What tells its examples apart. It is empty if only their places do.
    examples: frozenset[tuple[str, ...]]


def as_models(
    paths: Sequence[Path],
    settings: ModelSettings,
    named: bool,
    splits: Collection[str],
    sizes: Collection[int],
) -> list[tuple[str | None, list[Path]]]:
    """Each model's files and, where it has several, a name for it.

    `named`: the user gave a name. `sizes` are the numbers of rows that would cover a whole split.
    """
    alike = defaultdict(list)
    for path in paths:
        file = _described(path, settings, splits)
        alike[file.model].append(file)
    found: list[tuple[str | None, list[Path]]] = []
    for model, files in alike.items():
        folders = defaultdict(list)
        for file in files:
            folders[file.path.absolute().parent].append(file)
        whole = (named or model) and _are_subtasks(files, named, sizes)
        for own in [files] if whole else folders.values():
            if whole or _are_subtasks(own, named, sizes):
                name = model.replace("/", "_") or own[0].path.absolute().parent.name
                found.append((name, [file.path for file in own]))
            else:
                found += [(None, [file.path]) for file in own]
    return sorted(found, key=lambda entry: paths.index(entry[1][0]))


def _described(path: Path, settings: ModelSettings, splits: Collection[str]) -> _File:
    given = sources.read_part(path, splits, settings)
    frame = given.table.frame
    if given.log:
        own = [name for name in frame.columns if name not in ("doc_id", "id")]
        examples = {
            (*filter(None, (sample.doc.get(name) for name in sorted(own))),) or (sample.prompt,)
            for sample in given.samples
        }
        return _File(path, True, given.samples[0].model, len(frame), frozenset(examples))
    texts = [
        found for name in (*_TEXTS, *_OPTIONS) if (found := columns.find(frame.columns, [name]))
    ]
    telling = texts or find_keys(given.table, "", None, settings.id_column).ids[:1]
    return _File(path, False, "", len(frame), frozenset(frame[telling].rows() if telling else ()))


def _are_subtasks(files: list[_File], named: bool, sizes: Collection[int]) -> bool:
    """Subtasks may repeat some of each other's examples, but two models answer the same ones."""
    if len(files) < 2 or not all(file.examples and (named or file.is_log) for file in files):
        return False
    return not any(file.rows in sizes for file in files) and all(
        2 * len(one.examples & other.examples) <= min(len(one.examples), len(other.examples))
        for one, other in combinations(files, 2)
    )
