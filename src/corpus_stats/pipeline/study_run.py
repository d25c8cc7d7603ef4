"""A whole study: each corpus in turn, then any comparison."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from corpus_stats.pipeline.audit import prepared
from corpus_stats.pipeline.compare import compare_corpora, page_of
from corpus_stats.pipeline.publish import Outcome
from corpus_stats.settings.study import Study
from corpus_stats.workspace import store
from corpus_stats.workspace.runner import Runner


@dataclass(frozen=True)
class StudyOutcome:
    corpora: list[Outcome]
    comparison: Path | None

    @property
    def crossed(self) -> list[str]:
        return [f"{o.manifest.name}: {text}" for o in self.corpora for text in o.crossed]


def run_study(study: Study, runner: Runner, reports: Path) -> StudyOutcome:
    """No corpus is replaced until all of them have been measured and drawn."""
    names = sorted(corpus.name for corpus in study.corpus)
    for name in sorted(set(study.compare) - set(names)):
        store.require(runner.workspace, name)
    if study.compare:
        page_of(study.compare, None, [*names, *store.names(runner.workspace)], reports)
    with ExitStack() as locks:
        for name in names:  # In one order, so that two studies cannot wait for each other.
            locks.enter_context(store.writing(runner.workspace, name))
        ready = [prepared(corpus, runner, reports) for corpus in study.corpus]
        outcomes = [corpus.commit() for corpus in ready]
    if not study.compare:
        return StudyOutcome(outcomes, None)
    return StudyOutcome(outcomes, compare_corpora(study.compare, runner.workspace, reports)[0])
