"""Write a corpus's figures into a folder, without replacing anything of the user's."""

import hashlib
import json
from pathlib import Path

from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.workspace import store
from corpus_stats.workspace.files import replacing, sha256, write_text

#: By corpus, the hash of each file that was written to the folder.
_RECORD = ".corpus-stats-figures.json"


def write_figures(workspace: Path, corpus: str, folder: Path) -> list[str]:
    """The names of the files written. Earlier ones that the result no longer has are deleted."""
    from corpus_stats.pipeline.paper_files import files

    manifest = store.read(workspace, corpus)
    if folder.exists() and not folder.is_dir():
        raise CorpusStatsError(f"{folder} is a file. Give a folder as {option('output')}.")
    contents = files(workspace, manifest)
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in contents.items()}
    record = _recorded(folder)
    earlier = record.get(corpus, {})
    there = {
        path.name: path.is_file() and sha256(path)
        for path in folder.glob("*")
        if path.name in hashes or path.name in earlier
    }
    ours = {name for name, found in there.items() if found in (earlier.get(name), hashes.get(name))}
    if theirs := sorted(there.keys() & hashes.keys() - ours):
        raise CorpusStatsError(
            f"Nothing was written, as these files in {folder} are not what `figures {corpus}` last "
            f"wrote there: {listing(theirs)}. Move them, or give another {option('output')}."
        )
    for name, content in contents.items():
        with replacing(folder / name) as draft:
            draft.write_bytes(content)
    for name in ours - hashes.keys():
        (folder / name).unlink()
    write_text(folder / _RECORD, json.dumps(record | {corpus: hashes}, indent=1))
    return list(contents)


def _recorded(folder: Path) -> dict[str, dict[str, str]]:
    try:
        return {
            name: dict(own) for name, own in json.loads((folder / _RECORD).read_bytes()).items()
        }
    except (OSError, ValueError, TypeError, AttributeError):
        return {}
