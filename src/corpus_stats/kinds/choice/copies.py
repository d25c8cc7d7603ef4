"""What a file of predictions repeats of the items, in the form that the matcher compares."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import polars as pl

from corpus_stats.corpora.items import finding
from corpus_stats.corpora.items.shapes import Item
from corpus_stats.corpora.logs.sample import Sample
from corpus_stats.formats import columns
from corpus_stats.formats.table import Table
from corpus_stats.kinds.choice.index import ItemIndex, as_one_text, loose
from corpus_stats.predictions.in_prompts import examples_in

_QUESTIONS = ("question", "prompt", "premise", "input", "instruction", "stem")


@dataclass(frozen=True)
class Copies:
    columns: list[str]
    texts: pl.DataFrame | None
    #: Each row's item, with its options in the file's order.
    items: list[Item] | None = None


def copies_in(
    table: Table, outputs: Sequence[str], samples: Sequence[Sample], splits: Collection[ItemIndex]
) -> Copies:
    frame = table.frame.drop(outputs)

    def recognised(copies: Copies) -> int:
        if copies.texts is None:
            return 0
        known = pl.concat(index.as_texts for index in splits)
        return int(copies.texts["hypothesis"].is_in(known.implode()).sum())

    # A task may add its own version of the options beside the corpus's.
    best = Copies([], None)
    for copies in _readings(frame, table.named):
        if best.texts is None or recognised(copies) > recognised(best):
            best = copies
        if recognised(best) == len(frame):
            break
    if (
        any(sample.asked for sample in samples)
        and (texts := _in_prompts(samples, best, splits)) is not None
    ):
        return replace(best, texts=texts)
    if best.texts is None and (question := columns.find(frame.columns, _QUESTIONS)):
        return Copies([question], frame.select(premise=question))
    return best


def _readings(frame: pl.DataFrame, named: bool) -> Iterator[Copies]:
    while named and frame.width and (shape := finding.shape_of(frame, named)):
        try:
            items = [*map(shape.read, frame[shape.columns].iter_rows(named=True))]
        except ValueError:
            items = []
        if items:
            options = as_one_text([item.options for item in items])
            texts = {"premise": [item.question for item in items], "hypothesis": options}
            yield Copies(shape.columns, pl.DataFrame(texts), items)
        if not shape.options:
            return
        frame = frame.drop(shape.options)


def _in_prompts(
    samples: Sequence[Sample], copies: Copies, splits: Collection[ItemIndex]
) -> pl.DataFrame | None:
    """A log may put the question into a template of its own. None if it does not."""
    items = [one for index in splits for one in zip(index.questions, index.options, strict=True)]
    if copies.texts is not None:
        questions = {loose(question) for question, _ in items}
        if 2 * sum(loose(question) in questions for question in copies.texts["premise"]) > len(
            samples
        ):
            return None
    prompts = ["\0".join([sample.asked, *sample.options]) for sample in samples]
    found = examples_in(
        prompts, [[*question.split("\n\n"), *options] for question, options in items]
    )
    if 2 * found.count(None) >= len(found):
        return None
    own = [
        (s.asked, s.options) if n is None else items[n] for s, n in zip(samples, found, strict=True)
    ]
    options = as_one_text([options for _, options in own])
    return pl.DataFrame({"premise": [question for question, _ in own], "hypothesis": options})
