"""Any Hugging Face sequence classifier."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
import transformers

from corpus_stats.corpora.labels import stored_names
from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.models import huggingface as hf
from corpus_stats.models.interface import CUT
from corpus_stats.models.outputs import classified
from corpus_stats.models.windows import Probabilities, pairs_in_windows, pooled


class Classifier:
    def __init__(
        self, name: str, label_names: Sequence[str] | None = None, windows: bool = False
    ) -> None:
        """`label_names` names the outputs in order, in place of the config's id2label."""
        self.name, self.windows = name, windows
        self.labels = _labels(name, hf.pretrained(transformers.AutoConfig, name), label_names)
        self.tokeniser = hf.tokeniser_of(name)
        loader = transformers.AutoModelForSequenceClassification
        self.network = hf.network_of(loader, name, "classify pairs")
        self.most_tokens = hf.most_tokens(self.tokeniser, self.network)
        if getattr(self.network.config, "pad_token_id", None) is None:
            # GPT-2 and its kin refuse a batch without one. Nothing is padded, so none need match.
            self.network.config.pad_token_id = -1

    def predict(self, pairs: pl.DataFrame) -> pl.DataFrame:
        premises: list[str] = []
        hypotheses: list[str] = []
        counts, cut = [], []
        for premise, hypothesis in pairs.select("premise", "hypothesis").iter_rows():
            whole = self.tokeniser([_input(premise, hypothesis)], verbose=False)["input_ids"][0]
            excess = len(whole) - self.most_tokens
            pieces = []
            if excess > 0 and self.windows:
                pieces = pairs_in_windows(premise, hypothesis, excess, self.tokeniser)
            cut.append(excess > 0 and not pieces)
            read = pieces or [(premise, hypothesis)]
            premises += [own for own, _ in read]
            hypotheses += [own for _, own in read]
            counts.append(len(read))
        found = pooled(self._probabilities(premises, hypotheses), counts, self.labels)
        return classified(found, self.labels).with_columns(pl.Series(CUT, cut, pl.Boolean))

    def _probabilities(self, premises: list[str], hypotheses: list[str]) -> Probabilities:
        found = np.empty((len(premises), len(self.labels)))
        if not premises:
            return found
        sides = list(map(_input, premises, hypotheses))
        encoded = self.tokeniser(sides, truncation=True, max_length=self.most_tokens)
        for rows in hf.batches(encoded["input_ids"], self.tokeniser.eos_token_id):
            inputs = {key: hf.tensor([values[i] for i in rows]) for key, values in encoded.items()}
            logits = hf.forward(self.name, self.network, **inputs).logits
            found[rows] = logits.double().softmax(dim=1).cpu().numpy()
        return found


def _input(premise: str, hypothesis: str) -> str | tuple[str, str]:
    """A model of single texts was trained without an empty first segment."""
    return (premise, hypothesis) if premise else hypothesis


def _labels(name: str, config: Any, given: Sequence[str] | None) -> list[str]:
    numbers = sorted(config.id2label)
    stated = [str(config.id2label[number]) for number in numbers]
    if len(stated) < 2:
        raise CorpusStatsError(f"{name} gives one score, not labels. Choose an NLI classifier.")
    if config.problem_type in ("regression", "multi_label_classification"):
        raise CorpusStatsError(
            f"{name} was trained for {config.problem_type.replace('_', ' ')}, so its outputs are "
            "separate scores and not a choice of one label. Choose a classifier."
        )
    if not given and all(re.fullmatch(r"(LABEL_)?\d+", label) for label in stated):
        raise CorpusStatsError(
            f"The config of {name} does not name its labels. Set id2label in its config.json, or "
            f"give their order, as in {option('label_names', 'entailment,neutral,contradiction')}."
        )
    if not given and numbers != list(range(len(numbers))):
        names = option("label_names", ",".join(stated))
        raise CorpusStatsError(
            f"The config of {name} numbers its labels {', '.join(map(str, numbers))}, but outputs "
            f"count from 0. If they are in that order, pass {names}."
        )
    labels = stored_names(given or stated)
    if not len(set(labels)) == len(labels) == len(stated):
        raise CorpusStatsError(
            f"{name} has {len(stated)} outputs, which {listing(labels)} do not name one each."
        )
    return labels
