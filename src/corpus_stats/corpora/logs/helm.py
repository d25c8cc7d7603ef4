"""HELM's scenario_state.json, which has a row for each request and holds no verdicts."""

import json
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from string import ascii_uppercase
from typing import Any

from corpus_stats.corpora.logs.sample import Log, Row, Sample, likelihood, listed, reading

NAME = "HELM's log"


def recognises(names: Collection[str]) -> bool:
    return "instance.input.text" in names and "instance.references" in names


def read(rows: Sequence[Row], metric: str | None) -> Log:
    requests = defaultdict(list)
    for n, row in enumerate(rows):
        # With a request for each option, the rows of one instance make one sample.
        apart = row.get("reference_index", "") != ""
        requests[(row.get("instance.id"), _run(row)) if apart else n].append(n)
    samples = []
    for own in requests.values():
        with reading(own[0], "its references or completions are not as HELM writes them"):
            sample = _sample(own[0], rows[own[0]])
        if rows[own[0]].get("reference_index") and not sample.failed:
            with reading(own[0], "the tokens of its options cannot be told from the prompt's"):
                scores = _scores([rows[n] for n in own], sample.options)
            sample = replace(sample, scores=scores, reply=None, truncated=False)
        samples.append(sample)
    return Log(samples, first_of_a_tie=False, split_field="split")


def _run(row: Row) -> str:
    trial = f"trial{row.get('train_trial_index') or 0}"
    return "-".join(filter(None, (trial, row.get("instance.perturbation.name"))))


def _sample(n: int, row: Row) -> Sample:
    references = listed(row["instance.references"])
    options = [str(reference["output"]["text"]) for reference in references]
    right = [place for place, one in enumerate(references) if "correct" in one["tags"]]
    shown = [row.get(f"output_mapping.{letter}", "") for letter in ascii_uppercase[: len(options)]]
    if shown != options and sorted(shown) == sorted(options):
        right, options = [shown.index(options[place]) for place in right], shown
    target = options[right[0]] if right else ""
    # A task that asks for free text lists only right answers.
    if len(right) == len(options) and not any(shown):
        right, options = [], []
    doc = {"id": row.get("instance.id", ""), "question": row["instance.input.text"]}
    doc |= {"choices": json.dumps(options, ensure_ascii=False)} if options else {}
    completions = listed(row.get("result.completions"))
    best: dict[str, Any] = max(
        completions, key=lambda one: float(one.get("logprob") or 0), default={}
    )
    return Sample(
        n,
        doc | {"split": row.get("instance.split", "")},
        asked=row["instance.input.text"],
        options=options,
        reply=str(best.get("text") or ""),
        keys=right,
        target=target,
        truncated=(best.get("finish_reason") or {}).get("reason") == "length",
        failed=not completions,
        run=_run(row),
        model=row.get("request.model", ""),
    )


def _scores(rows: list[Row], options: list[str]) -> list[float]:
    """Each option's log-probability per token or, where calibrated, less that without a prompt."""
    found = {}
    for row in rows:
        place = int(row["reference_index"])
        found[place, row.get("request_mode") or "original"] = _own_tokens(row, options[place])
    own = [found[place, "original"] for place in range(len(options))]
    if (0, "calibration") in found:
        return [sum(tokens) - sum(found[n, "calibration"]) for n, tokens in enumerate(own)]
    return [sum(tokens) / len(tokens) for tokens in own]


def _own_tokens(row: Row, option: str) -> list[float]:
    """The log-probabilities of the tokens that spell an option, at the end of the echoed prompt."""
    tokens, wanted = listed(row["result.completions"])[0]["tokens"], "".join(option.split())
    spelt, found = "", []
    while len(spelt) < len(wanted):
        token = tokens.pop()
        spelt = "".join(token["text"].replace("Ġ", " ").replace("▁", " ").split()) + spelt
        found.append(likelihood(token["logprob"]))
        # A space before the option may be a token of its own.
        if (
            spelt == wanted
            and token["text"][:1] not in " Ġ▁"
            and tokens[-1]["text"] in (" ", "Ġ", "▁")
        ):
            found.append(likelihood(tokens[-1]["logprob"]))
    if spelt != wanted:
        raise ValueError
    return found
