import pytest

from corpus_stats.errors import CorpusStatsError
from corpus_stats.pipeline.model_pairs import read_corpus
from corpus_stats.settings.reading import Reading


def test_a_stored_corpus_takes_label_names_and_no_other_reading_flag(
    measured, corpus_file, tmp_path
):
    measured(
        corpus_file([("A.", "B.", 2), ("C.", "D.", 0), ("E.", "F.", -1), ("G.", "H.", 1)]),
        quick=True,
    )
    workspace = tmp_path / ".corpus-stats"
    named = read_corpus(["c"], workspace, Reading(label_names="e,n,c"))
    assert named["label"].to_list() == ["contradiction", "entailment", None, "neutral"]
    with pytest.raises(CorpusStatsError, match="Drop label_column="):
        read_corpus(["c"], workspace, Reading(label_column="x"))
