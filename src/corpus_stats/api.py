"""The Python interface: the same jobs as the commands."""

import html
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb
import polars as pl

from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats.frames import frames_of
from corpus_stats.models.function import Function
from corpus_stats.pipeline.audit import audit_corpus
from corpus_stats.pipeline.join import join_model
from corpus_stats.pipeline.probe import predict_and_join, probe_model
from corpus_stats.pipeline.publish import Outcome
from corpus_stats.predictions.memory import predictions_frame
from corpus_stats.settings.base import checked
from corpus_stats.settings.corpus import CorpusSettings
from corpus_stats.settings.export import Export
from corpus_stats.settings.folders import reports_folder, workspace_folder
from corpus_stats.settings.model import ModelSettings
from corpus_stats.settings.probe import ProbeSettings
from corpus_stats.stages.read import default_name
from corpus_stats.workspace import database
from corpus_stats.workspace.runner import Runner

if TYPE_CHECKING:
    import altair as alt

Location = str | Path | None


class Audit:
    """One corpus's result. In a notebook it displays as its report."""

    def __init__(self, outcome: Outcome, workspace: Path, reports: Path) -> None:
        self._outcome, self._workspace, self._reports = outcome, workspace, reports

    @property
    def name(self) -> str:
        return self._outcome.manifest.name

    @property
    def report(self) -> Path:
        return self._reports / f"{self.name}.html"

    @property
    def findings(self) -> list[str]:
        """The report's first screen, a line at a time."""
        return [finding.text for finding in self._outcome.findings]

    @property
    def crossed(self) -> list[str]:
        """The thresholds of `gate` that were crossed, in words."""
        return list(self._outcome.crossed)

    def sql(self, query: str, **parameters: object) -> pl.DataFrame:
        """Query the views over this corpus alone. `$name` in the query takes a parameter."""
        corpus, views = {self.name: self._outcome.manifest}, database.views_in(query)
        with database.connect_to(self._workspace, corpus, views) as connection:
            try:
                return database.query(connection, query, **parameters)
            except duckdb.Error as error:
                raise database.mistake(error, "Bad SQL") from None

    def join(self, predictions: Any, model: str, **options: Any) -> "Audit":
        """Add a model, from a file, a table or a list. `options` are those of a study's model."""
        from_file = isinstance(predictions, str | Path)
        file = predictions if from_file else None
        settings = checked(ModelSettings, options | {"name": model, "file": file})
        table = None if from_file else predictions_frame(predictions)
        runner = _runner(self._workspace)
        return self._now(join_model(self.name, settings, runner, self._reports, table))

    def predict(self, function: Function, model: str, **options: Any) -> "Audit":
        """Ask `function(premises, hypotheses)` about a split, and join its answers as `model`."""
        settings = checked(ModelSettings, options | {"name": model})
        runner = _runner(self._workspace)
        return self._now(predict_and_join(self.name, function, settings, runner, self._reports))

    def probe(self, function: Function, model: str, **options: Any) -> "Audit":
        """Test which cues a function uses. `options` are those of a study's probe."""
        settings = checked(ProbeSettings, options | {"model": model})
        runner = _runner(self._workspace)
        return self._now(probe_model(self.name, settings, runner, self._reports, function))

    def export(self, output: Location = None, **options: Any) -> pl.DataFrame:
        """The rows that `corpus-stats export` gives, written to `output` too if there is one.

        `options` are its flags, such as `subset="balanced"`, `keep=0.8` or `weights=True`.
        It prints what the command does, and a repair's proof goes beside the report.
        """
        from corpus_stats.pipeline.export import export

        request = checked(Export, options | {"output": output})
        done = export(self.name, request, self._workspace, self._reports)
        print(*done.summary, *[f"Report: {done.proof}"] * bool(done.proof), sep="\n")
        return done.frame

    def chart(self, name: str) -> "alt.TopLevelMixin":
        """A chart of the report, fit for print, by its title or by its name in `figures`."""
        from corpus_stats.pipeline.paper_files import chart

        return chart(self._workspace, self._outcome.manifest, name)

    def _now(self, outcome: Outcome) -> "Audit":
        crossed, self._outcome = self._outcome.crossed, _announced(outcome)
        self._outcome.crossed.extend(crossed)
        return self

    def __repr__(self) -> str:
        return "\n".join([f"Audit of {self.name}: {self.report}", *self.findings])

    def _repr_html_(self) -> str:
        page = html.escape(self.report.read_text(encoding="utf-8"))
        allowed = 'sandbox="allow-scripts allow-downloads" allow="clipboard-write"'
        return (
            f'<iframe srcdoc="{page}" {allowed} style="width:100%;height:820px;border:0"></iframe>'
        )


def audit(
    source: Any = None,
    *,
    name: str | None = None,
    cues: Location | Mapping[str, pl.Expr] = None,
    workspace: Location = None,
    reports: Location = None,
    **options: Any,
) -> Audit:
    """Measure a corpus and write its report, as `corpus-stats run` does.

    `source` is a path, several, "snli", a Polars, pandas or Arrow table, a Hugging Face Dataset
    or DatasetDict, or a dict of split names to tables; None is the demo.
    `cues` is a cue file, or Polars expressions by name. `options` are those of a study's corpus,
    such as `top=[500]`, `quick=True` or `label_names="entailment,neutral,contradiction"`.
    Inside a Prefect flow, each stage runs as a task.
    """
    if isinstance(cues, Mapping):
        expressions = [{"name": key, "expression": value} for key, value in cues.items()]
        options["cue"] = [*options.get("cue", ()), *expressions]
    else:
        options["cues"] = cues
    folder, pages = workspace_folder(workspace), reports_folder(reports)
    sources = _paths("demo" if source is None else source) or frames_of(source)
    values = options | {"name": name or default_name(sources), "sources": sources}
    outcome = audit_corpus(checked(CorpusSettings, values), _runner(folder), pages)
    return Audit(_announced(outcome), folder, pages)


def connect(workspace: Location = None) -> duckdb.DuckDBPyConnection:
    """A DuckDB connection with the views over every corpus, as they stand now."""
    return database.connect(workspace_folder(workspace))


def _paths(source: Any) -> list[str] | None:
    items = source if isinstance(source, list | tuple) else [source]
    if not items or not all(isinstance(item, str | Path) for item in items):
        return None
    if any(str(item).lower().endswith(".toml") for item in items):
        raise CorpusStatsError("audit takes one corpus. Run a study with `corpus-stats run`.")
    # A Path is always a file, even if it is called snli.
    return [item if isinstance(item, str) else str(item.expanduser().absolute()) for item in items]


def _in_a_flow() -> bool:
    if "prefect" not in sys.modules:
        return False
    from corpus_stats.flows.runner import inside_a_flow

    return inside_a_flow()


def _runner(workspace: Path) -> Runner:
    if not _in_a_flow():
        return Runner(workspace)
    from corpus_stats.flows.runner import PrefectRunner

    return PrefectRunner(workspace)


def _announced(outcome: Outcome) -> Outcome:
    if _in_a_flow():
        from corpus_stats.flows.audit import announce

        announce(outcome)
    return outcome
