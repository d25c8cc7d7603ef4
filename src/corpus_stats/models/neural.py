"""The neural method: an NLI classifier, and a sentence encoder's cosine calibrated to 0 to 5."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import polars as pl
import torch
import transformers
from sklearn.isotonic import IsotonicRegression
from transformers.utils.hub import cached_file

from corpus_stats.corpora.protocol import HIGHEST_SCORE, entailment_scores, semantic_scores
from corpus_stats.errors import CorpusStatsError
from corpus_stats.messages import log, progress
from corpus_stats.models.device import device
from corpus_stats.models.huggingface import Classifier, pretrained
from corpus_stats.models.kinds import Training

# Both are multilingual, since the task compares translations across languages.
CLASSIFIER = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_BATCH = 64
_MOST_TOKENS = 512
#: A curve of one variable needs no more pairs than this.
_MOST_PAIRS = 10_000


class Encoder:
    """Sentence vectors: the mean of the token vectors, or with `first_token` the first one."""

    def __init__(self, name: str, first_token: bool) -> None:
        self.name, self.first_token = name, first_token
        self.tokeniser = pretrained(transformers.AutoTokenizer, name)
        self.network = pretrained(transformers.AutoModel, name, dtype=torch.float32)
        self.network.to(device()).eval()
        positions = getattr(self.network.config, "max_position_embeddings", _MOST_TOKENS)
        self.most_tokens = min(self.tokeniser.model_max_length, positions, _MOST_TOKENS)

    def cosines(self, pairs: pl.DataFrame) -> npt.NDArray[np.float64]:
        texts = sorted({*pairs["premise"], *pairs["hypothesis"]}, key=lambda t: (len(t), t))
        vectors, cut = dict[str, Any](), 0
        with progress(f"Encoding with {self.name}", len(texts)) as advance:
            for start in range(0, len(texts), _BATCH):
                batch = texts[start : start + _BATCH]
                inputs = self.tokeniser(
                    batch,
                    padding=True,
                    truncation=True,
                    max_length=self.most_tokens,
                    return_tensors="pt",
                ).to(device())
                cut += int((inputs["attention_mask"].sum(dim=1) >= self.most_tokens).sum())
                vectors |= dict(zip(batch, self._unit_vectors(inputs), strict=True))
                advance(len(batch))
        if cut:
            limit = self.most_tokens
            log.warning("%s reads %d tokens at most. Texts cut there: %d.", self.name, limit, cut)
        sides = pairs.select("premise", "hypothesis").iter_rows()
        return np.array([vectors[a] @ vectors[b] for a, b in sides], np.float64)

    def _unit_vectors(self, inputs: Any) -> Any:
        with torch.inference_mode():
            tokens = self.network(**inputs).last_hidden_state
        # The sum points the same way as the mean.
        summed = (tokens * inputs["attention_mask"].unsqueeze(-1)).sum(dim=1)
        pooled = tokens[:, 0] if self.first_token else summed
        return torch.nn.functional.normalize(pooled, dim=1).cpu().numpy()


@dataclass(frozen=True)
class Neural:
    classifier: Classifier
    encoder: Encoder
    #: The calibration: a line through these points, level beyond its ends.
    cosines: list[float]
    scores: list[float]

    def predict(self, pairs: pl.DataFrame) -> pl.DataFrame:
        scores = np.interp(self.encoder.cosines(pairs), self.cosines, self.scores)
        return self.classifier.predict(pairs).with_columns(pl.Series("predicted_score", scores))


def train(
    pairs: pl.DataFrame, dev: pl.DataFrame, training: Training, folder: Path
) -> dict[str, Any]:
    """Fit the calibration. The two networks stay as they are, and are saved by name."""
    scored = pairs.drop_nulls("score")
    semantic_scores(scored["score"])
    if scored["score"].n_unique() < 2:
        raise CorpusStatsError(
            f"The neural model is calibrated on pairs with scores from 0 to {HIGHEST_SCORE}, and "
            "these have none that differ. For labels alone, give `predict` a classifier's name."
        )
    classifier = _lasting_name(training.classifier or CLASSIFIER)
    encoder = _lasting_name(training.encoder or ENCODER)
    # Loaded now, so that an unfit classifier fails here and not at the first prediction.
    entailment_scores(pl.Series(Classifier(classifier).labels))
    first_token = _pools_first_token(encoder)
    if scored.height > _MOST_PAIRS:
        scored = scored.sample(_MOST_PAIRS, seed=training.seed)
    curve = IsotonicRegression().fit(Encoder(encoder, first_token).cosines(scored), scored["score"])
    return {
        "classifier": classifier,
        "encoder": encoder,
        "first_token": first_token,
        "cosines": curve.X_thresholds_.tolist(),
        "scores": curve.y_thresholds_.tolist(),
    }


def load(folder: Path, settings: dict[str, Any]) -> Neural:
    encoder = Encoder(settings["encoder"], settings["first_token"])
    classifier = Classifier(settings["classifier"])
    return Neural(classifier, encoder, settings["cosines"], settings["scores"])


def _lasting_name(name: str) -> str:
    """A folder's full path, so that the saved model works from any other folder."""
    folder = Path(name).expanduser()
    return str(folder.resolve()) if folder.exists() else name


def _pools_first_token(name: str) -> bool:
    """Whether the encoder's sentence-transformers settings, if it has any, say so."""
    try:
        path = cached_file(name, "1_Pooling/config.json")
        pooling = json.loads(Path(path).read_bytes()) if path else {}
    except (OSError, ValueError):
        return False
    return bool(pooling.get("pooling_mode_cls_token")) or pooling.get("pooling_mode") == "cls"
