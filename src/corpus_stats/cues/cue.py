"""What a cue is, and the two ways of matching that most cues share."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import polars as pl

from corpus_stats.cues.shard import Shard
from corpus_stats.schema import Side
from corpus_stats.text.vocabulary import Form

_HITS = {"pair": pl.UInt32, "evidence": pl.String}
Phrase = Sequence[str]


@dataclass(frozen=True)
class Marks:
    """How to find a cue's evidence again in the texts. Its items are words or phrases."""

    side: str = "either"
    forms: tuple[Form, ...] = ("word",)
    #: Each item is a word of the premise, a slash, and a word of the hypothesis.
    paired: bool = False
    skips_punctuation: bool = False
    #: The first item, such as "sentence 3", says where in the premise the others are.
    in_sentence: bool = False
    #: The items are matches of this pattern, not tokens.
    regex: str | None = None


@dataclass(frozen=True)
class Cue:
    name: str
    definition: str
    #: (shard, **options) -> a frame of pair and evidence, with a row for each word that fired.
    find: Callable[..., pl.DataFrame]
    options: dict[str, Any] = field(default_factory=dict)
    origin: Literal["paper", "built-in", "user", "discovered", "surface"] = "built-in"
    #: Its claim. Without a label, it points to the label of highest lift.
    label: str | None = None
    direction: Literal["to", "against"] = "to"
    needs_english: bool = False
    #: Whether it sets one side's words against the other's, which a hypothesis-only model cannot.
    compares_sides: bool = False
    #: Raise it whenever `find` changes what it finds.
    version: int = 1
    #: None if its evidence is not words of the texts.
    marks: Marks | None = field(default_factory=Marks)

    def cache_key(self) -> list[object]:
        # A Polars expression has no content but its serialised form.
        options = {
            name: value.meta.serialize().hex() if isinstance(value, pl.Expr) else value
            for name, value in self.options.items()
        }
        return [self.name, self.find.__name__, self.version, options]

    def hits(self, shard: Shard) -> pl.DataFrame:
        """pair, cue and evidence: one row for each pair on which it fires."""
        found = self.find(shard, **self.options)
        if not found["pair"].is_sorted():
            found = found.sort("pair", maintain_order=True)
        if not np.diff(found["pair"].to_numpy()).all():
            found = found.group_by("pair").agg(
                pl.col("evidence").unique(maintain_order=True).str.join(", ")
            )
        columns = pl.col("pair").cast(pl.Int64), pl.lit(self.name).alias("cue"), "evidence"
        return found.select(columns).sort("pair")


def phrase_hits(shard: Shard, side: Side, phrases: Iterable[Phrase], form: Form) -> pl.DataFrame:
    """Each pair where one side has one of the phrases, each a run of tokens in `form`."""
    ids, tokens = shard.ids(form), shard.once(side, form)
    by_length: dict[int, dict[tuple[int, ...], str]] = defaultdict(dict)
    for phrase in phrases:
        if all(word in ids for word in phrase):
            by_length[len(phrase)][tuple(ids[word] for word in phrase)] = " ".join(phrase)
    found = [pl.DataFrame(schema={"at": pl.Int64, **_HITS})]
    pair, token = tokens["pair"].to_numpy(), tokens["id"].to_numpy()
    for length, wanted in by_length.items():
        known = np.array(list(wanted), np.uint32)
        at = np.flatnonzero(_one_of(token[: max(len(token) - length + 1, 0)], known[:, 0]))
        at = at[pair[at] == pair[at + length - 1]]
        for i in range(1, length):
            at = at[_one_of(token[at + i], known[:, i])]
        runs = pl.DataFrame({"at": at, "pair": pair[at]})
        if len(wanted) == 1:
            found.append(runs.with_columns(evidence=pl.lit(next(iter(wanted.values())))))
            continue
        columns = [f"word{i}" for i in range(length)]
        runs = runs.with_columns(pl.Series(name, token[at + i]) for i, name in enumerate(columns))
        texts = pl.DataFrame(known, columns, orient="row").with_columns(
            evidence=pl.Series(list(wanted.values()))
        )
        found.append(runs.join(texts, on=columns).select("at", "pair", "evidence"))
    hits = pl.concat(found).sort("at", "evidence").drop("at")
    return shard.spread(hits) if side == "premise" else hits


def _one_of(ids: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    return ids == wanted[0] if len(wanted) == 1 else np.isin(ids, wanted, kind="table")


def phrases_on(shard: Shard, phrases: Sequence[Phrase], side: str, form: Form) -> pl.DataFrame:
    """Phrases on a side: premise, hypothesis, either, or hypothesis_new (not in the premise)."""
    if side in ("premise", "hypothesis"):
        return phrase_hits(shard, "premise" if side == "premise" else "hypothesis", phrases, form)
    premise = phrase_hits(shard, "premise", phrases, form)
    hypothesis = phrase_hits(shard, "hypothesis", phrases, form)
    if side == "either":
        return pl.concat([premise, hypothesis])
    return hypothesis.join(premise, on=["pair", "evidence"], how="anti", maintain_order="left")


def pair_evidence(premise_word: pl.Expr, hypothesis_word: pl.Expr) -> pl.Expr:
    return pl.concat_str(premise_word, hypothesis_word, separator="/").alias("evidence")


def word_pairs(shard: Shard, pairs: Sequence[tuple[Phrase, Phrase]]) -> pl.DataFrame:
    """One of two phrases in the premise and the other in the hypothesis, either way round."""
    phrases = [phrase for pair in pairs for phrase in pair]
    texts = [(" ".join(one), " ".join(other)) for one, other in pairs]
    links = pl.DataFrame(
        texts + [(other, one) for one, other in texts], schema=["evidence", "other"], orient="row"
    )
    hypothesis = phrase_hits(shard, "hypothesis", phrases, "word").rename({"evidence": "other"})
    return (
        phrase_hits(shard, "premise", phrases, "word")
        .join(links, on="evidence")
        .join(hypothesis, on=["pair", "other"], how="semi")
        .select("pair", pair_evidence(pl.col("evidence"), pl.col("other")))
        .sort("pair", "evidence")
    )
