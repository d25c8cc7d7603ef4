"""Which cues a corpus gets, what each claims there, and which cannot be measured."""

from collections.abc import Sequence
from dataclasses import replace

from corpus_stats.cues import antonym, length, long_premise, negation, options, overlap, unsupported
from corpus_stats.cues.cue import Cue
from corpus_stats.cues.user import pairs_cue, user_cue, words_cue
from corpus_stats.errors import CorpusStatsError, listing
from corpus_stats.kinds import Kind
from corpus_stats.schema import CONTRADICTION, NON_ENTAILMENT
from corpus_stats.settings.corpus import CorpusSettings
from corpus_stats.settings.cues import CueSettings

PAPER = (antonym.ANTONYM, negation.NEGATION, overlap.HIGH_OVERLAP)
BUILT_IN = (
    antonym.ANTONYM_STRICT,
    negation.NEGATION_BROAD,
    overlap.LEXICAL_OVERLAP,
    overlap.SUBSEQUENCE,
    overlap.SAME_WORDS,
    length.SHORT_HYPOTHESIS,
    length.LONG_HYPOTHESIS,
)
FOR_LONG_PREMISES = (
    long_premise.HIGH_COVERAGE,
    long_premise.LOW_COVERAGE,
    long_premise.SENTENCE_OVERLAP,
    long_premise.SENTENCE_NEGATION,
    unsupported.NEW_NUMBER,
    unsupported.NEW_NAME,
)
NAMED = {cue.name: cue for cue in (*PAPER, *BUILT_IN, *FOR_LONG_PREMISES)}

#: The other kinds of corpus have these in place of all those. Positions and lengths come later.
OF_KIND = {"items": options.BUILT_IN, "texts": (options.negation("text"),)}


def cue_groups(
    settings: CorpusSettings, labels: Sequence[str], kind: Kind = "pairs"
) -> list[list[Cue]]:
    """The corpus's cues, in groups that are cached apart: editing one leaves the others alone.

    A user's cue takes the place of any other of its name, so that a new built-in breaks no study.
    """
    own = {}
    if settings.negation_words:
        side = "either" if kind == "pairs" else "hypothesis"
        own["negation"] = words_cue("negation", settings.negation_words, side)
    if settings.antonym_pairs:
        own["antonym"] = pairs_cue("antonym", settings.antonym_pairs)
    paper = {cue.name: _with_papers_claim(own.get(cue.name, cue), cue, labels) for cue in PAPER}
    users: dict[str, Cue] = {}
    for given in settings.cue:
        if given.name in own or given.name in users:
            raise CorpusStatsError(f"Cue {given.name!r}: another cue has that name already.")
        users[given.name] = _with_users_claim(_on_its_side(given, kind), labels)
    groups = [paper.values()] if settings.quick else [paper.values(), BUILT_IN]
    if kind != "pairs":
        own = {name: cue for name, cue in own.items() if kind == "items" or name == "negation"}
        groups = [({cue.name: cue for cue in OF_KIND[kind]} | own).values()]
    kept = ([cue for cue in group if cue.name not in users] for group in groups)
    return [*kept, *([cue] for cue in users.values())]


def _on_its_side(settings: CueSettings, kind: Kind) -> CueSettings:
    """A word of the question is in every option's pair, and so could never tell them apart."""
    if kind == "texts" and (settings.pairs or settings.side in ("premise", "hypothesis_new")):
        raise CorpusStatsError(
            f"Cue {settings.name!r} needs two texts a row, and this corpus has one. "
            "Give it words or a regex, with no side."
        )
    alone = kind != "pairs" and settings.side == "either"
    return settings.model_copy(update={"side": "hypothesis"}) if alone else settings


def _with_papers_claim(cue: Cue, original: Cue, labels: Sequence[str]) -> Cue:
    """The paper's claims are about contradiction, which a two-way corpus calls non-entailment."""
    label = next((name for name in (CONTRADICTION, NON_ENTAILMENT) if name in labels), None)
    return replace(cue, label=label, direction=original.direction if label else "to")


def _with_users_claim(settings: CueSettings, labels: Sequence[str]) -> Cue:
    label = settings.label
    if label is not None and label not in labels:
        label = next((name for name in labels if name.lower() == str(label).lower()), None)
        if label is None:
            raise CorpusStatsError(
                f"Cue {settings.name!r}: the corpus has no label {settings.label!r}. "
                f"Its labels are: {listing(labels)}."
            )
    return replace(user_cue(settings), label=label, direction=settings.direction)


def unavailable_because(cue: Cue, language: str, one_language: bool) -> str | None:
    if cue.compares_sides and not one_language:
        return "it compares words, and some pairs are in two languages"
    if cue.needs_english and language != "en":
        key = {"antonym": "antonym_pairs", "negation": "negation_words"}.get(cue.name)
        return "it needs English" + (f", or your own {key} in --cues" if key else "")
    return None
