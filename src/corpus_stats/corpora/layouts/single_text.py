"""One text a row, as in a corpus of reviews. It is stored as a hypothesis with no premise."""

from itertools import chain

import polars as pl

from corpus_stats.corpora import rivals, several_classes
from corpus_stats.corpora.cells import are_codes
from corpus_stats.formats import columns
from corpus_stats.formats.stream import Batch, Batches, Context
from corpus_stats.schema import SIDES

NAME = "single texts"
TEXTS = (
    *("text", "sentence", "review", "reviewtext", "tweet", "tweettext", "comment", "commenttext"),
    *("content", "body", "document", "utterance", "message", "sms", "post", "headline"),
)
LABELS = (*columns.ROLES["label"], "sentiment", "polarity", "category", "topic", "intent", "target")
STRONG_LABELS = tuple(name for name in LABELS if name not in rivals.WEAK_LABELS)
#: A column with such a name is half of a pair, whose other half has not been found.
_HALVES = {name for pair in columns.TEXTS for name in pair} - {*TEXTS, "question", "claim"}
_SAMPLE_ROWS, _FEW_LABELS = 1_000, 20


def recognises(first: Batch, context: Context) -> bool:
    if "reference" in context.roles:
        return False
    sample = first.frame.head(_SAMPLE_ROWS)
    text = _text(sample, context)
    prose = [cells.name for cells in sample if _is_prose(cells)] if not context.named else []
    alone = text or (prose[0] if len(prose) == 1 and not context.roles.keys() & {*SIDES} else None)
    if alone and "score" not in context.roles:
        label = _label(sample, context)
        for name in [label] if label else [] if context.named else sample.columns:
            if name != alone:
                several_classes.refuse_joined(first, name, alone, context)
    return text is not None


def rows(batches: Batches, context: Context) -> Batches:
    first = next(batches)
    sample = first.frame.head(_SAMPLE_ROWS)
    text = _text(sample, context)
    context.roles |= {"premise": None, "hypothesis": text}
    label = None if "score" in context.roles else _label(sample, context)
    # A column of a usual name is left to be found later, since it may turn out to hold scores.
    if label and not columns.find([label], columns.ROLES["label"]):
        context.roles.setdefault("label", label)
    if not context.named and (codes := [c.name for c in sample if _are_ids(c)]):
        context.roles.setdefault("pair_id", codes[0])
    return chain([first], batches)


def _text(sample: pl.DataFrame, context: Context) -> str | None:
    names = sample.columns
    if context.roles.get("premise", "") is None:  # As --text-column says.
        return context.roles["hypothesis"]
    if context.roles.keys() & set(SIDES) or columns.text_columns(names):
        return None
    if columns.find(names, _HALVES):
        return None
    label = _label(sample, context)
    taken = (label, *context.roles.values())
    if columns.find(names, ["hitid"]):  # Mechanical Turk's other columns describe the task.
        names = [name for name in names if name.lower().startswith("input.")] or names
    prose = [name for name in names if name not in taken and _is_prose(sample[name])]
    if usual := columns.find(columns.filled(sample, names), TEXTS) or columns.find(names, TEXTS):
        return usual if prose in ([], [usual]) else None
    wordy = [c for c in sample if c.name != label and c.str.contains(r"\p{L}").any()]
    wordy = [cells for cells in wordy if not are_codes(cells)]
    return prose[0] if label and len(prose) == 1 and (context.named or len(wordy) == 1) else None


def _is_prose(cells: pl.Series) -> bool:
    """Whether most cells have several words, and do not repeat as a topic's name would."""
    texts = cells.filter(cells.str.contains(r"^[^\[{].*(\p{L}\S*\s+\S*\p{L}|\p{Han}{2})"))
    return len(texts) * 2 > len(cells) and (
        not _are_classes(cells) or texts.str.contains(r"(\S+\s+){3}").any()
    )


def _are_ids(cells: pl.Series) -> bool:
    return are_codes(cells) and cells.str.contains("[A-Za-z]").all()


def _are_classes(cells: pl.Series) -> bool:
    return 1 < cells.n_unique() <= min(_FEW_LABELS, len(cells) // 2)


def _label(sample: pl.DataFrame, context: Context) -> str | None:
    if given := context.roles.get("label"):
        return columns.meant(sample.columns, given)
    if usual := rivals.label_column(sample, sample.columns, LABELS):
        return usual
    classes = [c.name for c in sample if _are_classes(c) and not _is_prose(c)]
    unknown = [name for name in classes if not columns.is_known(name)]
    return unknown[0] if len(unknown) == 1 and sample.width <= 3 else None
