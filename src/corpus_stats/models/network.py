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


@dataclass(frozen=True)
class Encoded:
    """Pairs as rows of a table of vectors. Row 0 is the padding, and all zeros."""

    table: Tensor
    #: Every token of every premise, then of every hypothesis.
    ids: Rows
    #: Each has a row for premises and a row for hypotheses.
    starts: Rows
    lengths: Rows

    @classmethod
    def of(cls, pairs: pl.DataFrame, vectors: Vectors, language: str, marks: bool = False) -> Self:
        tokens = words(pl.concat([pairs["premise"], pairs["hypothesis"]]), language)
        if marks:
            marked = pl.concat_list(pl.lit("<s>"), pl.first(), pl.lit("</s>"))
            tokens = tokens.to_frame().select(marked).to_series()
        lengths = tokens.list.len().to_numpy().astype(np.int64)
        flat = tokens.explode().drop_nulls()
        table = np.pad(vectors.table(flat.unique().sort().to_list()), ((1, 0), (0, 0)))
        # The closing 0 is what every position past the end of a sentence points at.
        ids = np.append(flat.rank("dense").to_numpy().astype(np.int64), 0)
        starts = np.cumsum(lengths) - lengths
        on_device = torch.from_numpy(table).to(device())
        return cls(on_device, ids, starts.reshape(2, -1), lengths.reshape(2, -1))

    def batch(self, rows: Rows) -> tuple[Sentences, Sentences]:
        return self._side(0, rows), self._side(1, rows)

    def _side(self, side: int, rows: Rows) -> Sentences:
        starts, lengths = self.starts[side, rows, None], self.lengths[side, rows, None]
        steps = np.arange(max(lengths.max(), 1))
        ids = self.ids[np.where(steps < lengths, starts + steps, -1)]
        place = self.table.device
        # An empty text is read as one padding token.
        return Sentences(
            self.table, torch.from_numpy(ids).to(place), torch.from_numpy(lengths.clip(1)).to(place)
        )

    def by_length(self, rows: Rows) -> Rows:
        """The rows, with those of like length together, so that little is spent on padding."""
        return rows[np.lexsort((self.lengths[1, rows], self.lengths[0, rows]))]


class BagOfWords(nn.Module):
    """The mean of a sentence's vectors."""

    def forward(self, sentences: Sentences) -> Tensor:
        # Summed in a fixed order, so that not even rounding depends on the order of the words.
        ids = sentences.ids.sort(dim=1, descending=True).values
        return sentences.table[ids].sum(dim=1) / sentences.lengths


class BiLstmMax(nn.Module):
    """InferSent's encoder: a bidirectional LSTM, and each unit's maximum over the sentence."""

    def __init__(self, width: int, units: int) -> None:
        super().__init__()
        # Two one-way LSTMs equal a packed bidirectional one, and have a fast kernel on a CPU.
        self.rightward = nn.LSTM(width, units, batch_first=True)
        self.leftward = nn.LSTM(width, units, batch_first=True)

    def forward(self, sentences: Sentences) -> Tensor:
        ids, table = sentences.ids, sentences.table
        to_end = sentences.lengths - 1 - torch.arange(ids.shape[1], device=ids.device)
        backwards = ids.gather(1, to_end.clamp(min=0))
        states = torch.cat([self.rightward(table[ids])[0], self.leftward(table[backwards])[0]], 2)
        return states.masked_fill((to_end < 0).unsqueeze(2), -torch.inf).max(dim=1).values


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

    def forward(self, premises: Sentences, hypotheses: Sentences) -> Tensor:
        u, v = self.encoder(premises), self.encoder(hypotheses)
        logits: Tensor = self.classifier(torch.cat([u, v, (u - v).abs(), u * v], dim=1))
        return logits

    def probabilities(self, pairs: Encoded, rows: Rows) -> Iterator[tuple[Rows, Tensor]]:
        """Batches of the rows, in an order of their own, each with its probabilities."""
        self.eval()
        ordered = pairs.by_length(rows)
        longest = pairs.lengths[:, ordered].max(axis=0).clip(1)
        start = 0
        while start < len(ordered):
            widths = np.maximum.accumulate(longest[start : start + _TOKENS_AT_ONCE])
            size = max(1, int((widths * np.arange(1, len(widths) + 1) <= _TOKENS_AT_ONCE).sum()))
            batch = ordered[start : start + size]
            with torch.inference_mode():
                found = self(*pairs.batch(batch)).double().softmax(dim=1).cpu()
            yield batch, found
            start += size
