"""The data files inside a folder or an archive."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats import inspect_log, parallel, registry
from corpus_stats.formats.source import Source

_NOT_DATA = re.compile(
    r"(\d+[-_])?(readme|licen[cs]e|copying|notice|changelog|citation|requirements)([-_.].*)?"
    r"|(dataset_infos?|dataset_dict|state|results_\d{4}-\d\d-\d\dT.*)\.json|~\$.*|cache-\w+\.arrow",
    re.IGNORECASE,
)


def stem(name: str) -> str:
    """A file's name without the suffixes of its format."""
    suffixes = "|".join(re.escape(suffix) for suffix in (*registry.SUFFIXES, ".zip"))
    return re.sub(rf"({suffixes})?(\.gz)?$", "", name, count=1, flags=re.IGNORECASE)


def parallel_set(name: str) -> str | None:
    prefix, _, rest = name.partition(".")
    return rest if prefix in parallel.PREFIXES and rest else None


def _walked(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """Every file under a folder, through links too, unless one leads back to where it started."""
    above |= {real := folder.resolve(), *real.parents}
    try:
        paths = [path for path in folder.iterdir() if not path.name.startswith(".")]
    except OSError as error:
        raise CorpusStatsError(f"Cannot read the folder {folder}: {error.strerror}.") from None
    for path in paths:
        if not path.is_dir():
            yield path
        elif path.resolve() not in above:
            yield from _walked(path, above)


def _listed(path: Path) -> list[tuple[PurePosixPath, Source]] | None:
    """What a folder or archive holds, by relative name; None for any other file."""
    if path.is_dir():
        files = sorted(_walked(path))
        return [(PurePosixPath(file.relative_to(path).as_posix()), Source(file)) for file in files]
    if not path.exists():
        raise CorpusStatsError(f"{path} does not exist. Check the path.")
    if not path.is_file():
        raise CorpusStatsError(f"{path} is a pipe or a device. Save the data as a file first.")
    if Source(path).head().startswith(
        (b"PK\x03\x04", b"PK\x05\x06")
    ) and not inspect_log.is_archive(Source(path)):
        members = Source(path).members()
        if not {"[Content_Types].xml", "xl/workbook.xml", "mimetype"} & set(members):
            return [(PurePosixPath(member), Source(path, member)) for member in sorted(members)]
    return None


def data_files(path: Path) -> tuple[list[tuple[PurePosixPath, Source]], list[str]]:
    """The data files of a source, and the names of the others that are worth a mention."""
    listed = _listed(path)
    if listed is None:
        return [(PurePosixPath(path.name), Source(path))], []
    visible = [
        (name, source)
        for name, source in listed
        if not any(part.startswith((".", "__MACOSX")) and part != ".." for part in name.parts)
        and not _NOT_DATA.fullmatch(name.name)
        and name.name != "Icon\r"
    ]
    # SNLI and MultiNLI ship each split twice.
    twins = {name.parent / stem(name.name) for name, s in visible if s.suffix == ".jsonl"}
    data = [
        (name, source)
        for name, source in visible
        if (source.suffix in registry.SUFFIXES or parallel_set(name.name))
        and not (source.suffix == ".txt" and name.parent / stem(name.name) in twins)
    ] or (visible if len(visible) == 1 else [])
    # Beside tables, an XML file is as a rule a description of them.
    data = [(name, source) for name, source in data if source.suffix != ".xml"] or data
    if not data:
        raise CorpusStatsError(
            f"{path} holds no data file ({', '.join(registry.SUFFIXES)}, or s1.X with s2.X). "
            "If its files are named otherwise, pass them one by one."
        )
    taken = {name for name, _ in data}
    return data, [str(name) for name, _ in visible if name not in taken]


def files_of(path: Path) -> list[Source]:
    return [source for _, source in data_files(path)[0]]
