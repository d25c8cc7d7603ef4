"""What an analysis is made of. Each folder's `__init__` puts one together."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Literal

from corpus_stats.kinds import Kind, Trait
from corpus_stats.report.finding import Finding
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.workspace.views import Views

#: Plans its jobs on the audit, and a runner decides where they run.
Step = Callable[[AuditBuilder], None]
#: The functions that a `section.py` may have. They give its sections of the page, its sentences in
#: the paragraph of methods, and its tables in the dataset card.
Part = Literal["sections", "methods", "card"]


def in_full(step: Step) -> Step:
    """A step that `--quick` leaves out."""
    return lambda audit: None if audit.settings.quick else step(audit)


@dataclass(frozen=True)
class Analysis:
    #: Its package, which is the `__name__` of its `__init__`.
    package: str
    #: What a kind of corpus must have for it to apply.
    needs: Trait | None = None
    #: Steps that need only tokens, and may add cues; those that need the cues; and those that are
    #: done again whenever the models change.
    before_cues: Sequence[Step] = ()
    after_cues: Sequence[Step] = ()
    after_models: Sequence[Step] = ()
    findings: Callable[[Views], list[Finding]] = lambda views: []
    #: For each threshold of a gate, a SELECT of the values that it limits: split, subject, value.
    gates: Mapping[str, str] = field(default_factory=dict)

    def applies_to(self, kind: Kind) -> bool:
        return self.needs is None or self.needs in kind.traits

    def drawer(self, part: Part) -> Callable[[Views], Sequence[Any]]:
        """That function of its `section.py`, if it has one.

        The module is imported only now, since charts need Altair, which is slow to load.
        """
        name = f"{self.package}.section"
        return getattr(find_spec(name) and import_module(name), part, lambda views: ())
