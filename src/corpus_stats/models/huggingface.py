"""Any Hugging Face sequence classifier, by name or folder."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import polars as pl
import torch
import transformers
from huggingface_hub import hf_hub_download

from corpus_stats.corpora.labels import stored_names
from corpus_stats.errors import CorpusStatsError, listing
from corpus_stats.messages import log, progress
from corpus_stats.models.device import device
from corpus_stats.models.outputs import classified
from corpus_stats.workspace.cache import content_key
from corpus_stats.workspace.files import sha256

_BATCH = 32
#: For a tokeniser that states no limit of its own.
_MOST_TOKENS = 512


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
    except (OSError, ValueError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise CorpusStatsError(
            f"Cannot load {name!r} as a model's folder or a Hugging Face name. {reason}"
        ) from None


def revision(name: str) -> str:
    """What identifies a model's content: its folder's files, or its commit on the hub."""
    pretrained(transformers.AutoConfig, name)
    folder = Path(name).expanduser()
    if folder.is_dir():
        return content_key({path.name: sha256(path) for path in folder.iterdir() if path.is_file()})
    # The hub's cache keeps a commit's files in a folder of that commit's name.
    config = hf_hub_download(name, "config.json", local_files_only=True)
    return content_key(name, Path(config).parent.name)


class Classifier:
    def __init__(self, name: str, label_names: Sequence[str] | None = None) -> None:
        """`label_names` names the outputs in order, in place of the config's id2label."""
        self.name = name
        self.labels = _labels(name, pretrained(transformers.AutoConfig, name), label_names)
        self.tokeniser = pretrained(transformers.AutoTokenizer, name)
        network, loaded = pretrained(
            transformers.AutoModelForSequenceClassification,
            name,
            output_loading_info=True,
            dtype=torch.float32,
        )
        if loaded["missing_keys"]:
            raise CorpusStatsError(
                f"{name} has no weights for {listing(sorted(loaded['missing_keys']), 2)}, so its "
                "answers would be random. Choose a model that was trained to classify pairs."
            )
        self.network = network.to(device()).eval()
        stated = self.tokeniser.model_max_length
        positions = getattr(network.config, "max_position_embeddings", 0)
        if not 0 < stated < 1_000_000:
            stated = _MOST_TOKENS
        self.most_tokens = min(stated, positions) if positions > 0 else stated

    def predict(self, pairs: pl.DataFrame) -> pl.DataFrame:
        return classified(self.probabilities(pairs), self.labels)

    def probabilities(self, pairs: pl.DataFrame) -> npt.NDArray[np.float64]:
        """A row for each pair, and a column for each of `labels`."""
        found, cut = np.empty((len(pairs), len(self.labels))), 0
        length = pl.col("premise").str.len_chars() + pl.col("hypothesis").str.len_chars()
        ordered = pairs.select("premise", "hypothesis").with_row_index().sort(length, "index")
        with progress(f"Predicting with {self.name}", len(pairs)) as advance:
            for batch in ordered.iter_slices(_BATCH):
                inputs = self.tokeniser(
                    batch["premise"].to_list(),
                    batch["hypothesis"].to_list(),
                    padding=True,
                    truncation=True,
                    max_length=self.most_tokens,
                    return_attention_mask=True,
                    return_tensors="pt",
                )
                cut += int((inputs["attention_mask"].sum(dim=1) >= self.most_tokens).sum())
                with torch.inference_mode():
                    logits = self.network(**inputs.to(device())).logits
                found[batch["index"].to_numpy()] = logits.double().softmax(dim=1).cpu().numpy()
                advance(len(batch))
        if cut:
            log.warning(
                "%s reads %d tokens at most. Pairs cut there: %d.", self.name, self.most_tokens, cut
            )
        return found


def _labels(name: str, config: Any, given: Sequence[str] | None) -> list[str]:
    stated = [str(config.id2label[i]) for i in range(config.num_labels)]
    if len(stated) < 2:
        raise CorpusStatsError(f"{name} gives one score, not labels. Choose an NLI classifier.")
    if not given and all(re.fullmatch(r"(LABEL_)?\d+", label) for label in stated):
        raise CorpusStatsError(
            f"The config of {name} does not name its labels. Set id2label in its config.json, or "
            "give `predict` their order, as in --label-names entailment,neutral,contradiction."
        )
    labels = stored_names(given or stated)
    if not len(set(labels)) == len(labels) == len(stated):
        raise CorpusStatsError(
            f"{name} has {len(stated)} outputs, which {listing(labels)} do not name one each."
        )
    return labels
