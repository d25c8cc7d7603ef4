"""Single texts, such as reviews. Each is stored as a hypothesis with an empty premise."""

from corpus_stats.cues import options
from corpus_stats.kinds.kind import Kind, Trait
from corpus_stats.schema import Sides


class Text(Kind):
    name = "texts"
    traits = frozenset({Trait.CLOSED, Trait.CLASSES, Trait.ONE_TEXT})
    example = row = grouped_by = "text"
    sides = Sides(None, "text")
    about_leaks = "same_text: the same text. near_duplicate: a text that is at least 90% alike."
    named_cues = {"negation": options.negation("text")}
    phrases = {"negation": "a negation", "short_text": "few tokens", "long_text": "many tokens"}
    places = {}  # A word needs no side where there is only one.
    baselines = {
        "majority": "always the commonest label",
        "hypothesis_only": "the words",
        "all_cues": "every cue, discovered ones included",
    }
    sources = {"hypothesis": "text", "cues": "cues", "pair": "text and cues"}
    about_sources = (
        "The source “text” is its words, and “cues” is its length, negation and any cues of your "
        "own."
    )
    renamed = {"hypothesis_only": "the words alone", "same_pair": "same_text"}

    def subject(self, cue: str) -> str:
        return self.phrase(cue) if ":" in cue else cue

    def shown(self, name: str) -> str:
        return self.subject(name) if name.startswith(self.word_cues) else super().shown(name)
