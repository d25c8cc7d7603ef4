"""What the experiments share: the corpus, the suites, and the models trained on them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

import polars as pl

from corpus_stats.corpora.labels import stored_names
from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.experiments.own_suite import OwnSuite
from corpus_stats.experiments.paper import AUGMENTED, BOW, INFERSENT
from corpus_stats.experiments.settings import ExperimentSettings
from corpus_stats.experiments.steps import Plan, Subject, trained
from corpus_stats.experiments.suites.generate import generate
from corpus_stats.experiments.suites.templates import PAPER
from corpus_stats.experiments.suites.vocabulary import Vocabulary, drawn_from, word_types
from corpus_stats.kinds import prompts
from corpus_stats.models import saved
from corpus_stats.models.interface import Model
from corpus_stats.models.kinds import require_extra
from corpus_stats.models.loading import load_model
from corpus_stats.models.vectors import Vectors
from corpus_stats.pipeline.model_pairs import (
    mixed,
    read_corpus,
    split_of,
    train_and_dev,
    training_text,
)
from corpus_stats.schema import CONTRADICTION, ENTAILMENT, TRAIN, in_label_order
from corpus_stats.settings.base import checked
from corpus_stats.settings.probe import Asking
from corpus_stats.workspace.cache import Facts, content_key
from corpus_stats.workspace.runner import Runner

COLUMNS = ("premise", "hypothesis", "label")


@dataclass(frozen=True)
class Run:
    """One model under test, or its predictions by test set, where they were made elsewhere."""

    model: str
    subject: Subject | Model | dict[str, pl.DataFrame]
    seed: int | None = None
    #: How its training went, if it was trained here.
    training: Facts = field(default_factory=dict)
    #: The test sets that it takes, if not all.
    tests: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """Its name in the workspace."""
        return self.model if self.seed is None else f"{self.model}, seed {self.seed}"


@dataclass(frozen=True)
class Design:
    """Labelled pairs by test set, the models that take them, and what a reader should know."""

    tests: dict[str, pl.DataFrame]
    runs: list[Run]
    notes: tuple[str, ...] = ()

    def tests_of(self, run: Run) -> dict[str, pl.DataFrame]:
        return {name: self.tests[name] for name in run.tests or self.tests}


def labelled(*parts: pl.DataFrame) -> pl.DataFrame:
    return pl.concat(part.select(COLUMNS) for part in parts).drop_nulls("label")


def by_split(pairs: pl.DataFrame) -> dict[str, pl.DataFrame]:
    return {str(name): part for (name,), part in pairs.group_by("split", maintain_order=True)}


class ExperimentContext:
    """Everything is made on first use, so an experiment pays only for what it needs."""

    def __init__(self, settings: ExperimentSettings, runner: Runner) -> None:
        self.settings, self.runner = settings, runner

    @cached_property
    def _corpus(self) -> pl.DataFrame:
        return read_corpus(self.settings.corpus, self.runner.workspace)

    @cached_property
    def learning(self) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The corpus's train and dev pairs."""
        splits = by_split(self._corpus)
        if len(splits) > 1 and TRAIN not in splits:
            raise CorpusStatsError(
                f"{option('corpus')} needs a split named train; it has {listing(splits)}."
            )
        train, dev = map(labelled, train_and_dev(self._corpus))
        labels = in_label_order(train["label"])
        if not {ENTAILMENT, CONTRADICTION} <= set(labels):
            raise CorpusStatsError(
                f"The suites test entailment and contradiction, and {option('corpus')} has "
                f"{listing(labels)}. To name numbered labels, `run` it with "
                f"{option('label_names')} and give its name here."
            )
        return train, dev

    def corpus_test(self) -> pl.DataFrame:
        # Named outright, so that a corpus with one split is never tested on what it taught.
        test = labelled(split_of(self._corpus, self.settings.split or "test", "test"))
        if test.is_empty() or test.equals(self.learning[0]):
            raise CorpusStatsError(
                f"{option('corpus')} needs labelled test pairs apart from its training pairs. "
                f"Choose them with {option('split')}."
            )
        return test

    @cached_property
    def vocabulary(self) -> Vocabulary:
        words = Vocabulary()
        if self.settings.vocabulary:
            corpus = read_corpus([self.settings.vocabulary], self.runner.workspace)
            words = drawn_from(training_text(corpus), self.settings.parser)
        if self.settings.corpus:
            words = replace(words, seen=words.seen | word_types(self.learning[0]))
        if self.settings.suite and self.settings.name != "diagnose":
            words = replace(words, taught=word_types(self.comparisons[0]))
        return words

    def suite(self, name: str) -> dict[str, pl.DataFrame]:
        """A suite's splits. They are the same for every seed, which varies the training alone."""
        return by_split(generate(name, 0, self.vocabulary, self.settings.forms or PAPER))

    @cached_property
    def own_suite(self) -> OwnSuite | None:
        source, names = self.settings.suite, self.settings.label_names
        return OwnSuite.read(source, names, self.runner.workspace) if source else None

    @cached_property
    def comparisons(self) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The train and dev pairs of Comparisons: the user's file, or our own."""
        if own := self.own_suite:
            return labelled(own.split(TRAIN)), labelled(train_and_dev(own.pairs, TRAIN)[1])
        suite = self.suite("comparisons")
        return labelled(suite[TRAIN]), labelled(suite["dev"])

    def comparisons_test(self) -> pl.DataFrame:
        return self.own_suite.split("test") if self.own_suite else self.suite("comparisons")["test"]

    @cached_property
    def vectors(self) -> Vectors:
        require_extra("Training a model")
        return Vectors.at(self.settings.vectors)

    def trained(self, model: str) -> list[Run]:
        """BOW, InferSent or the augmented InferSent, for each seed. None without a corpus."""
        if not self.settings.corpus:
            return []
        return self.from_scratch(model, *([self.comparisons] if model == AUGMENTED else []))

    def from_scratch(self, model: str, *more: tuple[pl.DataFrame, pl.DataFrame]) -> list[Run]:
        """A run for each seed, on the corpus mixed with `more` train and dev pairs."""
        train, dev = mixed(self.learning, *more)
        kind, asked = "bow" if model == BOW else "infersent", self.settings
        plans = [
            Plan(kind, self.vectors, asked.size, asked.epochs, seed, asked.recipe or "paper")
            for seed in asked.seeds
        ]
        return [self._run(model, plan, train, dev) for plan in plans]

    def starts(self) -> list[Run]:
        """The models that fine-tuning starts from: the user's one, or InferSent for each seed."""
        if not self.settings.model:
            return self.trained(INFERSENT)
        folder = Path(self.settings.model[0]).expanduser()
        if not (folder / saved.RECORD).exists() or "vectors" not in saved.read_record(folder)[1]:
            raise CorpusStatsError(
                f"{self.settings.name} fine-tunes a bow or infersent model that `train` saved, "
                f"and {folder} is not one. Any model can take `experiment diagnose`."
            )
        content = content_key((folder / saved.RECORD).read_text(encoding="utf-8"))
        start = Subject(str(folder.absolute()), content, self.settings.vectors)
        return [Run(self.settings.model[0], start)]

    def fine_tuned(
        self, model: str, starts: list[Run], train: pl.DataFrame, dev: pl.DataFrame
    ) -> list[Run]:
        runs = []
        for seed in self.settings.seeds:
            start = next(run.subject for run in starts if run.seed in (seed, None))
            assert isinstance(start, Subject)
            kind, record = saved.read_record(Path(start.source))
            vectors = Vectors.at(start.vectors or record["vectors"])
            plan = Plan(
                kind, vectors, None, self.settings.epochs, seed, self.settings.recipe, start
            )
            runs.append(self._run(model, plan, train, dev))
        return runs

    def given(self, labels: Sequence[str] = (ENTAILMENT, CONTRADICTION)) -> list[Run]:
        """The user's own models. A prompted one chooses among `labels`."""
        asked = self.settings
        # --label-names is a model's only if nothing else has numbers to name.
        taken = asked.predictions or (self.own_suite and self.own_suite.label_names)
        names = None if taken else asked.label_names
        how = checked(
            Asking, {"vectors": asked.vectors, "label_names": names, "prompt": asked.prompt}
        )
        default = prompts.of_labels(stored_names(names) if names else labels, two_texts=True)
        opened = partial(load_model, how=how, default=default, workspace=self.runner.workspace)
        return [Run(source, opened(source)) for source in dict.fromkeys(asked.model)]

    def _run(self, model: str, plan: Plan, train: pl.DataFrame, dev: pl.DataFrame) -> Run:
        title = f"Training {model}, seed {plan.seed}"
        subject, facts = trained(title, plan, train, dev, self.runner)
        return Run(model, subject, plan.seed, facts)
