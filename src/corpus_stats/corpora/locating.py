"""From what the user typed to files, and from their names to splits."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Literal

from corpus_stats.corpora import hub_card, label_files
from corpus_stats.corpora.layouts import doccano, semeval
from corpus_stats.corpora.named import located
from corpus_stats.corpora.splits import is_split, split_named, told_apart
from corpus_stats.errors import CorpusStatsError, listing, option, readable
from corpus_stats.formats import parallel, registry
from corpus_stats.formats.containers import data_files, parallel_set, stem
from corpus_stats.formats.source import Source
from corpus_stats.settings.reading import Frame

_SHARD = re.compile(
    r"(?:^|(?<=[-_. ])|(?<=train)|(?<=dev)|(?<=test)|(?<=part)|(?<=shard)|(?<=chunk))(?<!\d\.)"
    r"(\d+)(?:[-_]of[-_](\d+))?(?:-[0-9a-f]{8}[-\w.]*)?$"
)

#: Fewer files than this, for one split, are kept apart as splits.
_FEWEST_SUBJECTS = 4


@dataclass(frozen=True)
class Part:
    """One file or frame, or one set of parallel files."""

    sources: tuple[Source | Frame, ...]
    #: What its name says, if anything.
    split: str | None
    #: The config under which a README gives it that split. Such files of one split are its shards.
    config: str | None = None
    #: The part of its split that it holds, such as a subject, where the split has many files.
    subject: str | None = None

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


def locate(sources: Sequence[str | Path | Frame], labels: Sequence[Path] = ()) -> Found:
    """`labels` has a file of labels for each data file, in their order."""
    parts: list[Part] = []
    notes: list[str] = []
    warnings: list[str] = []
    frames = [[Part((source,), source.split)] for source in sources if isinstance(source, Frame)]
    paths = [located(source) for source in sources if not isinstance(source, Frame)]
    label_sources: list[Source] = []
    for path in paths:
        data, others = data_files(path)
        own, unlisted = _as_described(path, [_part(name, source) for name, source in data], notes)
        parts += own
        # In a folder, a file of labels often has a suffix that no data file has.
        for _, source in data:
            for name in [
                n for n in others if label_files.is_for(PurePosixPath(n).name, source.name)
            ]:
                if (
                    file := _sibling(source, PurePosixPath(name).name)
                ) and label_files.holds_labels(file):
                    label_sources.append(file)
                    others.remove(name)
        if others := others + unlisted:
            notes.append(f"{readable(path.name)}: not read: {listing(others, 6)}.")
    parts = _with_gold(parts, notes)
    parts = list({part.sources: part for part in parts}.values())
    sets = [part for part in parts if part.sources[1:] and not part.split]
    if len(sets) > 1:
        parts = [replace(p, split=_set_name(p.name)) if p in sets else p for p in parts]
    unnamed = [part for part in parts if not part.split and not part.sources[1:]]
    files = [file for part in unnamed for file in part.sources if isinstance(file, Source)]
    # One export's members may have divided the work, but files that are passed apart must overlap.
    if files[1:] and doccano.is_set(files) and (len(paths) == 1 or doccano.overlap(files)):
        parts = [*(part for part in parts if part not in unnamed), Part(tuple(files), None)]
    if labels:
        parts = _with_given_labels([*(group[0] for group in frames), *parts], labels)
        frames, parts = [[part] for part in parts[: len(frames)]], parts[len(frames) :]
    else:
        parts = _with_labels(parts, label_sources)
    return Found(frames + _grouped(parts, warnings), notes, warnings)


def _as_described(path: Path, parts: list[Part], notes: list[str]) -> tuple[list[Part], list[str]]:
    """The parts as a Hugging Face README has them, and the names of those that it leaves out."""
    if (card := hub_card.card_of(path)) is None:
        return parts, []
    found = []
    for part in parts:
        file = part.sources[0]
        entry = card.entry(file.path) if isinstance(file, Source) and not part.sources[1:] else None
        if entry and isinstance(file, Source):
            file = replace(file, class_names=entry.class_names)
            part = Part((file,), entry.split or part.split, entry.config if entry.split else None)
        found.append((part, entry))
    if path.absolute() != card.folder or not any(entry for _, entry in found):
        return [part for part, _ in found], []
    kept = [part for part, entry in found if entry and card.default in (None, entry.config)]
    if not kept:
        return [part for part, _ in found], []
    configs = f"the config {card.default!r}" if card.default else "the configs"
    notes.append(
        f"{readable(path.name)}: the splits and labels are those of {configs} in README.md."
    )
    return kept, [part.name for part, _ in found if part not in kept]


def _with_label_file(part: Part, file: Source, how: Literal["by name", "as given"]) -> Part:
    return replace(part, sources=(*part.sources, replace(file, holds_labels=how)))


def _with_given_labels(parts: list[Part], labels: Sequence[Path]) -> list[Part]:
    files = [file for path in labels for _, file in data_files(path)[0]]
    places = {(file.path.resolve(), file.member) for file in files}
    parts = [
        part
        for part in parts
        if isinstance(own := part.sources[0], Frame)
        or (own.path.resolve(), own.member) not in places
    ]
    if len(parts) != len(files):
        raise CorpusStatsError(
            f"{option('labels')} gives {listing(file.name for file in files)} for "
            f"{listing(part.name for part in parts)}. Give one file of labels for each data file, "
            "in the same order.",
            flags=["--labels"],
        )
    # Names that pair the files off count for more than their order.
    named = [[file for file in files if label_files.is_for(file.name, p.name)] for p in parts]
    if all(len(own) == 1 for own in named) and len({own[0] for own in named}) == len(files):
        files = [own[0] for own in named]
    return [
        _with_label_file(part, file, "as given") for part, file in zip(parts, files, strict=True)
    ]


def _with_labels(parts: list[Part], others: list[Source]) -> list[Part]:
    """Each data file with the file among the sources that is named as its labels."""
    single = {
        p.sources[0]: p for p in parts if isinstance(p.sources[0], Source) and not p.sources[1:]
    }
    files = [file for file in (*single, *others) if isinstance(file, Source)]
    likely = [file for file in files if re.search("(?i)label|answer|gold", file.name)]
    found = {}
    for data in files if likely else ():
        named = [file for file in likely if label_files.is_for(file.name, data.name)]
        near = [file for file in named if _sibling(data, file.name) == file]
        if len(own := [file for file in near or named if label_files.holds_labels(file)]) == 1:
            found[data] = own[0]
    return [
        _with_label_file(part, found[first], "by name")
        if isinstance(first, Source) and first in found
        else part
        for part in parts
        if (first := part.sources[0]) not in found.values()
    ]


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
        number = int(shard[1]) if shard else 0
        if part.config:
            key = (part.config, part.split)
            number = len(groups.get(key, ()))
        groups.setdefault(key, []).append((number, part))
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


def with_subjects(found: Found, one_split: bool) -> Found:
    """Many files for one split become that split, each with a subject from its name."""
    by_split: dict[str | None, list[list[Part]]] = {}
    for group in found.groups:
        by_split.setdefault(None if one_split else group[0].split, []).append(group)
    groups = []
    for own in by_split.values():
        firsts = [group[0] for group in own]
        if len(own) < _FEWEST_SUBJECTS or any(isinstance(p.sources[0], Frame) for p in firsts):
            groups += own
            continue
        split = firsts[0].split if len({part.split for part in firsts}) == 1 else None
        names = told_apart([part.place for part in firsts], [split] * len(own))
        groups.append(
            [
                replace(part, subject=name.removeprefix(f"{split}_"))
                for name, group in zip(names, own, strict=True)
                for part in group
            ]
        )
    return replace(found, groups=groups)
