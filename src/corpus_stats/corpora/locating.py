"""From what the user typed to files, and from their names to splits."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from corpus_stats.corpora.layouts import doccano, semeval
from corpus_stats.corpora.named import located
from corpus_stats.corpora.splits import is_split, split_named
from corpus_stats.errors import CorpusStatsError, listing, readable
from corpus_stats.formats import parallel, registry
from corpus_stats.formats.containers import data_files, parallel_set, stem
from corpus_stats.formats.source import Source
from corpus_stats.settings.reading import Frame

_SHARD = re.compile(
    r"(?:^|(?<=[-_. ])|(?<=train)|(?<=dev)|(?<=test)|(?<=part)|(?<=shard)|(?<=chunk))(?<!\d\.)"
    r"(\d+)(?:[-_]of[-_](\d+))?(?:-[0-9a-f]{8}[-\w.]*)?$"
)


@dataclass(frozen=True)
class Part:
    """One file or frame, or one set of parallel files."""

    sources: tuple[Source | Frame, ...]
    #: What its name says, if anything.
    split: str | None

    @property
    def name(self) -> str:
        return self.sources[0].name

    @property
    def place(self) -> str:
        """Its path, without the suffix and the shard's number or the other files of its set."""
        name = (self.sources[1:] and _set_name(self.name)) or stem(self.name)
        name = re.sub(r"[-_]\d+[-_]of[-_]\d+.*", "", name)
        return str(self.sources[0]).removesuffix(self.name) + name


@dataclass(frozen=True)
class Found:
    #: Each group is one file, or the numbered shards of one split in their order.
    groups: list[list[Part]]
    notes: list[str]
    warnings: list[str]


def corpus_name(path: Path) -> str:
    """What a file or folder's name says apart from its split and shard."""
    name = parallel_set(path.name) or path.name
    name = name if path.is_dir() else stem(name)
    bare = re.sub(r"[-_]\d+[-_]of[-_]\d+.*", "", name)
    if not bare or is_split(bare):
        return path.absolute().parent.name or name
    return bare


def _sibling(source: Source, name: str) -> Source | None:
    if source.member:
        member = source.member.removesuffix(source.name) + name
        return Source(source.path, member) if member in Source(source.path).members() else None
    path = source.path.with_name(name)
    return Source(path) if path.is_file() else None


def _part(name: PurePosixPath, source: Source) -> Part:
    sources = (source,)
    if rest := parallel_set(name.name):
        first, second, labels = (_sibling(source, f"{p}.{rest}") for p in parallel.PREFIXES)
        # Two tables may well be named s1.csv and s2.csv, as for two seasons or sources.
        if first and second and (labels or source.suffix not in {*registry.SUFFIXES} - {".txt"}):
            return Part((first, second, *filter(None, [labels])), _split_of(name))
        if source.suffix not in registry.SUFFIXES:
            missing = f"{'s2' if first else 's1'}.{rest}"
            raise CorpusStatsError(f"{source} is one of a set, but {missing} is not beside it.")
    return Part(sources, _split_of(name))


def _split_of(name: PurePosixPath) -> str | None:
    named = (split_named(part) for part in (stem(name.name), *reversed(name.parent.parts)))
    return next(filter(None, named), None)


def locate(sources: Sequence[str | Path | Frame]) -> Found:
    parts: list[Part] = []
    notes: list[str] = []
    warnings: list[str] = []
    frames = [[Part((source,), source.split)] for source in sources if isinstance(source, Frame)]
    for path in (located(source) for source in sources if not isinstance(source, Frame)):
        data, others = data_files(path)
        parts.extend(_part(name, source) for name, source in data)
        if others:
            notes.append(f"{readable(path.name)}: not read: {listing(others, 6)}.")
    parts = _with_gold(parts, notes)
    parts = list({part.sources: part for part in parts}.values())
    sets = [part for part in parts if part.sources[1:] and not part.split]
    if len(sets) > 1:
        parts = [replace(p, split=_set_name(p.name)) if p in sets else p for p in parts]
    unnamed = [part for part in parts if not part.split and not part.sources[1:]]
    files = [file for part in unnamed for file in part.sources if isinstance(file, Source)]
    if files[1:] and doccano.is_set(files):
        parts = [*(part for part in parts if part not in unnamed), Part(tuple(files), None)]
    return Found(frames + _grouped(parts, warnings), notes, warnings)


def _set_name(name: str) -> str | None:
    match = semeval.FILE.fullmatch(name)
    return match["set"] if match else parallel_set(stem(name))


def _with_gold(parts: list[Part], notes: list[str]) -> list[Part]:
    """SemEval's inputs, each with its gold file from beside it or from among the other sources."""
    files = [file for part in parts for file in part.sources if isinstance(file, Source)]

    def found(name: str, near: Source) -> Source | None:
        elsewhere = [file for file in files if file.name == name]
        return _sibling(near, name) or (elsewhere[0] if len(elsewhere) == 1 else None)

    sets = {}
    for file in files:
        both = [found(name, file) for name in semeval.names_of_set(file.name)]
        if both and all(both):
            sets[file] = tuple(filter(None, both))
    kept = []
    for part in parts:
        first, match = part.sources[0], semeval.FILE.fullmatch(part.name)
        if isinstance(first, Source) and first in sets:
            kept += [replace(part, sources=sets[first])] * (
                first == sets[first][0] or sets[first][0] not in files
            )
        elif sets and match and match["kind"] != "input":  # STS.gs.ALL.txt, or a system's output.
            notes.append(f"{part.name}: not read.")
        else:
            kept.append(part)
    return kept


def _grouped(parts: list[Part], warnings: list[str]) -> list[list[Part]]:
    groups: dict[object, list[tuple[int, Part]]] = {}
    promised: dict[object, int] = {}
    key: object
    for part in parts:
        name, folder = stem(part.name), str(part.sources[0]).removesuffix(part.name)
        shard = _SHARD.search(name.lower())
        key = (folder, name[: shard.start()], part.name.removeprefix(name)) if shard else part
        groups.setdefault(key, []).append((int(shard[1]) if shard else 0, part))
        promised[key] = int(shard[2] or 0) if shard else 0
    ordered: list[list[Part]] = []
    for key, group in groups.items():
        if len({number for number, _ in group}) < len(group):  # Copies, not shards.
            ordered.extend([part] for _, part in group)
            continue
        ordered.append([part for _, part in sorted(group, key=lambda item: item[0])])
        if len(group) < promised[key]:
            warnings.append(
                f"{group[0][1].name} is one of {promised[key]} shards, but only {len(group)} "
                "of them are here. The figures cover those alone."
            )
    return ordered
