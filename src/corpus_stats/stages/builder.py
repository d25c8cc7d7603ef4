"""An audit in the making: what each stage's `add` reads, and adds to."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from typing import Self, TypeVar

from corpus_stats import kinds
from corpus_stats.cues.cue import Cue
from corpus_stats.messages import log
from corpus_stats.schema import TRAIN, named_for_training
from corpus_stats.settings.corpus import CorpusSettings
from corpus_stats.workspace.cache import Job, Output, Stage
from corpus_stats.workspace.manifest import Input, Manifest, ModelInfo, SplitInfo
from corpus_stats.workspace.reader import Remembered
from corpus_stats.workspace.runner import Runner
from corpus_stats.workspace.tables import Result, Tables

K = TypeVar("K")
_UNRECORDED = {"name", "sources", "labels", "cues", "model", "probe", "gate", "shard_rows"}
#: The settings that the stages of a reopened audit read.
_TOLD_AGAIN = ("quick", "group_column")


@dataclass(frozen=True)
class Language:
    code: str
    #: Whether each pair's two sides are in one language, so that their words can be compared.
    comparable: bool


@dataclass
class AuditBuilder:
    settings: CorpusSettings
    runner: Runner
    tables: Tables
    #: The result that the workspace holds under this name, which this one will replace.
    before: Manifest | None = None

    # These go into the manifest.
    inputs: list[Input] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    splits: list[SplitInfo] = field(default_factory=list)
    models: list[ModelInfo] = field(default_factory=list)
    versions: dict[str, str] = field(default_factory=dict)
    recorded: dict[str, object] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    jobs: list[str] = field(default_factory=list)

    # These pass from one stage of a run to the next. A reopened audit has none of them.
    label_map: dict[str, str | None] = field(default_factory=dict)
    languages: dict[str, Language] = field(default_factory=dict)
    #: The cues, in groups that are cached apart.
    cues: list[list[Cue]] = field(default_factory=list)
    #: The cues that discovery would have found without each fold, and then those that it found.
    cues_without_fold: list[list[Cue]] = field(default_factory=list)

    #: What to do when the result has been committed.
    once_stored: list[Callable[[], None]] = field(default_factory=list)

    @classmethod
    def new(cls, settings: CorpusSettings, runner: Runner, before: Manifest | None = None) -> Self:
        recorded = settings.model_dump(mode="json", exclude_defaults=True, exclude=_UNRECORDED)
        recorded |= {"demo": True} if settings.sources == ("demo",) else {}
        return cls(settings, runner, Tables(runner.workspace), before, recorded=recorded)

    @classmethod
    def reopened(cls, before: Manifest, runner: Runner) -> Self:
        """A finished audit, for the stages that follow a change of its models."""
        told = {key: before.settings[key] for key in _TOLD_AGAIN if key in before.settings}
        kept = ("inputs", "labels", "splits", "models", "versions", "notes", "warnings", "jobs")
        return cls(
            CorpusSettings.model_construct(name=before.name, sources=(), **told),
            runner,
            Tables(runner.workspace, list(before.files)),
            before,
            recorded=before.settings,
            **{name: getattr(before, name).copy() for name in kept},
        )

    @property
    def kind(self) -> kinds.Kind:
        return kinds.of(self.splits[0])

    @property
    def labelled(self) -> list[str]:
        """The names of the splits that have labels."""
        return [split.name for split in self.splits if split.labelled]

    @property
    def training(self) -> str | None:
        """The split on which cues are discovered, claims are chosen and baselines are fitted."""
        labelled = (split for split in self.splits if split.labelled)
        largest = max(
            labelled,
            key=lambda s: (s.name == TRAIN, named_for_training(s.name), s.labelled),
            default=None,
        )
        return largest.name if largest else None

    def splits_tested_with(self, split: str) -> int:
        """The training split's tests have ALPHA to themselves, and the other splits' share it."""
        return 1 if split == self.training else len(self.labelled) - 1

    def add_cues(self, cues: Iterable[Cue]) -> None:
        """Add a group of cues, but for any whose name the user has taken."""
        taken = {cue.name for group in self.cues for cue in group}
        if free := [cue for cue in cues if cue.name not in taken]:
            self.cues.append(free)

    def models_in_order(self) -> list[ModelInfo]:
        return sorted(self.models, key=lambda model: (model.split, model.name))

    def models_by_split(self) -> dict[str, list[ModelInfo]]:
        found: dict[str, list[ModelInfo]] = {}
        for model in self.models_in_order():
            found.setdefault(model.split, []).append(model)
        return found

    def run(self, title: str, jobs: Iterable[Job]) -> list[Output]:
        """Run independent jobs, and pass on any `notes` and `warnings` among their facts."""
        batch = list(jobs)
        outputs = self.runner.run(title, batch)
        self.jobs += [job.name for job in batch]
        for output in outputs:
            self.note(*output.facts.get("notes", ()))
            self.warn(*output.facts.get("warnings", ()))
        return outputs

    def store(self, title: str, split: str, jobs: Iterable[Job]) -> list[Output]:
        """Run jobs, and add each file that they write to the split's table of that name."""
        outputs = self.run(title, jobs)
        self.tables.add_outputs(split, outputs)
        return outputs

    def run_all(self, title: str, jobs: Mapping[K, Iterable[Job]]) -> dict[K, list[Output]]:
        """Run the jobs of several splits together, since a small split has only one."""
        batches = {key: list(own) for key, own in jobs.items()}
        outputs = iter(self.run(title, chain.from_iterable(batches.values())))
        return {key: list(islice(outputs, len(own))) for key, own in batches.items()}

    def store_all(self, title: str, jobs: Mapping[str, Iterable[Job]]) -> dict[str, list[Output]]:
        """As `store`, with the jobs of each split."""
        found = self.run_all(title, jobs)
        for split, outputs in found.items():
            self.tables.add_outputs(split, outputs)
        return found

    def store_by_model(self, title: str, jobs: Mapping[tuple[str, str], Job]) -> None:
        """As `store`, with a job for each split and model."""
        for (split, model), output in zip(jobs, self.run(title, jobs.values()), strict=True):
            self.tables.add_outputs(split, [output], model)

    def note(self, *texts: str) -> None:
        """Say something once, in the log, the manifest and so the page."""
        for text in texts:
            if text not in self.notes:
                log.info("%s", text)
                self.notes.append(text)

    def warn(self, *texts: str) -> None:
        """As `note`, for what may make a figure wrong."""
        for text in texts:
            if text not in self.warnings:
                log.warning("%s", text)
                self.warnings.append(text)

    def add_model(self, model: ModelInfo) -> None:
        """List a model in place of any of its name on its split. Its messages stay with it."""
        others = [m for m in self.models if (m.name, m.split) != (model.name, model.split)]
        self.models = [*others, model]
        if model.origin != "baseline":
            log.info("Joined %s to %s %s.", model.name, model.split, model.how)
        for note in model.notes:
            log.info("%s: %s", model.name, note)
        for warning in model.warnings:
            log.warning("%s: %s", model.name, warning)

    def manifest(self) -> Manifest:
        return Manifest(
            name=self.settings.name,
            settings=self.recorded,
            versions=self.versions,
            inputs=self.inputs,
            labels=self.labels,
            splits=self.splits,
            training_split=self.training,
            models=self.models_in_order(),
            notes=self.notes,
            warnings=self.warnings,
            files=self.tables.entries,
            jobs=list(dict.fromkeys(self.jobs)),
        )

    @cached_property
    def remembered(self) -> Remembered:
        """What the views told the result before, for a stage that asks them."""
        return Remembered.by(self.runner.workspace, self.before)

    def forget(self, stage: Stage[...]) -> None:
        """Let a clean-up have what a stage made earlier, as it is about to run again."""
        self.jobs = [job for job in self.jobs if not job.startswith(f"{stage.name}-")]

    def result(self) -> Result:
        """The audit so far, as the argument of a stage that asks the views."""
        return Result(self.manifest())
