"""One corpus's result, and all that can be done with it."""

import html
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack

import duckdb
import polars as pl

from corpus_stats import kinds
from corpus_stats.api.queries import result_text
from corpus_stats.api.running import in_a_flow, runner_for
from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.models.function import Function
from corpus_stats.pipeline import findings as decide
from corpus_stats.pipeline import glance
from corpus_stats.pipeline.audit import current
from corpus_stats.pipeline.figures import write_figures
from corpus_stats.pipeline.join import join_files, join_model
from corpus_stats.pipeline.opening import workspace_at
from corpus_stats.pipeline.probe import predict_and_join, probe_model, write_edited
from corpus_stats.pipeline.publish import Outcome
from corpus_stats.predictions.memory import predictions_frame
from corpus_stats.report.finding import TEACHES, Finding, by_question
from corpus_stats.settings.base import checked
from corpus_stats.settings.export import Export
from corpus_stats.settings.folders import Location, reports_folder
from corpus_stats.settings.model import ModelSettings
from corpus_stats.settings.options import ExportOptions, JoinOptions, ProbeOptions
from corpus_stats.settings.probe import Editing, ProbeSettings
from corpus_stats.workspace import catalogue, database, store
from corpus_stats.workspace.manifest import Manifest

if TYPE_CHECKING:
    import altair as alt

    from corpus_stats.pipeline.export import Exported

_OF_THE_CORPUS = ("pairs", "label_map", "cues", "cue_hits")
_EFFECTS = """
    SELECT split, edit, direction || ' ' || target_label AS points, n, round(effect, 3) AS effect,
        round(effect_low, 3) AS low, round(effect_high, 3) AS high,
        round(probability_effect, 3) AS on_probability, uses
    FROM probe_effects WHERE model = getvariable('model')
    ORDER BY split, cue IS NULL, uses DESC, effect DESC, edit"""


