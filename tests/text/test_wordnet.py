import gzip
import json
import os
import runpy

import pytest

from corpus_stats.text import wordnet

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def script(root):
    script = runpy.run_path(str(root / "scripts/derive_wordnet.py"))
    if not script["DEBIAN"].is_dir() and not os.environ.get("CI"):
        pytest.skip("needs Debian's wordnet-base")
    return script


@pytest.fixture(scope="module")
def nltk_wordnet(script):
    return script["open_wordnet"]()


def test_the_shipped_table_is_what_the_script_derives(script, nltk_wordnet):
    assert json.loads(gzip.decompress(wordnet.TABLE.read_bytes())) == script["derive"](nltk_wordnet)


def test_antonyms_equal_nltks_for_inflected_and_irregular_forms(nltk_wordnet):
    names = sorted(nltk_wordnet.all_lemma_names())
    with_antonyms = [name for name in names if wordnet.antonyms(name)]
    endings = ("s", "es", "ed", "ing", "er", "est")
    forms = [*names, *(name + ending for name in with_antonyms for ending in endings)]
    forms += [form for table in nltk_wordnet._exception_map.values() for form in table]
    for word in [*forms, "Men", "WHITE", "s", ""]:
        lemmas = (lemma for synset in nltk_wordnet.synsets(word) for lemma in synset.lemmas())
        expected = {antonym.name() for lemma in lemmas for antonym in lemma.antonyms()}
        assert wordnet.antonyms(word) == expected, word


def test_strict_antonyms_leave_out_those_of_synonyms():
    assert "civilian" in wordnet.antonyms("man")
    assert {form for sense in wordnet.senses("men") for _, form in wordnet.opposites(sense)} == {
        "woman"
    }
