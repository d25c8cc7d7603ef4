"""Book, chapter and verse, from references as people type them."""

import functools
import re
from collections.abc import Iterable

_VERSE = re.compile(
    r"((?:\d(?:st|nd|rd)?\.?\s*)?[^\W\d][^\d:;,]*?)[\s.]*(?<!-)(\d{1,3})\s?[:.：]\s?(\d{1,3})"
)
#: A translation's abbreviation, such as KJV or NIV84. II and III number a book.
_VERSION = r"[(\[]?(?!III?\b)[A-Z]{2,6}\d{0,4}[)\]]?"
_NUMBERS = {
    **dict.fromkeys(("i", "first", "1st"), "1"),
    **dict.fromkeys(("ii", "second", "2nd"), "2"),
    **dict.fromkeys(("iii", "third", "3rd"), "3"),
}
#: Each book's USFM code, its English name, and other names that are not just its beginning.
_BOOKS = [
    book.split()
    for book in """GEN genesis gn, EXO exodus, LEV leviticus lv, NUM numbers nm, DEU deuteronomy dt,
    JOS joshua, JDG judges, RUT ruth, 1SA 1samuel, 2SA 2samuel, 1KI 1kings 1kgs, 2KI 2kings 2kgs,
    1CH 1chronicles, 2CH 2chronicles, EZR ezra, NEH nehemiah, EST esther, JOB job, PSA psalms,
    PRO proverbs, ECC ecclesiastes, SNG songofsongs songofsolomon, ISA isaiah, JER jeremiah,
    LAM lamentations, EZK ezekiel, DAN daniel, HOS hosea, JOL joel, AMO amos, OBA obadiah,
    JON jonah, MIC micah, NAM nahum, HAB habakkuk, ZEP zephaniah, HAG haggai, ZEC zechariah,
    MAL malachi, MAT matthew mt, MRK mark mk, LUK luke lk, JHN john jn, ACT acts, ROM romans,
    1CO 1corinthians, 2CO 2corinthians, GAL galatians, EPH ephesians, PHP philippians phil,
    COL colossians, 1TH 1thessalonians, 2TH 2thessalonians, 1TI 1timothy, 2TI 2timothy, TIT titus,
    PHM philemon phlm, HEB hebrews, JAS james, 1PE 1peter, 2PE 2peter, 1JN 1john, 2JN 2john,
    3JN 3john, JUD jude, REV revelation""".split(",")
]

Reference = tuple[str | None, int | None, int | None]


def reference(*sources: str | None) -> Reference:
    """From the first source that starts with a reference, such as "KJV 1 John 2:3"."""
    for source in map(str.strip, filter(None, sources)):
        whole = _VERSE.match(source)
        rest = _VERSE.match(re.sub(rf"^{_VERSION}[\s:,-]+", "", source))
        # In "SONG OF SONGS" the first word is no translation's.
        plausible = rest and (not rest[1].isupper() or _code(_tidy(rest[1])))
        if found := rest if plausible else whole:
            return _tidy(found[1]), int(found[2]), int(found[3])
    return None, None, None


def one_name_each(books: Iterable[str]) -> dict[str, str]:
    """For every spelling of a book, the fullest one that is in use."""
    keys = {book: _code(book) or _folded(book) for book in books}
    fullest: dict[str, str] = {}
    for book in sorted(keys, key=lambda book: (-len(book), not book.istitle(), book)):
        fullest.setdefault(keys[book], book)
    return {book: fullest[key] for book, key in keys.items()}


def _tidy(book: str) -> str:
    book = " ".join(book.split())
    without_version = re.sub(rf" {_VERSION}$", "", book)
    if re.search(r"[^\W\d]{3}", without_version) and not without_version.isupper():
        book = without_version
    first, _, rest = book.partition(" ")
    if rest and (number := _NUMBERS.get(first.lower().rstrip("."))):
        return f"{number} {rest}"
    return book if book.isupper() and len(book) == 3 else re.sub(r"^(\d)\.?\s*", r"\1 ", book)


def _folded(book: str) -> str:
    return re.sub(r"[\s.]", "", book).casefold()


@functools.cache
def _code(book: str) -> str | None:
    """The book that an English name, its code or an unambiguous beginning stands for."""
    name = _folded(book)
    # JUD is Jude's code, but "Jud." may as well be Judges.
    coded = name.upper() if book.isupper() or name != "jud" else None
    exact = [code for code, *names in _BOOKS if name in names or code == coded]
    begun = exact or [code for code, full, *_ in _BOOKS if len(name) > 1 and full.startswith(name)]
    return begun[0] if len(begun) == 1 else None
