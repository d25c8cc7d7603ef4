"""A Hugging Face language model, and a prompt's tokens as that model expects them."""

import re
from typing import Any

import transformers

from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.models import huggingface as hf

_WRITERS = ("CausalLM", "LMHeadModel", "ConditionalGeneration")
_MESSAGE = "\0"


def writes_text(name: str) -> bool:
    kinds = hf.pretrained(transformers.AutoConfig, name).architectures or ()
    return any(kind.endswith(_WRITERS) for kind in kinds)


class LanguageModel:
    def __init__(self, name: str, template: str, chat: bool) -> None:
        """`template` is the prompt before it is filled."""
        self.name = name
        config = hf.pretrained(transformers.AutoConfig, name)
        for kind in config.architectures or ():
            if kind.endswith(("MaskedLM", "Classification")):
                raise CorpusStatsError(f"{name} is a {kind}, and takes no {option('prompt')}.")
        #: Whether it writes its answer apart from the prompt, as T5 does, or after it.
        self.apart = bool(config.is_encoder_decoder)
        loader = "AutoModelForSeq2SeqLM" if self.apart else "AutoModelForCausalLM"
        self.tokeniser = hf.tokeniser_of(name)
        self.network = hf.network_of(getattr(transformers, loader), name, "write text")
        self.most_tokens = hf.most_tokens(self.tokeniser, self.network)
        added = self.tokeniser.added_tokens_decoder.values()
        special = {*self.tokeniser.all_special_tokens, *(t.content for t in added if t.special)}
        self._special = re.compile("|".join(map(re.escape, sorted(special))) or "(?!)")
        turn = self._in_chat(_MESSAGE) if self.tokeniser.chat_template else _MESSAGE
        ending = turn.rpartition(_MESSAGE)[2]
        marked = self._special.search(template) or (ending.strip() and ending.strip() in template)
        self._wraps = chat and turn != _MESSAGE and not marked
        # A prompt with the chat's markers must end as the template does, and a file hides that.
        unended = ending.strip() and template.endswith(ending.rstrip())
        self._ending = ending[len(ending.rstrip()) :] if unended else ""

    def _in_chat(self, text: str) -> str:
        message = [{"role": "user", "content": text}]
        options = {"tokenize": False, "add_generation_prompt": True, "enable_thinking": False}
        return str(self.tokeniser.apply_chat_template(message, **options))

    def as_text(self, text: str) -> str:
        """An example's text, in which a word joiner keeps the name of a special token plain."""
        return self._special.sub(lambda found: f"{found[0][0]}\u2060{found[0][1:]}", text)

    def whole(self, prompt: str) -> str:
        """All that the model reads before it answers."""
        return self._in_chat(prompt) if self._wraps else prompt + self._ending

    def ids(self, whole: str) -> list[int]:
        tokeniser = self.tokeniser
        encoded = tokeniser(whole, add_special_tokens=not self._wraps, verbose=False)
        ids: list[int] = encoded["input_ids"]
        if ids[:2] == [tokeniser.bos_token_id] * 2:  # The prompt has its own.
            ids = ids[1:]
        ended = not self.apart and ids[-1:] == [tokeniser.eos_token_id]
        return ids[:-1] if ended else ids

    def decoder_start(self) -> list[int]:
        """As `generate` starts an answer that stands apart."""
        settings: Any = self.network.generation_config
        start = settings.decoder_start_token_id
        start = settings.bos_token_id if start is None else start
        if start is None:
            raise CorpusStatsError(f"The config of {self.name} has no decoder_start_token_id.")
        forced = getattr(settings, "forced_bos_token_id", None)
        return [start] if forced is None else [start, forced]
