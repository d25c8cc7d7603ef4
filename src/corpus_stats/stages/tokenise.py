"""Token ids, overlap rates and lengths, a shard at a time."""

from importlib.metadata import version
from pathlib import Path

import polars as pl

from corpus_stats.cues.overlap import overlap_rate
from corpus_stats.cues.shard import vocabulary_frame
from corpus_stats.schema import SIDES
from corpus_stats.stages.draft import Draft, Language
from corpus_stats.text.languages import spacy_code, stated_code
from corpus_stats.workspace.cache import Facts, stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.manifest import SplitInfo
from corpus_stats.workspace.tables import read, write

_LANGUAGE_SAMPLE = 500


@stage(version=1)
def tokenise(out: Path, pairs: File, language: str, comparable: bool, tokeniser: str) -> Facts:
    """Token ids, overlap rates and lengths. `tokeniser` names a library version, for the key."""
    from corpus_stats.text import languages, tokens
    from corpus_stats.text.ragged import Ragged

    frame = read(pairs).select("pair", *SIDES).collect()
    n = len(frame)
    found = tokens.tokenise(pl.concat([frame[side] for side in SIDES]), language)
    vocabulary = vocabulary_frame(found.vocabulary)
    write(vocabulary, out, "vocabulary")
    cut = int(found.ids.lengths[:n].sum())
    halves = (
        Ragged(found.ids.values[:cut], found.ids.lengths[:n]),
        Ragged(found.ids.values[cut:], found.ids.lengths[n:]),
    )
    lowered, lengths = [], {}
    for side, ids in zip(SIDES, halves, strict=True):
        rows = pl.DataFrame({"pair": ids.rows(), "id": ids.values})
        write(rows.with_columns(pl.col("pair") + frame["pair"][0]), out, side)
        lowered.append(rows.with_columns(id=vocabulary["lower"].gather(rows["id"])))
        lengths[f"{side}_length"] = pl.Series(ids.lengths)
    overlap = overlap_rate(lowered[0], lowered[1], n) if comparable else pl.lit(None, pl.Float64)
    write(frame.select("pair", overlap=overlap, **lengths), out, "features")
    sample = frame.gather_every(n // _LANGUAGE_SAMPLE + 1)
    return {"foreign": any(languages.plainly_not_english(sample[side]) for side in SIDES)}


def _language(split: SplitInfo, given: str | None) -> Language:
    stated = {code for pair in split.language_pairs for code in pair}
    if len(stated) > 1:
        code = spacy_code(given or "xx")
        code = "xx" if code == "en" else code
    else:
        code = spacy_code(given) if given else stated_code(min(stated, default="eng"))
    return Language(code, all(one == other for one, other in split.language_pairs))


def add(audit: Draft) -> None:
    for split in audit.splits:
        name = split.name
        language = audit.languages[name] = _language(split, audit.settings.language)
        library = "nltk" if language.code == "en" else "spacy"
        audit.versions[library] = version(library)
        jobs = (
            tokenise(shard, language.code, language.comparable, audit.versions[library])
            for shard in audit.tables.files("pairs", name)
        )
        outputs = audit.store(f"Tokenising {name}", name, jobs)
        if language.code == "en" and any(output.facts["foreign"] for output in outputs):
            audit.warn(
                f"The text of {name!r} does not look like English, so the antonym and "
                "negation cues miss most of what they should find. Pass --language."
            )
        if not language.comparable:
            audit.note(
                f"{name!r} has pairs in two languages, so cues that compare words are "
                "unavailable. --split-column LanguagePair audits each language pair alone."
            )
