"""What a language model is asked: a text with places for an example, and the words it may say."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

import polars as pl

from corpus_stats.corpora.labels import stored_names
from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.models.interface import OPTIONS
from corpus_stats.schema import CORRECT, INCORRECT, SIDES
from corpus_stats.settings.probe import PromptFile
from corpus_stats.settings.study import load, typed_text

_PLACE = re.compile(r"\{\s*(premise|hypothesis|text|question|options)\s*\}", re.IGNORECASE)


class Asked(NamedTuple):
    """One example. An item's question is its premise."""

    premise: str
    hypothesis: str
    options: Sequence[str] = ()


def asked_in(examples: pl.DataFrame) -> list[Asked]:
    return [Asked(*row) for row in examples.select(*SIDES, f"^{OPTIONS}$").iter_rows()]


@dataclass(frozen=True)
class Prompt:
    """Each kind of corpus has a default one, of which a prompt's file replaces parts."""

    #: None where there can be no default, for the reason in `lacking`.
    text: str | None
    #: The field of `Asked` that fills each place. A prompt must show all but the premise.
    places: Mapping[str, str]
    #: Each label's word. Items have letters, and open questions have neither.
    words: dict[str, str] = field(default_factory=dict)
    #: One option, and what stands between two.
    option_form: tuple[str, str] = ("{letter}. {text}", "\n")
    is_open: bool = False
    #: Whether a tokenizer's chat template is put around it.
    chat: bool = True
    lacking: str = ""

    @property
    def has_options(self) -> bool:
        return OPTIONS in self.places

    def filled(self, asked: Asked) -> str:
        """In one pass, so that braces in an example stay text."""
        if asked.options[len(ascii_uppercase) :]:
            raise CorpusStatsError(
                f"An item has {len(asked.options)} options, and a prompt has letters for 26. Leave "
                f"such items out with {option('select')}."
            )
        form, between = self.option_form
        lettered = zip(ascii_uppercase, asked.options, strict=False)
        options = between.join(form.format(letter=letter, text=text) for letter, text in lettered)
        values = asked._asdict() | {OPTIONS: options}
        text = self.text or ""
        if not asked.premise and self.has_options:
            text = re.sub(r"\A\{question\}\s*", "", text)
        return _PLACE.sub(lambda at: values[self.places[at[1].lower()]], text)


_OF_ONE_OPTION = Prompt(
    None,
    {"question": "premise", "premise": "premise", "hypothesis": "hypothesis"},
    {CORRECT: CORRECT, INCORRECT: INCORRECT},
)


def chosen_prompt(default: Prompt, path: Path | None) -> Prompt:
    """The default, or a file of plain text, or of TOML with `prompt`, `words` and `chat`."""
    prompt = default if path is None else _read(default, path)
    if not (prompt.has_options or prompt.is_open or len(prompt.words) > 1):
        raise CorpusStatsError(
            f"A prompt needs two labels or more to choose from. Pass {option('label_names')}, or "
            "give them under [words] in a .toml prompt."
        )
    if prompt.text is None:
        raise CorpusStatsError(prompt.lacking)
    return prompt


def _read(default: Prompt, path: Path) -> Prompt:
    words, chat = None, True
    if path.suffix.lower() == ".toml":
        file = load(PromptFile, path)
        text, words, chat = file.prompt, file.words, file.chat
    else:
        # Editors end a file with one line break, which is no part of the prompt.
        text = typed_text(path.expanduser()).replace("\r\n", "\n").removesuffix("\n")
    found = {place.lower() for place in _PLACE.findall(text)}
    if default.has_options and "hypothesis" in found and OPTIONS not in found:
        default = _OF_ONE_OPTION
    if words and (default.has_options or default.is_open):
        raise CorpusStatsError(f"{path} has [words], which are for labels. Remove them.")
    words = words or {label: label for label in default.words}
    needed = {*default.places.values()} - {"premise"}
    if found - default.places.keys() or not needed <= {default.places[place] for place in found}:
        usual = {side: f"{{{place}}}" for place, side in reversed([*default.places.items()])}
        raise CorpusStatsError(
            f"{path} must say where the example goes, with {' and '.join(reversed(usual.values()))}"
            + "".join(f", and not {{{place}}}" for place in sorted(found - default.places.keys()))
            + "."
        )
    named = dict(zip(stored_names(list(words)), map(str.strip, words.values()), strict=True))
    return replace(default, text=text.rstrip(" "), words=named, chat=chat)
