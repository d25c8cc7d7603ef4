"""The README of a Hugging Face repository: which files make each split, and the labels' names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corpus_stats.corpora.splits import split_value
from corpus_stats.errors import CorpusStatsError, listing

_FRONT_MATTER = re.compile(r"\A\ufeff?\s*---\s*\n(.*?)\n---", re.DOTALL)
#: A repository's files lie this many folders below its README at most.
_DEPTH = 3
ClassNames = tuple[tuple[str, tuple[str, ...]], ...]


@dataclass(frozen=True)
class Entry:
    """What a README says of one file."""

    config: str
    split: str | None
    class_names: ClassNames


@dataclass(frozen=True)
class Card:
    folder: Path
    #: For each config, the split and the pattern of each of its paths.
    patterns: dict[str, list[tuple[str | None, re.Pattern[str]]]]
    class_names: dict[str, ClassNames]
    default: str | None

    def entries(self, file: Path) -> list[Entry]:
        name = file.absolute().relative_to(self.folder).as_posix()
        return [
            Entry(config, split, self.class_names.get(config, ()))
            for config, patterns in self.patterns.items()
            for split in dict.fromkeys(s for s, pattern in patterns if pattern.fullmatch(name))
        ]

    def entry(self, file: Path) -> Entry | None:
        """The default config's if the file is in that, and else that of the only one it is in."""
        found = self.entries(file)
        found = [entry for entry in found if entry.config == self.default] or found
        if len({(entry.split, entry.class_names) for entry in found}) > 1:
            uses = (f"{entry.config}: {entry.split}" for entry in found)
            raise CorpusStatsError(
                f"{self.folder / 'README.md'} gives {file.name} several uses ({listing(uses)}). "
                "Copy the files of one config into a folder of their own."
            )
        return found[0] if found else None


def card_of(path: Path) -> Card | None:
    """The README in a folder, or in the nearest above a file or folder, if it describes data."""
    path = path.absolute()
    for folder in ([path] if path.is_dir() else []) + list(path.parents)[:_DEPTH]:
        if card := _read(folder):
            return card
    return None


def _read(folder: Path) -> Card | None:
    readme = folder / "README.md"
    try:
        found = _FRONT_MATTER.match(readme.read_text("utf-8", "replace"))
    except OSError:
        return None
    if not found or not re.search(r"(?m)^(configs|dataset_info):", found[1]):
        return None
    import yaml

    try:
        # Every value stays a text, so that the labels yes and no are not read as true and false.
        return _card(folder, yaml.load(found[1], yaml.BaseLoader))
    except (yaml.YAMLError, LookupError, TypeError, AttributeError, ValueError) as error:
        reason = " ".join(str(error).split())
        raise CorpusStatsError(
            f"{readme}: its configs and dataset_info cannot be read ({reason}). Correct them, or "
            "copy the data files into a folder without it."
        ) from None


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _card(folder: Path, front: dict[str, Any]) -> Card:
    infos = {i.get("config_name", "default"): i for i in _listed(front.get("dataset_info"))}
    names = {config: tuple(_class_names(info.get("features"))) for config, info in infos.items()}
    configs = {c["config_name"]: c for c in _listed(front.get("configs")) if isinstance(c, dict)}
    if len(names) == 1 == len(configs):
        names = dict(zip(configs, names.values(), strict=True))
    patterns = {name: list(_patterns(config)) for name, config in configs.items()}
    if not configs:
        only = len(infos) == 1
        patterns = {
            name: [(None, re.compile(r"(data/)?[^/]+" if only else f"{re.escape(name)}/.+"))]
            for name in infos
        }
    marked = [
        n for n, c in configs.items() if n == "default" or c.get("default", "").lower() == "true"
    ]
    default = next(iter(marked or (configs if len(configs) == 1 else ())), None)
    return Card(folder, patterns, names, default)


def _patterns(config: dict[str, Any]) -> Iterator[tuple[str | None, re.Pattern[str]]]:
    under = f"{config['data_dir'].strip('/')}/" if config.get("data_dir") else ""
    files = config.get("data_files")
    if isinstance(files, dict) and "path" not in files:
        files = [{"split": split, "path": path} for split, path in files.items()]
    if not files:
        yield None, _glob(f"{under}**")
    for entry in _listed(files):
        split, paths = (
            (entry["split"], entry["path"]) if isinstance(entry, dict) else ("train", entry)
        )
        for path in _listed(paths):
            yield split_value(split), _glob(under + path.removeprefix("./"))


def _glob(pattern: str) -> re.Pattern[str]:
    wild = {"**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    parts = re.split(r"(\*\*/?|\*|\?|\[[\w-]+\])", pattern)
    return re.compile(
        "".join(wild.get(p, p) if n % 2 else re.escape(p) for n, p in enumerate(parts))
    )


def _class_names(features: Any) -> Iterator[tuple[str, tuple[str, ...]]]:
    for feature in _listed(features):
        for kind in (feature.get(key) for key in ("dtype", "sequence", "list")):
            kind = kind.get("dtype", kind) if isinstance(kind, dict) else None
            if isinstance(kind, dict) and (names := kind.get("class_label", {}).get("names")):
                if isinstance(names, dict):
                    names = [names[str(number)] for number in range(len(names))]
                yield feature["name"], tuple(names)
