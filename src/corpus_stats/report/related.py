"""The links between a corpus's report and the proofs and comparisons that are made of it later.

Each page has a slot of a fixed size for them, which is filled in place. To write the page anew
would risk putting an old report over one that another run has just finished.
"""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from html import escape
from pathlib import Path

_OPEN, _CLOSE, _ROOM = b'<p class="related">', b"</p>", 3000
SLOT = (_OPEN + b" " * _ROOM + _CLOSE).decode()
_FILLED = re.compile(re.escape(_OPEN) + b"(.{%d})" % _ROOM + re.escape(_CLOSE), re.DOTALL)
_HEAD_LENGTH = 131_072


def fill(path: Path, links: Sequence[tuple[str, str]]) -> None:
    """Put in as many of (text, address) as fit. The index has them all."""
    markup = b""
    for text, address in links:
        link = f'<a href="./{escape(address)}">{escape(text)}</a> '.encode()
        markup += link if len(markup + link) <= _ROOM else b""
    # A page that has gone, or is read-only, goes without.
    with suppress(OSError), path.open("r+b") as stream:
        slot, before = _FILLED.search(stream.read(_HEAD_LENGTH)), os.fstat(stream.fileno())
        if slot and slot[1].rstrip() != markup.rstrip():
            stream.seek(slot.start(1))
            stream.write(markup.ljust(_ROOM))
            stream.flush()
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def is_copy(path: Path, original: Path) -> bool:
    """Whether two pages are the same, apart from these links."""
    try:
        one, other = (_FILLED.sub(b"", page.read_bytes(), count=1) for page in (path, original))
    except OSError:
        return False
    return one == other
