"""Book, chapter and verse, from references as people type them."""

import functools
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

_VERSE = re.compile(
    r"((?:\d(?:st|nd|rd)?\.?\s*)?[^\W\d][^\d:;,]*?)[\s.]*(?<!-)(\d{1,3})\s?[:.：]\s?(\d{1,3})"
    r"(?:[ab]?\s?[-–—]\s?(?:(\d{1,3})[:.：])?(\d{1,3})(?!\d))?"
)
#: A known book with one number, or a range: a chapter or, in a book of one chapter, a verse.
_ONE_NUMBER = re.compile(
    r"((?:\d\.?\s*)?[^\W\d][^\d:;,]*?)[\s.]+(\d{1,3})(?:\s?[-–—]\s?(\d{1,3}))?(?![\d:.：])"
)
_ONE_CHAPTER = ("OBA", "PHM", "2JN", "3JN", "JUD")
#: A translation's abbreviation, such as KJV or NIV84. II and III number a book.
_VERSION = r"[(\[]?(?!III?\b)[A-Z]{2,6}\d{0,4}[)\]]?"
#: Columns that may hold a whole reference. Book, Chapter and Verse may also hold it between them.
COLUMNS = ("verse", "vref", "verseref", "versereference", "verseid", "ref", "passage")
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


class Reference(NamedTuple):
    """A passage's first verse, and its last. A whole chapter has no verse."""

    book: str | None = None
    chapter: int | None = None
    verse: int | None = None
    last_chapter: int | None = None
    last_verse: int | None = None


def reference(*sources: str | None) -> Reference:
    """From the first source that starts with a reference, such as "KJV 1 John 2:3"."""
    texts = [source.strip() for source in sources if source]
    for source in texts:
        whole, rest = (_VERSE.match(text) for text in (source, _unversioned(source)))
        # In "SONG OF SONGS" the first word is no translation's.
        plausible = rest and (not rest[1].isupper() or _code(_tidy(rest[1])))
        if found := rest if plausible else whole:
            first = int(found[2]), int(found[3])
            last = max(first, (int(found[4] or found[2]), int(found[5] or found[3])))
            return Reference(_tidy(found[1]), *first, *last)
    for text in (text for source in texts for text in (source, _unversioned(source))):
        if (found := _ONE_NUMBER.match(text)) and (code := _code(book := _tidy(found[1]))):
            start, end = int(found[2]), max(int(found[2]), int(found[3] or 0))
            one = code in _ONE_CHAPTER
            return Reference(book, 1, start, 1, end) if one else Reference(book, start, None, end)
    return Reference()


def in_columns(fields: Mapping[str, str]) -> list[str]:
    """What may be a row's reference, from its other columns by their plain names."""
    book, chapter, verse = (fields.get(name, "") for name in ("book", "chapter", "verse"))
    # A spreadsheet may have made 3 into 3.0.
    numbers = ":".join(part.removesuffix(".0") for part in (chapter, verse) if part)
    return [fields[name] for name in COLUMNS if name in fields] + [f"{book} {numbers}"] * bool(book)


def is_only_reference(text: str) -> bool:
    """Whether a text names a passage, and does not quote it."""
    found = _VERSE.match(bare := _unversioned(text.strip())) or _ONE_NUMBER.match(bare)
    if not found or not reference(text).book:
        return False
    named = _code(_tidy(found[1])) or len(found[1].split()) <= 2
    return bool(named and re.fullmatch(rf"[ab]?\s*({_VERSION})?", bare[found.end() :]))


def spellings(book: str) -> list[str]:
    """The names under which a reader may search for a book, without case, spaces and stops."""
    known = [names for names in _BOOKS if names[0] == _code(book)]
    return [_folded(name) for name in (book, *(known[0] if known else ()))]


def _unversioned(source: str) -> str:
    """Without a translation's abbreviation in front. GEN in "GEN 3:16" is none."""
    return re.sub(rf"^{_VERSION}[\s:,-]+(?=(\d\w{{0,2}}\.?\s*)?[^\W\d]{{2}})", "", source)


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
