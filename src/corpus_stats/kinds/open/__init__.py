"""Open questions. Each is stored as a text, with its reference answers beside it."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import polars as pl

from corpus_stats.cues.cue import Cue
from corpus_stats.cues.shard import Shard
from corpus_stats.kinds import prompts
from corpus_stats.kinds.kind import Kind, Trait
from corpus_stats.models.prompt import Prompt
from corpus_stats.schema import FINAL_ANSWER, OR, Sides
from corpus_stats.settings.model import ModelSettings
from corpus_stats.text import answers
from corpus_stats.workspace.tables import scan

if TYPE_CHECKING:
    from corpus_stats.models.loading import Loaded
    from corpus_stats.predictions.align import Aligned
    from corpus_stats.predictions.sources import Predictions


def _answer_in_question(shard: Shard) -> pl.DataFrame:
    rows = scan(shard.files["pairs"]).select("pair", "hypothesis", "reference").collect()
    held = pl.Series(
        [answers.holds(text, own.split(OR)) for _, text, own in rows.iter_rows()], dtype=pl.Boolean
    )
    return rows.filter(held).select("pair", evidence=pl.lit(""))


_IN_QUESTION = Cue(
    "answer_in_question",
    "A reference answer stands in the question.",
    _answer_in_question,
    marks=None,
)


class Open(Kind):
    name = "questions"
    traits = frozenset({Trait.OPEN})
    example = row = grouped_by = "question"
    sides = Sides(None, "question")
    about_leaks = "same_question: the same one. near_duplicate: one that is at least 90% alike."
    renamed = {"same_pair": "same_question"}
    named_cues = {_IN_QUESTION.name: _IN_QUESTION}
    phrases = {_IN_QUESTION.name: "the answer in the question"}
    places = {}
    baselines = {}
    sources = {}
    about_sources = ""
    probe = ("words that should not matter", "--model MODEL")

    def examples(self, pairs: pl.LazyFrame) -> pl.DataFrame:
        return super().examples(pairs.with_columns(label=pl.col("reference").replace("", None)))

    def prompt(self, labels: Sequence[str], pairs: pl.DataFrame | None = None) -> Prompt:
        return prompts.OPEN

    def predictions(self, model: "Loaded", pairs: pl.DataFrame) -> pl.DataFrame:
        return super().predictions(model, pairs).drop("premise").rename({"hypothesis": "question"})

    def align(
        self,
        source: "Predictions",
        splits: Mapping[str, pl.LazyFrame],
        labels: Sequence[str],
        settings: ModelSettings,
    ) -> "Aligned":
        from corpus_stats.kinds.open.grading import align

        return align(source, splits, settings)

    def answers(self, predictions: pl.DataFrame, examples: pl.DataFrame) -> pl.DataFrame:
        found = predictions.join(examples, on="pair", maintain_order="left")
        return found.select("example", "credit", answer=FINAL_ANSWER)
