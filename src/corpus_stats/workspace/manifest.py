"""A corpus's manifest: the one file that says which cached files are its current result."""

from typing import Any

from pydantic import BaseModel, ConfigDict

from corpus_stats.schema import KindName

#: `pipeline/migration.py` brings every earlier one up to this.
FORMAT = 2


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Entry(Record):
    """One Parquet file of one stored table. A table's shards are listed in row order."""

    table: str
    split: str
    model: str | None = None
    #: Which of the split's shards it covers, in a table that has files for each.
    shard: int = 0
    #: Relative to the workspace, with forward slashes.
    path: str
    sha256: str
    #: Size and modification time when the hash was taken, so that readers rarely take it again.
    stamp: tuple[int, int]


class Input(Record):
    """A file that was read, and how."""

    name: str
    sha256: str
    #: What was detected or given, in words: format, encoding, separator, quoting, header, columns.
    how: dict[str, str] = {}
    #: The split that each value of its split column went to. Without that column, the value is "".
    splits: dict[str, str] = {}


class SplitInfo(Record):
    name: str
    rows: int
    labelled: int
    scored: int
    #: The file's own name for each role it has: pair_id, premise, hypothesis, label, score, split.
    columns: dict[str, str] = {}
    #: All the file's columns, in its order.
    column_order: list[str] = []
    #: The columns with a role that the file stores as numbers, and not as text.
    numeric: list[str] = []
    #: The distinct ISO 639-3 (premise, hypothesis) languages, where the file states them.
    language_pairs: list[tuple[str, str]] = []
    #: Rows left out under --skip-bad-rows: file, line and reason.
    skipped: list[tuple[str, int, str]] = []
    #: The same for every split of a corpus. In items, `rows` and `labelled` count options.
    kind: KindName = "pairs"
    items: int = 0
    #: Whether the layout itself fixes the place of the right option, as chosen and rejected do.
    fixed_order: bool = False
    #: Where files are its parts: the name of each, and its number of examples, in order.
    file_parts: list[tuple[str, int]] = []

    @property
    def examples(self) -> int:
        return self.items or self.rows

    @property
    def size(self) -> str:
        if self.items:
            return f"{self.items:,} items with {self.rows:,} options"
        if self.kind == "questions":
            return f"{self.rows:,} open questions, {self.labelled:,} with an answer"
        if self.scored and not self.labelled:
            return f"{self.rows:,} rows, {self.scored:,} scored"
        return f"{self.rows:,} rows, {self.labelled:,} labelled"


class ModelInfo(Record):
    name: str
    split: str
    #: "joined" models outlive a rerun over the same rows; "study" and "baseline" ones are remade.
    origin: str
    #: How its predictions were matched to pairs, in words.
    how: str
    input: Input | None = None
    #: Those of its settings that are not defaults, such as the order of its labels.
    settings: dict[str, Any] = {}
    #: The name that it shares with other seeds or checkpoints of one model.
    family: str | None = None
    #: How many of its answers to labelled pairs named no label.
    unparsed: int = 0
    notes: list[str] = []
    warnings: list[str] = []


class Manifest(Record):
    format: int = FORMAT
    name: str
    #: When this result first differed from the one before, in UTC.
    created: str = ""
    settings: dict[str, Any]
    versions: dict[str, str]
    inputs: list[Input]
    labels: list[str]
    splits: list[SplitInfo]
    #: The split on which cues are discovered, claims are chosen and baselines are fitted.
    training_split: str | None
    models: list[ModelInfo] = []
    notes: list[str] = []
    warnings: list[str] = []
    files: list[Entry]
    #: The cache folders of the jobs behind this result, which a clean-up leaves alone.
    jobs: list[str] = []
    #: The earlier result's manifest, relative to the workspace.
    previous: str | None = None

    @property
    def kind(self) -> KindName:
        return self.splits[0].kind

    @property
    def all_warnings(self) -> list[str]:
        """The corpus's warnings, and then each model's."""
        return [*self.warnings, *(f"{m.name}: {text}" for m in self.models for text in m.warnings)]

    def has(self, *tables: str) -> bool:
        """Whether any split has any of these tables."""
        return any(entry.table in tables for entry in self.files)

    def entries(self, table: str, split: str, model: str | None = None) -> list[Entry]:
        return [e for e in self.files if (e.table, e.split, e.model) == (table, split, model)]