class Audit:
    """One corpus's result. In a notebook it displays as its report."""

    def __init__(self, outcome: Outcome, workspace: Path, reports: Path) -> None:
        self._outcome, self._workspace, self._reports = outcome, workspace, reports
        self.name: str = outcome.manifest.name
        self.report: Path = reports / f"{self.name}.html"
        #: The thresholds of `gate` that were crossed, in words.
        self.crossed: list[str] = list(outcome.crossed)
        #: The lines that the command prints about this object's latest job.
        self.summary: list[str] = self._at_a_glance([])

    @property
    def findings(self) -> list[str]:
        """Every finding in full, with those of the report's first screen first."""
        return [finding.text for finding in self._latest().findings]

    def sql(self, query: str, **parameters: object) -> pl.DataFrame:
        """Query the views over this corpus alone. `$name` in the query takes a parameter."""
        with self._connection(query) as connection:
            try:
                return database.query(connection, query, **parameters)
            except duckdb.Error as error:
                raise database.mistake(error, "Bad SQL") from None

    def join(
        self, predictions: Any, model: str | None = None, **options: Unpack[JoinOptions]
    ) -> Self:
        """Add a model from a file, a table, an array or a list, or one from each of several Paths.

        A file's model is named after it by default. With several files, `model` is a prefix.
        """
        runner, reports = runner_for(self._still_stored()), self._reports
        files = [Path(predictions)] if isinstance(predictions, str | Path) else predictions
        if isinstance(files, list | tuple) and files and all(isinstance(f, Path) for f in files):
            return self._now(join_files(self.name, files, model, options, runner, reports))
        if model is None:
            raise CorpusStatsError(f"Name the model of these predictions with {option('model')}.")
        settings = checked(ModelSettings, {**options, "name": model})
        table = predictions_frame(predictions)
        return self._now(join_model(self.name, settings, runner, reports, table))

    def predict(self, function: Function, model: str, **options: Unpack[JoinOptions]) -> Self:
        """Ask a function about a split, and join its answers as `model`."""
        settings = checked(ModelSettings, {**options, "name": model})
        runner = runner_for(self._still_stored())
        return self._now(predict_and_join(self.name, function, settings, runner, self._reports))

    def probe(
        self,
        function: Function | None = None,
        model: str | Path | None = None,
        *,
        output: Location = None,
        **options: Unpack[ProbeOptions],
    ) -> Self:
        """Test which cues a model uses, by editing examples.

        `model` names a function or `predictions`. On its own, it is a model as `predict` takes
        it. `output` on its own gets the edited examples, for a model that runs elsewhere.
        """
        runner, predictions = runner_for(self._still_stored()), options.get("predictions")
        given = {key for key, value in options.items() if value}
        if output and not (function or model or given - Editing.model_fields.keys()):
            count = write_edited(self.name, checked(Editing, options), Path(output), runner)
            self.summary = [
                f"Wrote {count:,} edited {kinds.of(self._outcome.manifest).example}s to {output}"
            ]
            return self
        model = model or (predictions and Path(predictions).stem)
        if output or not model or isinstance(function, str | Path):
            raise CorpusStatsError(
                f"Give {option('model', 'MODEL')} to run a model here. For one that runs "
                f"elsewhere, give {option('output', 'FILE')} without a model, and later "
                f"{option('predictions', 'FILE')} with {option('model', 'NAME')}."
            )
        settings = checked(ProbeSettings, {**options, "model": model})
        self._now(probe_model(self.name, settings, runner, self._reports, function))
        with self._connection(_EFFECTS) as connection:
            connection.execute("SET VARIABLE model = ?", [settings.name])
            effects = result_text(connection, _EFFECTS, "table", None, None).splitlines()
        own = [f for f in self._outcome.findings if (f.kind, f.model) == ("probe", settings.name)]
        self.summary = [*effects, *self._lines(own)]
        return self

    def export(self, output: Location = None, **options: Unpack[ExportOptions]) -> pl.DataFrame:
        """The rows of a subset or a repair, written to `output` too if there is one.

        It prints what the command does, and a repair's proof goes beside the report.
        """
        done = export(
            self.name, output, workspace=self._still_stored(), reports=self._reports, **options
        )
        print(*done.summary, *([f"Report: {done.proof}"] if done.proof else []), sep="\n")
        return done.frame

    def figures(self, output: Location = None) -> list[Path]:
        """Write the report's tables and charts for a paper, by default into figures/NAME."""
        folder = Path(output or Path("figures", self.name)).expanduser()
        return [folder / name for name in write_figures(self._still_stored(), self.name, folder)]

    def chart(self, name: str) -> "alt.TopLevelMixin":
        """A chart of the report, fit for print, by its title or by its name in `figures`."""
        from corpus_stats.pipeline.paper_files import chart

        return chart(self._workspace, self._readable(), name)

    def _latest(self) -> Outcome:
        """With the models that it has now. Of a corpus that has been replaced, its last result."""
        own, stored = self._outcome.manifest, current(self._workspace, self.name)
        if stored and stored.created != own.created and _measures(stored) == _measures(own):
            self._outcome = _outcome_of(self._workspace, stored)
        return self._outcome

    def _still_stored(self) -> Path:
        """The workspace, for a job that would otherwise act on another corpus of this name."""
        if self._replaced():
            raise self._run_since("")
        return self._workspace

    def _replaced(self) -> bool:
        stored = current(self._workspace, self.name)
        return stored is not None and _measures(stored) != _measures(self._latest().manifest)

    def _readable(self) -> Manifest:
        manifest = self._latest().manifest
        if (
            not all((self._workspace / e.path).exists() for e in manifest.files)
            and self._replaced()
        ):
            raise self._run_since(", and this earlier result has been removed")
        return manifest

    def _run_since(self, more: str) -> CorpusStatsError:
        return CorpusStatsError(
            f"{self.name!r} has since been run with other rows or options{more}. Call "
            f"corpus_stats.open({self.name!r}) for the new result, or give each run its own name."
        )

    def _connection(self, query: str) -> database.Connection:
        corpus = {self.name: self._readable()}
        return database.connect_to(self._workspace, corpus, catalogue.views_in(query))

    def _now(self, outcome: Outcome) -> Self:
        if in_a_flow():
            from corpus_stats.flows.steps import announce

            announce(outcome)
        # A model that is joined on its own gets its own finding, however many others there are.
        new = {m.name for m in outcome.manifest.models if m not in self._outcome.manifest.models}
        own = [replace(f, folded=False) if new == {f.model} else f for f in outcome.new_findings]
        self._outcome = outcome
        self.summary = self._at_a_glance([f for f in own if f.model and f.question != TEACHES])
        return self

    def _at_a_glance(self, in_full: list[Finding]) -> list[str]:
        """The report's first screen, with some findings in full."""
        findings, head = self._outcome.findings, self._lines([])
        if not (findings and findings[0].lead):  # A scorecard of none would clear the corpus.
            return self._lines(findings)
        seen = glance.glance(self._outcome.manifest, findings)
        return head + glance.as_lines(seen, self._lines(in_full)[len(head) :])

    def _lines(self, findings: list[Finding]) -> list[str]:
        manifest = self._outcome.manifest
        sizes = "; ".join(f"{split.name} {split.size}" for split in manifest.splits)
        unchanged = ". Unchanged since the last run." if self._outcome.unchanged else ""
        lines = [f"{self.name}: {sizes}{unchanged}"]
        if "demo" in manifest.settings:
            lines.append("The demo is model-written and model-labelled: only an illustration.")
        for question, answers in by_question(findings).items():
            lines += [question, *(f"- {finding.text}" for finding in answers)]
        return lines

    def __repr__(self) -> str:
        where = "a later run has replaced it" if self._replaced() else self.report
        return "\n".join([f"Audit of {self.name}: {where}", *self.findings])

    def _repr_html_(self) -> str | None:
        if not self.report.is_file() or self._replaced():  # The findings are shown instead.
            return None
        page = html.escape(self.report.read_text(encoding="utf-8"))
        allowed = 'sandbox="allow-scripts allow-downloads" allow="clipboard-write"'
        return (
            f'<iframe srcdoc="{page}" {allowed} style="width:100%;height:820px;border:0"></iframe>'
        )


def _measures(manifest: Manifest) -> list[object]:
    """What tells one run of a corpus from another, whatever models each has."""
    files = [(e.split, e.sha256) for e in manifest.files if e.table in _OF_THE_CORPUS]
    return [manifest.settings, sorted(files)]


def _outcome_of(workspace: Path, manifest: Manifest) -> Outcome:
    return Outcome(manifest, None, decide.stored(workspace, manifest), [], unchanged=False)


def open(name: str, *, workspace: Location = None, reports: Location = None) -> Audit:
    """Reopen an audit that the workspace holds. Nothing is computed, and nothing changes."""
    manifest = store.read(folder := workspace_at(workspace), name)
    return Audit(_outcome_of(folder, manifest), folder, reports_folder(reports))


def export(
    corpus: str,
    output: Location = None,
    *,
    workspace: Location = None,
    reports: Location = None,
    **options: Unpack[ExportOptions],
) -> "Exported":
    """As `Audit.export`, but silent. The result has `frame`, `summary` and the `proof` page."""
    from corpus_stats.pipeline import export as job

    request = checked(Export, {**options, "output": output})
    return job.export(corpus, request, workspace_at(workspace), reports_folder(reports))
