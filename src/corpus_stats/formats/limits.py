"""Limits on input. Each is far above anything real, and docs/formats.md lists them."""

from corpus_stats.errors import CorpusStatsError

TEXT_CHARACTERS = 1_000_000
#: A quotation mark that is still open after this many characters is a stray one.
FIELD_CHARACTERS = 8 * TEXT_CHARACTERS
JSON_DEPTH = 100
COLUMNS = 2_000
LABELS = 1_000
OPTIONS = 1_000
SPLITS = 200
SKIPPED_ROWS = 10_000
SHEET_CELLS = 50_000_000
ARCHIVE_FILES = 10_000
#: Compressed data may grow to this many times its size, or to SMALL_BYTES if that is more.
EXPANSION = 200
SMALL_BYTES = 128 * 2**20


def check_expansion(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(SMALL_BYTES, EXPANSION * packed):
        raise CorpusStatsError(
            f"{name} expands to more than {EXPANSION} times its size, which is the limit. "
            "If it really is a corpus, unpack it yourself and pass the files."
        )


def check_columns(name: str, count: int) -> None:
    if count > COLUMNS:
        raise CorpusStatsError(
            f"{name} has more than {COLUMNS:,} columns, which is the limit. "
            "Save it with one pair a row."
        )
