"""What a kind of corpus owns. The defaults are those of an example that is one labelled pair."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

import polars as pl

from corpus_stats.cues import catalogue, surface
from corpus_stats.cues.cue import Cue
from corpus_stats.cues.ngrams import stable_ids
from corpus_stats.cues.user import pairs_cue, words_cue
from corpus_stats.errors import CorpusStatsError
from corpus_stats.kinds import prompts
from corpus_stats.models.interface import answered
from corpus_stats.models.prompt import Prompt
from corpus_stats.schema import SIDES, UNPARSED, KindName, Sides
from corpus_stats.settings.corpus import CorpusSettings
from corpus_stats.settings.model import ModelSettings

if TYPE_CHECKING:
    from corpus_stats.models.loading import Loaded
    from corpus_stats.predictions.align import Aligned


class Trait(Enum):
    """What an analysis may need of a corpus. A kind gets every analysis whose need it meets."""

    #: Each example has one of the corpus's labels, or a score.
    CLASSES = auto()
    #: Each example is two texts that can be set against each other.
    TWO_TEXTS = auto()
    #: Each example is one text, whose words are the whole task.
    ONE_TEXT = auto()
    #: Each example has options of its own, which compete.
    OPTIONS = auto()
    #: The answer is one of a few, so that a cue can point to it and a simple model can guess it.
    CLOSED = auto()
    #: The answer is free text, which is graded against references.
    OPEN = auto()


@dataclass(frozen=True)
class Links:
    """Frames of `example` and `key`. Examples that share a key are not independent."""

    certain: list[pl.DataFrame] = field(default_factory=list)
    #: From the likeliest. The last are given up if they would chain too many examples together.
    likely: list[pl.DataFrame] = field(default_factory=list)


class Kind:
    name: ClassVar[KindName]
    traits: ClassVar[frozenset[Trait]]

    #: Singular nouns for one example, and for one row of `pairs`.
    example: ClassVar[str]
    row: ClassVar[str]
    sides: ClassVar[Sides]
    #: What the examples of one group have in common, unless the user names a column.
    grouped_by: ClassVar[str]
    #: What two splits may share short of a whole example, and what each kind of leak means.
    shared_part: ClassVar[str] = "sentence"
    about_leaks: ClassVar[str]

    named_cues: ClassVar[Mapping[str, Cue]]
    #: Those of Dasgupta et al. (2019), which are reported whatever their verdict.
    paper_cues: ClassVar[Sequence[str]] = ()
    #: What follows "pairs with" for each named cue, and what follows a word for each side.
    phrases: ClassVar[Mapping[str, str]]
    places: ClassVar[Mapping[str, str]]
    #: What starts the name of a cue that is a word of the hypothesis.
    word_cues: ClassVar[str] = "hypothesis:"
    #: Where a user's cue is looked for, unless it names a side.
    usual_side: ClassVar[str] = "hypothesis"

    #: The baselines that a full run fits, and the sources that it measures, each in words.
    baselines: ClassVar[Mapping[str, str]]
    sources: ClassVar[Mapping[str, str]]
    about_sources: ClassVar[str]
    #: Its own names for the baselines and leaks that are stored under those of a pair's.
    renamed: ClassVar[Mapping[str, str]] = {}
    #: The label of the pair that answers an example, where several pairs compete.
    winning_label: ClassVar[str | None] = None
    #: What a probe tests, and the flags that start one.
    probe: ClassVar[tuple[str, str]] = ("a cue", "--model MODEL")

    def cache_key(self) -> str:
        return self.name

    @property
    def one_pair(self) -> bool:
        """Whether an example is one row of `pairs`, so that `example` equals `pair`."""
        return self.winning_label is None

    @property
    def answer(self) -> str:
        """What an example's gold answer is called."""
        return "label" if Trait.CLASSES in self.traits else "answer"

    @property
    def nouns(self) -> dict[str, str]:
        """For templates: {Pairs} heads a count of rows of `pairs`, and {Examples} of examples."""
        named = {"Pairs": f"{self.row}s", "Examples": f"{self.example}s"}
        named["Hypothesis"] = self.sides.hypothesis
        return {key: noun.capitalize() for key, noun in named.items()} | {"pairs": named["Pairs"]}

    @property
    def shown_sides(self) -> dict[str, str]:
        """The heading of each text of a whole example. A side that it lacks is left out."""
        return {side: name for side, name in self.sides._asdict().items() if name}

    def phrase(self, cue: str, origin: str | None = None) -> str:
        """What follows "pairs with". A user's cue may bear the name of a built-in one."""
        side, colon, ngram = cue.partition(":")
        if colon:
            # A full stop is a token of its own only where it ends a text.
            final = "a final " * (ngram.split(" ")[-1] == ".")
            return f"{final}“{ngram}”{self.places.get(side, '')}"
        if origin in (None, "surface") and (mark := surface.described(cue)):
            said, marked = mark
            of = "of" if said.endswith(("start", "end")) else "in"
            return f"{said} {of} the {marked}" if marked in self.places else said
        return self.phrases[cue] if cue in self.phrases and origin != "user" else f"the cue “{cue}”"

    def subject(self, cue: str) -> str:
        """What a finding about a cue is headed with."""
        return cue

    def shown(self, name: str) -> str:
        """What a page calls a cue, a baseline or a kind of leak."""
        return self.renamed.get(name, name)

    def cue_groups(self, settings: CorpusSettings, labels: Sequence[str]) -> list[list[Cue]]:
        """The named cues, in groups that are cached apart: editing one leaves the others alone.

        A user's cue takes the place of any other of its name, so a new built-in breaks no study.
        """
        redefined, users = {}, dict[str, Cue]()
        if words := settings.negation_words:
            redefined["negation"] = words_cue("negation", words, self.usual_side, self.sides)
        if settings.antonym_pairs and self.sides.premise:
            redefined["antonym"] = pairs_cue("antonym", settings.antonym_pairs)
        for given in settings.cue:
            if given.name in redefined or given.name in users:
                raise CorpusStatsError(f"Cue {given.name!r}: another cue has that name already.")
            if not self.sides.premise and (
                given.pairs or given.side in ("premise", "hypothesis_new")
            ):
                raise CorpusStatsError(
                    f"Cue {given.name!r} needs two texts a row, and this corpus has one. "
                    "Give it words or a regex, with no side."
                )
            if given.side == "either":
                given = given.model_copy(update={"side": self.usual_side})
            users[given.name] = catalogue.with_users_claim(given, labels, self.sides)
        groups = self._built_in(redefined, labels, settings.quick)
        kept = ([cue for cue in group if cue.name not in users] for group in groups)
        return [*kept, *([cue] for cue in users.values())]

    def _built_in(
        self, redefined: dict[str, Cue], labels: Sequence[str], quick: bool
    ) -> list[list[Cue]]:
        return [list({**self.named_cues, **redefined}.values())]

    def examples(self, pairs: pl.LazyFrame) -> pl.DataFrame:
        """pair (the first), n_pairs, gold and group_id, for each example of a shard."""
        # With no premise to share, only copies of a text belong together.
        shared = pl.when(pl.col("premise") != "").then("premise").otherwise("hypothesis")
        rows = pairs.select("pair", n_pairs=pl.lit(1, pl.Int64), gold="label", key=shared).collect()
        return rows.drop("key").with_columns(group_id=ids_of(rows["key"]))

    def prompt(self, labels: Sequence[str], pairs: pl.DataFrame | None = None) -> Prompt:
        """How a language model is asked, unless the user says. `pairs` are the first few rows."""
        return prompts.of_labels(labels, two_texts=bool(self.sides.premise))

    def predictions(self, model: "Loaded", pairs: pl.DataFrame) -> pl.DataFrame:
        """A model's answers to one split's rows, as `align` reads them."""
        ids = [] if pairs["pair_id"].has_nulls() else ["pair_id"]
        return answered(pairs.select(*ids, *SIDES).hstack(model.predict(pairs)))

    def links(self, shards: Sequence[pl.LazyFrame], grouped: bool) -> Links:
        """What else ties a split's examples together. `grouped`: the user has named the groups."""
        return Links()

    def align(
        self,
        source: Path | Sequence[Path] | pl.DataFrame,
        splits: Mapping[str, pl.LazyFrame],
        labels: Sequence[str],
        settings: ModelSettings,
    ) -> "Aligned":
        """A model's outputs, read as predictions for the pairs of one split."""
        from corpus_stats.predictions.align import align

        return align(source, splits, labels, settings, self.example)

    def answers(self, predictions: pl.DataFrame, examples: pl.DataFrame) -> pl.DataFrame:
        """example, answer (NULL if it is unparsed) and credit, for each example predicted."""
        said = pl.coalesce("predicted", pl.col("predicted_score").cast(pl.String))
        return predictions.join(examples, on="pair", maintain_order="left").select(
            "example",
            answer=pl.when(said != UNPARSED).then(said),
            credit=(pl.col("predicted") == pl.col("gold")).cast(pl.Int8),
        )


def ids_of(texts: pl.Series) -> pl.Series:
    """A number for each text, which is the same in every split."""
    distinct = texts.unique()
    return texts.replace_strict(distinct, stable_ids(distinct), return_dtype=pl.Int64)
