"""Which column holds a file's answers, and in what form. Between rivals, nothing is guessed."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace

import polars as pl

from corpus_stats.corpora.items import answers, finding, habits, keys
from corpus_stats.corpora.items.shapes import Item, Shape
from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.formats import columns, selecting
from corpus_stats.formats.stream import Batch, Context, shown
from corpus_stats.formats.table import numbers
from corpus_stats.settings.reading import Reading

_SAMPLE_ROWS = 2_000
#: Two columns that differ in no more than this share of the items are copies of one key.
_SLIPS = 0.001
_POSITION = re.compile(r"answer|correct|index|idx|gold|target|key|cop|choice")
_MERIT = re.compile(r"(score|rating|reward|upvotes|votes|points)s?")


@dataclass
class _Rival:
    #: For each form that its answers could have, the number of items in which it then differs.
    differences: Counter[str]
    first: dict[str, tuple[int, str, str]] = field(default_factory=dict)


class Keying:
    """Reads by the first rows' best guess, and has weighed all the rows by the end."""

    def __init__(self, shape: Shape, first: Batch, context: Context) -> None:
        reading = context.dialect
        assert isinstance(reading, Reading)
        self.context, self.given = context, reading.answer_form
        self.evidence, self.rivals = keys.Evidence(), dict[str, _Rival]()
        self.outcomes: dict[str, Counter[str]] = {}
        self.shape = shape
        sample = first.frame.gather_every(len(first.frame) // _SAMPLE_ROWS + 1)
        if shape.answer and not (reading.answer_column or context.roles.get("label")):
            self._choose(sample, columns.filled(first.frame, first.frame.columns))
        names = context.class_names.get(self.shape.answer or "", [])
        if names and [name.lower() for name in names] == [*"abcdefghij"[: len(names)]]:
            self.given = self.given or "from-0"
        items = habits.read(self.shape, sample)
        self.direction = self._direction(sample, items)
        forms = [self.given] if self.given else self._forms(keys.Evidence().add(items))
        self.form: str = forms[0] if forms else "letter"
        if any(self._names_padding(item) for item in items):
            self.shape = replace(self.shape, padding_is_option=True)
        #: Worth counting only where the user may have to choose between them.
        self.outcomes = {form: Counter() for form in forms if forms[1:]}

    def _choose(self, sample: pl.DataFrame, names: list[str]) -> None:
        """Of the columns that fit, the one whose form is plainest. The others must agree."""
        found = {
            name: keys.Evidence().add(habits.read(replace(self.shape, answer=name), sample))
            for name in finding.answer_columns(names, self.shape)
        }
        forms = {name: own.forms() for name, own in found.items()}
        most = max((found[name].n for name in found if forms[name]), default=0)
        fitting = [name for name in found if forms[name] and found[name].n * 2 > most]
        order = list(keys.IN_WORDS)
        fitting.sort(key=lambda n: (len(forms[n]), max(order.index(forms[n][0]), 1)))
        if self.given:
            fitting.sort(key=lambda name: self.given not in forms[name])
        if fitting:
            self.shape = replace(self.shape, answer=fitting[0])
            self.rivals = {n: _Rival(Counter(dict.fromkeys(forms[n], 0))) for n in fitting[1:]}

    def _direction(self, sample: pl.DataFrame, items: list[Item]) -> bool:
        """Whether 0 and 1 could as well say if the first of two options won."""
        ends, name = finding.suffixes(self.shape), columns.fold(self.shape.answer or "")
        if not items or any(len(item.options) != 2 for item in items) or not name:
            return False
        if re.search("wins|won$|better|^is|first", name):
            return True
        folded = {columns.fold(column): column for column in sample.columns}
        for key in folded if len(ends) == 2 else ():
            stem = key.removesuffix(ends[0])
            if key != stem and _MERIT.fullmatch(stem) and stem + ends[1] in folded:
                first, second, said = (
                    pl.select(numbers(pl.lit(sample[own]))).to_series()
                    for own in (folded[key], folded[stem + ends[1]], self.shape.answer or "")
                )
                agrees = ((second > first) == (said == 1)).filter(first != second)
                if agrees.count():
                    return agrees.sum() < 0.9 * agrees.count() and (
                        ends == ["a", "b"] or agrees.sum() * 2 < agrees.count()
                    )
        return ends == ["a", "b"] and not _POSITION.search(name)

    def _forms(self, evidence: keys.Evidence) -> list[str]:
        forms = evidence.forms()
        if self.direction and "from-0" in forms and evidence.between_two.keys() <= {0, 1}:
            return [*forms, "1-is-first"]
        return forms

    def _names_padding(self, item: Item) -> bool:
        if not item.padding or keys.named(self.form, item) is not None:
            return False
        padded = replace(item, options=[*item.options, *item.padding])
        return len(item.options) in (keys.named(self.form, padded) or ())

    def marked(self, batch: Batch, items: dict[int, Item]) -> dict[int, Item]:
        """The items, each with its right options marked if it has an answer."""
        if not self.shape.answer:
            return items
        self.evidence.add(items.values())
        for form, counts in self.outcomes.items():
            counts.update(keys.outcome(form, list(items.values())))
        others = {n: batch.frame[n].to_list() for n in self.rivals if n in batch.frame.columns}
        found = {}
        for row, item in items.items():
            if self._names_padding(item):
                options = [*item.options, item.padding[0]]
                item = replace(item, options=options, padding=item.padding[1:])
            right = keys.right(self.form, item)
            for name, cells in others.items():
                self._compare(name, (cells[row] or "").strip(), item, right, batch.lines[row])
            marks = None if right is None else [n in right for n in range(len(item.options))]
            found[row] = replace(item, marks=marks if item.marks is None else item.marks)
        return found

    def _compare(
        self, name: str, cell: str, item: Item, right: list[int] | None, line: int
    ) -> None:
        rival = self.rivals[name]
        for form in rival.differences:
            other = keys.named(form, replace(item, answer=cell)) if cell else None
            # A text names every copy of a repeated option, and a letter only one.
            if other is not None and not (other == right or {*other} >= {*(right or [-1])}):
                rival.differences[form] += 1
                rival.first.setdefault(form, (line, item.answer, cell))

    def finish(self) -> None:
        """Stop if the answers fit no form or have a rival. Else record the forms that are open."""
        evidence, context = self.evidence, self.context
        if not self.shape.answer or not evidence.n:
            return
        forms = [self.given] if self.given else self._forms(evidence)
        unfit = self.given in answers.IN_WORDS and not evidence.fits[self.given or ""]
        if (
            not forms
            or unfit
            or (self.given not in (None, *answers.IN_WORDS) and not evidence.between_two)
        ):
            raise self._unfit()
        if forms == [self.form]:
            self._require_agreement()
        context.how["answers"] = keys.IN_WORDS[self.form]
        context.answer_forms = {
            form: ", ".join(
                f"{n:,} to {to}" for to, n in [*self.outcomes.get(form, {}).items()][:5]
            )
            for form in forms
        }

    def _unfit(self) -> CorpusStatsError:
        name, context = self.shape.answer or "", self.context
        said = f"{context.name}: the answers in {name!r}, such as {shown(self.evidence.example)}, "
        if self.evidence.is_open_scale() and not self.given:
            low, high = min(self.evidence.between_two), max(self.evidence.between_two)
            column = selecting.in_sql(name)
            query = f"SELECT * REPLACE ({column} - {(low + high) / 2:g} AS {column}) FROM source"
            return CorpusStatsError(
                f"{said}run from {low:g} to {high:g} for two options. If they are a scale with a "
                f"tie in its middle, pass {selecting.advice(query)}, and "
                f"{option('answer_form', 'negative-is-first')} if {low:g} favours the first "
                f"option or {option('answer_form', 'positive-is-first')} if {high:g} does.",
                flags=["--select", "--answer-form"],
            )
        form = f" as {keys.IN_WORDS[self.given]}" if self.given else " in most items"
        rest = ""
        for best, count in self.evidence.fits.most_common(1) if not self.given else ():
            rest = (
                f" {count:,} of {self.evidence.n:,} are {keys.IN_WORDS[best]}. If the rest have no "
                f"right option, pass {option('answer_form', best)}."
            )
        return CorpusStatsError(
            f"{said}name none of the options{form}. Give {option('answer_column')} a column of "
            f"letters, positions or texts, or make one with {option('select')}.{rest}",
            flags=["--answer-column", "--select"],
        )

    def _require_agreement(self) -> None:
        name, context = self.shape.answer or "", self.context
        for other, rival in self.rivals.items():
            form, count = min(rival.differences.items(), key=lambda entry: entry[1])
            if not count:
                continue
            line, own, theirs = rival.first[form]
            said = (
                f"{listing([name, other])} could each hold the answers, and differ in {count:,} of "
                f"{self.evidence.n:,} items: on {context.unit} {line} they are {shown(own)} and "
                f"{shown(theirs)}."
            )
            if count > _SLIPS * self.evidence.n:
                raise CorpusStatsError(
                    f"{context.name}: {said} Pass {option('answer_column', name)} or "
                    f"{option('answer_column', other)}.",
                    flags=["--answer-column"],
                )
            context.warnings.append(f"{said} {name!r} is read, and --answer-column changes that.")
