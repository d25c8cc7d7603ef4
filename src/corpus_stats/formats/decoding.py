"""Text in any encoding, as UTF-8 blocks that end where a line ends."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain

from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats.source import Source
from corpus_stats.formats.stream import Context, shown

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
Blocks = Iterator[tuple[int, bytes]]


def blocks(source: Source, context: Context, size: int | None = None) -> Blocks:
    """Blocks of whole lines, each with the number of its first line."""
    head = source.head()
    encoding = _given(context) or _from_head(head, context)
    context.how["encoding"] = encoding
    chunks = source.chunks(size)
    if encoding != "utf-8":
        chunks = _recoded(chunks, encoding, context)
    # Old Mac files end lines with a lone carriage return.
    if re.match(r'(?:[^"\r\n]|"[^"\r\n]*")*+\r+[^\r\n]', head.decode(encoding, "ignore")):
        chunks = (chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n") for chunk in chunks)
    line, only_ascii, legacy = 1, True, None
    for block in _whole_lines(chunks):
        if not block.isascii():
            if legacy is None and (bad := _first_invalid(block)) is not None:
                if context.dialect.encoding or not only_ascii or _has_utf8(block):
                    raise context.error(
                        line + block.count(b"\n", 0, bad),
                        "this is not valid UTF-8. The file is damaged or mixes encodings: "
                        "correct the line, or pass --encoding.",
                    )
                legacy = context.how["encoding"] = _legacy(block, context)
            only_ascii = False
            if legacy:
                block = b"".join(_recoded(iter([block]), legacy, context, line))
        yield line, block.removeprefix(codecs.BOM_UTF8) if line == 1 else block
        line += block.count(b"\n")


def opening(source: Source, context: Context) -> str:
    """The start of the text, good enough to tell its format."""
    head = source.head()
    return head.decode(_given(context) or _from_head(head, context), "replace").lstrip("\ufeff")


def _whole_lines(chunks: Iterator[bytes]) -> Iterator[bytes]:
    waiting: list[bytes | memoryview] = []
    for chunk in chunks:
        if end := chunk.rfind(b"\n") + 1:
            yield b"".join([*waiting, memoryview(chunk)[:end]])
            waiting = []
        waiting.append(chunk[end:])
    # DOS programs end a file with Ctrl-Z.
    if rest := b"".join(waiting).removesuffix(b"\x1a"):
        yield rest + b"\n"


def _given(context: Context) -> str | None:
    if (name := context.dialect.encoding) is None:
        return None
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise CorpusStatsError(
            f"There is no encoding {name!r}. Usual ones are utf-8, utf-16, cp1252 and gb18030."
        ) from None
    return codecs.lookup(name).name.removesuffix("-sig")


def _from_head(head: bytes, context: Context) -> str:
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 8 and min(even, odd) < max(even, odd) / 10:
        return "utf-16-le" if odd > even else "utf-16-be"
    if len(re.findall(rb"[\x00-\x08\x0e-\x1a]", head)) > 8 + len(head) / 16:
        raise CorpusStatsError(
            f"{context.name} is not text, Parquet, Arrow or xlsx. "
            "Save it as one of those; if it is text, pass --encoding."
        )
    return "utf-8"


def _recoded(
    chunks: Iterator[bytes], encoding: str, context: Context, line: int = 1
) -> Iterator[bytes]:
    decoder = codecs.getincrementaldecoder(encoding)()
    for chunk in chain(chunks, [b""]):
        try:
            text = decoder.decode(chunk, final=not chunk)
        except UnicodeError as error:
            line += chunk[: getattr(error, "start", 0)].decode(encoding, "ignore").count("\n")
            raise context.error(
                line, f"this is not valid {encoding}. Correct it, or pass the right --encoding."
            ) from None
        line += text.count("\n")
        yield text.encode()


def _first_invalid(block: bytes) -> int | None:
    try:
        block.decode()
    except UnicodeDecodeError as error:
        return error.start
    return None


def _has_utf8(block: bytes) -> bool:
    """Whether too much of a block is valid UTF-8 for that to be chance."""
    text = block.decode("utf-8", "replace")
    invalid = text.count("\ufffd")
    valid = len(text) - len(text.encode("ascii", "ignore")) - invalid
    whole_line = any(not line.isascii() and "\ufffd" not in line for line in text.split("\n"))
    return valid >= invalid or (whole_line and _is_western(block))


def _is_western(block: bytes) -> bool:
    """Western text has an accent here and there; other scripts fill whole words."""
    runs = re.findall(rb"[\x80-\xff]+", block)
    return sum(len(run) for run in runs if len(run) > 3) * 5 < sum(map(len, runs))


def _legacy(block: bytes, context: Context) -> str:
    words = re.findall(rb"[^\s,;\"]*[\x80-\xff][^\s,;\"]*", _around_first_accent(block))
    if _is_western(block) and not re.search(rb"[\x81\x8d\x8f\x90\x9d]", block):
        encoding = "cp1252"
    else:
        from charset_normalizer import from_bytes

        guess = from_bytes(block).best()
        if guess is None or guess.coherence < 0.3 or len(words) < 20:
            maybe = f" It may be {guess.encoding}." if guess else ""
            raise CorpusStatsError(
                f"{context.name} is not UTF-8, and its encoding is unclear.{maybe} "
                "Pass --encoding, or save it as UTF-8."
            )
        encoding = guess.encoding
    context.warnings.append(
        f"it is not UTF-8, and was read as {encoding}, which gives "
        f"{shown(words[0].decode(encoding, 'replace'))}. If that is wrong, pass --encoding."
    )
    return encoding


def _around_first_accent(block: bytes) -> bytes:
    first = next(re.finditer(rb"[\x80-\xff]", block)).start()
    return block[max(0, first - 30) : first + 2000]
