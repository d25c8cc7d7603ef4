"""The paper's six experiments on one corpus, as a Prefect flow with a subflow for each.

    python flows/experiments.py snli
    python flows/experiments.py data/ --vectors glove.840B.300d.txt --size paper --seed 0 --seed 1

Copy it and edit it. The experiments share their models, so each is trained once, and a run that
was killed goes on from where it stopped.
"""

import argparse

from corpus_stats.flows import flow, prefect_api
from corpus_stats.flows.experiments import experiment

ALL = ("diagnose", "fine-tune", "retrain", "zero-shot", "type-violation", "biased-exposure")


@flow(name="paper-experiments", log_prints=True)
def paper_experiments(names: list[str], flags: dict) -> None:
    for name in names:
        finished = experiment(name, flags)
        print(f"{name}\n\n{finished.markdown()}\nReport: {finished.report}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="The paper's experiments.")
    parser.add_argument("corpus", nargs="+", help="files or a folder, with train and test splits")
    parser.add_argument("--only", action="append", choices=ALL, help="run this one; repeatable")
    parser.add_argument("--vectors", help="a GloVe text file or a spaCy pipeline")
    parser.add_argument("--size", choices=("cpu", "paper"))
    parser.add_argument("--recipe", choices=("paper", "adam"))
    parser.add_argument("--epochs", type=int)
    parser.add_argument("--seed", action="append", type=int, help="repeatable")
    given = vars(parser.parse_args())
    with prefect_api():
        paper_experiments(given.pop("only") or list(ALL), given)
