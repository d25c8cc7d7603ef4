"""The probe of pairs, texts and questions: each is asked with a cue, and with its placebo."""

from functools import partial

import polars as pl

from corpus_stats.analyses.probes import editing, effects
from corpus_stats.analyses.probes.keeping import Prober
from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.kinds import Trait
from corpus_stats.messages import log
from corpus_stats.models.interface import CUT, REPLY
from corpus_stats.models.loading import Loaded
from corpus_stats.predictions.naming import Naming
from corpus_stats.predictions.replies import first_turn, spoken
from corpus_stats.schema import CORRECT, FINAL_ANSWER, OR, PROBABILITY_PREFIX, SIDES
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.text.answers import graded


class EditProber(Prober):
    edit = staticmethod(editing.edited_pairs)

    def shown(self, audit: AuditBuilder, examples: pl.DataFrame) -> pl.DataFrame:
        label = pl.when(~pl.col("arm").is_in(["changed", "kept", "deleted"])).then("label")
        shown = examples.select("pair_id", *SIDES, label, "edit", "arm", "source_pair")
        if Trait.OPEN not in audit.kind.traits:
            return shown
        return shown.drop("premise").with_columns(examples["label"]).rename(_OF_QUESTIONS)

    def as_pairs(self, examples: pl.DataFrame) -> pl.DataFrame:
        nothing = {"score": pl.lit(None, pl.Float64), "metadata": pl.lit(None, pl.String)}
        pairs = examples.select("pair_id", *SIDES, "label", pair=pl.int_range(pl.len()), **nothing)
        return pairs.with_columns(reference="label")

    def asked(self, audit: AuditBuilder, model: Loaded, examples: pl.DataFrame) -> pl.DataFrame:
        if Trait.OPEN in audit.kind.traits:
            return _graded(model.answers(examples)[REPLY], examples["label"])
        answers = model.answers(examples, partial(_meanings, audit, model.name))
        meant = _meanings(audit, model.name, answers)
        if cut := answers[CUT].sum():
            log.warning(
                "%s edited %ss are too long for %s, which may not have seen the edit, so they are "
                "left out. With %s it reads all of a long one.",
                *(f"{cut:,}", audit.kind.example, model.name, option("windows", True)),
            )
        said = pl.col("predicted").replace_strict(meant, return_dtype=pl.String)
        return answers.with_columns(predicted=pl.when(~pl.col(CUT)).then(said))

    def read(self, audit: AuditBuilder, predictions: pl.DataFrame) -> pl.DataFrame:
        if Trait.OPEN not in audit.kind.traits:
            return predictions
        right = pl.col("predicted") == CORRECT
        return predictions.select(
            predicted=pl.when(right).then("predicted").otherwise(FINAL_ANSWER)
        )

    def moves(
        self, audit: AuditBuilder, examples: pl.DataFrame, edits: pl.DataFrame, given: pl.DataFrame
    ) -> pl.DataFrame:
        sign = pl.when(pl.col("direction") == "against").then(-1).otherwise(1)
        claims = edits.select("edit", wanted="target_label", sign=sign)
        rows = examples.join(claims, on="edit", maintain_order="left")
        naming, shares = (
            Naming(audit.labels),
            pl.repeat(None, len(rows), dtype=pl.Float64, eager=True),
        )
        columns = [column for column in given if column.name.startswith(PROBABILITY_PREFIX)]
        if any((~column.is_in([0.0, 1.0])).any() for column in columns):
            labels = (naming.label(own.name.removeprefix(PROBABILITY_PREFIX)) for own in columns)
            # Several of a model's labels may be one of the corpus's.
            each = [
                c * (rows["wanted"] == (own or "")) for c, own in zip(columns, labels, strict=True)
            ]
            shares = sum(each[1:], each[0])
        return effects.between_arms(
            rows.with_columns(answer=given["predicted"], probability=shares)
        )


_OF_QUESTIONS = {"hypothesis": "question", "label": "answer"}


def _graded(replies: pl.Series, references: pl.Series) -> pl.DataFrame:
    """A right answer is called correct, and any other stands for itself."""
    found = []
    for reply, reference in zip(replies, references, strict=True):
        answer, right = graded(first_turn(spoken(reply or "")), reference.split(OR))
        found.append(CORRECT if right else answer)
    return pl.DataFrame({"predicted": found}, {"predicted": pl.String})


def _meanings(audit: AuditBuilder, name: str, answers: pl.DataFrame) -> dict[str, str | None]:
    """The corpus's label for each of the model's."""
    if "predicted" not in answers.columns:
        raise CorpusStatsError(f"{name} gives scores only, and a probe tests labels.")
    naming = Naming(audit.labels)
    said = answers["predicted"].drop_nulls().unique().sort()
    meant = {typed: naming.label(typed) for typed in said}
    if unknown := [typed for typed, label in meant.items() if label is None]:
        raise CorpusStatsError(
            f"{name} answers {listing(unknown, 5)}, but the corpus's labels are "
            f"{listing(audit.labels)}. If its outputs are numbered, name them with "
            f"{option('label_names')}."
        )
    return meant
