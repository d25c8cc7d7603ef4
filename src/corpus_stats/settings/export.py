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
        subset, own_columns = self.subset, self.layout == "original"
        balanced, weights = option("subset", "balanced"), option("weights", True)
        mistakes = {
            f"{option('cue')} goes with {option('subset', 'counterexamples')}": (
                self.cue and subset != "counterexamples"
            ),
            f"{option('kind')} goes with {option('subset', 'unleaked')}": (
                self.kind and subset != "unleaked"
            ),
            f"{option('keep')} goes with {balanced} or suspect": (
                self.keep is not None and subset not in ("balanced", "suspect")
            ),
            f"{option('keep')} is a share above 0 and at most 1, such as 0.7": (
                self.keep is not None and not 0 < self.keep <= 1
            ),
            f"{option('against')} goes with {balanced} or {weights}": (
                self.against and not (self.weights or subset == "balanced")
            ),
            f"{option('relabel')} writes the whole corpus. Run the result, and then repair that": (
                self.relabel and (self.weights or subset != ALL)
            ),
            f"{option('subset', 'suspect')} writes a sheet to fill in, so it takes no {weights} "
            f"or {option('layout')}": subset == "suspect" and (self.weights or not own_columns),
            f"The shared task's layouts have no column for {weights}": (
                self.weights and not own_columns
            ),
        }
        if mistake := next((text for text, made in mistakes.items() if made), None):
            raise ValueError(mistake)
        return self
