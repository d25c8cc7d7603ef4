"""Multiple-choice and preference items. Each is a run of pairs: its question with each option."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from corpus_stats.cues import options
from corpus_stats.kinds import prompts
from corpus_stats.kinds.choice import items, scoring
from corpus_stats.kinds.kind import Kind, Links, Trait
from corpus_stats.models.prompt import Prompt
from corpus_stats.schema import CORRECT, Sides
from corpus_stats.settings.model import ModelSettings

if TYPE_CHECKING:
    from corpus_stats.models.loading import Loaded
    from corpus_stats.predictions.align import Aligned

_PHRASES = {
    "negation": "a negation",
    "longest_option": "the most characters of their item",
    "shortest_option": "the fewest characters of their item",
    "most_overlap": "the most overlap with the question",
    "all_of_the_above": "“all of the above” or its kin",
    "none_of_the_above": "“none of the above” or its kin",
    "list": "a list",
    "formatting": "Markdown formatting",
    "apology": "an apology",
    "hedge": "a hedge",
    "absolute": "an absolute word",
}


class Choice(Kind):
    name = "items"
    traits = frozenset({Trait.CLOSED, Trait.OPTIONS})
    example, row = "item", "option"
    sides = Sides("question", "option")
    grouped_by = "passage, question or option"
    shared_part = "question"
    about_leaks = (
        "same_item: the question and all its options. near_duplicate: all, at least 90% alike. "
        "same_question: the question. An item may count under several."
    )
    named_cues = {cue.name: cue for cue in options.BUILT_IN}
    phrases = _PHRASES
    places = {}
    word_cues = options.WORD
    baselines = {
        "hypothesis_only": "each option's words, without the question",
        "all_cues": "every cue, discovered ones included",
        "blind_guesser": "every cue, surface mark and word of the options, without the question",
    }
    # A question is the same for all its options, and so is no source.
    sources = {"hypothesis": "option", "overlap": "overlap", "cues": "cues", "pair": "whole item"}
    about_sources = (
        "The label is whether an option is right. Bits in any source but the whole item are a "
        "shortcut."
    )
    renamed = {
        "hypothesis_only": "the options alone",
        "same_pair": "same_item",
        "premise": "same_question",
    }
    winning_label = CORRECT
    probe = ("the order, or the options alone", "--model MODEL")

    @property
    def shown_sides(self) -> dict[str, str]:
        return {"premise": "question", "hypothesis": "options"}

    def examples(self, pairs: pl.LazyFrame) -> pl.DataFrame:
        return items.gathered(pairs)

    def links(self, shards: Sequence[pl.LazyFrame], grouped: bool) -> Links:
        return items.links(shards, grouped)

    def prompt(self, labels: Sequence[str], pairs: pl.DataFrame | None = None) -> Prompt:
        return prompts.JUDGE if pairs is not None and items.are_replies(pairs) else prompts.ITEM

    def predictions(self, model: "Loaded", pairs: pl.DataFrame) -> pl.DataFrame:
        from corpus_stats.kinds.choice import posing

        if model.takes_items:
            return posing.predictions(model, pairs)
        return super().predictions(model, pairs)

    def align(
        self,
        source: Path | Sequence[Path] | pl.DataFrame,
        splits: Mapping[str, pl.LazyFrame],
        labels: Sequence[str],
        settings: ModelSettings,
    ) -> "Aligned":
        from corpus_stats.kinds.choice.reading import align

        return align(source, splits, settings)

    def answers(self, predictions: pl.DataFrame, examples: pl.DataFrame) -> pl.DataFrame:
        return scoring.answers(predictions, items.options_of(examples))
