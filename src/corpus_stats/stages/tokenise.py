"""Token ids, overlap rates and lengths, a shard at a time."""

from importlib.metadata import version
from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.cues.catalogue import FOR_LONG_PREMISES
from corpus_stats.cues.overlap import overlap_rate
from corpus_stats.errors import listing
from corpus_stats.schema import SIDES
from corpus_stats.stages.builder import AuditBuilder, Language
from corpus_stats.text import scripts, tokens
from corpus_stats.text.languages import plainly_not_english, spacy_code, stated_code
from corpus_stats.text.ragged import Ragged
from corpus_stats.text.vocabulary import sentence_ends, vocabulary_frame
from corpus_stats.workspace.cache import Facts, Job, Output, stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.manifest import SplitInfo
from corpus_stats.workspace.tables import read, write

_SAMPLED_PAIRS, _SAMPLED_LENGTH = 500, 200
#: Premises count as long if this share of them have this many tokens, or twice the characters.
_LONG_SHARE, _LONG = 0.25, 100
#: From this share of its texts on, a split is wholly in a script without spaces.
_NEARLY_ALL = 0.9
#: The share of texts from which something about them is worth a note.
_SOME = 0.05


@stage(version=3)
def tokenise(out: Path, pairs: File, language: str, comparable: bool, tokeniser: str) -> Facts:
    """Token ids, overlap rates and lengths. `tokeniser` names a library version, for the key."""
    frame = read(pairs).select("pair", *SIDES).collect()
    n, pair = len(frame), frame["pair"].cast(pl.UInt32).to_numpy()
    found = tokens.tokenise(pl.concat([frame[side] for side in SIDES]), language)
    vocabulary = vocabulary_frame(found.vocabulary)
    write(vocabulary, out, "vocabulary")

    # The distinct texts start with the distinct premises, which is all that the overlap needs.
    which = found.rows[:n]
    firsts = np.unique(which, return_index=True)[1]
    premises, hypotheses = (found.distinct.take(rows) for rows in (which[firsts], found.rows[n:]))
    write(pl.DataFrame({"pair": pair, "owner": pair[firsts][which]}), out, "owners")
    lengths = {}
    for side, ids in zip(SIDES, (premises.take(which), hypotheses), strict=True):
        write(pl.DataFrame({"pair": np.repeat(pair, ids.lengths), "id": ids.values}), out, side)
        lengths[f"{side}_length"] = pl.Series(ids.lengths)
    overlap: pl.Series | pl.Expr = pl.lit(None, pl.Float64)
    if comparable:
        lower = vocabulary["lower"].to_numpy()
        one, other = (Ragged(lower.take(ids.values), ids.lengths) for ids in (premises, hypotheses))
        overlap = overlap_rate(one, which, other)
    write(frame.select("pair", overlap=overlap, **lengths), out, "features")

    sample = frame.gather_every(n // _SAMPLED_PAIRS + 1)
    long = _LONG * (2 if language in scripts.WHOLLY_BY_CHARACTER else 1)
    text = vocabulary["text"]
    return {
        "foreign": any(
            plainly_not_english(sample[side].str.head(_SAMPLED_LENGTH)) for side in SIDES
        ),
        "long_premises": int((lengths["premise_length"] >= long).sum()),
        "inner_stops": _texts_with(found, sentence_ends(vocabulary) & vocabulary["is_word"]),
        "unspaced": _texts_with(found, text.str.contains(scripts.UNSPACED)),
        "not_chinese": _texts_with(found, text.str.contains(scripts.UNSPACED_NOT_CHINESE)),
    }


def _texts_with(found: tokens.Tokens, wanted: pl.Series) -> int:
    """How many texts have a wanted token."""
    if not wanted.any():
        return 0
    at = np.flatnonzero(wanted.to_numpy().take(found.distinct.values))
    has = np.zeros(len(found.distinct.lengths), bool)
    has[np.searchsorted(np.cumsum(found.distinct.lengths), at, "right")] = True
    return int(has[found.rows].sum())


def _language(split: SplitInfo, given: str | None) -> Language:
    stated = {code for pair in split.language_pairs for code in pair}
    if len(stated) > 1:
        code = spacy_code(given or "xx")
        code = "xx" if code == "en" else code
    else:
        code = spacy_code(given) if given else stated_code(min(stated, default="eng"))
    return Language(code, all(one == other for one, other in split.language_pairs))


def add(audit: AuditBuilder) -> None:
    given, sides = audit.settings.language, 2 if audit.kind.sides.premise else 1
    jobs = {split.name: _jobs(audit, split.name, _language(split, given)) for split in audit.splits}
    foreign: list[str] = []
    for split, outputs in zip(
        audit.splits, audit.run_all("Tokenising", jobs).values(), strict=True
    ):
        name, language = split.name, _language(split, given)
        unspaced = (
            _share(outputs, "unspaced", split) / sides if language.code in ("en", "xx") else 0
        )
        if unspaced >= _NEARLY_ALL and not given and not split.language_pairs:
            chinese = _share(outputs, "not_chinese", split) < _SOME
            language = Language("zh" if chinese else scripts.BY_CHARACTER, language.comparable)
            outputs = audit.run(f"Tokenising {name}", _jobs(audit, name, language))
        audit.languages[name] = language
        audit.tables.add_outputs(name, outputs)
        if unspaced >= _SOME:
            audit.note(
                f"{name!r} has text in a script without spaces, which was split by character, so "
                "overlap and lengths count characters. To split it into words instead, give "
                "--language a language that has a segmenter, such as ja or th."
            )
        _say_what_is_missed(audit, split, outputs)
        foreign += [name] * _is_foreign(language, outputs)
        if audit.kind.paper_cues and _share(outputs, "long_premises", split) >= _LONG_SHARE:
            _meet_long_premises(audit)
    if foreign:
        audit.warn(
            f"The text of {listing(foreign)} does not look like English, so the cues that need "
            "English, such as negation, miss most of what they should find. Pass --language."
        )


def first_jobs(audit: AuditBuilder) -> list[Job]:
    """Those that `add` will run on English, whose tokeniser has no library to load first."""
    languages = {split.name: _language(split, audit.settings.language) for split in audit.splits}
    english = {split: language for split, language in languages.items() if language.code == "en"}
    return [job for split, language in english.items() for job in _jobs(audit, split, language)]


def _jobs(audit: AuditBuilder, split: str, language: Language) -> list[Job]:
    library = "nltk" if language.code == "en" else "spacy"
    audit.versions[library] = audit.versions.get(library) or version(library)
    return [
        tokenise(shard, language.code, language.comparable, audit.versions[library])
        for shard in audit.tables.files("pairs", split)
    ]


def _share(outputs: list[Output], fact: str, split: SplitInfo) -> float:
    """A count for each of the split's pairs, which have two texts each."""
    return sum(int(output.facts[fact]) for output in outputs) / max(split.rows, 1)


def _is_foreign(language: Language, outputs: list[Output]) -> bool:
    return language.code == "en" and any(output.facts["foreign"] for output in outputs)


def _say_what_is_missed(audit: AuditBuilder, split: SplitInfo, outputs: list[Output]) -> None:
    name, language = split.name, audit.languages[split.name]
    if (
        audit.kind.paper_cues
        and not _is_foreign(language, outputs)
        and language.code == "en"
        and _share(outputs, "inner_stops", split) >= _SOME
    ):
        audit.note(
            "Some texts have several sentences. The overlap rate, high_overlap, antonym and "
            "negation use the paper's tokens, in which a full stop stays on the last word of an "
            "inner sentence, so they miss that word. The other cues see it."
        )
    if not language.comparable:
        audit.note(
            f"{name!r} has pairs in two languages, so cues that compare words are "
            "unavailable. --split-column LanguagePair audits each language pair alone."
        )


def _meet_long_premises(audit: AuditBuilder) -> None:
    """Every split gets the cues, so that a model fitted on one can be scored on another."""
    names = ", ".join(cue.name for cue in FOR_LONG_PREMISES)
    audit.warn(
        "Many premises are long. The paper's cues were made for single sentences: in a passage, "
        "antonym and negation often fire by chance, and high_overlap hardly ever fires. "
        + ("Run without --quick for" if audit.settings.quick else "Look instead at")
        + f" the cues for long premises: {names}."
    )
    if not audit.settings.quick:
        audit.add_cues(FOR_LONG_PREMISES)
