"""Probe or ask a model on a corpus that has been run, or write its edited pairs."""

from pathlib import Path

import polars as pl

from corpus_stats.analyses.probes import answers, editing
from corpus_stats.analyses.probes.plan import chosen_split
from corpus_stats.analyses.probes.stage import probe
from corpus_stats.analyses.reordering import stage as reorder
from corpus_stats.formats.writing import write_table
from corpus_stats.models.function import Function
from corpus_stats.models.loading import load_model
from corpus_stats.pipeline.join import join_model
from corpus_stats.pipeline.model_pairs import split_of
from corpus_stats.pipeline.outputs import guarded
from corpus_stats.pipeline.publish import Outcome
from corpus_stats.pipeline.reopen import finish, reopened
from corpus_stats.schema import SIDES
from corpus_stats.settings.model import ModelSettings
from corpus_stats.settings.probe import Editing, ProbeSettings
from corpus_stats.stages import groups
from corpus_stats.workspace import database
from corpus_stats.workspace.runner import Runner
from corpus_stats.workspace.tables import read

_TEXTS = "SELECT split, premise, hypothesis FROM pairs ORDER BY split, pair"


def probe_model(
    corpus: str,
    settings: ProbeSettings,
    runner: Runner,
    reports: Path | None,
    function: Function | None = None,
) -> Outcome:
    """A failure changes nothing, but for the answers that are kept so that it can resume."""
    with reopened(corpus, runner) as audit:
        groups.add(audit)  # A result of version 0.1 has none yet.
        probe(audit, settings, "joined", function)
        return finish(audit, reports)


def write_edited(corpus: str, settings: Editing, output: Path, runner: Runner) -> int:
    """Write the pairs for a model that runs elsewhere. Gives how many there are."""
    with guarded(output, runner.workspace, form=True), reopened(corpus, runner) as audit:
        if audit.kind == "items":
            items = reorder.reordered(audit, settings, chosen_split(audit, settings.split))
            write_table(items, output)
            return len(items)
        groups.add(audit)
        edited = editing.edited_pairs(audit, settings)
        # A check does not keep the label.
        label = pl.when(pl.col("arm") != editing.CHECK_ARMS[0]).then("label")
        pairs = read(edited.pairs).select("pair_id", *SIDES, label, "edit", "arm", "source_pair")
        write_table(frame := pairs.collect(), output)
        answers.remember(audit, settings, edited, len(frame))
    return len(frame)


def predict_and_join(
    corpus: str, function: Function, settings: ModelSettings, runner: Runner, reports: Path | None
) -> Outcome:
    """Ask a function about every pair of a split, and join its answers."""
    with database.connect(runner.workspace, [corpus], ["pairs"]) as connection:
        stored = database.query(connection, _TEXTS)
    pairs = split_of(stored, settings.split, "test")
    model = load_model(
        function, label_names=settings.label_names, workspace=runner.workspace, name=settings.name
    )
    table = model.predict(pairs)
    chosen = settings.model_copy(update={"split": pairs["split"][0], "label_names": None})
    return join_model(corpus, chosen, runner, reports, table)
