"""What `export` is asked for."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import model_validator

from corpus_stats.errors import option
from corpus_stats.schema import ALL
from corpus_stats.settings.base import Many, NotBlank, Settings

#: What `--against` takes in place of cues' names.
BROAD_TARGETS = ("hypothesis", "cues", "both")
Layout = Literal["original", "aqua", "aqua-public", "aqua-unscored"]
Leak = Literal["same_pair", "swapped", "near_duplicate", "premise", "hypothesis"]
Drop = Literal["duplicates", "defects"]
Mark = Literal[
    "leading_space", "trailing_space", "has_double_space", "has_unusual_space", "ends_full_stop"
]


class Export(Settings):
    output: Path | None = None
    subset: str = ALL
    split: str | None = None
    layout: Layout = "original"
    cue: Annotated[tuple[str, ...], Many] = ()
    kind: Annotated[tuple[Leak, ...], Many] = ()
    keep: float | None = None
    weights: bool = False
    against: Annotated[tuple[NotBlank, ...], Many] = ()
    strength: float | None = None
    evaluate_on: Annotated[tuple[str, ...], Many] = ()
    relabel: Path | None = None
    drop: Annotated[tuple[Drop, ...], Many] = ()
    shuffle_options: bool = False
    uniform: Annotated[tuple[Mark, ...], Many] = ()
    delete_word: Annotated[tuple[NotBlank, ...], Many] = ()

    @property
    def fits(self) -> bool:
        """Whether the shortcuts choose the rows, or weigh them."""
        return self.weights or self.subset == "balanced"

    @property
    def repairs(self) -> bool:
        """Whether it changes what a model would learn, and so needs a proof."""
        return self.fits or bool(self.delete_word)

    @property
    def fixes(self) -> list[str]:
        """The options that change examples one by one."""
        names = ("relabel", "drop", "shuffle_options", "uniform", "delete_word")
        return [name for name in names if getattr(self, name)]

    @property
    def only_fixes(self) -> bool:
        return bool(self.fixes) and self.subset == ALL

    @property
    def to_folder(self) -> bool:
        path = self.output
        return bool(path and (path.is_dir() or not (path.suffix or path.exists())))

    @property
    def cues_aimed_at(self) -> list[str]:
        return [name for name in dict.fromkeys(self.against) if name not in BROAD_TARGETS]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        subset, keep, other_columns = self.subset, self.keep, self.layout != "original"
        balanced, weights = option("subset", "balanced"), option("weights", True)
        against, relabel, first = option("against"), option("relabel"), "Run the result, and then"
        rules = (
            (
                self.cue and subset != "counterexamples",
                f"{option('cue')} goes with {option('subset', 'counterexamples')}",
            ),
            (
                self.kind and subset != "unleaked",
                f"{option('kind')} goes with {option('subset', 'unleaked')}",
            ),
            (
                keep is not None and subset not in ("balanced", "suspect"),
                f"{option('keep')} goes with {balanced} or suspect",
            ),
            (
                keep is not None and not 0 < keep <= 1,
                f"{option('keep')} is a share above 0 and at most 1, such as 0.7",
            ),
            (self.against and not self.fits, f"{against} goes with {balanced} or {weights}"),
            (
                self.against[1:] and {*self.against} & {*BROAD_TARGETS},
                f"{against} takes cues' names, or just one of hypothesis, cues and both",
            ),
            (
                keep is not None and self.cues_aimed_at,
                f"Against a cue, as many rows are dropped as it takes, so give no {option('keep')}",
            ),
            (
                self.strength is not None and not (self.weights and 0 <= self.strength <= 1),
                f"{option('strength')} is from 0 to 1, and goes with {weights}",
            ),
            (
                self.evaluate_on and not self.repairs,
                f"{option('evaluate_on')} goes with {weights}, {balanced} or "
                f"{option('delete_word')}",
            ),
            (
                self.relabel and (self.repairs or self.drop or subset != ALL),
                f"{relabel} writes the whole corpus. {first} repair that",
            ),
            (
                self.fixes and (self.fits or subset in ("suspect", "unleaked")),
                f"{option([*self.fixes, ''][0])} changes what the run measured. {first} export "
                "that",
            ),
            (
                subset == "suspect" and (self.weights or other_columns),
                f"{option('subset', 'suspect')} writes a sheet to fill in, so it takes no "
                f"{weights} or {option('layout')}",
            ),
            (
                self.weights and other_columns,
                f"The shared task's layouts have no column for {weights}",
            ),
        )
        for broken, reason in rules:
            if broken:
                raise ValueError(reason)
        return self
