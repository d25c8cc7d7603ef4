"""From annotations to labels: an item's answers are its votes, and the commonest is its label."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain
from statistics import fmean
from typing import Any

from corpus_stats.corpora import cells
from corpus_stats.corpora.cells import Record
from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.formats import columns, json_records, label_names
from corpus_stats.formats.stream import Batch, Batches, Context

VOTES = "votes"
#: The label's column where the file has a `label` of another meaning.
_MAJORITY = "majority"


@dataclass
class Item:
    line: int
    record: Record
    #: By question, the answers that count.
    answers: dict[str, list[Any]]
    #: How many annotations were cancelled, rejected or not submitted.
    left_out: int = 0


#: Gives a record's answers, and how many it left out. A ValueError makes it a bad row.
Answers = Callable[[Record], tuple[dict[str, list[Any]], int]]


def labelled(
    batches: Batches,
    context: Context,
    answers: Answers,
    key: str | None = None,
    is_tool: bool = True,
) -> Batches:
    """One row an item. With `key`, records that agree in it and in their texts are one item."""
    first = next(batches)
    names, batches = first.frame.columns, chain([first], batches)
    scored = context.roles.get("score")
    if is_tool:  # A tool's own `score` is a model's confidence.
        context.roles["score"] = scored
    if is_tool and _is_counted(first):
        context.roles.setdefault("label", _MAJORITY if _MAJORITY in names else "label")
        yield from batches
        return
    shared = [key, *cells.texts(names, context).values()] if key in names and key else None
    items = _items(cells.records(batches), context, answers, shared)
    questions = list(dict.fromkeys(name for item in items for name in item.answers))
    if scored and (rated := _question(questions, scored)):
        context.roles["score"] = "mean_score"
        items = [item for item in items if _add_mean(item, rated, context)]
        questions = questions if context.roles.get("label") else []
    if question := _label_question(questions, context):
        name = "label" if "label" not in names or question == "label" else _MAJORITY
        context.roles["label"] = name
        if question in context.class_names:
            context.class_names[name] = context.class_names[question]
        items = [item for item in items if _add_votes(item, question, name, context)]
        _tell(items, question, name, context)
    else:
        context.roles.setdefault("label", None)
    if left_out := sum(item.left_out for item in items):
        context.notes.append(
            f"annotations that were rejected, ignored, cancelled or not submitted are no labels: "
            f"{left_out:,} of them."
        )
    yield from json_records.from_records(((item.line, item.record) for item in items), context)


def _is_counted(first: Batch) -> bool:
    """Whether these rows have a label beside their votes already, as those that we export do."""
    votes, names = cells.sample(first, VOTES), first.frame.columns
    label = cells.sample(first, _MAJORITY if _MAJORITY in names else "label")
    return (
        bool(votes and {"label", _MAJORITY} & set(names))
        and all(isinstance(cell, list) for cell in votes)
        and not any(isinstance(cell, list) for cell in label)
    )


def majority(votes: list[Any]) -> Any:
    """The vote with the most support, in any spelling. None if there is none, or a tie."""
    folded = [label_names.fold(str(vote)) for vote in votes]
    top = Counter(folded).most_common(2)
    if not top or (top[1:] and top[0][1] == top[1][1]):
        return None
    return votes[folded.index(top[0][0])]


def _items(
    records: Iterable[tuple[int, Record]], context: Context, answers: Answers, key: list[str] | None
) -> list[Item]:
    items: dict[object, Item] = {}
    for number, (line, record) in enumerate(records):
        try:
            new = Item(line, record, *answers(record))
        except ValueError as error:
            context.reject(line, str(error))
            continue
        identity = str([record.get(name) for name in key]) if key and record.get(key[0]) else number
        if (item := items.setdefault(identity, new)) is not new:
            # What differs, such as the annotator or the time, is not the item's.
            item.record = {k: v for k, v in item.record.items() if record.get(k, v) == v}
            item.left_out += new.left_out
            for question, given in new.answers.items():
                item.answers.setdefault(question, []).extend(given)
    return list(items.values())


def _question(questions: list[str], given: str) -> str | None:
    """The question that a flag means, by its name or by that of its column."""
    names = [given, given.removesuffix(".responses"), given.removeprefix("responses.")]
    names = [name for name in names if not name.isdecimal()]
    return next(filter(None, (columns.meant(questions, name) for name in names)), None)


def _label_question(questions: list[str], context: Context) -> str | None:
    if given := context.roles.get("label"):
        return _question(questions, given)
    if len(questions) <= 1:
        return next(iter(questions), None)
    found = columns.find(questions, columns.ROLES["label"])
    if not found or columns.find(
        [q for q in questions if q != found], [columns.fold(found.rpartition(".")[2])]
    ):
        raise CorpusStatsError(
            f"{context.name} has answers to the questions {listing(questions)}. Name the one that "
            f"gives the label with {option('label_column')}, or the score with "
            f"{option('score_column')}.",
            flags=["--label-column", "--score-column"],
        )
    return found


def _given(item: Item, question: str) -> list[Any]:
    return [vote for vote in item.answers.get(question, []) if vote not in (None, "")]


def _add_votes(item: Item, question: str, name: str, context: Context) -> bool:
    votes = _given(item, question)
    if any(isinstance(vote, list | dict) for vote in votes):
        reason = f"an answer in {question!r} is a list or an object, not a label"
        fix = f"Give {option('label_column')} the path to the label, such as annotations.label"
        context.reject(item.line, reason, fix, "--label-column")
        return False
    item.record |= {name: majority(votes), VOTES: votes}
    return True


def _add_mean(item: Item, question: str, context: Context) -> bool:
    try:
        ratings = [float(str(vote).replace(",", ".")) for vote in _given(item, question)]
    except ValueError:
        context.reject(item.line, f"an answer in {question!r} is not a number")
        return False
    item.record["mean_score"] = fmean(ratings) if ratings else None
    return True


def _tell(items: list[Item], question: str, name: str, context: Context) -> None:
    counts = [len(item.record[VOTES]) for item in items]
    context.how["votes"] = question
    if max(counts, default=0) > 1:
        context.notes.append(
            f"the {sum(counts):,} answers in {question!r} are votes on "
            f"{sum(map(bool, counts)):,} pairs, and each pair's label is its commonest vote."
        )
    if ties := [item.line for item in items if item.record[VOTES] and item.record[name] is None]:
        context.warnings.append(
            f"the votes are tied on {len(ties):,} of the pairs, first on {context.unit} {ties[0]}. "
            "Those pairs are unlabelled."
        )
