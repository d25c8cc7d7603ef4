"""Point estimates from the same SQL views as any model's, through a temporary workspace."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from corpus_stats.corpora.protocol import LABELS, LANGUAGE_PAIR
from corpus_stats.formats.frames import frames_of
from corpus_stats.messages import muted
from corpus_stats.pipeline.audit import audit_corpus
from corpus_stats.pipeline.reopen import finish, reopened
from corpus_stats.schema import CONTRADICTION
from corpus_stats.settings.base import checked
from corpus_stats.settings.corpus import CorpusSettings
from corpus_stats.settings.model import ModelSettings
from corpus_stats.shared_task.entries import Entry
from corpus_stats.stages.attach import attach
from corpus_stats.text.bare_words import has_tokeniser
from corpus_stats.workspace.database import connect, query
from corpus_stats.workspace.runner import Runner

_SCORES = "SELECT split, model, n, accuracy, pearson FROM model_scores"
_OVERLAP = "SELECT split, pearson FROM overlap_scores"
_COUNTEREXAMPLES = """
SELECT split, model, cue, n_counter, k_counter
FROM model_cue_accuracy JOIN cues USING (corpus, split, cue)
WHERE available AND target_label = $label
"""


@dataclass(frozen=True)
class Estimates:
    """Each frame starts with `part`, and those about methods with `entry`: their positions."""

    #: n, accuracy, pearson
    scores: pl.DataFrame
    #: cue, n_counter, k_counter
    counterexamples: pl.DataFrame
    #: pearson, of the word overlap rate with the gold scores
    overlap: pl.DataFrame


def estimate(
    passages: pl.DataFrame, parts: Sequence[pl.Series], entries: Sequence[Entry]
) -> Estimates:
    """Score every entry on every part, which is a mask over `passages`."""
    passages = passages.with_columns(_measurable(passages[LANGUAGE_PAIR]))
    columns = ["premise", "hypothesis", "label", "score", LANGUAGE_PAIR]
    gold = _filled(passages.select(columns)).with_columns(pair_id=pl.row_index().cast(pl.String))
    splits = {f"part{number}": mask for number, mask in enumerate(parts)}
    rows = pl.concat(gold.filter(mask).with_columns(split=pl.lit(s)) for s, mask in splits.items())
    given = {"name": "gold", "sources": frames_of(rows), "split_column": "split", "quick": True}
    # The audit's notes are about files and flags that the user never sees.
    with TemporaryDirectory() as name, muted():
        runner = Runner(Path(name))
        audit_corpus(checked(CorpusSettings, given), runner, None)
        with reopened("gold", runner) as audit:
            for number, entry in enumerate(entries):
                for split, table in _answers(entry, gold, splits):
                    model = ModelSettings(name=f"entry{number}", split=split, id_column="pair_id")
                    attach(audit, model, "joined", table)
            finish(audit, None)
        views = ["model_scores", "model_cue_accuracy", "cues", "overlap_scores"]
        with connect(runner.workspace, views=views) as connection:
            return Estimates(
                _numbered(query(connection, _SCORES)),
                _numbered(query(connection, _COUNTEREXAMPLES, label=CONTRADICTION)),
                _numbered(query(connection, _OVERLAP)),
            )


def outputs(entry: Entry) -> pl.DataFrame:
    """An entry's predictions under the names that every model's have."""
    return entry.predictions.select(
        predicted=pl.col("entailment").replace_strict(LABELS, return_dtype=pl.String),
        predicted_score="semantics",
    )


def _answers(
    entry: Entry, gold: pl.DataFrame, splits: Mapping[str, pl.Series]
) -> Iterator[tuple[str, pl.DataFrame]]:
    """An entry's predictions for each split whose gold can score them."""
    for split, mask in splits.items():
        given, wanted = _filled(outputs(entry)).filter(mask), _filled(gold.filter(mask))
        answers = {"predicted": "label", "predicted_score": "score"}
        if columns := [column for column in given.columns if answers[column] in wanted]:
            yield split, given.select(wanted["pair_id"], *columns)


def _measurable(languages: pl.Series) -> pl.Series:
    """A missing tokeniser must not stop the scoring, so its rows pass as two unknown languages."""
    distinct = languages.drop_nulls().unique()
    lacking = [name for name in distinct if not all(map(has_tokeniser, name.split("-")))]
    return languages.replace(dict.fromkeys(lacking, "und-mis"))


def _filled(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.select(column.name for column in frame if column.count())


def _numbered(frame: pl.DataFrame) -> pl.DataFrame:
    frame = frame.rename({"split": "part", "model": "entry"}, strict=False)
    return frame.with_columns(pl.col("^(part|entry)$").str.extract(r"(\d+)").cast(pl.Int64))
