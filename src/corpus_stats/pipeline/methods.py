"""A paragraph of methods for a paper, which says only what this run did."""

from typing import Any

from corpus_stats.kinds import words
from corpus_stats.report import wording
from corpus_stats.schema import ALPHA, MANY_LABELS
from corpus_stats.stages.groups import shared_by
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
    said = map(wording.in_words_of(manifest), _sentences(views))
    return " ".join([*said, f"Signature: {'|'.join(signature)}."])


def _sentences(views: Views) -> list[str]:
    manifest, info = views.manifest, views.info
    cues = {row["cue"]: row for row in views.rows("FROM cues WHERE $here AND available")}
    ((language,),) = views.frame("SELECT language FROM splits WHERE $here").rows()
    kinds = {"labelled pair": info.labelled, "scored pair": info.scored, "pair": info.rows}
    if manifest.kind != "pairs":
        kinds = {words(manifest.kind).record: info.items or info.rows}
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
    statistics = _of_items if manifest.kind == "items" else _statistics
    return sentences + (statistics(manifest, views.split) if info.labelled else [])


def _of_items(manifest: Manifest, split: str) -> list[str]:
    sentences = [
        "After Niven and Kao (2019), a cue is applicable to an item if exactly one option has it, "
        "and productive if that option is right. Length is in characters, and ties are left out. "
        "Productivity was tested against the items' mean chance by a two-sided exact binomial "
        f"test at {ALPHA} (Bonferroni, over the cues and over the words), with counts divided by "
        "the design effect of items that repeat a text."
    ]
    if manifest.entries("bits", split):
        sentences.append(
            "The options-only baseline is a logistic regression on each option's unigrams and "
            "bigrams, scored on held-out items, with repeated texts kept in one fold."
        )
    if manifest.models:
        sentences.append("Accuracy is by item, and options that tie share the credit equally.")
    return sentences


def _statistics(manifest: Manifest, split: str) -> list[str]:
    shared = shared_by(manifest.kind, manifest.settings.get("group_column"))
    sentences = [
        f"Rows that share a {shared} form a group. Proportions carry Wilson 95% intervals on the "
        "effective sample size from a jackknife over groups. A cue is valid if a test whose "
        "variance allows for groups is significant at 5%, or at 0.1% where its label was chosen on "
        "the same pairs, and its lift is beyond a factor of 1.1."
    ]
    if manifest.entries("ngrams", split):
        sentences.append(
            "Unigrams and bigrams were tested against each label's base rate by a one-sided exact "
            f"binomial test, with counts divided by Kish's design effect, at {ALPHA} (Bonferroni)."
        )
    if manifest.entries("bits", split):
        kind = (
            "naive Bayes models" if len(manifest.labels) > MANY_LABELS else "logistic regressions"
        )
        sentences.append(
            f"Baselines are {kind}, scored on held-out groups. Usable information (Ethayarajh et "
            "al., 2022) comes from such models, calibrated with one temperature, and is a lower "
            "bound."
        )
    if manifest.models:
        sentences.append(
            "A model's reliance on a cue is the difference in its rate of a prediction between "
            "pairs with and without the cue, with the gold label held fixed. It takes the larger "
            f"p-value of Fisher's exact test and one that allows for groups, at {ALPHA} (Holm), "
            "and must survive a Mantel-Haenszel test stratified on the other cues that go with "
            "the errors."
        )
    return sentences
