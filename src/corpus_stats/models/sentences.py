"""A vector for each text, from a Hugging Face encoder: the mean of its last layer."""

from collections.abc import Sequence

import numpy as np
import transformers

from corpus_stats.models import huggingface


def embedded(name: str, texts: Sequence[str]) -> tuple[np.ndarray, int]:
    """A row of length 1 for each text, and how many texts were cut at the encoder's limit."""
    tokeniser = huggingface.tokeniser_of(name)
    network = huggingface.network_of(transformers.AutoModel, name, "embed sentences")
    most = huggingface.most_tokens(tokeniser, network)
    ids = tokeniser(list(texts), truncation=True, max_length=most)["input_ids"]
    vectors = np.zeros((len(texts), network.config.hidden_size), np.float32)
    for batch in huggingface.batches(ids, None):
        if ids[batch[0]]:
            tokens = huggingface.tensor([ids[n] for n in batch])
            states = huggingface.forward(name, network, input_ids=tokens).last_hidden_state
            vectors[batch] = states.mean(dim=1).cpu().numpy()
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)
    return vectors / lengths, sum(len(own) >= most for own in ids)
