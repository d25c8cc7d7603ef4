"""Add a model's probe to an audit, and keep it for as long as the rows stay the same."""

from abc import ABC, abstractmethod

import polars as pl

from corpus_stats.analyses.probes import elsewhere
from corpus_stats.analyses.probes.edited import Edited
from corpus_stats.analyses.probes.effects import measure_effects
from corpus_stats.corpora.labels import stored_names
from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.messages import log
from corpus_stats.models.function import Function
from corpus_stats.models.loading import Loaded, load_model
from corpus_stats.schema import BASELINES
from corpus_stats.settings.probe import Editing, ProbeSettings
from corpus_stats.stages.attach import same_rows
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.workspace.tables import InMemory, Tables, read

TABLES = ("probes", "probe_flips")
#: The effects that a gate limits. Skill at the options alone is the corpus's fault, not a model's.
GATE = """
    SELECT split, model || ' under ' || edit AS subject,
        CASE WHEN uses THEN greatest(effect, probability_effect) WHEN NOT uses THEN 0 END AS value
    FROM probe_effects WHERE cue != 'without_question'"""


class Prober(ABC):
    """One way of probing. A kind of corpus has one."""

    @staticmethod
    @abstractmethod
    def edit(audit: AuditBuilder, editing: Editing) -> Edited: ...

    @abstractmethod
    def shown(self, audit: AuditBuilder, examples: pl.DataFrame) -> pl.DataFrame:
        """The edited examples as a corpus, for a model that runs elsewhere."""

    @abstractmethod
    def as_pairs(self, examples: pl.DataFrame) -> pl.DataFrame:
        """The edited examples as the rows that a file of answers is matched to."""

    @abstractmethod
    def asked(self, audit: AuditBuilder, model: Loaded, examples: pl.DataFrame) -> pl.DataFrame:
        """A model's answer to each edited example."""

    @abstractmethod
    def read(self, audit: AuditBuilder, predictions: pl.DataFrame) -> pl.DataFrame:
        """The same, from its predictions for the rows of `as_pairs`."""

    @abstractmethod
    def moves(
        self, audit: AuditBuilder, examples: pl.DataFrame, edits: pl.DataFrame, given: pl.DataFrame
    ) -> pl.DataFrame:
        """What `measure_effects` takes."""

    def written(self, audit: AuditBuilder, editing: Editing) -> pl.DataFrame:
        made = self.edit(audit, editing)
        examples = self.shown(audit, read(made.examples).collect())
        elsewhere.remember(audit, editing, made, len(examples))
        return examples

    def probe(
        self,
        audit: AuditBuilder,
        settings: ProbeSettings,
        origin: str,
        function: Function | None = None,
    ) -> str:
        """Probe a model, in place of any probe of that name on that split. Gives the split."""
        name, tables = settings.name, audit.tables
        if name in BASELINES:
            raise CorpusStatsError(f"{name!r} is a built-in baseline, which cannot be probed.")
        if file := settings.predictions:
            made, found = elsewhere.read_back(audit, settings, file, self.edit, self.as_pairs)
            given = self.read(audit, found)
        else:
            made = self.edit(audit, settings.editing)
            model = _loaded(audit, settings, made.split, function)
            given = self.asked(audit, model, read(made.examples).collect())
        moves = self.moves(audit, read(made.examples).collect(), read(made.edits).collect(), given)
        if moves["move"].null_count() * 2 > len(moves) and not settings.allow_partial:
            raise CorpusStatsError(
                f"{name} left most of the edited {audit.kind.example}s without a usable answer, so "
                f"a probe would say little. Try another {option('prompt')} or a higher "
                f"{option('max_tokens')}, or pass {option('allow_partial', True)} to use the rest."
            )
        how: dict[str, object] = {"origin": origin, "fingerprint": made.fingerprint}
        job = measure_effects(InMemory(moves), made.edits, how)
        stale = {(table, name, made.split) for table in TABLES}
        tables.entries = [e for e in tables.entries if (e.table, e.model, e.split) not in stale]
        audit.store_by_model(f"Measuring the effects on {name}", made.split, {name: job})
        return made.split

    def add(self, audit: AuditBuilder) -> None:
        """A study's probes, and those that were made of the result before."""
        made: set[tuple[str | None, str]] = set()
        for settings in audit.settings.probe:
            key = settings.name, self.probe(audit, settings, "study")
            if key in made:
                raise CorpusStatsError(f"Two probes on {key[1]!r} are named {settings.name!r}.")
            made.add(key)
        earlier = Tables(audit.runner.workspace, list(audit.before.files) if audit.before else [])
        for entry in earlier.entries:
            model, split = entry.model, entry.split
            if entry.table != "probes" or (model, split) in made:
                continue
            files = {table: earlier.files(table, split, model) for table in TABLES}
            if not all(file.intact() for own in files.values() for file in own):
                reason = "its cached results are damaged"
            elif read(files["probes"]).select("origin").collect()[0, 0] == "study":
                continue
            elif not same_rows(earlier, audit.tables, split):
                reason = f"the rows of {split!r} have changed"
            else:
                for table, own in files.items():
                    audit.tables.add(table, split, own, model)
                continue
            log.warning("The probe of %r is dropped, since %s. Probe it again.", model, reason)


def _loaded(
    audit: AuditBuilder, settings: ProbeSettings, split: str, function: Function | None
) -> Loaded:
    names, first = settings.label_names, read(audit.tables.files("pairs", split)).head(100)
    default = audit.kind.prompt(stored_names(names) if names else audit.labels, first.collect())
    workspace, source = audit.runner.workspace, function or settings.model
    model = load_model(source, settings, default, workspace=workspace, name=settings.name)
    if model.folder:
        audit.jobs.append(model.folder.name)  # So that a clean-up leaves its answers.
    audit.once_stored.append(model.finished)
    return model
