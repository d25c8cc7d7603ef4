"""Probe or ask a model on a corpus that has been run, or write its edited pairs."""

from pathlib import Path

import polars as pl

from corpus_stats import kinds
from corpus_stats.analyses.probes import prober_of
from corpus_stats.corpora.labels import stored_names
from corpus_stats.formats.writing import write_table
from corpus_stats.models.function import Function
from corpus_stats.models.loading import Loaded, load_model
from corpus_stats.pipeline.join import join_model
from corpus_stats.pipeline.model_pairs import split_of, stored_pairs
from corpus_stats.pipeline.outputs import guarded
from corpus_stats.pipeline.publish import Outcome
from corpus_stats.pipeline.reopen import finish, reopened
from corpus_stats.schema import in_label_order
from corpus_stats.settings.model import ModelSettings
from corpus_stats.settings.probe import Asking, Editing, ProbeSettings
from corpus_stats.workspace.runner import Runner


def probe_model(
    corpus: str,
    settings: ProbeSettings,
    runner: Runner,
    reports: Path | None,
    function: Function | None = None,
) -> Outcome:
    """A failure changes nothing, but for the answers that are kept so that it can resume."""
    with reopened(corpus, runner) as audit:
        prober_of(audit.kind).probe(audit, settings, "joined", function)
        return finish(audit, reports)


def write_edited(corpus: str, settings: Editing, output: Path, runner: Runner) -> int:
    """Write the examples for a model that runs elsewhere. Gives how many there are."""
    with guarded(output, runner.workspace), reopened(corpus, runner) as audit:
        write_table(frame := prober_of(audit.kind).written(audit, settings), output)
    return len(frame)


def predicted(
    source: str | Path | Function,
    how: Asking,
    corpus: pl.DataFrame,
    split: pl.DataFrame,
    workspace: Path,
    name: str | None = None,
) -> tuple[Loaded, pl.DataFrame]:
    """A model, and its answers to one split of a corpus."""
    kind, labels = kinds.of_pairs(corpus), in_label_order(corpus["label"].drop_nulls().unique())
    default = kind.prompt(stored_names(how.label_names) if how.label_names else labels, split)
    model = load_model(source, how, default, workspace=workspace, name=name)
    return model, kind.predictions(model, split)


def predict_and_join(
    corpus: str, function: Function, settings: ModelSettings, runner: Runner, reports: Path | None
) -> Outcome:
    """Ask a function about every example of a split, and join its answers."""
    whole, how = stored_pairs(runner.workspace, corpus), Asking(label_names=settings.label_names)
    pairs = split_of(whole, settings.split, "test")
    _, table = predicted(function, how, whole, pairs, runner.workspace, settings.name)
    chosen = settings.model_copy(update={"split": pairs["split"][0], "label_names": None})
    return join_model(corpus, chosen, runner, reports, table)
