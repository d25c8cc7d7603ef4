"""A study from step to step. One corpus on its own is a study too."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Any

from corpus_stats.errors import CorpusStatsError, spelled
from corpus_stats.formats.frames import frames_of
from corpus_stats.pipeline import audit
from corpus_stats.pipeline.compare import compare_corpora, page_of, redraw_comparisons
from corpus_stats.pipeline.opening import workspace_at
from corpus_stats.pipeline.publish import Outcome
from corpus_stats.settings.base import checked, source_names
from corpus_stats.settings.corpus import CorpusSettings
from corpus_stats.settings.folders import Location, reports_folder
from corpus_stats.settings.study import Study, load
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stages.read import default_name
from corpus_stats.workspace import store
from corpus_stats.workspace.runner import Runner


def is_study_file(source: object) -> bool:
    return any(name.lower().endswith(".toml") for name in source_names(source))


def planned(source: Any, options: Mapping[str, Any]) -> "StudyRun":
    """The study in a file, or that of one corpus. No source means the demo."""
    given = {key: v for key, v in options.items() if v is not None}
    folders = given.pop("workspace", None), given.pop("reports", None)
    names = ["demo"] if source is None else source_names(source)
    if is_study_file(source):
        if len(names) > 1:
            raise CorpusStatsError("A study file must be the only source.")
        if given:
            raise CorpusStatsError(
                f"With a study file, set {', '.join(given)} in the file, not as "
                f"{spelled('a flag', 'an argument')}."
            )
        return StudyRun(load(Study, Path(names[0])), *folders)
    if isinstance(given.get("cues"), Mapping):
        cues = [{"name": key, "expression": value} for key, value in given.pop("cues").items()]
        given["cue"] = [*given.get("cue", ()), *cues]
    sources = names or frames_of(source)
    given |= {"name": given.get("name") or default_name(sources), "sources": sources}
    return StudyRun(Study(corpus=(checked(CorpusSettings, given),)), *folders)


class StudyRun:
    """Each step is taken for every corpus, and none is replaced until all have been drawn."""

    def __init__(self, study: Study, workspace: Location, reports: Location) -> None:
        self.study, self.names = study, sorted(corpus.name for corpus in study.corpus)
        self.runner = Runner(workspace_at(workspace or study.workspace))
        self.reports = reports_folder(reports or study.reports)
        #: What `report` made current.
        self.outcomes: list[Outcome] = []
        self.comparison: Path | None = None
        self._audits: list[AuditBuilder] = []
        self._measured = self._joined = self._locked = False
        for name in sorted(set(study.compare) - set(self.names)):
            store.require(self.runner.workspace, name)
        if study.compare:
            taken = [*self.names, *store.names(self.runner.workspace)]
            page_of(study.compare, None, taken, self.reports)

    @property
    def crossed(self) -> list[str]:
        return [f"{o.manifest.name}: {text}" for o in self.outcomes for text in o.crossed]

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Be the corpora's only writer, for one step or around several."""
        workspace, outer = self.runner.workspace, self._locked
        with ExitStack() as locks:
            if not outer:
                for name in self.names:  # In one order, so that two studies cannot deadlock.
                    locks.enter_context(store.writing(workspace, name))
                for own in self._audits:  # Others could write since the last step.
                    if audit.current(workspace, name := own.settings.name) != own.before:
                        raise CorpusStatsError(f"{name!r} has a newer result. Ingest it again.")
                    store.verify(workspace, name, own.tables.entries)
            self._locked = True
            try:
                yield
            finally:
                self._locked = outer

    def ingest(self) -> None:
        with self.locked():
            self._audits = [audit.ingest(corpus, self.runner) for corpus in self.study.corpus]

    def measure(self) -> None:
        with self.locked(), self._helped():
            self._measure()

    def join(self) -> None:
        with self.locked(), self._helped():
            self._measure()
            for own in () if self._joined else self._audits:
                audit.join(own)
            self._joined = True

    def _measure(self) -> None:
        for own in () if self._measured else self._audits:
            audit.measure(own)
        self._measured = True

    def _helped(self) -> AbstractContextManager[None]:
        return self.runner.helped(max((len(own.splits) for own in self._audits), default=0))

    def report(self) -> None:
        """Take whichever of `measure` and `join` remains, and make the results current."""
        with self.locked():
            self.join()
            pending = [audit.report(own, self.reports) for own in self._audits]
            self.outcomes += [result.commit() for result in pending]
            self._audits = []
            if changed := [own.manifest.name for own in self.outcomes if not own.unchanged]:
                redraw_comparisons(changed, self.runner.workspace, self.reports)
            if corpora := self.study.compare:
                self.comparison = compare_corpora(corpora, self.runner.workspace, self.reports)[0]
