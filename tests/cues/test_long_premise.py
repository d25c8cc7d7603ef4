import random

import polars as pl

from corpus_stats.cues.catalogue import FOR_LONG_PREMISES
from corpus_stats.cues.spans import evidence_spans

NAMES = [cue.name for cue in FOR_LONG_PREMISES]
PASSAGE = (
    "Rain did not fall that week?! Dr. Okafor built the bridge in 1965-66 for 1,200 pounds. "
    "The mill can't. It has three wheels! " + "Barges carry grain downstream every autumn. " * 15
)
CASES = [
    ("high_coverage", "Barges carry grain downstream slowly.", "barges, carry, grain, downstream"),
    ("high_coverage", "Barges carry grain slowly.", None),
    ("low_coverage", "Barges sink fast.", "sink, fast"),
    ("low_coverage", "Barges sink.", None),
    ("sentence_overlap", "It has four wheels.", "sentence 4, it, has, wheels"),
    ("sentence_overlap", "Rain built three barges.", None),
    ("sentence_negation", "Okafor never built the bridge.", "sentence 2, never"),
    ("sentence_negation", "The mill can.", "sentence 3, n't"),
    ("sentence_negation", "Okafor built the bridge.", None),
    ("sentence_negation", "No rain fell that week.", None),
    ("sentence_negation", "Nobody knows.", None),
    ("new_number", "In 1965, 1200 pounds bought 3 wheels, 4 oars and two nets.", "4, two"),
    ("new_number", "One cost 1,200.00 in '66.", None),
    ("new_name", "Lindqvist met Okafor in Oslo. Then I left.", "lindqvist, oslo"),
    ("new_name", "Several people thank OKAFOR. They can't. Old ones do.", None),
]


def test_each_cue_fires_where_its_definition_says(measured, corpus_file):
    rows = [(PASSAGE, claim, "ab"[i % 2]) for i, (_, claim, _) in enumerate(CASES)]
    sql = measured(corpus_file([*rows, ("", "", "a")]), shard_rows=len(rows))
    hits = {(i, cue): text for i, cue, text in sql("SELECT pair, cue, evidence FROM cue_hits")}
    assert [(*case[:2], hits.get((i, case[0]))) for i, case in enumerate(CASES)] == CASES
    assert "premises are long" in " ".join(sql.outcome.manifest.warnings)


def test_marks_stay_in_the_best_sentence_and_on_the_new_number():
    claims = ["The mill can.", "It has 3 or 34.", "The mill built"]
    hits = {
        "cue": ["sentence_negation", "new_number", "sentence_overlap"],
        "premise": PASSAGE,
        "hypothesis": claims,
        "evidence": ["sentence 3, n't", "34", "sentence 3, the, mill"],
    }
    at = PASSAGE.index("The mill")
    assert evidence_spans(pl.DataFrame(hits), {}, "en") == [
        ([(at + 11, at + 14)], []),
        ([], [(12, 14)]),
        ([(at, at + 3), (at + 4, at + 8)], [(0, 3), (4, 8)]),
    ]


def test_sentence_cues_equal_a_plain_search_whichever_pairs_share_a_premise(measured, corpus_file):
    rng = random.Random(0)
    words = ["not", *(f"w{letter}" for letter in "abcdefghijklmnopq")]
    passages = [[rng.choices(words, k=rng.randint(3, 8)) for _ in range(25)] for _ in range(6)]
    pairs = [(rng.choice(passages), rng.choices(words, k=5)) for _ in range(60)]
    rows = [(" ".join(" ".join(s) + "." for s in p), " ".join(h), "a") for p, h in pairs]
    expected = set()
    for i, (passage, claim) in enumerate(pairs):
        rates = [2 * len({*s} & {*claim}) / (len({*s}) + len({*claim})) for s in passage]
        best = rates.index(max(rates))
        if rates[best] >= 0.6:
            expected.add((i, "sentence_overlap", f"sentence {best + 1}"))
        if ("not" in claim) != ("not" in passage[best]):
            expected.add((i, "sentence_negation", f"sentence {best + 1}"))
    sql = measured(corpus_file([*rows, ("x", "y", "b")]), shard_rows=40)
    found = "SELECT pair, cue, split_part(evidence, ',', 1) FROM cue_hits WHERE cue ^@ 'sentence'"
    assert len(expected) > 20
    assert set(sql(found)) == expected


def test_a_cue_that_fires_on_nearly_every_pair_is_flagged(measured, corpus_file):
    rows = [(PASSAGE, f"Claim {i}.", "ab"[i % 2]) for i in range(29)] + [("A.", "B.", "a")]
    warnings = " ".join(measured(corpus_file(rows), quick=True).outcome.manifest.warnings)
    assert "has negation (29)." in warnings
    assert "without --quick" in warnings


def test_short_premises_get_none_of_these_cues(measured, corpus_file):
    rows = [("A cat sat.", "A dog.", "ab"[i % 2]) for i in range(4)] + [(PASSAGE, "A.", "a")]
    cues = {cue for (cue,) in measured(corpus_file(rows))("SELECT cue FROM cues")}
    assert "same_words" in cues
    assert cues.isdisjoint(NAMES)
