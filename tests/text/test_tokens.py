import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.tokenize import TreebankWordTokenizer

from corpus_stats import CorpusStatsError
from corpus_stats.corpora.pairs import read_pairs
from corpus_stats.text import languages, treebank
from corpus_stats.text.scripts import UNSPACED
from corpus_stats.text.tokens import plain_spelling, words
from corpus_stats.workspace.cache import content_key

NLTK = TreebankWordTokenizer()
PIECES = [
    *"""a I dog Dogs 3 3.5 1,000 x-y -- - . .. ... , : ; ! ? ' '' " ` `` ( ) [ ] { } < > $ % & @ #
    's 'S 'm 'd 'll 're 've n't N'T 't is was can not Cannot gonna wanna gimme
    d'ye more'n é ſ ж e̥ ı""".split(),
    *[" "] * 14,
]
texts = st.lists(st.sampled_from(PIECES), max_size=14).map(
    lambda parts: " ".join("".join(parts).split())
)


@settings(max_examples=300)
@given(st.lists(texts, min_size=1, max_size=12))
def test_generated_text_gets_nltks_tokens(sentences):
    assert words(pl.Series(sentences)).to_list() == [NLTK.tokenize(text) for text in sentences]


@pytest.mark.parametrize(
    "source",
    [
        *(f"snli/snli_{part}.jsonl.gz" for part in ("1.0_dev", "1.0_test")),
        pytest.param("snli/snli_train_partial.jsonl.gz", marks=pytest.mark.slow),
        "mnli/mnli_dev_matched.txt",
        "sick",
        *(f"stsb/sts-{part}.csv" for part in ("train", "dev", "test")),
        "rte",
        "xnli",
        pytest.param("comparisons", marks=pytest.mark.slow),
    ],
)
def test_every_real_sentence_gets_nltks_tokens(data, source):
    pairs = read_pairs([data / source])
    sentences = pl.concat([pairs["premise"], pairs["hypothesis"]]).unique()
    sentences = sentences.filter(
        ~sentences.str.contains(f"{UNSPACED}|[。，！？：；（）「」『』《》、]")
    )
    # Only sentences with characters beyond printable ASCII may be respelt first.
    respelt = [
        text if text.isascii() and text.isprintable() else plain
        for text, plain in zip(sentences, plain_spelling(sentences), strict=True)
    ]
    assert words(sentences).to_list() == [NLTK.tokenize(text) for text in respelt]


def test_nltks_rules_load_without_the_rest_of_nltk():
    alone = treebank._load_alone("nltk.tokenize.treebank").TreebankWordTokenizer()
    assert alone.tokenize("I don't (yet).") == ["I", "do", "n't", "(", "yet", ")", "."]


@pytest.mark.parametrize(
    "typed",
    ["It isn’t a café.", "It\u00a0isn't a  café. ", "It isn't a cafe\u0301.", "It isn't\na café."],
)
def test_a_word_processors_spelling_gets_the_plain_tokens(typed):
    assert words(pl.Series([typed])).to_list() == [["It", "is", "n't", "a", "café", "."]]


def test_other_languages_use_spacy_and_have_no_space_tokens():
    assert words(pl.Series(["L'eau  est là.", ""]), "fr").to_list() == [
        ["L'", "eau", "est", "là", "."],
        [],
    ]
    assert words(pl.Series(["没有人"]), "zh").to_list() == [["没", "有", "人"]]


@given(st.lists(st.text("没有 a1.。ก่😀\u3000"), max_size=4))
def test_chinese_gets_spacys_tokens(sentences):
    texts = pl.Series(sentences, dtype=pl.String)
    assert words(texts, "zh").to_list() == languages.split(plain_spelling(texts), "zh")


@pytest.mark.parametrize("language", ["en", "xx"])
def test_an_unspaced_script_among_other_words_is_split_by_character(language):
    found = words(pl.Series(["Tokyo (東京です) is big", "แมว 고양이"]), language).to_list()
    assert found == [["Tokyo", "(", *"東京です", ")", "is", "big"], [*"แมว", "고양이"]]


def test_a_missing_tokeniser_package_is_named():
    with pytest.raises(CorpusStatsError, match="pythainlp"):
        words(pl.Series(["แมว"]), "th")
    with pytest.raises(CorpusStatsError, match="no language 'klingon'"):
        words(pl.Series(["x"]), "klingon")


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("Der Hund läuft in den Garten, weil er die Katze sieht.", True),
        ("Un homme joue de la guitare dans la rue.", True),
        ("Een man is in de tuin aan het werk met zijn hond.", True),
        ("Кошка спит на диване.", True),
        ("A dog runs into the garden because it sees a cat.", False),
        ("Stocks fall in Tokyo after the quake", False),
    ],
)
def test_text_that_is_not_english_is_noticed(text, foreign):
    assert languages.plainly_not_english(pl.Series([text] * 20)) is foreign


def test_a_pipeline_is_known_by_its_files(tmp_path):
    (tmp_path / "meta.json").write_text("{}")
    hashes = set()
    for weights in ("one", "two", "one"):
        (tmp_path / "model").write_text(weights)
        hashes.add(content_key(languages.pipeline_files(str(tmp_path))))
    assert len(hashes) == 2
