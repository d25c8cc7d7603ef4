"""What a model that writes has said, and the label or option that this names."""

import math
from collections.abc import Callable, Mapping, Sequence
from string import ascii_uppercase
from typing import NamedTuple, Protocol

import polars as pl

from corpus_stats.models.interface import FINISH, REPLY, SCORES
from corpus_stats.models.prompt import Asked, Prompt
from corpus_stats.predictions import prose
from corpus_stats.predictions.answers import shortener
from corpus_stats.predictions.naming import Naming
from corpus_stats.predictions.replies import first_turn, spoken
from corpus_stats.schema import PROBABILITY_PREFIX, in_label_order


class Reply(NamedTuple):
    text: str
    #: Whether the token limit ended it.
    cut: bool = False
    #: The log-probabilities of its likeliest first tokens, where a server gives them.
    first_tokens: Mapping[str, float] | None = None


class Writer(Protocol):
    def as_text(self, text: str) -> str:
        """An example's text, made safe to put into a prompt."""
        ...

    def write(
        self, prompts: Sequence[str], keep: Callable[[str, Reply], None], resumed: bool
    ) -> list[str]:
        """Call `keep` with each reply as it comes. Gives the reason for each that did not.

        `resumed` says that the model has replied to others of this job's prompts.
        """
        ...


def read(prompt: Prompt, asked: Sequence[Asked], replies: Sequence[Reply | None]) -> pl.DataFrame:
    """`predicted` is null where a reply names nothing. Probabilities are for all, or for none."""
    ends = [reply and ("length" if reply.cut else "stop") for reply in replies]
    texts = {REPLY: [reply and reply.text for reply in replies], FINISH: ends}
    frame = pl.DataFrame(texts, dict.fromkeys(texts, pl.String))
    if prompt.is_open:
        return frame
    naming = Naming(list(prompt.words), rules=[(w, label) for label, w in prompt.words.items()])
    short = shortener(naming)
    said: list[str | None] = []
    shares: list[dict[str, float] | None] = []
    for one, reply in zip(asked, replies, strict=True):
        words = prompt.words or {letter: letter for letter in ascii_uppercase[: len(one.options)]}
        if reply is None:
            answer = None
        elif one.options:
            place = prose.chosen(reply.text, one.options)
            answer = None if place is None else ascii_uppercase[place]
        else:
            word = short(first_turn(spoken(reply.text)).strip())
            answer = naming.label(word) if word else None
        said.append(answer if answer in words else None)
        shares.append(_shares(reply, words, said[-1]) if reply and said[-1] else None)
    answers = pl.DataFrame({"predicted": said}, {"predicted": pl.String})
    if any(said) and all(own for own, answer in zip(shares, said, strict=True) if answer):
        if prompt.has_options:
            answers = answers.with_columns(pl.Series(SCORES, [s and [*s.values()] for s in shares]))
        answers = answers.with_columns(
            pl.Series(PROBABILITY_PREFIX + label, [own and own[label] for own in shares])
            for label in in_label_order(prompt.words)
        )
    return answers.hstack(frame)


def _shares(reply: Reply, words: Mapping[str, str], answer: str) -> dict[str, float] | None:
    """Each answer's share of the first token, if that token is where the reply gave its answer."""

    def starts(text: str) -> list[str]:
        # A lower-case "a" is an article, and no option's letter.
        fold = str.casefold if any(word[1:] for word in words.values()) else str
        own = fold(text.strip())
        return [key for key, word in words.items() if own and fold(word).startswith(own)]

    tokens = reply.first_tokens or {}
    if not tokens or starts(max(tokens, key=tokens.__getitem__)) != [answer]:
        return None
    found = dict.fromkeys(words, 0.0)
    for token, logprob in tokens.items():
        if len(keys := starts(token)) == 1:
            found[keys[0]] += math.exp(min(logprob, 0))
    total = sum(found.values())
    if not total or found[answer] < max(found.values()):
        return None
    return {key: share / total for key, share in found.items()}
