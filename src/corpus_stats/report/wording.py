"""Sentences built from numbers."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from corpus_stats.kinds import words
from corpus_stats.workspace.manifest import Manifest

Row = Mapping[str, Any]

_PHRASES = {
    "antonym": "an antonym across the two sentences",
    "negation": "a negation",
    "high_overlap": "high word overlap",
    "antonym_strict": "directly opposite words",
    "negation_broad": "a negation on one side only",
    "lexical_overlap": "no new word in the hypothesis",
    "subsequence": "a hypothesis cut from the premise",
    "same_words": "the same words on both sides",
    "short_hypothesis": "a short hypothesis",
    "long_hypothesis": "a long hypothesis",
    "high_coverage": "most of the hypothesis's words in the premise",
    "low_coverage": "few of the hypothesis's words in the premise",
    "sentence_overlap": "a premise sentence close to the hypothesis",
    "sentence_negation": "a negation mismatch with the closest premise sentence",
    "new_number": "a number that the premise lacks",
    "new_name": "a name that the premise lacks",
    "short_text": "few tokens",
    "long_text": "many tokens",
    "longest_option": "the most characters of their item",
    "shortest_option": "the fewest characters of their item",
    "most_overlap": "the most overlap with the question",
    "all_of_the_above": "“all of the above” or its kin",
    "none_of_the_above": "“none of the above” or its kin",
    "list": "a list",
    "formatting": "Markdown formatting",
    "apology": "an apology",
    "hedge": "a hedge",
    "absolute": "an absolute word",
}
_PLACES = {
    "premise": "in the premise",
    "hypothesis": "in the hypothesis",
    "hypothesis_new": "in the hypothesis only",
    "option": "in them",
}
_OPTIONS = {"longest_option": "the longest option", "shortest_option": "the shortest option"}


def phrase(cue: str, origin: str | None = None) -> str:
    """What follows "pairs with". A user's cue may bear the name of a built-in one."""
    side, colon, ngram = cue.partition(":")
    if colon:
        return f"“{ngram}” {_PLACES[side]}"
    return _PHRASES[cue] if cue in _PHRASES and origin != "user" else f"the cue “{cue}”"


def the_option(cue: str, origin: str) -> str:
    """The option that a cue singles out."""
    if origin == "built-in" and cue.startswith("position_"):
        return f"option {cue.removeprefix('position_')}"
    if origin == "built-in" and cue in _OPTIONS:
        return _OPTIONS[cue]
    return f"the one option with {phrase(cue, origin).removesuffix(' in them')}"


def in_words_of(manifest: Manifest) -> Callable[[str], str]:
    """A function that puts a sentence about pairs into the corpus's own words.

    What is quoted, and the names of cues, labels, models and splits, stay as they are.
    """
    said = words(manifest.kind)
    own = {"pair": said.row, "hypothesis": said.hypothesis, "premise": said.premise or "text"}
    names = [
        *manifest.labels,
        *(m.name for m in manifest.models),
        *(s.name for s in manifest.splits),
    ]
    kept = [re.escape(name) for name in (*names, manifest.name) if re.search("|".join(own), name)]
    pattern = re.compile(
        rf"“.*?”|`.*?`|(?<!\w)'[^']*'|\S*[:_./]\w\S*|(?:{'|'.join(kept) or '(?!)'})\b"
        rf"|(?<![\w-])(?i:({'|'.join(own)}))(?=s?\b)"
    )

    def word(found: re.Match[str]) -> str:
        new = own[found[1].lower()] if found[1] else found[0]
        return new.title() if found[1] and found[1].istitle() else new

    def say(text: str) -> str:
        if manifest.kind == "texts":  # A word needs no side where there is only one.
            text = re.sub(r"^hypothesis:(\S+(?: \S+)?)$", r"“\1”", text)
            text = text.replace("” in the hypothesis", "”")
        return text if manifest.kind == "pairs" else pattern.sub(word, text)

    return say


def bits(amount: float) -> str:
    return f"{amount:.3f} bits" if amount >= 0.0005 else "under 0.001 bits"


def of_split(split: str) -> str:
    """What stands before "pairs". A corpus of one nameless file has nothing."""
    return "" if split == "data" else f"{split} "


def count(n: int, noun: str) -> str:
    return f"{n:,} {noun}" + ("" if n == 1 else "s")


def joined(items: Sequence[str], most: int = 100) -> str:
    shown = [*items[:most], *([f"{len(items) - most} more"] if len(items) > most else [])]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def points(difference: float) -> str:
    return f"{100 * difference:+.1f} points".replace("-", "−")
