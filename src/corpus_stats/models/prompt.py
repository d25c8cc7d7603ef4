"""A prompt's file: the text that a language model is given, and the word for each label."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from corpus_stats.corpora.labels import stored_names
from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.settings.probe import PromptFile
from corpus_stats.settings.study import load, typed_text

_PLACE = re.compile(r"\{\s*(premise|hypothesis|text)\s*\}", re.IGNORECASE)


@dataclass(frozen=True)
class Prompt:
    text: str
    #: Each label's word.
    words: dict[str, str]

    def filled(self, premise: str, hypothesis: str) -> str:
        """In one pass, so that braces in a pair stay text."""
        return _PLACE.sub(
            lambda at: premise if at[1].lower() == "premise" else hypothesis, self.text
        )


def read_prompt(path: Path, labels: Sequence[str]) -> Prompt:
    """Plain text, for which each of `labels` is its own word, or TOML with `prompt` and `words`."""
    words = {label: label for label in labels}
    if path.suffix.lower() == ".toml":
        file = load(PromptFile, path)
        text, words = file.prompt, file.words or words
    else:
        # Editors end a file with a line break, which is no part of the prompt.
        text = typed_text(path.expanduser()).replace("\r\n", "\n").rstrip("\n")
    if not {place.lower() for place in _PLACE.findall(text)} - {"premise"}:
        raise CorpusStatsError(
            f"{path} must say where the pair goes, with {{premise}} and {{hypothesis}}."
        )
    named = dict(zip(stored_names(list(words)), words.values(), strict=True))
    if len(named) < 2:
        raise CorpusStatsError(
            f"A prompt needs two labels or more to choose from. Pass {option('label_names')}, or "
            "give them under [words] in a .toml prompt."
        )
    return Prompt(text.rstrip(" "), {label: word.strip() for label, word in named.items()})
