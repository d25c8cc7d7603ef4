"""One shard of pairs as cues see it: long frames of integer token ids."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.schema import SIDES, Side
from corpus_stats.text.vocabulary import Form, in_form
from corpus_stats.workspace.tables import scan


def packed(pairs: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """Each pair and id as one integer, with the pair in the high half."""
    keys: np.ndarray = np.left_shift(pairs, 32, dtype=np.int64)
    keys |= ids
    return keys


def pair_keys(frame: pl.DataFrame, pair: str = "pair", id_: str = "id") -> np.ndarray:
    return packed(frame[pair].to_numpy(), frame[id_].to_numpy())


def among(keys: np.ndarray, ordered: np.ndarray) -> np.ndarray:
    """Which keys are in a sorted array. Keys come nearly in order, so this beats a hash join."""
    if not len(ordered):
        return np.zeros(len(keys), bool)
    found: np.ndarray = ordered.take(np.searchsorted(ordered, keys), mode="clip") == keys
    return found


def distinct(tokens: pl.DataFrame) -> pl.DataFrame:
    """Rows of pair and id, each once and in order. Sorting is far quicker than hashing."""
    keys = np.sort(pair_keys(tokens))
    keys = keys[np.diff(keys, prepend=-1) != 0]
    return pl.DataFrame({"pair": (keys >> 32).astype(np.uint32), "id": keys.astype(np.uint32)})


def having(tokens: pl.DataFrame, wanted: pl.Series) -> pl.DataFrame:
    """The rows whose id is wanted. `wanted` has a truth for each row of the vocabulary."""
    return tokens.filter(wanted.to_numpy().take(tokens["id"].to_numpy()))


@dataclass
class Shard:
    """`files` has pairs, vocabulary, premise, hypothesis and features; perhaps measures, owners.

    A premise's *owner* is the shard's first pair that has it. Cues work on the premises of owners
    alone, with `once`, so that a long text that many pairs share is not gone through many times.
    """

    files: Mapping[str, Path]
    language: str
    _tokens: dict[tuple[Side, Form, bool], pl.DataFrame] = field(default_factory=dict)
    _ids: dict[Form, dict[str, int]] = field(default_factory=dict)
    _shared: dict[object, pl.DataFrame] = field(default_factory=dict)

    def shared(self, work: Callable[["Shard"], pl.DataFrame]) -> pl.DataFrame:
        """The result of work that several cues need, done once."""
        if work not in self._shared:
            self._shared[work] = work(self)
        return self._shared[work]

    @cached_property
    def vocabulary(self) -> pl.DataFrame:
        return scan(self.files["vocabulary"]).collect().rechunk()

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

    @cached_property
    def owners(self) -> pl.DataFrame:
        """pair and owner, for every pair in order. Without the table, each pair is its own."""
        if "owners" in self.files:
            return scan(self.files["owners"]).collect().rechunk()
        return self.features.select(pl.col("pair").cast(pl.UInt32)).with_columns(owner="pair")

    def side(self, side: Side, form: Form) -> pl.DataFrame:
        """pair and id, for each token of one side in order."""
        return self._read(side, form, once=False)

    def once(self, side: Side, form: Form) -> pl.DataFrame:
        """As `side`, but a premise is there only under its owner."""
        return self._read(side, form, once=side == "premise")

    def _read(self, side: Side, form: Form, once: bool) -> pl.DataFrame:
        if (side, form, once) not in self._tokens:
            if form == "token":
                rows = scan(self.files[side])
                if once:
                    owns = pl.lit(self.owners["pair"] == self.owners["owner"])
                    rows = rows.filter(owns.gather(pl.col("pair") - self.owners["pair"][0]))
                frame = rows.collect()
            else:
                frame = in_form(self._read(side, "token", once), self.vocabulary, form)
            self._tokens[side, form, once] = frame.rechunk()
        return self._tokens[side, form, once]

    def texts_once(self, side: Side) -> pl.DataFrame:
        """pair and text, with a premise only under its owner."""
        texts = scan(self.files["pairs"]).select(text=side).collect().hstack(self.owners)
        if side == "premise":
            texts = texts.filter(pl.col("pair") == pl.col("owner"))
        return texts.select("pair", "text")

    def with_owner(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Rows that have a pair, with the owner of that pair's premise."""
        at = rows["pair"] - self.owners["pair"][0]
        return rows.with_columns(owner=self.owners["owner"].gather(at))

    def spread(self, found: pl.DataFrame) -> pl.DataFrame:
        """What was found in owners' premises, in order, for every pair that shares the premise."""
        found = found.unique(maintain_order=True).rename({"pair": "owner"})
        sharing = self.owners.filter(pl.col("owner").is_in(found["owner"].implode()))
        return sharing.join(found, on="owner", maintain_order="left_right").drop("owner")

    def in_premise(self, words: pl.DataFrame, premises: pl.DataFrame) -> pl.Series:
        """For each row of pair and id, whether its premise has it. `premises` come from `once`."""
        keys = pair_keys(self.with_owner(words), "owner")
        return pl.Series(among(keys, np.sort(pair_keys(premises))))

    def texts(self, ids: pl.Series, form: Form) -> pl.Series:
        return self.vocabulary["text" if form == "token" else f"{form}_text"].gather(ids)

    def ids(self, form: Form) -> dict[str, int]:
        """The id of each text of one form."""
        if form not in self._ids:
            ids = self.vocabulary[form]
            self._ids[form] = dict(zip(self.texts(ids, form).to_list(), ids.to_list(), strict=True))
        return self._ids[form]
