"""Which edits a cue has, or why it has none."""

from collections.abc import Container, Sequence
from random import Random

from corpus_stats.cues.cue import Cue
from corpus_stats.cues.edits import antonym, length, negation, overlap, surface, words
from corpus_stats.cues.edits.edit import Arms, Edit, Place, Texts, placed
from corpus_stats.cues.edits.sentences import PLAIN, QUALITIES
from corpus_stats.cues.surface import OF_PREMISE
from corpus_stats.schema import Side

_REWRITING = "it would take rewriting the hypothesis, which may change the label"
_WHY_NONE = {
    "antonym_strict": "the edit for antonym changes it too",
    "negation_broad": "the edits negation:premise and negation:hypothesis change it too",
    "lexical_overlap": _REWRITING,
    "same_words": _REWRITING,
    "short_hypothesis": _REWRITING,
    "subsequence": _REWRITING,
}
_OWN = "give it sentences under [edits] in --cues"


def side_of(cue: Cue) -> Side | None:
    """The one side on which a cue's word or mark is looked for."""
    if cue.origin == "surface":
        return "premise" if cue.name.startswith(OF_PREMISE) else "hypothesis"
    side = cue.options.get("side", "")
    return "premise" if side == "premise" else "hypothesis" if "hypothesis" in side else None


def edits_of(
    cue: Cue,
    language: str,
    supplied: Sequence[Sequence[str]],
    telling: Container[str],
    inference: bool,
) -> list[Edit] | str:
    """The cue's edits, or the reason that it has none. `supplied` are the user's sentences.

    Only `inference` labels survive a sentence on one side, which tells the sides apart.
    """
    qualities, side = QUALITIES if inference else PLAIN, side_of(cue)
    place: Place = side if side and (inference or cue.compares_sides) else "both"
    if supplied:
        return [_supplied(cue.name, supplied, place)]
    is_ours = cue.origin in ("paper", "built-in")
    if is_ours and cue.name in _WHY_NONE:
        return _WHY_NONE[cue.name]
    if language != "en":
        return f"the built-in sentences are English: {_OWN}"
    built_in = {
        "antonym": antonym.EDITS,
        "high_overlap": overlap.EDITS,
        "long_hypothesis": length.EDITS,
        "negation": negation.edits(qualities),
    }
    if is_ours and cue.name in built_in:
        return built_in[cue.name]
    if cue.origin == "surface":
        edit = surface.of_mark(cue.name, place)
        return [edit] if edit else "edits add a sentence at the end, which cannot give that mark"
    phrases = [" ".join(phrase) for phrase in cue.options.get("phrases", ())]
    if listed := phrases or cue.options.get("words"):
        return [words.of_words(cue.name, listed, place, telling, qualities)]
    if pairs := cue.options.get("pairs"):
        return [antonym.of_pairs(cue.name, pairs)]
    return f"no built-in sentence is known to make it fire: {_OWN}"


def _supplied(name: str, rows: Sequence[Sequence[str]], place: Place) -> Edit:
    """A row has a sentence and its placebo, or what each side gains in each of the two arms."""
    arms = [
        placed(row[0], row[1], place) if len(row) == 2 else Arms(Texts(*row[:2]), Texts(*row[2:]))
        for row in rows
    ]
    gains = [gain for both in arms for gain in (both.cue, both.placebo)]
    if any(gain.hypothesis and not gain.premise for gain in gains):
        place = "hypothesis"
    elif any(gain.hypothesis != gain.premise for gain in gains):
        place = "premise"
    else:
        place = "both"

    def draw(_: Texts, random: Random) -> Arms:
        return random.choice(arms)

    return Edit(name, "The pair gains sentences from the cue file, or their placebos.", draw, place)
