"""A nightly audit that fails when a corpus gives too much away.

    python flows/nightly_audit.py data/          runs once
    python flows/nightly_audit.py data/ --serve  runs at 02:00 UTC, on the server at PREFECT_API_URL

Copy it, and add your own steps: fetch the data first, or send the findings on afterwards.
`corpus-stats schedule` does the plain job with no code.
"""

import argparse

import corpus_stats
from corpus_stats.flows import flow, prefect_api


@flow(name="nightly-audit", log_prints=True)
def nightly_audit(source: str, max_hypothesis_only_gain: float = 0.1) -> None:
    gate = {"max_hypothesis_only_gain": max_hypothesis_only_gain}
    result = corpus_stats.audit(source, gate=gate)
    print(result)
    if result.crossed:
        raise corpus_stats.CorpusStatsError(" ".join(result.crossed))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Audit a corpus, once or every night.")
    parser.add_argument("source", help="a file, a folder or an archive")
    parser.add_argument("--serve", action="store_true", help="keep running, on a schedule")
    given = parser.parse_args()
    if given.serve:
        nightly_audit.serve(cron="0 2 * * *", parameters={"source": given.source}, global_limit=1)
    else:
        with prefect_api():
            nightly_audit(given.source)
