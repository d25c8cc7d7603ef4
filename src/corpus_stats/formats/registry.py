"""The formats, each known by its content, so that a misnamed file still reads."""

from collections.abc import Sequence

from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats import (
    arrow,
    blocks,
    delimited,
    frames,
    inspect_log,
    json_records,
    labelled_lines,
    npy,
    parallel,
    selecting,
    xlsx,
    xml_records,
)
from corpus_stats.formats.source import Source
from corpus_stats.formats.stream import Batches, Context
from corpus_stats.settings.reading import Frame

#: A format has `recognises` and `read`. What none recognises is delimited text.
FORMATS = (npy, arrow, inspect_log, xlsx, json_records, xml_records, labelled_lines, blocks)
#: Files that are taken from a folder or an archive.
SUFFIXES = (
    *(".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".tab", ".txt"),
    *(".parquet", ".pq", ".arrow", ".feather", ".ipc", ".xlsx", ".xml", ".eval"),
)
_OTHERS = {
    b"\xd0\xcf\x11\xe0": "an old or encrypted Excel workbook. Save it as plain .xlsx",
    b"PK\x03\x04": "an archive or document that cannot be read here. Unpack it, or save it as CSV",
    b"BZh91AY": "compressed with bzip2. Unpack it, or use gzip",
    b"\xfd7zXZ": "compressed with xz. Unpack it, or use gzip",
    b"\x28\xb5\x2f\xfd": "compressed with zstd. Unpack it, or use gzip",
    b"%PDF-": "a PDF. Save the table as CSV",
    b"version https://git-lfs": "a Git LFS pointer, not the data. Run `git lfs pull`",
    **dict.fromkeys(
        (b"<!DOCTYPE html", b"<!DOCTYPE HTML", b"<!doctype html", b"<html"),
        "a web page, not the data. Download the raw file",
    ),
}


def batches(sources: Sequence[Source | Frame], context: Context) -> Batches:
    """The rows of one file or frame, or of one set of parallel files, after `--select`."""
    return selecting.selected(as_saved(sources, context), context)


def as_saved(sources: Sequence[Source | Frame], context: Context) -> Batches:
    """The rows before any query. There is at least one."""
    empty, files = True, [source for source in sources if isinstance(source, Source)]
    for batch in parallel.read(files, context) if files[1:] else _read(sources[0], context):
        if len(batch.lines):
            empty = False
            yield batch
    if empty and context.skipped:
        line, reason = context.skipped[0]
        raise context.error(line, f"{reason}, and no other row can be read either.")
    if empty:
        raise CorpusStatsError(f"{context.name} is empty: it has no rows. Check the file.")


def _read(source: Source | Frame, context: Context) -> Batches:
    if isinstance(source, Frame):
        return frames.read(source, context)
    context.class_names |= {name: list(names) for name, names in source.class_names}
    head = source.head()
    for signature, what in _OTHERS.items():
        if head.startswith(signature) and not (
            inspect_log.is_archive(source) or xlsx.recognises(source, context)
        ):
            raise CorpusStatsError(f"{source} is {what}.")
    if head[257:262] == b"ustar":
        raise CorpusStatsError(f"{source} is a tar archive. Unpack it, and pass the folder.")
    source.check_expansion()
    reader = next((kind for kind in FORMATS if kind.recognises(source, context)), delimited)
    rows: Batches = reader.read(source, context)
    return rows
