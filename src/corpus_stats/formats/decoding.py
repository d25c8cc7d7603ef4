"""Text in any encoding, as UTF-8 blocks that end where a line ends."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import chain

from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.formats.source import HEAD_BYTES, Source
from corpus_stats.formats.stream import Context, shown

#: The candidates. Given only a few accents, rarer ones would be preferred to Windows-1252.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *(f"cp{page}" for page in (*range(1250, 1259), 866, 874, 932, 949)),
    *(f"iso8859-{part}" for part in (1, 2, 5, 6, 7, 8, 9)),
    *("koi8-r", "koi8-u", "mac-roman", "mac-cyrillic", "gb18030", "big5hkscs", "euc_jis_2004"),
)
Blocks = Iterator[tuple[int, bytes]]
_MOSTLY_VALID = 4


def blocks(source: Source, context: Context, size: int | None = None) -> Blocks:
    """Blocks of whole lines, each with the number of its first line."""
    chunks = _as_utf8(source.chunks(size), context)
    first = next(chunks, b"").removeprefix(codecs.BOM_UTF8)
    chunks = chain([first], chunks)
    # Old Mac files end lines with a lone carriage return.
    if re.match(rb'(?:[^"\r\n]|"[^"\r\n]*")*+\r+[^\r\n]', first[:HEAD_BYTES]):
        chunks = (chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n") for chunk in chunks)
    line = 1
    for block in _whole_lines(chunks):
        yield line, block
        line += block.count(b"\n")


def opening(source: Source, context: Context) -> str:
    """The start of the text, good enough to tell its format."""
    if source not in context.openings:
        chunks = _as_utf8(source.chunks(HEAD_BYTES), Context(context.name, context.dialect))
        context.openings[source] = next(chunks, b"").decode().lstrip("\ufeff")
    return context.openings[source]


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


def _as_utf8(chunks: Iterator[bytes], context: Context) -> Iterator[bytes]:
    encoding, line = _given(context), 1
    context.how["encoding"] = encoding or "utf-8"
    # A file is never held whole, and its blocks of plain ASCII need no decoding.
    while not encoding and (chunk := next(chunks, b"")):
        if chunk.isascii() and 0 not in chunk[:4]:
            line += chunk.count(b"\n")
            yield chunk
        else:
            following = next(chunks, b"")
            encoding = context.how["encoding"] = _detected(chunk + following, context)
            chunks = chain(filter(None, [chunk, following]), chunks)
    decoder = codecs.getincrementaldecoder(context.how["encoding"])()
    for chunk in chain(chunks, [b""]):
        try:
            chunk = decoder.decode(chunk, final=not chunk).encode()
        except UnicodeError as error:
            good = chunk[: getattr(error, "start", 0)].decode(context.how["encoding"], "ignore")
            raise context.error(
                line + good.count("\n"),
                f"this is not valid {encoding}. The file is damaged or mixes encodings: correct "
                f"the line, or pass the right {option('encoding')}.",
                "--encoding",
            ) from None
        line += chunk.count(b"\n")
        yield chunk


def _detected(data: bytes, context: Context) -> str:
    import chardet

    guess = chardet.detect(
        data,
        max_bytes=len(data),
        include_encodings=_ENCODINGS,
        prefer_superset=True,
        compat_names=False,
    )
    found = guess["encoding"]
    if found is None:
        raise CorpusStatsError(
            f"{context.name} is not text, Parquet, Arrow or xlsx. Save it as one of those; if it "
            f"is text, pass {option('encoding')}.",
            flags=["--encoding"],
        )
    if not found.startswith("utf"):
        line = next((line for line in io.BytesIO(data) if not line.isascii()), b"")
        example = next((w for w in line.decode(found, "replace").split() if not w.isascii()), "")
        # Other encodings make valid UTF-8 only by accident. Decoding will name the damaged line.
        valid, plain = (len(data.decode(own, "ignore").encode()) for own in ("utf-8", "ascii"))
        if valid - plain >= _MOSTLY_VALID * (len(data) - valid) - 2:
            return "utf-8"
        context.warnings.append(
            f"it is not UTF-8, and was read as {found}, which gives {shown(example)}. If that is "
            "wrong, pass --encoding; with utf-8, it names the first line that is damaged."
        )
    return found.removesuffix("-sig")
