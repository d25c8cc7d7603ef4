"""What `export` is asked for."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import model_validator

from corpus_stats.errors import option
from corpus_stats.schema import ALL
from corpus_stats.settings.base import Many, Settings

Against = Literal["hypothesis", "cues", "both"]
Layout = Literal["original", "aqua", "aqua-public", "aqua-unscored"]
Leak = Literal["same_pair", "swapped", "near_duplicate", "premise", "hypothesis"]


class Export(Settings):
    output: Path | None = None
    subset: str = ALL
    split: str | None = None
    layout: Layout = "original"
    cue: Annotated[tuple[str, ...], Many] = ()
    kind: Annotated[tuple[Leak, ...], Many] = ()
    keep: float | None = None
    weights: bool = False
    against: Against | None = None
    relabel: Path | None = None

    @property
    def fits(self) -> bool:
        """Whether models of the shortcuts choose the rows, or weigh them."""
        return self.weights or self.subset == "balanced"

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        subset, keep, other_columns = self.subset, self.keep, self.layout != "original"
        balanced, weights = option("subset", "balanced"), option("weights", True)
        if self.cue and subset != "counterexamples":
            raise ValueError(f"{option('cue')} goes with {option('subset', 'counterexamples')}")
        if self.kind and subset != "unleaked":
            raise ValueError(f"{option('kind')} goes with {option('subset', 'unleaked')}")
        if keep is not None and subset not in ("balanced", "suspect"):
            raise ValueError(f"{option('keep')} goes with {balanced} or suspect")
        if keep is not None and not 0 < keep <= 1:
            raise ValueError(f"{option('keep')} is a share above 0 and at most 1, such as 0.7")
        if self.against and not self.fits:
            raise ValueError(f"{option('against')} goes with {balanced} or {weights}")
        if self.relabel and (self.weights or subset != ALL):
            advice = "Run the result, and then repair that"
            raise ValueError(f"{option('relabel')} writes the whole corpus. {advice}")
        if subset == "suspect" and (self.weights or other_columns):
            sheet = f"{option('subset', 'suspect')} writes a sheet to fill in"
            raise ValueError(f"{sheet}, so it takes no {weights} or {option('layout')}")
        if self.weights and other_columns:
            raise ValueError(f"The shared task's layouts have no column for {weights}")
        return self
