"""A whole study: each corpus in turn, then any comparison."""

from dataclasses import dataclass
from pathlib import Path

from corpus_stats.pipeline.audit import audit_corpus
from corpus_stats.pipeline.compare import compare_corpora
from corpus_stats.pipeline.publish import Outcome
from corpus_stats.settings.study import Study
from corpus_stats.workspace.runner import Runner


@dataclass(frozen=True)
class StudyOutcome:
    corpora: list[Outcome]
    comparison: Path | None

    @property
    def crossed(self) -> list[str]:
        return [f"{o.manifest.name}: {text}" for o in self.corpora for text in o.crossed]


def run_study(study: Study, runner: Runner, reports: Path) -> StudyOutcome:
    outcomes = [audit_corpus(corpus, runner, reports) for corpus in study.corpus]
    if not study.compare:
        return StudyOutcome(outcomes, None)
    return StudyOutcome(outcomes, compare_corpora(study.compare, runner.workspace, reports)[0])
