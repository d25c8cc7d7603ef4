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
from corpus_stats.models import huggingface as hf
from corpus_stats.models.classifier import Classifier
from corpus_stats.models.device import device
from corpus_stats.models.interface import CUT
from corpus_stats.models.kinds import Training

# Both are multilingual, since the task compares translations across languages.
CLASSIFIER = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_MOST_TOKENS = 512
#: A curve of one variable needs no more pairs than this.
_MOST_PAIRS = 10_000


class Encoder:
    """Sentence vectors: the mean of the token vectors, or with `first_token` the first one."""

    def __init__(self, name: str, first_token: bool) -> None:
        self.name, self.first_token = name, first_token
        self.tokeniser = hf.tokeniser_of(name)
        self.network = hf.pretrained(transformers.AutoModel, name, dtype=torch.float32)
        self.network.to(device()).eval()
        self.most_tokens = min(hf.most_tokens(self.tokeniser, self.network), _MOST_TOKENS)

    def cosines(self, pairs: pl.DataFrame) -> tuple[npt.NDArray[np.float64], list[bool]]:
        """Each pair's cosine, and whether one of its texts was cut."""
        sides = pairs.select("premise", "hypothesis").rows()
        texts = sorted({text for pair in sides for text in pair})
        if not texts:
            return np.empty(0), []
        whole = self.tokeniser(texts, verbose=False)["input_ids"]
        cut = {text: len(ids) > self.most_tokens for text, ids in zip(texts, whole, strict=True)}
        encoded = self.tokeniser(texts, truncation=True, max_length=self.most_tokens)
        vectors = dict[str, Any]()
        for rows in hf.batches(encoded["input_ids"], self.tokeniser.eos_token_id):
            inputs = {key: hf.tensor([values[i] for i in rows]) for key, values in encoded.items()}
            vectors |= {texts[i]: v for i, v in zip(rows, self._unit_vectors(inputs), strict=True)}
        cosines = np.array([vectors[a] @ vectors[b] for a, b in sides], np.float64)
        return cosines, [cut[a] or cut[b] for a, b in sides]

    def _unit_vectors(self, inputs: Any) -> Any:
        tokens = hf.forward(self.name, self.network, **inputs).last_hidden_state
        pooled = tokens[:, 0] if self.first_token else tokens.mean(dim=1)
        return torch.nn.functional.normalize(pooled, dim=1).cpu().numpy()


@dataclass(frozen=True)
class Neural:
    classifier: Classifier
    encoder: Encoder
    #: The calibration: a line through these points, level beyond its ends.
    cosines: list[float]
    scores: list[float]

    def predict(self, pairs: pl.DataFrame) -> pl.DataFrame:
        cosines, cut = self.encoder.cosines(pairs)
        return self.classifier.predict(pairs).with_columns(
            pl.col(CUT) | pl.Series(cut, dtype=pl.Boolean),
            predicted_score=pl.Series(np.interp(cosines, self.cosines, self.scores)),
        )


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
    with progress(f"Encoding with {encoder}", 1):
        cosines, cut = Encoder(encoder, first_token).cosines(scored)
    whole = ~np.array(cut)
    if scored.filter(whole)["score"].n_unique() < 2:
        raise CorpusStatsError(f"These texts are too long for {encoder}. Choose another encoder.")
    if any(cut):
        log.info("Pairs too long for %s, which the calibration leaves out: %d.", encoder, sum(cut))
    curve = IsotonicRegression().fit(cosines[whole], scored["score"].filter(whole))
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
