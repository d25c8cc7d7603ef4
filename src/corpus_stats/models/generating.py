"""A Hugging Face language model that writes its replies."""

from collections.abc import Callable, Sequence

from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.models import huggingface as hf
from corpus_stats.models.language_model import LanguageModel
from corpus_stats.models.prompt import Prompt
from corpus_stats.models.replies import Reply

#: Replies at a time, which is the most that a kill can lose.
_BATCH = 8


class Generating:
    def __init__(self, name: str, prompt: Prompt, max_tokens: int) -> None:
        self.model = LanguageModel(name, prompt.text or "", prompt.chat)
        self.max_tokens = max_tokens

    def as_text(self, text: str) -> str:
        return self.model.as_text(text)

    def write(
        self, prompts: Sequence[str], keep: Callable[[str, Reply], None], resumed: bool
    ) -> list[str]:
        """Always the likeliest token, whatever the model's own settings say."""
        model = self.model
        inputs = [model.ids(model.whole(prompt)) for prompt in prompts]
        if (longest := max(map(len, inputs))) > model.most_tokens - (not model.apart):
            raise CorpusStatsError(
                f"A prompt has {longest:,} tokens, and {model.name} reads {model.most_tokens:,}. "
                f"Choose another model, or leave the long examples out with {option('select')}."
            )
        ends = model.network.generation_config.eos_token_id
        ends = {*(ends if isinstance(ends, list) else [ends]), model.tokeniser.eos_token_id} - {
            None
        }
        for alike in hf.batches(inputs, None):
            for start in range(0, len(alike), _BATCH):
                rows = alike[start : start + _BATCH]
                ids = hf.tensor([inputs[row] for row in rows])
                skipped = 1 if model.apart else ids.shape[1]
                written = hf.forward(
                    model.name,
                    model.network.generate,
                    input_ids=ids,
                    attention_mask=ids.new_ones(ids.shape),
                    max_new_tokens=min(self.max_tokens, model.most_tokens - skipped),
                    max_length=None,
                    do_sample=False,
                    num_beams=1,
                    eos_token_id=sorted(ends) or None,
                    pad_token_id=min(ends, default=0),
                )
                for row, tokens in zip(rows, written[:, skipped:].tolist(), strict=True):
                    text = model.tokeniser.decode(tokens, skip_special_tokens=True)
                    keep(prompts[row], Reply(text, cut=not ends & {*tokens}))
        return []
