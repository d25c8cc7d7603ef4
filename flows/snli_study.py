"""The paper's SNLI study as a Prefect flow: ingest, cues, report, and then each model.

    python flows/snli_study.py                      downloads SNLI
    python flows/snli_study.py snli_1.0.zip --predictions infersent=test_labels.txt \\
        --label-names contradiction,neutral,entailment

Copy it and edit it. Inside a flow, `audit` and `join` run each stage and shard as a task.
"""

import argparse

import corpus_stats
from corpus_stats.flows import flow, prefect_api


@flow(name="snli-study", log_prints=True)
def snli_study(
    source: str = "snli",
    predictions: dict[str, str] | None = None,
    label_names: str | None = None,
) -> None:
    result = corpus_stats.audit(source, name="snli")
    for model, file in (predictions or {}).items():
        result.join(file, model, label_names=label_names)
    print(result)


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
