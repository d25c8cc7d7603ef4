"""The search for repeated and garbled items, and only what it needs: read, group and inspect."""

import json
import sys
from collections import Counter
from pathlib import Path

from corpus_stats.analyses.defects import stage as defects
from corpus_stats.settings.base import checked
from corpus_stats.settings.corpus import CorpusSettings
from corpus_stats.stages import examples, labels, parts, read
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.workspace import tables
from corpus_stats.workspace.runner import Runner

settings = checked(CorpusSettings, {"name": "c", "sources": sys.argv[1]})
audit = AuditBuilder.new(settings, Runner(Path(sys.argv[2])))
for stage in (read, labels, examples, parts, defects):
    stage.add(audit)
found = tables.read(audit.tables.files("defects", audit.splits[0].name)).collect()
print(json.dumps(Counter(found["kind"])))
