"""The commands that repeat the paper's experiments."""

import os
from typing import Any

from corpus_stats import api
from corpus_stats.cli.printing import show_report
from corpus_stats.cli.usage import PAGE, PROMPT, READING, VECTORS, WORKSPACE, usage

_VOCABULARY = """
    --vocabulary CORPUS  Draw nouns and adjectives from this corpus's training split, and hold out
                         only words that it lacks. A file, a folder, or a name in the workspace.
    --parser NAME        The spaCy pipeline for --vocabulary. Default: en_core_web_sm"""
_NETWORK = f"""{VECTORS}
    --size cpu|paper  LSTM units in each direction: 128 (cpu) or 2,048 (paper). Default: cpu
    --epochs N        The most epochs to train for. Default: 20"""


@usage(f"""
    SUITE          comparisons, zero-shot, type-violation or biased-exposure.
    --output FILE  Its suffix sets the format. Default: SUITE.jsonl
    --seed N       The same seed gives the same pairs. Default: 0
    --forms paper|table-1  With paper, premises take the authors' four forms, and the comparisons
                   suite has long noun phrases. With table-1, every premise compares with 'more'.
                   Default: paper{_VOCABULARY}{WORKSPACE}""")
def generate(suite: str, output: str | None = None, **options: Any) -> None:
    """Write minimal pairs that no bag of words can solve.

    Example: corpus-stats generate comparisons --output comparisons.jsonl
    """
    made = api.generate(suite, output := output or f"{suite}.jsonl", **options)
    print(f"Wrote {len(made.pairs):,} pairs to {output}")
    for split, count in made.pairs.group_by("split", maintain_order=True).len().iter_rows():
        line = f"  {split}: {count:,} pairs"
        if made.coverage:
            line += "; the corpus has {:,} of their {:,} words".format(*made.coverage[split])
        print(line)


@usage(f"""
    KIND             bow, infersent, lexical or neural.
    CORPUS           Files or a folder, or a name in the workspace.
    --output DIR     Where the model is saved.
    --split NAME     The split to learn from. Default: train, or the only one.
    --mix CORPUS...  Add this corpus's train and dev pairs. Repeatable.
    --start DIR      Fine-tune this saved bow or infersent model.{_NETWORK}
    --recipe adam|paper  How to train. paper uses the authors' optimiser, learning-rate schedule,
                         classifier and sentence boundary tokens. Default: adam
    --classifier NAME    The Hugging Face NLI classifier, if KIND is neural.
    --encoder NAME       The Hugging Face sentence encoder, if KIND is neural.
    --language CODE      The language of the texts. Default: en
    --seed N             The random seed. Default: 0{READING}{WORKSPACE}""")
def train(kind: str, corpus: list[str], output: str, **options: Any) -> None:
    """Train a model on a corpus.

    If the training of a bow or infersent model is interrupted, the same command resumes it.

    Example: corpus-stats train infersent train.jsonl dev.jsonl --output my-model
    """
    print(f"Saved the {kind} model in {api.train(kind, corpus, output, **options)}")


@usage(f"""
    NAME  diagnose, fine-tune, retrain, zero-shot, type-violation or biased-exposure.
    --corpus SOURCE...  The corpus to train the paper's models on: a folder, a name in the
                        workspace, or a file (repeat the flag for train, dev and test).
    --model MODEL...    Your own model, as `predict` takes it. Repeatable. In fine-tune and
                        biased-exposure, the saved bow or infersent to start from.{PROMPT}
    --suite SOURCE      Your own minimal pairs, like the paper's Comparisons set, to train and test
                        on. Default: generated ones.
    --predictions [NAME=]FILE...  Predictions for --suite that were made elsewhere. Repeatable;
                        FILE may hold a *.
    --label-names A,B,C  The names of the integer labels 0, 1, 2.
    --split NAME  The suite's or the corpus's split to test on. Default: test{_VOCABULARY}{_NETWORK}
    --recipe paper|adam    How to train, as for `train`. Default: paper; a fine-tuned --model keeps
                           its own
    --forms paper|table-1  The forms of premise, as for `generate`. Default: paper
    --seed N...            A seed for training. Repeat it to see the spread. Default: 0
    --prefect              Run as a Prefect flow.{PAGE}""")
def experiment(name: str, open: bool = False, **options: Any) -> None:
    """Repeat one of the paper's experiments.

    The results are shown beside the paper's own.

    Example: corpus-stats experiment zero-shot --corpus snli
    """
    options.setdefault("prefect", bool(os.environ.get("PREFECT_API_URL")))
    finished = api.experiment(name, **options)
    print(finished.markdown())
    show_report(finished.report, open)
