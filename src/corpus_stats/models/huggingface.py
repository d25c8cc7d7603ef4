"""Opening Hugging Face models by name or folder, and feeding them tokens."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import hf_hub_download

from corpus_stats.errors import CorpusStatsError, listing
from corpus_stats.models.device import device
from corpus_stats.workspace.cache import content_key
from corpus_stats.workspace.files import sha256

#: For a model that states no limit of its own.
_MOST_TOKENS = 512
_BATCH_TOKENS = 2048
_LFS_POINTER = b"version https://git-lfs"


def pretrained(loader: Any, name: str, **options: Any) -> Any:
    """`loader.from_pretrained`, with a clear error. A repository's own code is never run."""
    folder = Path(name).expanduser()
    if folder.exists() and not (folder / "config.json").is_file():
        raise CorpusStatsError(
            f"{name} is not a model: it has neither model.json nor Hugging Face's config.json."
        )
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call,unused-ignore]
    try:
        source = str(folder) if folder.exists() else name
        return loader.from_pretrained(source, trust_remote_code=False, **options)
    except Exception as error:  # Each reader of weights and vocabularies has errors of its own.
        reason = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        if pointers := [path.name for path in sorted(folder.glob("*")) if _is_pointer(path)]:
            reason = f"Git LFS has not fetched {listing(pointers, 3)}. Run `git lfs pull` there"
        elif folder.exists():
            reason += ". If a file is incomplete, copy or download it again"
        raise CorpusStatsError(
            f"Cannot load {name!r} as a model's folder or a Hugging Face name. {reason}."
        ) from None


def _is_pointer(path: Path) -> bool:
    small = path.is_file() and path.stat().st_size < 1024
    return small and path.read_bytes().startswith(_LFS_POINTER)


def revision(name: str) -> str:
    """What identifies a model's content: its folder's files, or its commit on the hub."""
    pretrained(transformers.AutoConfig, name)
    folder = Path(name).expanduser()
    if folder.is_dir():
        return content_key({path.name: sha256(path) for path in folder.iterdir() if path.is_file()})
    # The hub's cache keeps a commit's files in a folder of that commit's name.
    config = hf_hub_download(name, "config.json", local_files_only=True)
    return content_key(name, Path(config).parent.name)


def tokeniser_of(name: str) -> Any:
    tokeniser = pretrained(transformers.AutoTokenizer, name)
    # Without its files, the library makes one up that knows its special tokens and a space.
    special = {*tokeniser.all_special_ids, *tokeniser.added_tokens_decoder}
    if len(tokeniser) - len(special) < 3:
        raise CorpusStatsError(
            f"{name} has no tokenizer files, so every word would be unknown to it. Save the "
            "tokenizer beside the weights, with tokenizer.save_pretrained(folder)."
        )
    return tokeniser


def network_of(loader: Any, name: str, trained_to: str) -> Any:
    network, loaded = pretrained(loader, name, output_loading_info=True, dtype=torch.float32)
    if loaded["missing_keys"]:
        raise CorpusStatsError(
            f"{name} has no weights for {listing(sorted(loaded['missing_keys']), 2)}, so its "
            f"answers would be random. Choose a model that was trained to {trained_to}."
        )
    return network.to(device()).eval()


def most_tokens(tokeniser: Any, network: Any) -> int:
    # A model that also sees images, or has two halves, states it for the part that reads text.
    whole = network.config
    configs = (whole, getattr(whole, "encoder", None), whole.get_text_config())
    positions = next(filter(None, (getattr(c, "max_position_embeddings", 0) for c in configs)), 0)
    table = getattr(getattr(network.base_model, "embeddings", None), "position_embeddings", None)
    if (padding := getattr(table, "padding_idx", None)) is not None:
        positions -= padding + 1  # RoBERTa and its kin count positions from after the padding.
    stated = [n for n in (tokeniser.model_max_length, positions) if 0 < n < 1_000_000]
    return int(min(stated, default=_MOST_TOKENS))


def batches(ids: Sequence[Sequence[int]], end: int | None) -> Iterator[list[int]]:
    """Positions of inputs that have one length, and so need no padding.

    Models differ in how they must be padded, and some cannot be. BART also wants the same number
    of `end` tokens in each input.
    """
    alike = defaultdict(list)
    for position, tokens in enumerate(ids):
        alike[len(tokens), tokens.count(end)].append(position)
    for (length, _), positions in alike.items():
        size = max(_BATCH_TOKENS // max(length, 1), 1)
        for start in range(0, len(positions), size):
            yield positions[start : start + size]


def tensor(rows: Sequence[Sequence[int]]) -> torch.Tensor:
    return torch.tensor(rows, dtype=torch.long, device=device())


def forward(name: str, network: Any, **inputs: Any) -> Any:
    try:
        with torch.inference_mode():
            return network(**inputs)
    except (IndexError, RuntimeError, ValueError) as error:
        reason = str(error).strip().partition("\n")[0].rstrip(".")
        raise CorpusStatsError(
            f"{name} failed on an input: {reason}. Check that its tokenizer and config belong to "
            "its weights."
        ) from None
