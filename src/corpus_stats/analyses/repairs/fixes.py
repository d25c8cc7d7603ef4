"""An author's fixes of one split, each listed by the example's id."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import polars as pl

from corpus_stats import kinds
from corpus_stats.analyses.defects.findings import BROKEN, IDS
from corpus_stats.analyses.repairs import shuffling, texts
from corpus_stats.corpora.edits import Edit, Example
from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.kinds.choice.items import letters_of, positions_of
from corpus_stats.report.wording import count, in_split
from corpus_stats.settings.export import Export
from corpus_stats.workspace.tables import Tables, read
from corpus_stats.workspace.views import Views

#: The columns of the list of changes.
CHANGES = ("split", "id", "change", "before", "after")
_DEFECTS = "SELECT example, kind, other_example FROM defects WHERE $here ORDER BY example, kind"


@dataclass
class Fixes:
    views: Views
    #: The examples that are to be written.
    kept: set[int]
    edited: dict[int, Example] = field(default_factory=dict)
    orders: dict[int, tuple[int, ...]] = field(default_factory=dict)
    #: example, change, before and after.
    listed: list[tuple[int, str, str | None, str | None]] = field(default_factory=list)
    summary: list[str] = field(default_factory=list)

    @cached_property
    def _names(self) -> pl.DataFrame:
        return self.views.frame(f"FROM ({IDS.format('')}) WHERE split = $split ORDER BY example")

    @cached_property
    def examples(self) -> list[Example]:
        tables, split = Tables(self.views.workspace, self.views.manifest.files), self.views.split
        pairs = read(tables.files("pairs", split)).select("premise", "hypothesis").collect()
        rows = read(tables.files("examples", split)).select("pair", "n_pairs", "gold").collect()
        premises, own, one_pair = *(side.to_list() for side in pairs), self._kind.one_pair
        return [
            Example(premises[at], tuple(own[at : at + n]), gold)
            if one_pair
            else Example(premises[at], tuple(own[at : at + n]), keys=positions_of(gold))
            for at, n, gold in rows.iter_rows()
        ]

    @property
    def _kind(self) -> kinds.Kind:
        return kinds.of(self.views)

    def _count(self, n: int) -> str:
        return count(n, in_split(self.views) + self._kind.example)

    def now(self, number: int) -> Example:
        return self.edited.get(number) or self.examples[number]

    @property
    def edits(self) -> dict[int, Edit]:
        ids = self._names["id"]
        return {
            n: Edit(ids[n], self.examples[n], self.now(n), self.orders.get(n, ()))
            for n in sorted({*self.edited, *self.orders})
        }

    @property
    def changes(self) -> pl.DataFrame:
        ids, listed = self._names["id"], sorted(self.listed, key=lambda row: row[0])
        rows = [(self.views.split, ids[number], *rest) for number, *rest in listed]
        return pl.DataFrame(rows, dict.fromkeys(CHANGES, pl.String), orient="row")

    @property
    def new_texts(self) -> pl.DataFrame:
        """pair, premise and hypothesis, for the edited examples."""
        firsts = self._names["pair"]
        rows = [
            (firsts[number] + n, own.premise, text)
            for number, own in self.edited.items()
            for n, text in enumerate(own.texts)
        ]
        schema = {"pair": pl.Int64, "premise": pl.String, "hypothesis": pl.String}
        return pl.DataFrame(rows, schema, orient="row")

    def make(self, request: Export, verdicts: Mapping[int, str]) -> None:
        if request.drop:
            self._drop(every_kind="defects" in request.drop)
        self._relabel(verdicts)
        for word in request.delete_word:
            sides = kinds.Trait.TWO_TEXTS in self._kind.traits
            if not (n := self._reword(f"deleted “{word}”", texts.without_word(word), sides)):
                raise CorpusStatsError(
                    f"No {self._kind.row} of {self.views.split!r} has the word {word!r}, so "
                    f"{option('delete_word')} would change nothing."
                )
            self.summary.append(f"Deleted “{word}” from {self._count(n)}.")
        if request.uniform:
            n = self._reword("made uniform", texts.without_marks(request.uniform), False)
            self.summary.append(f"Removed the marks from {self._count(n)}.")
        if request.shuffle_options:
            self._shuffle()

    def _drop(self, every_kind: bool) -> None:
        ids, defects = self._names["id"], self.views.frame(_DEFECTS)
        why: dict[int, list[str]] = {}
        copies: dict[int, list[int]] = {}
        for number, kind, other in defects.iter_rows():
            if kind == "duplicate":
                copies.setdefault(other, [other]).append(number)
            elif kind in BROKEN and every_kind:
                why.setdefault(number, []).append(f"has {BROKEN[kind]}")
        conflicts = set(defects.filter(kind="conflicting_duplicate")["example"])
        for group in copies.values():
            # The copy that stays is the first that is sound and has an answer.
            own = [n for n in group if n in self.kept] or group
            first = min(own, key=lambda n: (n in why, not (self.now(n).label or self.now(n).keys)))
            for number in (n for n in own if n != first):
                differs = f", with another {self._kind.answer}" * (number in conflicts)
                why.setdefault(number, []).append(f"repeats {ids[first]}{differs}")
        dropped = self.kept & why.keys()
        self.kept -= dropped
        self.listed += [(n, f"dropped: {'; '.join(why[n])}", None, None) for n in dropped]
        said = (
            f"Dropped {self._count(len(dropped))} as {'defects' if every_kind else 'duplicates'}."
        )
        if disputed := len(dropped & conflicts):
            said += (
                f" In {disputed:,}, the {self._kind.answer} differs from that of the copy that "
                "stays, so check those."
            )
        self.summary.append(said)

    def _relabel(self, verdicts: Mapping[int, str]) -> None:
        for number, verdict in verdicts.items():
            old = self.now(number)
            if self._kind.one_pair:
                self.edited[number], before = replace(old, label=verdict), old.label
            else:
                self.edited[number] = replace(old, keys=positions_of(verdict))
                before = letters_of(old.keys)
            self.listed.append((number, "relabelled", before, verdict))

    def _reword(self, change: str, edit: Callable[[str], str], premise_too: bool) -> int:
        changed = spared = 0
        for number in sorted(self.kept):
            old = self.now(number)
            new = replace(old, texts=tuple(map(edit, old.texts)))
            new = replace(new, premise=edit(old.premise)) if premise_too else new
            if new == old:
                continue
            before, after = ([text.strip() for text in own.texts] for own in (old, new))
            if len({*after} - {""}) < len({*before} - {""}):
                spared += 1
                self.listed.append(
                    (number, "left alone: a text would be empty or repeated", None, None)
                )
                continue
            self.edited[number], changed = new, changed + 1
            sides = zip((old.premise, *old.texts), (new.premise, *new.texts), strict=True)
            self.listed += [(number, change, a, b) for a, b in sides if a != b]
        if spared:
            self.summary.append(
                f"Left {self._count(spared)} alone, in which a text would be empty or repeated."
            )
        return changed

    def _shuffle(self) -> None:
        items = {number: self.now(number) for number in sorted(self.kept)}
        orders = shuffling.orders(items, dict(enumerate(self._names["part"])))
        for number, order in orders.items():
            if order != (before := tuple(range(len(order)))):
                self.orders[number] = order
                self.listed.append(
                    (number, "options reordered", letters_of(before), letters_of(order))
                )
        same = len(orders) - len(self.orders)
        said = f"Shuffled the options of {self._count(len(orders))}"
        said += f", of which {same:,} drew the order that they had." if same else "."
        unkeyed = sum(not item.keys for item in items.values())
        if fixed := len(items) - len(orders) - unkeyed:
            said += f" Left {fixed:,} alone, in which an option may speak of the others."
        self.summary.append(said + f" Left {unkeyed:,} alone that have no key." * bool(unkeyed))
