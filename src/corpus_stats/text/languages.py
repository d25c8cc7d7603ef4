"""Languages other than English, through spaCy."""

import functools
import threading
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.workspace.files import File

if TYPE_CHECKING:
    from spacy.language import Language

# ISO 639-3 to spaCy's codes, for the languages that spaCy has.
_CODES = dict(
    pair.split(":")
    for pair in """
    afr:af amh:am ara:ar arb:ar aze:az ben:bn bod:bo bul:bg cat:ca ces:cs cmn:zh dan:da deu:de
    ell:el eng:en est:et eus:eu fao:fo fas:fa fin:fi fra:fr gla:gd gle:ga guj:gu hat:ht heb:he
    hin:hi hrv:hr hun:hu hye:hy ind:id isl:is ita:it jpn:ja kan:kn kir:ky kor:ko lat:la lav:lv
    lit:lt ltz:lb lug:lg mal:ml mar:mr mkd:mk msa:ms nep:ne nld:nl nno:nn nob:nb nor:nb npi:ne
    pes:fa pol:pl por:pt ron:ro rus:ru san:sa sin:si slk:sk slv:sl spa:es sqi:sq srp:sr swe:sv
    tam:ta tat:tt tel:te tgl:tl tha:th tir:ti tsn:tn tur:tr ukr:uk urd:ur vie:vi yor:yo zho:zh
    """.split()
)
_PACKAGES = {"ja": "sudachipy sudachidict-core", "ko": "natto-py", "th": "pythainlp", "vi": "pyvi"}
_COMMON_ENGLISH = (
    r"(?i)\b(the|an?|is|are|was|were|of|and|to|in|on|it|that|for|with|you|not|what|which|who|how)\b"
)
_NOT_ONLY_ENGLISH = r"(?i)\b(a|an|in|on|to|is|of|for|was|are)\b"
# spaCy's tokenisers keep caches that are not safe to share between threads.
_in_use = threading.Lock()


def spacy_code(language: str) -> str:
    """spaCy's code for "fr", "fra" or "fr-CA". A code that it does not know is left as it is."""
    code = language.strip().lower().replace("_", "-").partition("-")[0]
    return _CODES.get(code, code)


def stated_code(iso_639_3: str) -> str:
    """The code for a language that a file states: "xx", spaCy's generic rules, if it has none."""
    return _CODES.get(iso_639_3, "xx")


@functools.cache
def blank_pipeline(language: str) -> "Language":
    import spacy

    try:
        spacy.util.get_lang_class(language)
    except ImportError:
        raise CorpusStatsError(
            f"spaCy has no language {language!r}. Give {option('language')} a code such as de, fr "
            "or zh, or xx to split at spaces and punctuation."
        ) from None
    try:
        return spacy.blank(language)
    except (ImportError, OSError, RuntimeError) as error:
        packages = _PACKAGES.get(language)
        needs = f"`pip install {packages}`" if packages else f"another package ({error})"
        mecab = ", and the system's mecab-ko and mecab-ko-dic" if language == "ko" else ""
        raise CorpusStatsError(
            f"spaCy's tokeniser for {language!r} needs {needs}{mecab}. "
            f"Or pass {option('language')} chars to split by character, or xx to split at spaces."
        ) from None


@functools.cache
def load_pipeline(name: str) -> "Language":
    """A trained spaCy pipeline, by package name or folder."""
    import spacy

    try:
        return spacy.load(name)
    except (OSError, ValueError):
        raise CorpusStatsError(
            f"Cannot load the spaCy pipeline {name!r}. Install one, as in "
            "`python -m spacy download en_core_web_md`, or give the folder that has its config.cfg."
        ) from None


def pipeline_files(name: str) -> list[File]:
    """A trained pipeline's files, for a key. It does not wait for spaCy to load."""
    package = find_spec(name) if name.isidentifier() else None
    folder = Path(package.origin).parent if package and package.origin else Path(name)
    if not (folder / "meta.json").is_file():
        return []  # Loading it says what is wrong.
    paths = sorted(folder.rglob("*"))
    return [File.at(path) for path in paths if path.is_file() and path.suffix != ".pyc"]


def split(texts: pl.Series, language: str) -> list[Sequence[str]]:
    with _in_use:
        tokenizer = blank_pipeline(language).tokenizer
        return [[token.text for token in tokenizer(text) if not token.is_space] for text in texts]


def plainly_not_english(texts: pl.Series) -> bool:
    """Whether a sample is mostly in another script, or lacks English's commonest words."""
    letters = int(texts.str.count_matches(r"\p{L}").sum())
    if letters and int(texts.str.count_matches(r"\p{Latin}").sum()) < letters / 2:
        return True
    # Numbers, and options of a word or two, have no common words in any language.
    texts = texts.filter(texts.str.count_matches(r"\p{L}+") > 2)
    n_words = int(texts.str.count_matches(r"\p{L}+").sum())
    common = int(texts.str.count_matches(_COMMON_ENGLISH).sum())
    english_only = common - int(texts.str.count_matches(_NOT_ONLY_ENGLISH).sum())
    # Ordinary English is a quarter common words. Dutch, with "is" and "in", comes nearest.
    return n_words >= 50 and common < 0.2 * n_words and english_only < 0.01 * n_words
