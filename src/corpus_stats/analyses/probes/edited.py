"""What every probe's editing leaves: the edited examples, and a row about each edit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import polars as pl

from corpus_stats.errors import CorpusStatsError, listing
from corpus_stats.workspace.cache import Facts, Output, content_key
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import write

#: `cue` ties an edit to a cue of the corpus, and `tests` names what it tests, if that is not all.
_EDITS = {
    **dict.fromkeys(("edit", "in_words", "cue", "tests", "definition"), pl.String()),
    **dict.fromkeys(("target_label", "direction", "description", "no_edit_because"), pl.String()),
    "twins": pl.List(pl.String),
}


@dataclass(frozen=True)
class Edited:
    split: str
    examples: File
    edits: File
    #: A hash of the examples, with which each of their ids starts.
    fingerprint: str

    @classmethod
    def of(cls, split: str, output: Output) -> Self:
        return cls(split, output["edited"], output["edits"], output.facts["fingerprint"])


def written(
    out: Path, split: str, examples: pl.DataFrame, edits: Sequence[Mapping[str, object]]
) -> Facts:
    fingerprint = content_key(split, examples.rows())[:8]
    ids = pl.format("probe-{}-{}", pl.lit(fingerprint), pl.int_range(1, pl.len() + 1))
    write(examples.select(ids.alias("pair_id"), pl.all()), out, "edited")
    write(pl.DataFrame(edits, _EDITS), out, "edits")
    return {"fingerprint": fingerprint}


def require_examples(made: Mapping[str, int], asked: bool, where: str, needs: str) -> None:
    """An edit that was `asked` for by name must not be dropped in silence."""
    if not any(made.values()) or (asked and not all(made.values())):
        idle = f" for {listing(name for name, n in made.items() if not n)}" if asked else ""
        raise CorpusStatsError(f"No {where} could be edited{idle}. {needs}")
