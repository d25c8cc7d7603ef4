"""What lm-evaluation-harness logs with --log_samples, as it stands. Nothing here knows a label."""

import math
import re
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.formats.table import Table
from corpus_stats.predictions.cells import parsed

RESPONSES = "filtered_resps"
_ARGUMENT = re.compile(r"arguments\.gen_args_(\d+)\.arg_([01])")


@dataclass(frozen=True)
class Sample:
    """One document. A model either scored its options, or generated an answer."""

    #: The continuations that were scored, without the space that joins each to the prompt.
    options: list[str]
    log_likelihoods: list[float]
    #: The position of the right option, if the log gives just one.
    target: int | None
    generated: str | None = None


@dataclass(frozen=True)
class Log:
    #: A row for each sample: `doc_id`, and the document's own fields as `doc.NAME`.
    docs: Table
    samples: list[Sample]


def is_log(table: Table) -> bool:
    return {RESPONSES, "doc_id"} <= {*table.frame.columns}


def filters(table: Table) -> list[str]:
    """A task with several filters logs each document once for each."""
    return (
        table.frame["filter"].unique(maintain_order=True).to_list()
        if "filter" in table.frame
        else []
    )


def read_log(table: Table, filter_name: str | None = None) -> Log:
    if filter_name in (names := filters(table)):
        chosen = table.frame["filter"] == filter_name
        table = replace(table, frame=table.frame.filter(chosen), lines=table.lines.filter(chosen))
    elif len(names) > 1:
        raise CorpusStatsError(
            f"{table.name} has each answer under the filters {listing(names)}. "
            f"Give {option('prediction_column')} one of these.",
            flags=["--prediction-column"],
        )
    requests = {
        c: (int(m[1]), int(m[2])) for c in table.frame.columns if (m := _ARGUMENT.fullmatch(c))
    }
    samples = []
    for number, row in enumerate(table.frame.iter_rows(named=True)):
        try:
            samples.append(_sample(row, requests))
        except (ValueError, TypeError, LookupError):
            raise table.error(
                number, f"{RESPONSES} is neither an answer nor a log-likelihood for each option."
            ) from None
    own = [column for column in table.frame if column.name.startswith(("doc_id", "doc."))]
    return Log(replace(table, frame=pl.DataFrame(own)), samples)


def _sample(row: dict[str, str], columns: dict[str, tuple[int, int]]) -> Sample:
    responses = parsed(row[RESPONSES])
    if not isinstance(responses, list):
        raise TypeError
    if len(responses) == 1 and not isinstance(responses[0], list | tuple):
        return Sample([], [], None, "" if responses[0] is None else str(responses[0]))
    # Each is a log-likelihood and whether it was greedy, as strings since version 0.4.3.
    scores = [float(score) for score, _ in responses]
    if any(math.isnan(score) or score == math.inf for score in scores):
        raise ValueError
    requests = _requests(row, columns)[: len(scores)]
    half = len(requests) // 2
    # For acc_mutual_info, every option is scored again with no prompt.
    if half > 1 and requests[half:] == [("", option) for _, option in requests[:half]]:
        scores, requests = scores[:half], requests[:half]
    options = [option.strip() for _, option in requests]
    return Sample(options, scores, _target(row.get("target", ""), options, len(scores)))


def _requests(row: dict[str, str], columns: dict[str, tuple[int, int]]) -> list[tuple[str, str]]:
    """Each prompt and continuation. Older logs, and results in memory, have them as one list."""
    if not columns:
        listed: Any = parsed(row.get("arguments", ""))
        return [(str(r[0]), str(r[1])) for r in listed] if isinstance(listed, list) else []
    cells = {place: row[name] for name, place in columns.items()}
    return [(cells[n, 0], cells[n, 1]) for n in range(len(cells) // 2)]


def _target(target: str, options: list[str], count: int) -> int | None:
    """A task gives its target as a position from 0, or as the option's text."""
    if len(options) > 1 and len(set(options)) == 1:  # The prompts differ instead, as in WinoGrande.
        return None
    target = target.strip()
    if target.isdecimal() and len(target) < 4 and int(target) < count:
        return int(target)
    return options.index(target) if options.count(target) == 1 else None
