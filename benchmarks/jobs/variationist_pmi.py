"""A baseline for discovery: Variationist's PMI of each side's unigrams and bigrams with the label.

Run it with the Python of an environment that has Variationist. It splits at white space, counts
every occurrence and has no hypothesis_new side, so it does less, and its counts are not compared.
"""

import contextlib
import sys

import pandas as pd
from variationist import Inspector, InspectorArgs

frame = pd.read_json(sys.argv[1], lines=True).query("gold_label != '-'")
with contextlib.redirect_stdout(sys.stderr):
    for side in ("sentence1", "sentence2"):
        for n in (1, 2):
            settings = InspectorArgs(
                text_names=[side],
                var_names=["gold_label"],
                metrics=["pmi"],
                n_tokens=n,
                lowercase=True,
            )
            Inspector(frame[[side, "gold_label"]].reset_index(drop=True), settings).inspect()
