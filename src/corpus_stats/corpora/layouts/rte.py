"""The RTE challenges: a text `t`, a hypothesis `h`, and a judgement in each year's own words."""

from corpus_stats.corpora.cells import records, texts
from corpus_stats.formats import columns
from corpus_stats.formats.json_records import from_records
from corpus_stats.formats.stream import Batch, Batches, Context
from corpus_stats.schema import CONTRADICTION, ENTAILMENT, NEUTRAL, NON_ENTAILMENT

NAME = "RTE"


def recognises(first: Batch, context: Context) -> bool:
    names = first.frame.columns
    return {"t", "h"} <= set(names) and not texts(names, context)


def rows(batches: Batches, context: Context) -> Batches:
    found = list(records(batches))
    context.roles |= {"premise": "t", "hypothesis": "h"}
    name = columns.find(list(found[0][1]), ["entailment", "value"])
    if name and "label" not in context.roles:
        context.roles["label"] = name
        typed = [str(record.get(name)).strip().lower() for _, record in found]
        # In the three-way files, NO is a contradiction.
        no = CONTRADICTION if "unknown" in typed else NON_ENTAILMENT
        meanings = {
            "yes": ENTAILMENT,
            "true": ENTAILMENT,
            "no": no,
            "false": no,
            "unknown": NEUTRAL,
        }
        used = {word: meaning for word, meaning in meanings.items() if word in typed}
        if used:
            context.how["labels"] = ", ".join(f"{w.upper()} is {m}" for w, m in used.items())
        for word, (_, record) in zip(typed, found, strict=True):
            record.update({name: used[word]} if word in used else {})
    return from_records(found, context)
