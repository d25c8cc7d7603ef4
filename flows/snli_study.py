"""The paper's SNLI study as a Prefect flow of four steps: ingest, measure, report and join.

    python flows/snli_study.py                      downloads SNLI
    python flows/snli_study.py snli_1.0.zip --predictions infersent=test_labels.txt \\
        --label-names contradiction,neutral,entailment

Copy it and edit it. Each step is a subflow, with a task for each stage and shard.
"""

import argparse

import corpus_stats
from corpus_stats.flows import flow, ingest, join, measure, prefect_api, report


@flow(name="snli-study", log_prints=True)
def snli_study(
    source: str = "snli",
    predictions: dict[str, str] | None = None,
    label_names: str | None = None,
) -> None:
    snli = ingest(source, name="snli")
    measure(snli)
    report(snli)
    for model, file in (predictions or {}).items():
        join(snli, file, model, label_names=label_names)
    print(corpus_stats.open("snli"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="The paper's SNLI study.")
    parser.add_argument("source", nargs="?", default="snli", help="a local copy of SNLI")
    parser.add_argument("--predictions", action="append", default=[], metavar="MODEL=FILE")
    parser.add_argument("--label-names", metavar="A,B,C", help="the predictions' 0, 1 and 2")
    given = parser.parse_args()
    if not all("=" in item for item in given.predictions):
        parser.error("--predictions takes MODEL=FILE")
    files = dict(item.split("=", 1) for item in given.predictions)
    with prefect_api():
        snli_study(given.source, files, given.label_names)
