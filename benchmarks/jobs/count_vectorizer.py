"""A baseline for discovery: the same n-grams, counted by scikit-learn.

It gets the same quick way to Treebank tokens as corpus-stats, so that counting is what is compared.
"""

import json
import re
import sys
from functools import cache
from pathlib import Path

import numpy as np
from nltk.tokenize import TreebankWordTokenizer
from sklearn.feature_extraction.text import CountVectorizer

treebank = TreebankWordTokenizer().tokenize


def words(token):
    """As docs/definitions.md has them: a final full stop goes, and a mark parts two words."""
    token = token.lower()
    if found := re.fullmatch(r"(.*[^'])(n't|'s|'m|'d|'ll|'re|'ve|')\.", token):
        return [*words(found[1]), found[2]]
    token = re.sub(r"(?<=\w)\.$", "", token)
    if not re.search(r"[^\W_]", token) or re.fullmatch(r"'(s|m|d|ll|re|ve|t|n|em)", token):
        return [token]
    return re.findall(r"\d+(?:[.,:]\d+)+\w*|(?:[^\W\d_]\.)+[^\W\d_]\b|\w+(?:'\w+)*|\W+", token)


@cache
def inner(chunk):
    return [word for token in treebank(f"x {chunk} x")[1:-1] for word in words(token)]


@cache
def last(chunk):
    return [word for token in treebank(f"x {chunk}")[1:] for word in words(token)]


def tokenize(text):
    *chunks, final = text.split()
    return [token for chunk in chunks for token in inner(chunk)] + last(final)


with Path(sys.argv[1]).open(encoding="utf-8") as lines:
    records = [record for record in map(json.loads, lines) if record["gold_label"] != "-"]
vectorizer = CountVectorizer(
    tokenizer=tokenize, token_pattern=None, lowercase=False, ngram_range=(1, 2), binary=True
)
both = vectorizer.fit_transform(r[side] for side in ("sentence1", "sentence2") for r in records)
premise, hypothesis = both[: len(records)], both[len(records) :]
sides = {
    "premise": premise,
    "hypothesis": hypothesis,
    "hypothesis_new": hypothesis - hypothesis.multiply(premise),
}
labels, positions = np.unique([record["gold_label"] for record in records], return_inverse=True)
totals = {}
for side, matrix in sides.items():
    counts = matrix.T @ np.eye(len(labels), dtype=np.int64)[positions]
    for label, column in zip(labels, counts.T, strict=True):
        totals[f"{side} {label}"] = [
            int((column > 0).sum()),
            int(column.sum()),
            int(column @ column),
        ]
print(json.dumps(totals))
