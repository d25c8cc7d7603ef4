"""The guard on every `--output`: no command replaces a file that results were made from."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.settings.folders import Location
from corpus_stats.workspace import notes, store
from corpus_stats.workspace.files import is_stream, sha256, strict_stamp

_OWN_FOLDERS = ("cache", "corpora", "history")


@contextmanager
def guarded(target: Location, workspace: Path, inputs: Iterable[Location] = ()) -> Iterator[None]:
    """Let the block write any `target`, unless that would replace a file of the user's.

    That is one of this command's `inputs` (files or folders; other names are ignored), or a file
    that the workspace has read or written, and that corpus-stats did not leave as it is.
    """
    output = Path(target or os.devnull)
    if _is_plain(output) and (what := _among(output, inputs) or _read_as(output, workspace)):
        raise CorpusStatsError(
            f"{output} is {what}, so it is left alone. Give another {option('output')}, or move it "
            "away."
        )
    before = _is_plain(output) and strict_stamp(output)
    yield
    if _is_plain(output) and strict_stamp(output) != before:
        notes.remember(workspace, output, "written", sha256(output))


def _is_plain(path: Path) -> bool:
    try:
        return path.is_file() and not is_stream(path)
    except OSError:  # Writing to it will say what is wrong.
        return False


def _among(output: Path, inputs: Iterable[Location]) -> str | None:
    for path in (Path(name).expanduser() for name in inputs if name):
        if any(file.exists() and output.samefile(file) for file in _files(path)):
            return "one of the inputs"
    return None


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    from corpus_stats.corpora.locating import locate
    from corpus_stats.formats.source import Source

    sources = (s for group in locate([path]).groups for part in group for s in part.sources)
    return [source.path for source in sources if isinstance(source, Source)]


def _read_as(output: Path, workspace: Path) -> str | None:
    if any(output.resolve().is_relative_to((workspace / own).resolve()) for own in _OWN_FOLDERS):
        return "one of the workspace's own files"
    content = sha256(output)
    if content == (written := notes.recall(workspace, output, "written")):
        return None
    if written:
        return "a file that has been edited since corpus-stats wrote it"
    # The second is there for a file that has been edited since it was read.
    hashes = content, (last_read := notes.recall(workspace, output, "read"))
    manifests = store.read_all(workspace)
    for manifest in manifests:
        if any(source.sha256 in hashes for source in manifest.inputs):
            return f"a source of the corpus {manifest.name!r}"
        for model in manifest.models:
            if model.input and model.input.sha256 in hashes:
                return f"the predictions file of {model.name!r} in {manifest.name!r}"
    if last_read and len(manifests) < len(store.names(workspace)):
        return "perhaps an input of a corpus whose manifest is damaged"
    return None
