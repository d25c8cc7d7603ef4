"""Peak memory and time of a full run on corpora of awkward shapes, each at two sizes.

    python benchmarks/shapes.py [NAME...]

The words are random, with Zipf's frequencies.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from timing import audit

_VOCABULARY = 30_000


def texts(random, n, length, distinct=False):
    if distinct:
        numbers = random.integers(2**40, size=n * length)
    else:
        frequencies = 1 / np.arange(1, _VOCABULARY + 1)
        numbers = random.choice(_VOCABULARY, n * length, p=frequencies / frequencies.sum())
    words = "w" + pl.Series(numbers).cast(pl.String)
    return words.reshape((n, length)).arr.join(" ")


def corpus(n, labels=3, splits=1, premise_words=12, rows_a_premise=1, distinct=False):
    random, rows = np.random.default_rng(0), np.arange(n)
    premises = texts(random, -(-n // rows_a_premise), premise_words, distinct)
    return pl.DataFrame(
        {
            "premise": premises[rows // rows_a_premise],
            "hypothesis": texts(random, n, 8, distinct),
            "label": "label" + pl.Series(random.integers(labels, size=n)).cast(pl.String),
            "split": "part" + pl.Series(rows * splits // n).cast(pl.String),
        }
    )


#: Each shape's rows, and how else it differs from short pairs with three labels.
SHAPES = {
    "50 labels": (20_000, {"labels": 50}),
    "338 labels": (20_000, {"labels": 338}),
    "1,000 labels": (20_000, {"labels": 1000}),
    "5,000-word premises": (8_000, {"premise_words": 5000, "rows_a_premise": 20}),
    "200 splits": (100_000, {"splits": 200}),
    "5 million distinct words": (250_000, {"distinct": True}),
}


def main():
    print("| Corpus | Rows | A tenth of the rows | All of them | Time |\n|---|---|---|---|---|")
    for name in sys.argv[1:] or SHAPES:
        n, shape = SHAPES[name]
        runs = []
        for rows in (n // 10, n):
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder) / "corpus.jsonl"
                corpus(rows, **shape).write_ndjson(path)
                runs.append(audit(path, Path(folder) / "workspace"))
        ratio = runs[1].seconds / runs[0].seconds
        print(f"| {name} | {n:,} | {runs[0]} | {runs[1]} | {ratio:.1f} times |", flush=True)


if __name__ == "__main__":
    main()
