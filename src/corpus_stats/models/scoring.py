"""Asking any model: each distinct pair once, shortest first, with the answers kept as they come."""

import hashlib
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.messages import log, progress
from corpus_stats.models.interface import CUT, OPTIONS, Model
from corpus_stats.schema import PROBABILITY_PREFIX, SIDES
from corpus_stats.workspace.tables import scan

#: How many of the longest pairs are tried first.
_LONGEST = 8


@dataclass
class Scorer:
    name: str
    model: Model
    #: How many pairs it is given at a time, which is the most that a kill can lose.
    batch: int
    #: Where this model's answers are kept, if anywhere.
    folder: Path | None = None
    #: Whether it can read only so many tokens.
    limited: bool = False
    takes_items: bool = False

    def finished(self) -> None:
        """Its answers are kept under its content, and so last."""

    def predict(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """The predictions, each from the whole of its pair."""
        if self.limited and len(pairs) > self.batch:  # So that a refusal costs no long wait.
            self.answers(pairs.top_k(_LONGEST, by=_length(pairs)), self._require_whole)
        answers = self.answers(pairs, self._require_whole)
        self._require_whole(answers)
        return answers.drop(CUT)

    def _require_whole(self, answers: pl.DataFrame) -> None:
        if CUT in answers.columns and answers[CUT].any():
            raise CorpusStatsError(
                f"Some examples are too long for {self.name}, which would answer without reading "
                f"all of them. With {option('windows', True)}, a Hugging Face model reads a long "
                "premise or a single text in windows. Otherwise choose a model with a longer "
                f"limit, or leave the long ones out with {option('select')}.",
                flags=["--windows", "--select"],
            )

    def answers(
        self, pairs: pl.DataFrame, vet: Callable[[pl.DataFrame], object] = len
    ) -> pl.DataFrame:
        """The predictions, and whether each pair was cut. `vet` may refuse each batch at once."""
        texts = pairs.select(pl.col(*SIDES).cast(pl.String).fill_null(""), f"^{OPTIONS}$")
        texts = texts.with_columns(key=pl.Series(map(_key, texts.iter_rows()), dtype=pl.Binary))
        parts = self._kept(texts["key"])
        known = pl.concat([texts["key"].clear(), *(part["key"] for part in parts)])
        new = texts.unique("key").filter(~pl.col("key").is_in(known.implode()))
        new = new.sort(_length(new), "key")
        if len(known) > _LONGEST:
            log.info("%s has already answered %s of the examples.", self.name, f"{len(known):,}")
        done = len(known)
        with progress(f"Predicting with {self.name}", len(new)) as advance:
            for batch in new.iter_slices(self.batch) if len(texts) else [new]:
                parts.append(self._asked(batch, done))
                vet(parts[-1])
                done += len(batch)
                advance(len(batch))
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


def _length(examples: pl.DataFrame) -> pl.Expr:
    options = [pl.col(OPTIONS).list.join("")] if OPTIONS in examples.columns else []
    return pl.concat_str(*SIDES, *options, ignore_nulls=True).str.len_bytes()


def _key(example: tuple[object, ...]) -> bytes:
    return hashlib.blake2b(repr(example).encode(), digest_size=16).digest()


def _completed(answers: pl.DataFrame) -> pl.DataFrame:
    """A label that a function left out of some of its mappings has probability 0 there."""
    shares = [column for column in answers if column.name.startswith(PROBABILITY_PREFIX)]
    if shares:
        given = pl.DataFrame(shares).sum_horizontal() > 0
        answers = answers.with_columns(c.zip_with(~given, c.fill_null(0.0)) for c in shares)
    cut = answers.get_column(CUT, default=pl.repeat(False, len(answers), eager=True))
    return answers.drop("key").with_columns(cut.alias(CUT))
