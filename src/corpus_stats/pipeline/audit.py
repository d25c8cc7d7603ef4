"""The order of the stages, written once. A runner decides where each job runs."""

from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

from corpus_stats.cues.catalogue import cue_groups, unavailable_because
from corpus_stats.cues.cue import Cue
from corpus_stats.errors import CorpusStatsError
from corpus_stats.messages import log
from corpus_stats.pipeline import gate
from corpus_stats.pipeline.publish import Outcome, publish, tell
from corpus_stats.schema import TRAIN
from corpus_stats.settings.corpus import CorpusSettings
from corpus_stats.settings.study import with_cue_file
from corpus_stats.stages.attach import attach, carry_over, require_same_texts
from corpus_stats.stages.baselines import FEWEST_TRAINING_PAIRS, add_baselines
from corpus_stats.stages.count import count
from corpus_stats.stages.describe import cue_row, describe_split
from corpus_stats.stages.discover import Discovered, discover
from corpus_stats.stages.evaluate import evaluate
from corpus_stats.stages.find_cues import find_cues
from corpus_stats.stages.labels import describe_labels
from corpus_stats.stages.ledger import keep_ledger
from corpus_stats.stages.measure import measure
from corpus_stats.stages.rank import rank
from corpus_stats.stages.read import Ingested, ingest
from corpus_stats.stages.tokenise import tokenise
from corpus_stats.text.languages import pipeline_hash, spacy_code, stated_code
from corpus_stats.version import VERSION
from corpus_stats.workspace import store
from corpus_stats.workspace.manifest import Manifest, ModelInfo, SplitInfo
from corpus_stats.workspace.runner import Runner
from corpus_stats.workspace.tables import Tables

#: The design effect from which shared premises earn a warning.
_CLUSTERED = 2


@dataclass(frozen=True)
class _Split:
    name: str
    labelled: bool
    language: str
    #: Whether each pair's two sides are in one language, so that their words can be compared.
    comparable: bool

    def why_not(self, cue: Cue) -> str | None:
        return unavailable_because(cue, self.language, self.comparable)


def audit_corpus(settings: CorpusSettings, runner: Runner, reports: Path | None) -> Outcome:
    """Read, measure and report one corpus, in place of any of that name."""
    settings = with_cue_file(settings)
    with store.writing(runner.workspace, settings.name):
        first_job, before = len(runner.jobs), _current(runner.workspace, settings.name)
        if "snli" in settings.sources:
            runner.fetch("snli")
        corpus = ingest(settings, runner)
        for note in corpus.notes:
            log.info("%s", note)
        for warning in corpus.warnings:
            log.warning("%s", warning)
        audit = _Audit(settings, corpus, runner)
        models = audit.run(before)
        models += carry_over(audit.tables, before, replaced=models)
        evaluate(audit.tables, models, runner)
        manifest = audit.manifest(models, runner.jobs[first_job:])
        crossed = gate.crossed(runner.workspace, manifest, settings.gate)
        return replace(publish(manifest, before, runner, reports), crossed=crossed)


def _current(workspace: Path, name: str) -> Manifest | None:
    try:
        return store.read(workspace, name) if name in store.names(workspace) else None
    except store.DamagedError:
        log.warning("The manifest of %r was damaged. Join its models again after this run.", name)
        return None


def _planned(split: SplitInfo, language: str | None) -> _Split:
    stated = {code for pair in split.language_pairs for code in pair}
    if len(stated) > 1:
        language = spacy_code(language or "xx")
        language = "xx" if language == "en" else language
    else:
        language = spacy_code(language) if language else stated_code(min(stated, default="eng"))
    comparable = all(one == other for one, other in split.language_pairs)
    return _Split(split.name, split.labelled > 0, language, comparable)


