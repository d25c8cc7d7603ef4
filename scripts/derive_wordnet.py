"""Derive the shipped antonym table from WordNet 3.0, through NLTK.

    python scripts/derive_wordnet.py [FOLDER]

FOLDER holds WordNet's database files. The default is where Debian's wordnet-base puts them.
"""

import gzip
import io
import json
import sys
import warnings
from collections import defaultdict
from pathlib import Path

import nltk
from nltk.corpus.reader.wordnet import POS_LIST, WordNetCorpusReader

from corpus_stats.text.wordnet import TABLE

DEBIAN = Path("/usr/share/wordnet")
LEXICOGRAPHER_FILES = 45


class DatabaseOnly(WordNetCorpusReader):
    """Reads the bare database, which lacks NLTK's list of topic names and its version maps."""

    def map_wn(self, *_):
        return None

    def open(self, file):
        if file != "lexnames":
            return super().open(file)
        return io.StringIO("\n".join(f"{n} topic{n} 0" for n in range(LEXICOGRAPHER_FILES)))


def open_wordnet(folder=DEBIAN):
    nltk.data.path.append(str(folder))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # It warns that no other languages are loaded.
        return DatabaseOnly(str(folder), None)


def part_of_speech(wordnet, pos):
    """`wide` has the antonyms of a form's synonyms too; `direct` only its own, both ways."""
    wide, direct = defaultdict(set), defaultdict(set)
    for synset in wordnet.all_synsets(pos):
        for lemma in synset.lemmas():
            for antonym in lemma.antonyms():
                for synonym in synset.lemma_names():
                    wide[synonym.lower()].add(antonym.name())
                one, other = lemma.name().lower(), antonym.name().lower()
                direct[one].add(other)
                direct[other].add(one)
    return {
        "wide": {form: sorted(found) for form, found in wide.items()},
        "direct": {form: sorted(found) for form, found in direct.items()},
        "irregular": wordnet._exception_map[pos],
        "suffixes": [list(rule) for rule in wordnet.MORPHOLOGICAL_SUBSTITUTIONS[pos]],
    }


def derive(wordnet):
    return {pos: part_of_speech(wordnet, pos) for pos in POS_LIST}


if __name__ == "__main__":
    table = derive(open_wordnet(*map(Path, sys.argv[1:2])))
    text = json.dumps(table, sort_keys=True, separators=(",", ":"))
    TABLE.write_bytes(gzip.compress(text.encode(), mtime=0))
    print(f"Wrote {TABLE}")
