"""Add a model's probe to an audit, and keep it for as long as the rows stay the same."""

import polars as pl

from corpus_stats.errors import CorpusStatsError
from corpus_stats.messages import log
from corpus_stats.models.function import Function
from corpus_stats.schema import BASELINES
from corpus_stats.settings.probe import ProbeSettings
from corpus_stats.stages.attach import same_rows
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.workspace.cache import Job
from corpus_stats.workspace.tables import InMemory, Tables, read

TABLES = ("probes", "probe_flips")


def probe(
    audit: AuditBuilder, settings: ProbeSettings, origin: str, function: Function | None = None
) -> str:
    """Probe a model, in place of any earlier probe of that name on that split. Gives the split."""
    from corpus_stats.analyses.probes.plan import chosen_split
    from corpus_stats.analyses.reordering import stage as reorder

    name, tables = settings.name, audit.tables
    if name in BASELINES:
        raise CorpusStatsError(f"{name!r} is a built-in baseline, which cannot be probed.")
    if audit.kind == "items":
        split = chosen_split(audit, settings.split)
        job = reorder.effects(audit, settings, split, origin)
    else:
        split, job = _effects(audit, settings, origin, function)
    outputs = audit.run(f"Measuring the effects on {name}", [job])
    stale = {(table, name, split) for table in TABLES}
    tables.entries = [e for e in tables.entries if (e.table, e.model, e.split) not in stale]
    tables.add_outputs(split, outputs, name)
    return split


def _effects(
    audit: AuditBuilder, settings: ProbeSettings, origin: str, function: Function | None
) -> tuple[str, Job]:
    from corpus_stats.analyses.probes import answers, effects

    if settings.predictions:
        edited, labels = answers.read_back(audit, settings, settings.predictions)
    else:
        edited, labels = answers.asked(audit, settings, function)
    given = InMemory(labels.cast(pl.String).to_frame("answer"))
    how: dict[str, object] = {"origin": origin, "fingerprint": edited.fingerprint}
    return edited.split, effects.measure_effects(edited.pairs, edited.edits, given, how)


def add(audit: AuditBuilder) -> None:
    """A study's probes, and those that were made of the result before."""
    made: set[tuple[str | None, str]] = set()
    for settings in audit.settings.probe:
        key = settings.name, probe(audit, settings, "study")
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
