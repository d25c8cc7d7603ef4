import pytest

CASES = [
    ("antonym", "A white cat.", "A black cat.", "white/black"),
    ("antonym", "White cats.", "Black cats.", None),
    ("antonym", "Two men run.", "A woman runs.", "men/woman"),
    ("antonym", "A man runs.", "Two women run.", None),
    ("negation", "It isn’t red.", "There is no red.", "n't, no"),
    ("negation", "No cat.", "Nobody knows.", None),
    ("high_overlap", "a b c d e", "A b c d f", "a, b, c, d"),
    ("high_overlap", "a b c d", "a b c f", None),
    ("negation_broad", "Cats purr.", "Ask nobody. No cat purrs.", "nobody, no"),
    ("negation_broad", "Cats never purr.", "No cat purrs.", None),
    ("negation_broad", "He can't. She left.", "He left.", "n't"),
    ("negation", "He can't. She left.", "He left.", None),
    ("subsequence", "It is Al's. He can't. Go.", "Al's, he can't", "al 's he ca n't"),
    ("antonym_strict", "A man runs.", "Women run.", "man/women"),
    ("antonym_strict", "She opened it.", "She closes it.", "opened/closes"),
    ("antonym_strict", "A man and a woman.", "Women and men.", None),
    ("antonym_strict", "It is on.", "They differ, off and away.", None),
    ("antonym_strict", "A man.", "A civilian.", None),
    ("lexical_overlap", "The cat saw a dog", "A dog saw!", "a, dog, saw"),
    ("lexical_overlap", "The cat saw a dog.", "A dog ran.", None),
    ("lexical_overlap", "The cat.", "", None),
    ("subsequence", "The cat, it seems, saw a dog.", "Saw a dog.", "saw a dog"),
    ("subsequence", "The bobcat ran, the cat sat.", "Cat ran.", None),
    ("same_words", "Cats chase dogs.", "Dogs chase cats", "dogs, chase, cats"),
    ("same_words", "Cats chase cats.", "Cats chase.", None),
    ("short_hypothesis", "x", "a b c d.", "5 tokens"),
    ("short_hypothesis", "x", "a b c d e.", None),
    ("long_hypothesis", "x", "a b c d e f g h i j k.", "12 tokens"),
    ("long_hypothesis", "x", "a b c d e f g h i j k", None),
]


def test_each_cue_fires_where_its_definition_says(measured, corpus_file):
    rows = [(p, h, ("entailment", "contradiction")[i % 2]) for i, (_, p, h, _) in enumerate(CASES)]
    sql = measured(corpus_file(rows), shard_rows=7)
    hits = {
        (pair, cue): words for pair, cue, words in sql("SELECT pair, cue, evidence FROM cue_hits")
    }
    assert [(*case[:3], hits.get((i, case[0]))) for i, case in enumerate(CASES)] == CASES


def test_respelt_text_is_stored_unchanged(measured, corpus_file):
    rows = [("It isn’t\u00a0cafe\u0301.", " x ", "entailment"), ("a", "b", "neutral")]
    assert (
        measured(corpus_file(rows), quick=True)("SELECT premise, hypothesis, label FROM pairs")
        == rows
    )


def test_english_cues_are_unavailable_not_zero_in_german(measured, corpus_file):
    rows = [("Es ist kalt.", "Es ist nicht warm.", "entailment"), ("Ja.", "Nein.", "contradiction")]
    sql = measured(corpus_file(rows), language="de")
    assert sql("SELECT cue FROM cues WHERE NOT available") == [
        ("antonym",),
        ("antonym_strict",),
        ("negation",),
        ("negation_broad",),
    ]
    assert sql(
        "SELECT DISTINCT n_cue, p_cue_given_label FROM cue_stats WHERE cue = 'negation'"
    ) == [(None, None)]


def test_users_can_give_their_own_negations_and_antonyms(measured, corpus_file):
    rows = [("Es ist kalt.", "Es ist NICHT warm.", "entailment"), ("Ja.", "Nein.", "contradiction")]
    own = {"negation_words": ["nicht"], "antonym_pairs": [["warm", "kalt"]]}
    sql = measured(corpus_file(rows), language="de", quick=True, **own)
    assert sql("SELECT pair, cue, evidence FROM cue_hits ORDER BY cue") == [
        (0, "antonym", "kalt/warm"),
        (0, "negation", "nicht"),
    ]


def test_english_cues_on_other_text_get_a_warning(cli, corpus_file):
    rows = [("Кошка спит.", "Кошка не спит.", label) for label in ("entailment", "contradiction")]
    assert "--language" in cli("run", corpus_file(rows), "--quick").err


def test_words_are_not_compared_across_two_languages(measured, corpus_file):
    def row(languages, translation, score):
        return {
            "LanguagePair": languages,
            "Reference": "No rain fell.",
            "Translation": translation,
            "EntailmentScore": score,
        }

    path = corpus_file([row("eng-eng", "No rain fell.", 1), row("eng–fra", "Il a plu.", -1)])
    mixed = measured(path)
    assert (
        mixed("SELECT available FROM cues WHERE cue IN ('high_overlap', 'negation')")
        == [(False,)] * 2
    )
    assert mixed("SELECT DISTINCT overlap FROM pair_features") == [(None,)]
    apart = measured(path, split_column="LanguagePair")
    assert apart("SELECT overlap FROM pair_features ORDER BY overlap") == [(1.0,), (None,)]


@pytest.mark.parametrize(
    ("labels", "claim"),
    [
        (("entailment", "contradiction"), ("contradiction", "against")),
        (("entailment", "not_entailment"), ("non-entailment", "against")),
        (("same", "different"), ("same", "to")),
    ],
)
def test_high_overlaps_claim_follows_the_label_set(measured, corpus_file, labels, claim):
    rows = [("a b", "a b", labels[0]), ("a b", "c d", labels[1])]
    sql = measured(corpus_file(rows), quick=True)
    assert sql("SELECT target_label, direction FROM cues WHERE cue = 'high_overlap'") == [claim]
