"""One shard of pairs as cues see it: long frames of integer token ids."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.schema import SIDES, Side
from corpus_stats.text import vocabulary
from corpus_stats.text.vocabulary import Form, in_form
from corpus_stats.workspace.tables import scan


def vocabulary_frame(tokens: list[str]) -> pl.DataFrame:
    return vocabulary.vocabulary_frame(pl.Series(tokens, dtype=pl.String))


def pair_keys(frame: pl.DataFrame) -> np.ndarray:
    """Each row of pair and id as one integer, with the pair in the high half."""
    keys: np.ndarray = frame["pair"].to_numpy().astype(np.int64) << 32
    keys |= frame["id"].to_numpy()
    return keys


def among(keys: np.ndarray, ordered: np.ndarray) -> np.ndarray:
    """Which keys are in a sorted array. Keys come nearly in order, so this beats a hash join."""
    if not len(ordered):
        return np.zeros(len(keys), bool)
    found: np.ndarray = ordered.take(np.searchsorted(ordered, keys), mode="clip") == keys
    return found


def found_in(these: pl.DataFrame, those: pl.DataFrame) -> pl.Series:
    """For each row of pair and id in `these`, whether `those` has it too."""
    return pl.Series(among(pair_keys(these), np.sort(pair_keys(those))))


@dataclass
class Shard:
    """`files` has pairs, vocabulary, premise, hypothesis and features, and perhaps measures."""

    files: Mapping[str, Path]
    language: str
    _sides: dict[tuple[Side, str], pl.DataFrame] = field(default_factory=dict)
    _shared: dict[object, pl.DataFrame] = field(default_factory=dict)

    def shared(self, work: Callable[["Shard"], pl.DataFrame]) -> pl.DataFrame:
        """The result of work that several cues need, done once."""
        if work not in self._shared:
            self._shared[work] = work(self)
        return self._shared[work]

    @cached_property
    def vocabulary(self) -> pl.DataFrame:
        return scan(self.files["vocabulary"]).collect()

    @cached_property
    def features(self) -> pl.DataFrame:
        """pair, overlap, premise_length and hypothesis_length, for every pair in order."""
        return scan(self.files["features"]).collect()

    @cached_property
    def table(self) -> pl.DataFrame:
        """All that a user's cue may look at. The gold label and score are not part of it."""
        pairs = scan(self.files["pairs"]).select("pair_id", *SIDES, "metadata").collect()
        table = self.features.hstack(pairs)
        if "measures" in self.files:
            table = table.hstack(scan(self.files["measures"]).drop("pair").collect())
        return table

    def side(self, side: Side, form: Form) -> pl.DataFrame:
        """pair and id, for each token of one side in order."""
        if (side, form) not in self._sides:
            if form == "token":
                frame = scan(self.files[side]).collect().rechunk()
            else:
                frame = in_form(self.side(side, "token"), self.vocabulary, form)
            self._sides[side, form] = frame
        return self._sides[side, form]

    def texts(self, ids: pl.Series, form: Form) -> pl.Series:
        return self.vocabulary["text" if form == "token" else f"{form}_text"].gather(ids)

    def ids(self, form: Form) -> dict[str, int]:
        """The id of each text of one form."""
        return self._ids[form]

    @cached_property
    def _ids(self) -> dict[str, dict[str, int]]:
        return {
            form: dict(self.vocabulary.select(f"{form}_text", form).iter_rows())
            for form in ("lower", "word")
        }
