"""Layouts: what one tool or corpus writes, turned into rows with one pair each.

A layout is a module with `NAME`, `recognises(first, context)`, which is shown the first batch of
rows, and `rows(batches, context)`, which gives new batches. It may merge records, or make several
rows of one. `context.roles` starts as the columns that flags name, and the layout puts there the
columns that it is sure of; other roles are then found by name. `context.dialect` is the `Reading`.
"""

from collections.abc import Sequence
from itertools import chain

from corpus_stats.corpora import label_files
from corpus_stats.corpora.layouts import (
    annotators,
    argilla,
    doccano,
    evidence,
    label_studio,
    logged,
    mturk,
    one_cell,
    open_questions,
    options,
    paths,
    prodigy,
    questions,
    rte,
    semeval,
    single_text,
)
from corpus_stats.formats import columns, registry, selecting
from corpus_stats.formats.source import Source
from corpus_stats.formats.stream import Batches, Context
from corpus_stats.settings.reading import Frame, Reading

#: Each is shown what those before it gave, so an export may also have its evidence as a list.
LAYOUTS = (
    *(logged, paths, argilla, label_studio, mturk, prodigy, questions, annotators, options),
    *(open_questions, doccano, rte, one_cell, evidence, single_text),
)
#: Layouts that spread a split over files. Each has `is_set(files)` and `read(files, context)`.
SETS = (semeval, doccano)


def batches(sources: Sequence[Source | Frame], context: Context) -> Batches:
    """The rows of a file, or of a set of files, after every layout that recognises them."""
    labels = [source for source in sources if isinstance(source, Source) and source.holds_labels]
    sources = sources[: len(sources) - len(labels)]
    files = [source for source in sources if isinstance(source, Source)]
    kind = next((kind for kind in SETS if files[1:] and kind.is_set(files)), None)
    stream: Batches = kind.read(files, context) if kind else registry.as_saved(sources, context)
    if labels:
        stream = label_files.attached(stream, labels[0], context)
    stream = selecting.selected(stream, context)
    if (first := next(stream, None)) is None:
        return
    if isinstance(reading := context.dialect, Reading) and (text := reading.text_column):
        if not any(text.startswith(f"{name}.") for name in first.frame.columns):
            text = columns.chosen(first.frame.columns, text, "--text-column", context.name)
        context.roles |= {"premise": None, "hypothesis": text}
    for role, given in context.roles.items():  # A position counts the file's own columns.
        if given and given.isdecimal():
            context.roles[role] = columns.meant(first.frame.columns, given) or given
    for layout in LAYOUTS:
        if layout.recognises(first, context):
            if layout.NAME not in (named := context.how.get("layout", "")):
                context.how["layout"] = f"{named}, {layout.NAME}".removeprefix(", ")
            stream = layout.rows(chain([first], stream), context)
            if (first := next(stream, None)) is None:
                return
    yield from chain([first], stream)
