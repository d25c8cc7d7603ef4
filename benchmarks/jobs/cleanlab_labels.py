"""A baseline for doubtful labels: cleanlab, over an encoder's embeddings of both texts.

Run it with the Python of an environment that has cleanlab and transformers.
"""

import sys

import numpy as np
import pandas as pd
import torch
from cleanlab.rank import get_label_quality_scores
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from transformers import AutoModel, AutoTokenizer

frame = pd.read_json(sys.argv[1], lines=True).query("gold_label != '-'")
tokenizer, model = (kind.from_pretrained(sys.argv[2]) for kind in (AutoTokenizer, AutoModel))


@torch.inference_mode()
def embedded(texts):
    """As sentence-transformers does: in batches of 32, by length."""
    distinct, found = sorted(set(texts), key=len), []
    for start in range(0, len(distinct), 32):
        batch = tokenizer(distinct[start : start + 32], padding=True, return_tensors="pt")
        summed = (model(**batch).last_hidden_state * batch["attention_mask"][..., None]).sum(1)
        found += torch.nn.functional.normalize(summed).tolist()
    vectors = dict(zip(distinct, found, strict=True))
    return np.array([vectors[text] for text in texts])


u, v = embedded(frame["sentence1"]), embedded(frame["sentence2"])
labels, features = pd.factorize(frame["gold_label"])[0], np.hstack([u, v, abs(u - v), u * v])
p = cross_val_predict(LogisticRegression(max_iter=1000), features, labels, method="predict_proba")
print(np.argsort(get_label_quality_scores(labels, p))[:100])
