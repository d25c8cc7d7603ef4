"""The paper's two networks, and sentence pairs as the tensors that they read."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import numpy.typing as npt
import polars as pl
import torch
from torch import Tensor, nn

from corpus_stats.models.device import device
from corpus_stats.models.lstm import BiLstmMax
from corpus_stats.models.vectors import Vectors
from corpus_stats.text.tokens import words

Rows = npt.NDArray[np.int64]
_DROPOUT = 0.1
#: Padded tokens in one batch of prediction. It bounds memory however long the texts are.
_TOKENS_AT_ONCE = 8192


@dataclass(frozen=True)
class Sentences:
    """A padded batch: `ids` are rows of `table`."""

    table: Tensor
    ids: Tensor
    lengths: Tensor
    #: Which of the sentences each pair has. One row is for premises, and one for hypotheses.
    places: Tensor


@dataclass(frozen=True)
class Encoded:
    """Pairs as rows of a table of vectors. Row 0 is the padding, and all zeros."""

    table: Tensor
    #: Every token of every distinct sentence. A 0 follows each, so that no two share a start.
    ids: Rows
    #: Each has a row for premises and a row for hypotheses.
    starts: Rows
    lengths: Rows

    @classmethod
    def of(cls, pairs: pl.DataFrame, vectors: Vectors, language: str, marks: bool = False) -> Self:
        texts = pl.concat([pairs["premise"], pairs["hypothesis"]]).fill_null("")
        tokens = words(texts.unique().sort(), language)
        if marks:
            marked = pl.concat_list(pl.lit("<s>"), pl.first(), pl.lit("</s>"))
            tokens = tokens.to_frame().select(marked).to_series()
        lengths = tokens.list.len().to_numpy().astype(np.int64)
        flat = tokens.explode().drop_nulls()
        table = np.pad(vectors.table(flat.unique().sort().to_list()), ((1, 0), (0, 0)))
        ends = np.cumsum(lengths)
        ids = np.insert(flat.rank("dense").to_numpy().astype(np.int64), ends, 0)
        starts = ends - lengths + np.arange(len(lengths))
        which = texts.rank("dense").to_numpy().astype(np.int64).reshape(2, -1) - 1
        return cls(torch.from_numpy(table).to(device()), ids, starts[which], lengths[which])

    def batch(self, rows: Rows) -> Sentences:
        """The rows' premises and hypotheses. A sentence that is there twice is encoded once."""
        starts, lengths = self.starts[:, rows].ravel(), self.lengths[:, rows].ravel()
        _, first, places = np.unique(starts, return_index=True, return_inverse=True)
        starts, lengths = starts[first, None], lengths[first, None]
        steps = np.arange(max(lengths.max(), 1))
        ids = self.ids[np.where(steps < lengths, starts + steps, -1)]
        # An empty text is read as one padding token.
        parts = ids, lengths.clip(1), places.reshape(2, -1)
        return Sentences(self.table, *(torch.from_numpy(p).to(self.table.device) for p in parts))

    def by_length(self, rows: Rows) -> Rows:
        """The rows, with those of like length together, so that little is spent on padding."""
        return rows[np.lexsort((self.lengths[1, rows], self.lengths[0, rows]))]


class BagOfWords(nn.Module):
    """The mean of a sentence's vectors."""

    def forward(self, table: Tensor, ids: Tensor, lengths: Tensor) -> Tensor:
        # Summed in a fixed order, so that not even rounding depends on the order of the words.
        return table[ids.sort(dim=1, descending=True).values].sum(dim=1) / lengths


class Network(nn.Module):
    """One encoder for both sentences, and a classifier of u, v, |u - v| and u * v."""

    def __init__(
        self, width: int, units: int | None, hidden: int, labels: int, linear: bool
    ) -> None:
        """`units` is the LSTM's size in each direction, or None for a bag of words."""
        super().__init__()
        self.encoder = BiLstmMax(width, units) if units else BagOfWords()
        first = nn.Linear(4 * (2 * units if units else width), hidden)
        layers: list[nn.Module] = (
            [first, nn.Linear(hidden, hidden)]
            if linear
            else [nn.Dropout(_DROPOUT), first, nn.ReLU(), nn.Dropout(_DROPOUT)]
        )
        self.classifier = nn.Sequential(*layers, nn.Linear(hidden, labels))

    def forward(self, batch: Sentences) -> Tensor:
        u, v = self.encoder(batch.table, batch.ids, batch.lengths)[batch.places]
        logits: Tensor = self.classifier(torch.cat([u, v, (u - v).abs(), u * v], dim=1))
        return logits

    def probabilities(self, pairs: Encoded, rows: Rows) -> Iterator[tuple[Rows, Tensor]]:
        """Batches of the rows, in an order of their own, each with its probabilities."""
        self.eval()
        # By the length of the premise, and then so that pairs which share one are together.
        ordered = rows[np.lexsort((pairs.starts[0, rows], pairs.lengths[0, rows]))]
        longest = pairs.lengths[:, ordered].max(axis=0).clip(1)
        start = 0
        while start < len(ordered):
            widths = np.maximum.accumulate(longest[start : start + _TOKENS_AT_ONCE])
            size = max(1, int((widths * np.arange(1, len(widths) + 1) <= _TOKENS_AT_ONCE).sum()))
            batch = ordered[start : start + size]
            with torch.inference_mode():
                found = self(pairs.batch(batch)).double().softmax(dim=1).cpu()
            yield batch, found
            start += size
