"""A full run on four-option items, against one on five and a half times as many pairs.

    python benchmarks/items.py [ITEMS] [--pairs CORPUS.jsonl]

The default is 100,000 items, against 550,000 pairs of SNLI's shape or the corpus that is given.
The words are random, and the lengths are those of ARC. docs/speed.md has the current figures.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from run import audit
from shapes import corpus, texts

_OPTIONS, _QUESTION_WORDS, _OPTION_WORDS, _PAIRS_AN_ITEM = 4, 22, 5, 5.5


def items(n):
    random = np.random.default_rng(0)
    return pl.DataFrame(
        {
            "question": texts(random, n, _QUESTION_WORDS),
            "choices": texts(random, n * _OPTIONS, _OPTION_WORDS).reshape((n, _OPTIONS)),
            "answer": pl.Series(list("ABCD"))[random.integers(_OPTIONS, size=n)],
        }
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("items", type=int, nargs="?", default=100_000)
    parser.add_argument("--pairs", type=Path)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        items(given.items).write_ndjson(folder / "items.jsonl")
        if not (pairs := given.pairs):
            n, pairs = int(given.items * _PAIRS_AN_ITEM), folder / "pairs.jsonl"
            corpus(n, premise_words=14, rows_a_premise=3).drop("split").write_ndjson(pairs)
        ours, theirs = (audit(path, folder / path.stem) for path in (folder / "items.jsonl", pairs))
    ratio = ours.seconds / theirs.seconds
    print(f"| {given.items:,} items | {ours} | pairs: {theirs} | {ratio:.2f} times as long |")


if __name__ == "__main__":
    main()
