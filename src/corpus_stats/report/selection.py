from corpus_stats.stages.findings.selection import *  # noqa: F403
