"""A Hugging Face language model that answers a prompt by the likelihood of each label's word."""

import inspect
import itertools
from typing import Any

import numpy as np
import polars as pl
import transformers
from scipy.special import softmax

from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.models import huggingface as hf
from corpus_stats.models.interface import CUT
from corpus_stats.models.outputs import classified
from corpus_stats.models.prompt import Prompt
from corpus_stats.models.windows import Probabilities, pairs_in_windows, pooled


class Prompted:
    def __init__(self, name: str, prompt: Prompt, windows: bool = False) -> None:
        self.name, self.prompt, self.windows = name, prompt, windows
        config = hf.pretrained(transformers.AutoConfig, name)
        for kind in config.architectures or ():
            if kind.endswith(("MaskedLM", "Classification")):
                raise CorpusStatsError(f"{name} is a {kind}, and takes no {option('prompt')}.")
        #: Whether it writes its answer apart from the prompt, as T5 does, or after it.
        self.apart = bool(config.is_encoder_decoder)
        loader = "AutoModelForSeq2SeqLM" if self.apart else "AutoModelForCausalLM"
        self.tokeniser = hf.tokeniser_of(name)
        self.network = hf.network_of(getattr(transformers, loader), name, "write text")
        self.labels = list(prompt.words)
        self.words = [self._word(word) for word in prompt.words.values()]
        for (a, one), (b, other) in itertools.permutations(enumerate(self.words), 2):
            if one == other[: len(one)]:
                first, second = (prompt.words[self.labels[i]] for i in (a, b))
                raise CorpusStatsError(
                    f"To {name}, {second!r} begins with {first!r}, and so can never be the "
                    "likelier. Give the labels other words in the prompt's file."
                )
        answer = 0 if self.apart else max(map(len, self.words)) - 1
        self.most_tokens = hf.most_tokens(self.tokeniser, self.network) - answer

    def _ids(self, text: str) -> list[int]:
        ids: list[int] = self.tokeniser(text, verbose=False)["input_ids"]
        ended = not self.apart and ids[-1:] == [self.tokeniser.eos_token_id]
        return ids[:-1] if ended else ids

    def _word(self, word: str) -> list[int]:
        """A word's tokens where the answer stands."""
        if not self.apart:
            before = self.prompt.filled("a", "a")
            word = word if before[-1].isspace() else f" {word}"
            start, whole = self._ids(before), self._ids(before + word)
            if whole[: len(start)] == start:
                return whole[len(start) :]
        return list(self.tokeniser(word, add_special_tokens=False)["input_ids"])

    def predict(self, pairs: pl.DataFrame) -> pl.DataFrame:
        inputs: list[list[int]] = []
        counts, cut = [], []
        for premise, hypothesis in pairs.select("premise", "hypothesis").iter_rows():
            own = [self._ids(self.prompt.filled(premise, hypothesis))]
            if (excess := len(own[0]) - self.most_tokens) > 0:
                # The premise is what gives way, so that the question is still asked.
                pieces = pairs_in_windows(premise, hypothesis, excess, self.tokeniser)
                read = pieces if self.windows else pieces[:1]
                own = [self._ids(self.prompt.filled(*piece)) for piece in read] or own
            too_long = any(len(ids) > self.most_tokens for ids in own)
            cut.append(too_long or (excess > 0 and not self.windows))
            inputs += [ids[-self.most_tokens :] for ids in own]
            counts.append(len(own))
        found = np.empty((len(inputs), len(self.labels)))
        for rows in hf.batches(inputs, None):
            found[rows] = self._probabilities([inputs[i] for i in rows])
        answers = classified(pooled(found, counts, self.labels), self.labels)
        return answers.with_columns(pl.Series(CUT, cut, pl.Boolean))

    def _probabilities(self, prompts: list[list[int]]) -> Probabilities:
        shared: dict[str, Any] = {"use_cache": False}
        if self.apart:
            encoder = self.network.get_encoder()
            shared["encoder_outputs"] = hf.forward(self.name, encoder, input_ids=hf.tensor(prompts))
        # Words of one token all follow from the same pass.
        stems = {tuple(word[:-1]) for word in self.words}
        after = {stem: self._next_tokens(prompts, list(stem), shared) for stem in stems}
        likelihoods = [
            after[tuple(word[:-1])][:, range(len(word)), word].sum(dim=1).cpu().numpy()
            for word in self.words
        ]
        return np.asarray(softmax(np.array(likelihoods, np.float64).T, axis=1))

    def _next_tokens(self, prompts: list[list[int]], stem: list[int], shared: Any) -> Any:
        """The log-probability of every token after the prompt, and after each token of `stem`."""
        places = len(stem) + 1
        if self.apart:
            settings = self.network.generation_config
            forced = getattr(settings, "forced_bos_token_id", None)
            start = [settings.decoder_start_token_id, *([] if forced is None else [forced])]
            inputs: dict[str, Any] = {"decoder_input_ids": hf.tensor([start + stem] * len(prompts))}
        else:
            ids = hf.tensor([prompt + stem for prompt in prompts])
            inputs = {"input_ids": ids, "attention_mask": ids.new_ones(ids.shape)}
            if "logits_to_keep" in inspect.signature(self.network.forward).parameters:
                inputs["logits_to_keep"] = places
        logits = hf.forward(self.name, self.network, **inputs, **shared).logits
        return logits[:, -places:].log_softmax(dim=2)
