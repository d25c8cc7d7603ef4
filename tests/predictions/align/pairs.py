"""A small split of pairs, one model's answers to it, and ways to write them down."""

import json
import random

import polars as pl
from scipy.special import softmax

E, N, C, X = "entailment", "neutral", "contradiction", "non-entailment"
GOLD = [E, None, C, N, C]
SAID = [E, C, C, N]
EXPECTED = list(zip([0, 2, 3, 4], SAID, strict=True))
LOGITS = [[2.0, 0.5, -1.0], [-2.0, 0.1, 3.0], [0.0, 0.5, 1.5], [1.0, 4.0, 1.0]]
MANY = random.Random(0).choices([E, N, C], k=600)
SHARES = softmax(LOGITS, axis=1)


def split(labels=GOLD, **columns):
    count = range(len(labels))
    usual = {
        "pair": count,
        "pair_id": [f"p{n}" for n in count],
        "premise": [f"Premise {n}." for n in count],
        "hypothesis": [f"Hypothesis {n}." for n in count],
        "label": labels,
        "score": [None] * len(labels),
    }
    kinds = {"pair": pl.Int64, "pair_id": pl.String, "label": pl.String, "score": pl.Float64}
    return pl.DataFrame(usual | columns).cast(kinds)


def lines(values):
    return "".join(f"{value}\n" for value in values)


def said(aligned):
    return aligned.frame.select("pair", "predicted").rows()


def grid(rows, separator=","):
    return lines(separator.join(map(str, row)) for row in rows)


LABEL_FILES = {
    "a label a line": lines(SAID),
    "other spellings": "ENTAILMENT\r\ncontradictory\r\n c\r\nNeutral",
    "integers": "0\n2\n2\n1\n",
    "numpy.savetxt": lines(f"{n:.18e}" for n in (0, 2, 2, 1)),
    "an array": "[0, 2, 2, 1]",
    "an array of names": json.dumps(SAID, indent=1),
    "a header": lines(["prediction", *SAID]),
    "pandas": grid([("", 0), *enumerate(SAID)]),
    "a GLUE submission": grid([("index", "prediction"), *enumerate(SAID)], "\t"),
    "a pipeline's output": json.dumps(
        [{"label": f"LABEL_{n}", "score": 0.9} for n in (0, 2, 2, 1)]
    ),
    "beside gold": grid([("label", "pred"), *zip([E, C, N, C], SAID, strict=True)]),
    "by id": grid([("pairID", "label"), *((f"p{n}", label) for n, label in EXPECTED[::-1])]),
    "by id without a header": grid((f"p{n}", label) for n, label in EXPECTED[::-1]),
    "an object of ids": json.dumps({f"p{n}": label for n, label in EXPECTED[::-1]}),
    "by pair": grid([("pair", "predicted"), *EXPECTED[::-1]]),
    "by texts": grid(
        [("sentence1", "sentence2", "pred")]
        + [(f"premise {n} .", f"hypothesis {n} .", label) for n, label in EXPECTED[::-1]]
    ),
}
