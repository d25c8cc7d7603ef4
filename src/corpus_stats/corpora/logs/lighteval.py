"""What lighteval writes with --save-details, in its present layout and in that of version 0.8."""

import json
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Any

from corpus_stats.corpora.cells import as_list, unpacked
from corpus_stats.corpora.items.lettering import parted
from corpus_stats.corpora.logs.sample import (
    Log,
    Row,
    Sample,
    are_letters,
    as_the_tool_scored,
    credit_of,
    divided,
    likelihood,
    listed,
    reading,
)

NAME = "lighteval's details"
_VERDICTS = re.compile(r"acc.*|[pq]*em(_.*)?|.*(exact|extractive)_match.*|.*pass@(1|k:k=1)\b.*")


def recognises(names: Collection[str]) -> bool:
    now = "doc.query" in names and any(name.startswith("model_response.") for name in names)
    return now or all(name in names for name in ("example", "full_prompt", "predictions"))


def read(rows: Sequence[Row], metric: str | None) -> Log:
    metrics = [name for name in _metrics(rows[0]) if _VERDICTS.fullmatch(name)]
    metrics.sort(key=lambda name: name not in ("acc", "em"))
    metric = metric if metric in metrics else next(iter(metrics), None)
    samples = []
    for n, row in enumerate(rows):
        with reading(n, "it has neither a reply nor a log-probability for each choice"):
            samples.append(
                replace(_sample(n, row), credit=credit_of(_metrics(row).get(metric or "")))
            )
    return Log(as_the_tool_scored(samples, _ways(rows, metric or "")), metrics, metric)


def _metrics(row: Row) -> dict[str, str]:
    if isinstance(whole := unpacked(row.get("metrics")), dict):
        return {name: str(value) for name, value in whole.items()}
    own = (name for name in row if name.startswith(("metric.", "metrics.")))
    return {name.partition(".")[2]: row[name] for name in own}


def _choices(row: Row) -> list[str]:
    return [*map(str, listed(row.get("doc.choices", row.get("choices"))))]


def _responses(row: Row) -> list[Any]:
    if "predictions" in row:
        # A log-probability comes with whether it was greedy, and a reply may be in a list.
        return [one[0] if isinstance(one, list) else one for one in listed(row["predictions"])]
    texts = (listed(row.get(f"model_response.{name}")) for name in ("text_post_processed", "text"))
    replies = next((found for found in texts if any(found)), [])
    return replies[:1] or listed(row.get("model_response.logprobs")) or [""]


def _sample(n: int, row: Row) -> Sample:
    query, choices = row.get("doc.query", row.get("example", "")), _choices(row)
    keys = [*map(int, as_list(row.get("doc.gold_index", row.get("gold_index"))))]
    options, question = [choice.strip() for choice in choices], query
    target = options[keys[0]] if keys and options else next(iter(as_list(row.get("gold"))), "")
    shown = parted(query) if are_letters(options) else None
    # Some tasks that ask for a reply list every letter that any item has.
    if shown and (len(shown.options) == len(options) or not _responses(row)[1:]):
        question, options = shown.question, [text.strip() for text in shown.options]
    if len(options) < 2:
        options, keys = [], []
    question = question.removeprefix(row.get("doc.instruction", row.get("instruction", "")).strip())
    doc = {"question": re.sub(r"^\s*Question:|\sAnswer:\s*$", "", question).strip()}
    doc |= {"choices": json.dumps(options, ensure_ascii=False)} if options else {}
    sample = Sample(
        n, doc, asked=query, prompt=query, options=options, keys=keys, target=str(target)
    )
    responses = _responses(row)
    if options and len(responses) in (len(options), 2 * len(options)):
        return replace(sample, scores=[*map(likelihood, responses[: len(options)])])
    (reply,) = responses
    return replace(sample, reply=str(reply))


def _ways(rows: Sequence[Row], metric: str) -> list[Callable[[Sample], list[float]]]:
    def per_character(spaces: str) -> Callable[[Sample], list[float]]:
        return lambda s: divided(s, [len(c.removeprefix(spaces)) for c in _choices(rows[s.row])])

    def per_token(sample: Sample) -> list[float]:
        row = rows[sample.row]
        tokens = listed(row.get("model_response.output_tokens", row.get("cont_tokens")))
        return divided(sample, [len(own) for own in tokens[: len(sample.options)]])

    def less_unconditional(sample: Sample) -> list[float]:
        row, scores = rows[sample.row], sample.scores or []
        alone = listed(row.get("model_response.unconditioned_logprobs"))
        alone = alone or _responses(row)[len(scores) :]
        return [score - float(other) for score, other in zip(scores, alone, strict=True)]

    def plain(sample: Sample) -> list[float]:
        return sample.scores or []

    # A task may normalise a metric that it calls `acc`, so the name only says what to try first.
    ways = [per_character(""), per_character(" "), per_token, less_unconditional]
    named = {"pmi": less_unconditional, "token": per_token, "nospace": ways[1], "norm": ways[0]}
    return [*(way for word, way in named.items() if word in metric), plain, *ways]
