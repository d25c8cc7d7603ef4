"""A paragraph of methods for a paper, which says only what this run did."""

from typing import Any

from corpus_stats.schema import ALPHA
from corpus_stats.stages.findings import wording
from corpus_stats.workspace.cache import content_key
from corpus_stats.workspace.manifest import Input, Manifest
from corpus_stats.workspace.views import Views


def settings_of(manifest: Manifest) -> dict[str, Any]:
    """The settings of a corpus and of its models that are not defaults."""
    return manifest.settings | {
        f"{model.name} on {model.split}: {name}": value
        for model in manifest.models
        for name, value in model.settings.items()
    }


def inputs_of(manifest: Manifest) -> list[Input]:
    return [*manifest.inputs, *(model.input for model in manifest.models if model.input)]


def paragraph(views: Views) -> str:
    manifest = views.manifest
    signature = [
        *(f"{name}:{version}" for name, version in manifest.versions.items()),
        f"settings:{content_key(settings_of(manifest))[:8]}",
        f"data:{content_key([item.sha256 for item in inputs_of(manifest)])[:8]}",
    ]
    return " ".join([*_sentences(views), f"Signature: {'|'.join(signature)}."])


def _sentences(views: Views) -> list[str]:
    manifest, info = views.manifest, views.info
    cues = {row["cue"]: row for row in views.rows("FROM cues WHERE $here AND available")}
    ((language,),) = views.frame("SELECT language FROM splits WHERE $here").rows()
    kinds = {"labelled pair": info.labelled, "scored pair": info.scored, "pair": info.rows}
    size = next((wording.count(n, kind) for kind, n in kinds.items() if n), "no pairs")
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
    return sentences
