"""Add a model's probe to an audit, and keep it for as long as the rows stay the same."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from corpus_stats.errors import CorpusStatsError
from corpus_stats.messages import log
from corpus_stats.models.function import Function
from corpus_stats.schema import BASELINES
from corpus_stats.settings.probe import Editing, ProbeSettings
from corpus_stats.stages.attach import same_rows
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.workspace.cache import Job
from corpus_stats.workspace.tables import Tables, read

TABLES = ("probes", "probe_flips")
#: The effects that a gate limits, of the edits that a condition picks.
GATE = """
    SELECT split, model || ' under ' || edit AS subject,
        CASE WHEN uses THEN effect WHEN NOT uses THEN 0 END AS value
    FROM probe_effects WHERE {}"""


@dataclass(frozen=True)
class Prober:
    """One way of probing. A kind of corpus has one."""

    #: The examples for a model that runs elsewhere.
    edited: Callable[[AuditBuilder, Editing], pl.DataFrame]
    #: The split, and the job that measures the model's answers. It is told the probe's origin.
    effects: Callable[[AuditBuilder, ProbeSettings, str, Function | None], tuple[str, Job]]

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
        split, job = self.effects(audit, settings, origin, function)
        stale = {(table, name, split) for table in TABLES}
        tables.entries = [e for e in tables.entries if (e.table, e.model, e.split) not in stale]
        audit.store_by_model(f"Measuring the effects on {name}", split, {name: job})
        return split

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
