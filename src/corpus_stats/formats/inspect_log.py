"""Inspect's logs, as .eval or .json: a record for each sample, without its transcript."""

import copy
import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats import decoding, json_records, limits
from corpus_stats.formats.source import Source
from corpus_stats.formats.stream import Batches, Context

#: The zip format's number for Zstandard, which Python's zipfile lacks before 3.14.
_ZSTANDARD = 93
_HEADERS = ("header.json", "_journal/start.json")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def is_archive(source: Source) -> bool:
    head = source.head()
    own = source.suffix == ".eval" or head[30:].startswith((b"_journal/", b"header.json"))
    return own and head.startswith(b"PK\x03\x04")


def recognises(source: Source, context: Context) -> bool:
    if source.head().startswith(b"PK\x03\x04"):
        return is_archive(source)
    if b'"eval"' not in source.head().replace(b"\0", b""):
        return False
    return bool(re.match(r'(?s)\s*\{.*?"eval"\s*:\s*\{', decoding.opening(source, context)))


def read(source: Source, context: Context) -> Batches:
    log = _from_archive(source) if is_archive(source) else _from_json(source, context)
    if log is None:
        yield from json_records.read(source, context)
        return
    context.how["format"], context.unit = "Inspect's log", "sample"
    try:
        about = log["eval"]
        records = [_record(sample, about.get("model")) for sample in log.get("samples") or ()]
        # An archive holds its samples in the order in which they ended.
        listed = (about.get("dataset") or {}).get("sample_ids") or ()
        place = {id_: n for n, id_ in enumerate(listed)}
        records.sort(key=lambda record: (record["epoch"], place.get(record["id"], 0)))
    except (LookupError, TypeError, AttributeError):
        raise CorpusStatsError(
            f"{source} is not as Inspect writes its logs. Write it again with `inspect log "
            "convert`."
        ) from None
    if not records:
        raise CorpusStatsError(
            f"{source} is a log of Inspect with no samples. Evaluate without --no-log-samples."
        )
    yield from json_records.from_records(enumerate(records, 1), context)


def _from_json(source: Source, context: Context) -> dict[str, Any] | None:
    """None for any other JSON, whose own reader explains what is wrong with it."""
    try:
        log = json.loads(b"".join(block for _, block in decoding.blocks(source, context)))
    except (ValueError, RecursionError):
        return None
    return log if isinstance(log.get("eval"), dict) and "task" in log["eval"] else None


def _from_archive(source: Source) -> dict[str, Any]:
    data = source.whole()
    try:
        with zipfile.ZipFile(data if isinstance(data, Path) else io.BytesIO(data)) as archive:
            # A sample that was tried again is written again, and the last one counts.
            members = {member.filename: member for member in archive.infolist()}
            header = next(members[name] for name in _HEADERS if name in members)
            log = dict(json.loads(_unpacked(archive, header, source)))
    except (*_DAMAGE, StopIteration, TypeError) as error:
        raise _damaged(source, error) from None
    samples = [m for name, m in members.items() if re.fullmatch(r"(?s)samples/.+\.json", name)]
    return log | {"samples": _samples(data, samples, source)}


def _samples(
    data: Path | bytes, members: Iterable[zipfile.ZipInfo], source: Source
) -> Iterator[Any]:
    """One at a time, since their transcripts together may not fit in memory."""
    try:
        with zipfile.ZipFile(data if isinstance(data, Path) else io.BytesIO(data)) as archive:
            for member in members:
                yield json.loads(_unpacked(archive, member, source))
    except _DAMAGE as error:
        raise _damaged(source, error) from None


def _damaged(source: Source, error: Exception) -> CorpusStatsError:
    reason = str(error) or "it has no header"
    return CorpusStatsError(f"{source} is truncated or damaged ({reason}). Copy it again.")


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo, source: Source) -> bytes:
    limits.check_expansion(str(source), member.compress_size, member.file_size)
    if member.compress_type != _ZSTANDARD:
        return archive.read(member)
    import pyarrow as pa

    packed = copy.copy(member)
    packed.compress_type, packed.file_size = zipfile.ZIP_STORED, member.compress_size
    del packed.CRC  # It is that of the unpacked bytes.
    stream = pa.CompressedInputStream(pa.BufferReader(archive.read(packed)), "zstd")
    data: bytes = stream.read(member.file_size)
    if zlib.crc32(data) != member.CRC:
        raise zipfile.BadZipFile(f"{member.filename} fails its checksum")
    return data


def _record(sample: dict[str, Any], model: str | None) -> dict[str, Any]:
    attachments = sample.get("attachments") or {}

    def text(content: Any) -> str:
        """A message's text without its reasoning and images. A long one is kept apart."""
        if isinstance(content, list):
            return "\n".join(text(part["text"]) for part in content if part.get("type") == "text")
        if (content or "").startswith("attachment://"):
            return str(attachments[content.removeprefix("attachment://")])
        return content or ""

    def last_asked(messages: Any) -> str:
        if not isinstance(messages, list):
            return text(messages)
        return next((text(m["content"]) for m in messages[::-1] if m["role"] == "user"), "")

    output = sample.get("output") or {}
    first = (output.get("choices") or [{}])[0]
    metadata = sample.get("metadata") or {}
    return {
        "id": sample["id"],
        "epoch": sample.get("epoch", 1),
        "input": last_asked(sample["input"]),
        "choices": sample.get("choices"),
        "target": sample.get("target"),
        "prompt": last_asked(sample.get("messages")),
        "output": {
            "model": model,
            "completion": text(output.get("completion") or first.get("message", {}).get("content")),
            "stop_reason": first.get("stop_reason"),
        },
        "error": (sample.get("error") or {}).get("message"),
        **{
            f"scores.{name}.{field}": score.get(field)
            for name, score in (sample.get("scores") or {}).items()
            for field in ("value", "answer")
        },
        **{f"metadata.{k}": v for k, v in metadata.items() if not isinstance(v, dict | list)},
    }
