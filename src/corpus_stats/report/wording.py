from corpus_stats.stages.findings.wording import *  # noqa: F403