class _Audit:
    def __init__(self, settings: CorpusSettings, corpus: Ingested, runner: Runner) -> None:
        self.settings, self.corpus, self.runner = settings, corpus, runner
        self.tables = Tables(runner.workspace)
        self.splits = [_planned(split, settings.language) for split in corpus.splits]
        self.notes, self.warnings = list(corpus.notes), list(corpus.warnings)
        labelled = [split for split in corpus.splits if split.labelled]
        largest = max(labelled, key=lambda s: (s.name == TRAIN, s.labelled), default=None)
        self.training = largest.name if largest else None

    def run(self, before: Manifest | None) -> list[ModelInfo]:
        groups = cue_groups(self.settings, self.corpus.labels)
        self._store_pairs()
        # Before the slow stages, so that a mistake in a predictions file is reported at once.
        models = self._attach_models(before)
        for split in self.splits:
            self._tokenise(split)
            self._rank(split)
        discovered = None if self.settings.quick else self._discover()
        if discovered:
            groups.append(discovered.cues)
        for split in self.splits:
            self._find_cues(split, groups)
            self._count(split)
        if discovered:
            models += self._fit_baselines(groups, discovered)
        return models

    def _store_pairs(self) -> None:
        corpus = self.corpus
        labels = self.runner.one("Naming labels", describe_labels(corpus.labels, corpus.label_map))
        shards = [corpus.shards[split.name] for split in corpus.splits]
        skipped = [len(split.skipped) for split in corpus.splits]
        job = keep_ledger(shards, labels["label_map"], skipped)
        ledger = self.runner.one("Looking for duplicates", job)
        for i, split in enumerate(corpus.splits):
            self.tables.add("pairs", split.name, shards[i])
            self.tables.add("ledger", split.name, [ledger[str(i)]])
            self.tables.add_outputs(split.name, [labels])
            if (effect := ledger.facts["design_effects"][i]) >= _CLUSTERED:
                self._warn(
                    f"In {split.name!r}, pairs that share a premise tend to share a label, so they "
                    f"hold the evidence of about {split.labelled / effect:,.0f} independent pairs. "
                    "Intervals are too narrow and tests too eager, most of all for premise words."
                )

    def _attach_models(self, before: Manifest | None) -> list[ModelInfo]:
        names, models = [split.name for split in self.splits], list[ModelInfo]()
        for settings in self.settings.model:
            model = attach(self.tables, names, self.corpus.labels, settings, "study", self.runner)
            if any((m.name, m.split) == (model.name, model.split) for m in models):
                raise CorpusStatsError(f"Two models on {model.split!r} are named {model.name!r}.")
            require_same_texts(self.tables, before, model)
            tell(model)
            models.append(model)
        return models

    def _tokenise(self, split: _Split) -> None:
        shards, settings = self.tables.files("pairs", split.name), self.settings
        library = version("nltk" if split.language == "en" else "spacy")
        jobs = (tokenise(shard, split.language, split.comparable, library) for shard in shards)
        outputs = self.runner.run(f"Tokenising {split.name}", jobs)
        self.tables.add_outputs(split.name, outputs)
        if split.language == "en" and any(output.facts["foreign"] for output in outputs):
            self._warn(
                f"The text of {split.name!r} does not look like English, so the antonym and "
                "negation cues miss most of what they should find. Pass --language."
            )
        if not split.comparable:
            self._note(
                f"{split.name!r} has pairs in two languages, so cues that compare words are "
                "unavailable. --split-column LanguagePair audits each language pair alone."
            )
        elif settings.measure:
            names: list[str] = sorted(settings.measure)
            parser = settings.parser, pipeline_hash(settings.parser) if settings.parser else ""
            jobs = (measure(shard, names, split.language, *parser) for shard in shards)
            self.tables.add_outputs(split.name, self.runner.run(f"Measuring {split.name}", jobs))

    def _rank(self, split: _Split) -> None:
        pairs, features = (self.tables.files(name, split.name) for name in ("pairs", "features"))
        label_map = self.tables.file("label_map", split.name)
        job = rank(pairs, features, label_map, self.corpus.labels, self.settings.top)
        self.tables.add_outputs(split.name, [self.runner.one(f"Ranking {split.name}", job)])

    def _discover(self) -> Discovered | None:
        found = {
            split.name: discover(
                self.tables,
                split.name,
                self.corpus.labels,
                self.runner,
                comparable=split.comparable,
                choose=split.name == self.training,
            )
            for split in self.splits
            if split.labelled
        }
        return found[self.training] if self.training else None

    def _find_cues(self, split: _Split, groups: list[list[Cue]]) -> None:
        shards = self.tables.shards(split.name, "measures")
        available = ([cue for cue in group if not split.why_not(cue)] for group in groups)
        jobs = [find_cues(s, group, split.language) for group in available if group for s in shards]
        rows = [cue_row(cue, split.why_not(cue)) for group in groups for cue in group]
        is_training = split.name == self.training
        jobs.append(describe_split(rows, is_training, split.language, self.settings.smoothing))
        self.tables.add_outputs(split.name, self.runner.run(f"Finding cues in {split.name}", jobs))

    def _count(self, split: _Split) -> None:
        tables, name = self.tables, split.name
        ranking, subsets = tables.file("ranking", name), tables.file("subsets", name)
        shards = zip(tables.files("features", name), tables.hits(name), strict=True)
        jobs = (count(features, hits, ranking, subsets) for features, hits in shards)
        tables.add_outputs(name, self.runner.run(f"Counting {name}", jobs))

    def _fit_baselines(self, groups: list[list[Cue]], discovered: Discovered) -> list[ModelInfo]:
        cues = {
            split.name: [cue for group in groups for cue in group if not split.why_not(cue)]
            for split in self.splits
            if split.labelled
        }
        labels, training = self.corpus.labels, str(self.training)
        models = add_baselines(self.tables, cues, training, labels, discovered, self.runner)
        if not models:
            self._note(
                f"No baselines were fitted: they need {FEWEST_TRAINING_PAIRS} labelled pairs, "
                "with two labels among several premises."
            )
        return models

    def _note(self, text: str) -> None:
        log.info("%s", text)
        self.notes.append(text)

    def _warn(self, text: str) -> None:
        log.warning("%s", text)
        self.warnings.append(text)

    def manifest(self, models: list[ModelInfo], jobs: list[str]) -> Manifest:
        unsaid = {"name", "sources", "cues", "model", "gate", "shard_rows"}
        said = self.settings.model_dump(mode="json", exclude_defaults=True, exclude=unsaid)
        libraries = ["nltk", "polars", "duckdb"]
        libraries += ["spacy"] * any(split.language != "en" for split in self.splits)
        libraries += ["scipy", "scikit-learn"] * (not self.settings.quick)
        return Manifest(
            name=self.settings.name,
            settings=said | ({"demo": True} if self.settings.sources == ("demo",) else {}),
            versions={"corpus-stats": VERSION, **{name: version(name) for name in libraries}},
            inputs=self.corpus.inputs,
            labels=self.corpus.labels,
            splits=self.corpus.splits,
            training_split=self.training,
            models=models,
            notes=self.notes,
            warnings=self.warnings,
            files=self.tables.entries,
            jobs=jobs,
        )
