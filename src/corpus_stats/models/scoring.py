"""Asking any model: each distinct pair once, shortest first, with the answers kept as they come."""

import hashlib
import shutil
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from corpus_stats.errors import CorpusStatsError
from corpus_stats.messages import log, progress
from corpus_stats.models.interface import CUT, Model
from corpus_stats.schema import PROBABILITY_PREFIX, SIDES
from corpus_stats.workspace.tables import scan


@dataclass
class Scorer:
    """A model as every command uses it."""

    name: str
    model: Model
    #: How many pairs it is given at a time, which is the most that a kill can lose.
    batch: int
    #: Where this model's answers are kept, if anywhere.
    folder: Path | None = None
    #: Whether they may be used again after the job ends. A function can change unseen.
    lasting: bool = True

    def predict(self, pairs: pl.DataFrame) -> pl.DataFrame:
        answers = self.answers(pairs)
        if cut := answers[CUT].sum():
            log.warning(
                "Some pairs are too long for %s. Pairs truncated: %d. With --windows, a Hugging "
                "Face model reads all of a long premise.",
                *(self.name, cut),
            )
        return answers.drop(CUT)

    def answers(
        self, pairs: pl.DataFrame, vet: Callable[[pl.DataFrame], object] = len
    ) -> pl.DataFrame:
        """The predictions, and whether each pair was cut. `vet` may refuse each batch at once."""
        texts = pairs.select(pl.col(*SIDES).cast(pl.String).fill_null(""))
        texts = texts.with_columns(key=pl.Series(map(_key, texts.iter_rows()), dtype=pl.Binary))
        parts = self._kept(texts["key"])
        known = pl.concat([texts["key"].clear(), *(part["key"] for part in parts)])
        length = pl.sum_horizontal(pl.col(*SIDES).str.len_bytes())
        new = texts.unique("key").filter(~pl.col("key").is_in(known.implode())).sort(length, "key")
        said = f"{self.name} has already answered {len(known):,} of the pairs."
        if len(known) and self.lasting:
            log.info("%s", said)
        elif len(known):
            log.warning(
                "%s If it has changed since that run stopped, delete %s.", said, self.folder
            )
        done = len(known)
        with progress(f"Predicting with {self.name}", len(new)) as advance:
            for batch in new.iter_slices(self.batch) if len(texts) else [new]:
                parts.append(self._asked(batch, done))
                vet(parts[-1])
                done += len(batch)
                advance(len(batch))
        if self.folder and not self.lasting:
            shutil.rmtree(self.folder, ignore_errors=True)
        found = pl.concat(parts, how="diagonal_relaxed").unique("key", keep="first")
        return _completed(texts.select("key").join(found, on="key", maintain_order="left"))

    def _asked(self, batch: pl.DataFrame, done: int) -> pl.DataFrame:
        try:
            answers = self.model.predict(batch.drop("key")).with_columns(batch["key"])
        except CorpusStatsError as error:
            if not (done and self.folder):
                raise
            raise CorpusStatsError(
                f"{error} Its {done:,} answers so far are kept: run this again to go on from them."
            ) from error.__cause__
        if self.folder:
            self._keep(answers, self.folder)
        return answers

    def _keep(self, answers: pl.DataFrame, folder: Path) -> None:
        draft = folder / f"{uuid.uuid4().hex}.tmp"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with draft.open("wb") as stream:
                answers.write_parquet(stream)
            draft.replace(draft.with_suffix(".parquet"))
        except (OSError, pl.exceptions.PolarsError) as error:
            log.warning("This run cannot resume, as its answers cannot be kept: %s.", error)
            self.folder = None

    def _kept(self, keys: pl.Series) -> list[pl.DataFrame]:
        parts = []
        for path in sorted(self.folder.glob("*.parquet")) if self.folder else ():
            try:
                parts.append(scan(path).collect())
            except (OSError, pl.exceptions.PolarsError):  # Its pairs are simply asked again.
                path.unlink(missing_ok=True)
        if not parts:
            return []
        found = pl.concat(parts, how="diagonal_relaxed").unique("key", keep="first")
        return [found.filter(pl.col("key").is_in(keys.implode()))]


def _key(pair: tuple[str, ...]) -> bytes:
    premise, hypothesis = pair
    return hashlib.blake2b(
        f"{len(premise)} {premise}{hypothesis}".encode(), digest_size=16
    ).digest()


def _completed(answers: pl.DataFrame) -> pl.DataFrame:
    """A label that a function left out of some of its mappings has probability 0 there."""
    shares = [column for column in answers if column.name.startswith(PROBABILITY_PREFIX)]
    if shares:
        given = pl.DataFrame(shares).sum_horizontal() > 0
        answers = answers.with_columns(c.zip_with(~given, c.fill_null(0.0)) for c in shares)
    cut = answers.get_column(CUT, default=pl.repeat(False, len(answers), eager=True))
    return answers.drop("key").with_columns(cut.alias(CUT))
