"""What was read, how, and with which settings and versions."""

import json

import polars as pl

from corpus_stats.report import wording
from corpus_stats.report.blocks import Block, Grid, Section, Text
from corpus_stats.report.grids import grid
from corpus_stats.schema import ALPHA
from corpus_stats.workspace.cache import content_key
from corpus_stats.workspace.views import Views

_MOST_SKIPPED = 200
_LEDGER = """
    SELECT split AS "Split", rows_read AS "Read", skipped AS "Skipped", kept AS "Kept",
        labelled AS "Labelled", unlabelled AS "Unlabelled", empty AS "Empty",
        duplicated AS "Duplicated", conflicting AS "Conflicting labels",
        shared AS "Shared between splits"
    FROM ledger
    WHERE corpus = $corpus
    ORDER BY kept DESC, split"""


def data(views: Views) -> Section:
    manifest = views.manifest
    caption = (
        "Unlabelled rows are stored, and left out of every rank and denominator. Duplicated rows "
        "repeat both texts of an earlier row; they are kept and counted. Conflicting labels "
        "counts every row of a set of duplicates that disagree."
    )
    blocks: list[Block] = [grid(views, "Rows", _LEDGER, caption=caption)]
    blocks += [Text(text, "warning") for text in manifest.warnings]
    blocks += [Text(f"{m.name}: {text}", "warning") for m in manifest.models for text in m.warnings]
    blocks += [Text(text, "note") for text in manifest.notes]
    skipped = [row for split in manifest.splits for row in split.skipped]
    frame = pl.DataFrame(skipped[:_MOST_SKIPPED], schema=["File", "Line", "Reason"], orient="row")
    cut = (
        f"The first {_MOST_SKIPPED}; the manifest has more." if len(skipped) > _MOST_SKIPPED else ""
    )
    return Section("Data", [*blocks, Grid("Skipped rows", frame, cut, searchable=True)])


def method(views: Views) -> Section:
    manifest = views.manifest
    rows = [("version", name, version) for name, version in manifest.versions.items()]
    settings = manifest.settings | {
        f"{model.name} on {model.split}: {name}": value
        for model in manifest.models
        for name, value in model.settings.items()
    }
    rows += [
        ("setting", name, json.dumps(value, ensure_ascii=False)) for name, value in settings.items()
    ]
    inputs = [*manifest.inputs, *(model.input for model in manifest.models if model.input)]
    rows += [("SHA-256", item.name, item.sha256) for item in inputs]
    table = Grid(
        "Settings, versions and inputs",
        pl.DataFrame(rows, schema=["Kind", "Name", "Value"], orient="row"),
        "Settings that are not listed have their defaults.",
    )
    signature = "|".join(
        [
            *(f"{name}:{version}" for name, version in manifest.versions.items()),
            f"settings:{content_key(settings)[:8]}",
            f"data:{content_key([item.sha256 for item in inputs])[:8]}",
        ]
    )
    paragraph = f"{_paragraph(views)} Signature: {signature}."
    return Section("Method", [Text(paragraph, "copyable"), table])


def _paragraph(views: Views) -> str:
    """A methods paragraph for a paper, which says only what this run did."""
    manifest, info = views.manifest, views.info
    cues = {row["cue"]: row for row in views.rows("FROM cues WHERE $here AND available")}
    ((language,),) = views.frame("SELECT language FROM splits WHERE $here").rows()
    size = (
        wording.count(info.labelled, "labelled pair")
        if info.labelled
        else wording.count(info.rows, "pair")
    )
    tokeniser = "NLTK's Treebank tokeniser" if language == "en" else f"spaCy's {language} tokeniser"
    sentences = [
        f"We audited {manifest.name} ({views.split} split, {size}) with corpus-stats "
        f"{manifest.versions['corpus-stats']}, following Dasgupta et al. (2019), using {tokeniser}."
    ]
    if "high_overlap" in cues:
        sentences.append(
            "The overlap rate is the share of both sentences' lower-cased tokens that the other "
            "sentence also has; high overlap is a rate of at least 0.8."
        )
    paper = {
        "antonym": "A pair has an antonym if the hypothesis has a WordNet 3.0 antonym of a premise "
        "word or of one of its synonyms.",
        "negation": "A pair has a negation if either sentence has the token no, not or n't.",
    }
    sentences += [
        text for cue, text in paper.items() if cue in cues and cues[cue]["origin"] == "paper"
    ]
    if info.labelled:
        sentences.append(
            "Proportions carry Wilson 95% intervals. A cue is valid if its interval clears the "
            "base rate, at 99.9% where its label was chosen on the same pairs."
        )
    if manifest.entries("ngrams", views.split):
        sentences.append(
            "Unigrams and bigrams were tested against each label's base rate by a one-sided exact "
            f"binomial test, Bonferroni-corrected at {ALPHA}."
        )
    if any(model.origin == "baseline" for model in manifest.models):
        sentences.append("Baselines are logistic regressions, scored on held-out pairs.")
    if manifest.models and info.labelled:
        sentences.append(
            "A model's reliance on a cue is the difference in its rate of a prediction between "
            "pairs with and without the cue, with the gold label held fixed, tested by Fisher's "
            f"exact test and Holm-corrected at {ALPHA} within each model."
        )
    return " ".join(sentences)
