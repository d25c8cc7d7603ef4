"""What lm-evaluation-harness writes with --log_samples."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from corpus_stats.corpora.logs.sample import (
    Log,
    Row,
    Sample,
    as_the_tool_scored,
    credit_of,
    divided,
    likelihood,
    listed,
    reading,
)

NAME = "the harness's log"
_RESPONSES = "filtered_resps"
_SCORED = ("acc", "acc_norm", "acc_bytes", "acc_mutual_info")
_ARGUMENT = re.compile(r"arguments\.gen_args_(\d+)\.arg_0")
#: A prompt and its continuation.
_Request = tuple[str, str]


def recognises(names: Collection[str]) -> bool:
    return _RESPONSES in names and "doc_id" in names


def read(rows: Sequence[Row], metric: str | None) -> Log:
    samples, seen = [], Counter[int]()
    for n, row in enumerate(rows):
        # Up to version 0.4.6 a row does not name its filter, and each document comes once for each.
        doc = hash(tuple(cell for name, cell in row.items() if name.startswith("doc")))
        seen[doc] += 1
        run = row.get("filter") or f"filter{seen[doc]}"
        with reading(n, f"{_RESPONSES} is neither an answer nor a log-likelihood for each option"):
            samples.append(replace(_sample(n, row, metric), run=run))
    if all(sample.scores is None for sample in samples):
        verdict = next((name for name in ("exact_match", "acc") if name in rows[0]), "")
        samples = [replace(s, credit=credit_of(rows[s.row].get(verdict))) for s in samples]
        return Log(samples, (_RESPONSES, "resps"))
    metric = metric if metric in _SCORED else "acc"
    samples = [replace(s, credit=credit_of(rows[s.row].get(metric))) for s in samples]
    # TruthfulQA's mc2 calls a probability `acc`, which is no verdict on one choice.
    if any(sample.credit not in (None, 0, 1) for sample in samples):
        samples = [replace(sample, credit=None) for sample in samples]
    return Log(as_the_tool_scored(samples, _ways(rows, metric)), (*_SCORED, _RESPONSES), metric)


def _sample(n: int, row: Row, metric: str | None) -> Sample:
    doc = {name[4:]: cell for name, cell in row.items() if name.startswith("doc.")}
    responses, requests = listed(row[_RESPONSES]), _requests(row)
    prompt, target = requests[0][0] if requests else "", row.get("target", "").strip()
    sample = Sample(n, doc | {"doc_id": row["doc_id"]}, prompt=prompt)
    if len(responses) == 1 and not isinstance(responses[0], list):
        reply = listed(row["resps"])[0][0] if metric == "resps" else responses[0]
        return replace(sample, reply="" if reply is None else str(reply), target=target)
    # Each is a log-likelihood and whether it was greedy.
    scores = [likelihood(score) for score, _ in responses]
    if not scores:
        raise ValueError
    requests = requests[: len(scores)]
    half = len(requests) // 2
    # For acc_mutual_info, every option is scored again with no prompt.
    again = [(context, text.strip()) for context, text in requests[half:]]
    if half > 1 and again == [("", text.strip()) for _, text in requests[:half]]:
        scores, requests = scores[:half], requests[:half]
    options = [text.strip() for _, text in requests]
    return replace(sample, options=options, scores=scores, keys=_keys(target, options, row))


def _requests(row: Row) -> list[_Request]:
    """Older logs, and results in memory, have them as one list."""
    numbers = sorted(int(found[1]) for name in row if (found := _ARGUMENT.fullmatch(name)))
    if not numbers:
        try:
            return [(str(one[0]), str(one[1])) for one in listed(row.get("arguments"))]
        except TypeError:
            return []
    cells = (f"arguments.gen_args_{n}.arg_" for n in numbers)
    return [(row[f"{cell}0"], row.get(f"{cell}1", "")) for cell in cells]


def _keys(target: str, options: list[str], row: Row) -> list[int]:
    """A task gives its target as a position from 0, as a list of them, or as the option's text."""
    if len(options) > 1 and len(set(options)) == 1:  # The prompts differ instead, as in WinoGrande.
        return []
    count = len(options) or len(listed(row[_RESPONSES]))
    numeric = re.fullmatch(r"\d{1,3}|\[\d{1,3}(, ?\d{1,3})*\]", target, re.ASCII)
    places = [*map(int, re.findall(r"\d+", target))] if numeric else []
    places = places if all(place < count for place in places) else []
    spelt = [options.index(target)] if options.count(target) == 1 else []
    # Where the options are numbers, the log does not say which of the two is meant.
    return [] if places and spelt and places != spelt else places or spelt


def _ways(rows: Sequence[Row], metric: str) -> list[Callable[[Sample], list[float]]]:
    def texts(sample: Sample) -> list[str]:
        requests = _requests(rows[sample.row])[: len(sample.options)]
        differ = len({text for _, text in requests}) > 1
        return [text if differ else f" {context}" for context, text in requests]

    def per_length(delimiter: str) -> Callable[[Sample], list[float]]:
        def size(text: str) -> int:
            own = text.removeprefix(delimiter)
            return len(own.encode() if metric == "acc_bytes" else own)

        return lambda sample: divided(sample, [*map(size, texts(sample))])

    def less_unconditional(sample: Sample) -> list[float]:
        scores = sample.scores or []
        alone = listed(rows[sample.row][_RESPONSES])[len(scores) :]
        return [score - float(other) for score, (other, _) in zip(scores, alone, strict=True)]

    if metric == "acc":
        return [lambda sample: sample.scores or []]
    if metric == "acc_mutual_info":
        return [less_unconditional]
    # The delimiter between a prompt and an option is no part of the option's length.
    return [per_length(delimiter) for delimiter in (" ", "", "\n")]
