"""A Hugging Face language model that answers by the likelihood of each label's word, or letter."""

import inspect
import itertools
from functools import cache
from string import ascii_uppercase
from typing import Any

import numpy as np
import polars as pl
from scipy.special import softmax

from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.models import huggingface as hf
from corpus_stats.models.interface import CUT, SCORES
from corpus_stats.models.language_model import LanguageModel
from corpus_stats.models.outputs import classified
from corpus_stats.models.prompt import Asked, Prompt, asked_in
from corpus_stats.models.windows import Probabilities, pairs_in_windows, pooled


class Prompted:
    def __init__(self, name: str, prompt: Prompt, windows: bool = False) -> None:
        self.name, self.prompt, self.windows = name, prompt, windows
        self.model = LanguageModel(name, prompt.text or "", prompt.chat)
        self._tokens = cache(self._word)
        words = list(prompt.words.values())
        for first, second in itertools.permutations(words, 2):
            if self._tokens(first) == self._tokens(second)[: len(self._tokens(first))]:
                raise CorpusStatsError(
                    f"To {name}, {second!r} begins with {first!r}, and so can never be the "
                    f"likelier. Give the labels other words with {option('prompt')}."
                )
        answer = max(len(self._tokens(word)) for word in words or "A") - 1
        self.most_tokens = self.model.most_tokens - (0 if self.model.apart else answer)

    def _ids(self, asked: Asked) -> list[int]:
        plain = self.model.as_text
        asked = Asked(plain(asked.premise), plain(asked.hypothesis), [*map(plain, asked.options)])
        return self.model.ids(self.model.whole(self.prompt.filled(asked)))

    def _word(self, word: str) -> list[int]:
        """A word's tokens where the answer stands."""
        if not self.model.apart:
            before = self.model.whole(self.prompt.filled(Asked("a", "a", ["a"])))
            word = word if before[-1].isspace() else f" {word}"
            start, whole = self.model.ids(before), self.model.ids(before + word)
            if whole[: len(start)] == start:
                return whole[len(start) :]
        return list(self.model.tokeniser(word, add_special_tokens=False)["input_ids"])

    def predict(self, pairs: pl.DataFrame) -> pl.DataFrame:
        examples, inputs = asked_in(pairs), list[list[int]]()
        counts, cut = [], []
        for asked in examples:
            own = [self._ids(asked)]
            windows = self.windows and not asked.options
            if (excess := len(own[0]) - self.most_tokens) > 0 and not asked.options:
                # The premise is what gives way, so that the question is still asked.
                pieces = pairs_in_windows(*asked[:2], excess, self.model.tokeniser)
                own = [self._ids(Asked(*p)) for p in (pieces if windows else pieces[:1])] or own
            too_long = any(len(ids) > self.most_tokens for ids in own)
            cut.append(too_long or (excess > 0 and not windows))
            inputs += [ids[-self.most_tokens :] for ids in own]
            counts.append(len(own))
        sizes = [len(asked.options) for asked in examples]
        words = [*self.prompt.words.values()] or [*ascii_uppercase[: max(sizes, default=0)]]
        found = np.empty((len(inputs), len(words)))
        for rows in hf.batches(inputs, None):
            found[rows] = self._likelihoods([inputs[i] for i in rows], [*map(self._tokens, words)])
        if labels := list(self.prompt.words):
            answers = classified(pooled(softmax(found, axis=1), counts, labels), labels)
        else:
            shares = [softmax(row[:n]).tolist() for row, n in zip(found, sizes, strict=True)]
            answers = pl.DataFrame({SCORES: shares}, {SCORES: pl.List(pl.Float64)})
        return answers.with_columns(pl.Series(CUT, cut, pl.Boolean))

    def _likelihoods(self, prompts: list[list[int]], words: list[list[int]]) -> Probabilities:
        shared: dict[str, Any] = {"use_cache": False}
        if self.model.apart:
            encoder = self.model.network.get_encoder()
            shared["encoder_outputs"] = hf.forward(self.name, encoder, input_ids=hf.tensor(prompts))
        # Words of one token all follow from the same pass.
        stems = {tuple(word[:-1]) for word in words}
        after = {stem: self._next_tokens(prompts, list(stem), shared) for stem in stems}
        likelihoods = [
            after[tuple(word[:-1])][:, range(len(word)), word].sum(dim=1).cpu().numpy()
            for word in words
        ]
        return np.array(likelihoods, np.float64).T

    def _next_tokens(self, prompts: list[list[int]], stem: list[int], shared: Any) -> Any:
        """The log-probability of every token after the prompt, and after each token of `stem`."""
        places, network = len(stem) + 1, self.model.network
        if self.model.apart:
            start = self.model.decoder_start()
            inputs: dict[str, Any] = {"decoder_input_ids": hf.tensor([start + stem] * len(prompts))}
        else:
            ids = hf.tensor([prompt + stem for prompt in prompts])
            inputs = {"input_ids": ids, "attention_mask": ids.new_ones(ids.shape)}
            if "logits_to_keep" in inspect.signature(network.forward).parameters:
                inputs["logits_to_keep"] = places
        logits = hf.forward(self.name, network, **inputs, **shared).logits
        return logits[:, -places:].float().log_softmax(dim=2)
