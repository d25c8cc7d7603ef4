"""Inspect's samples, as `formats/inspect_log.py` gives them."""

import re
from collections.abc import Collection, Sequence

from corpus_stats.corpora.logs.sample import Log, Row, Sample, credit_of, listed, reading

NAME = "Inspect's log"
#: Correct, incorrect, partly correct and no answer.
_GRADES = {"C": "1", "I": "0", "P": "0.5", "N": "0"}


def recognises(names: Collection[str]) -> bool:
    return all(name in names for name in ("id", "epoch", "input", "output.completion"))


def read(rows: Sequence[Row], metric: str | None) -> Log:
    scorers = [
        found[1] for name in rows[0] if (found := re.fullmatch(r"scores\.(.+)\.value", name))
    ]
    scorer = metric if metric in scorers else next(iter(scorers), None)
    samples = []
    for n, row in enumerate(rows):
        with reading(n, "its choices are not a list of texts"):
            samples.append(_sample(n, row, scorer))
    return Log(samples, scorers, scorer)


def _sample(n: int, row: Row, scorer: str | None) -> Sample:
    options, target = [*map(str, listed(row.get("choices")))], row.get("target", "")
    doc = {"id": row["id"], "question": row["input"]}
    doc |= {"choices": row["choices"]} if options else {}
    for name in (name for name in row if name.startswith("metadata.")):
        doc[name] = row[name]
    lettered = options and re.fullmatch(r"[\W_]*[A-Z](?:[\W_]*[A-Z])*[\W_]*", target)
    keys = [ord(letter) - ord("A") for letter in re.findall("[A-Z]", target)] if lettered else []
    value = row.get(f"scores.{scorer}.value", "")
    return Sample(
        n,
        doc,
        asked=row["input"],
        prompt=row.get("prompt", ""),
        options=options,
        reply=row["output.completion"],
        letters=row.get("scores.choice.answer", ""),
        keys=keys if all(key < len(options) for key in keys) else [],
        target=target,
        credit=credit_of(_GRADES.get(value, value)),
        truncated=row.get("output.stop_reason") in ("max_tokens", "model_length"),
        failed=bool(row.get("error")) and not row["output.completion"],
        run=f"epoch{row['epoch']}",
        model=row.get("output.model", ""),
    )
