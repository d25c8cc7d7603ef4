"""A premise that is too long for a model, read in overlapping windows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from corpus_stats.errors import CorpusStatsError
from corpus_stats.schema import CONTRADICTION, ENTAILMENT

Probabilities = npt.NDArray[np.float64]
#: A piece of a text may split into more tokens than it had within the whole.
_SPARE = 2


def pairs_in_windows(
    premise: str, hypothesis: str, excess: int, tokeniser: Any
) -> list[tuple[str, str]]:
    """A pair for each window of the premise or, for a single text, of that text."""
    if premise:
        return [(piece, hypothesis) for piece in _windows_of(premise, excess, tokeniser)]
    return [("", piece) for piece in _windows_of(hypothesis, excess, tokeniser)]


def _windows_of(premise: str, excess: int, tokeniser: Any) -> list[str]:
    """Pieces that are each `excess` tokens shorter than the premise, and overlap by half.

    There are none if the rest of the input leaves the premise no room.
    """
    if not tokeniser.is_fast:
        raise CorpusStatsError("This model's tokenizer cannot say where to divide a long premise.")
    options = {"add_special_tokens": False, "return_offsets_mapping": True, "verbose": False}
    spans = tokeniser(premise, **options)["offset_mapping"]
    size = len(spans) - excess - _SPARE
    if size < 2:
        return []
    starts = [*range(0, len(spans) - size, size // 2), len(spans) - size]
    return [premise[spans[start][0] : spans[start + size - 1][1]].strip() for start in starts]


def pooled(found: Probabilities, counts: Sequence[int], labels: Sequence[str]) -> Probabilities:
    """A row for each pair, from the `counts` rows of its windows.

    One passage is enough to entail or contradict a hypothesis, so the window that is surest of
    either speaks for the pair. Other labels get the mean of the windows.
    """
    deciding = [i for i, label in enumerate(labels) if label in (ENTAILMENT, CONTRADICTION)]
    rows = [
        own[own[:, deciding].max(axis=1).argmax()] if deciding else own.mean(axis=0)
        for own in (np.split(found, np.cumsum(counts)[:-1]) if counts else [])
    ]
    return np.array(rows).reshape(-1, len(labels))
