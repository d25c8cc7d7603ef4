"""Each model's accuracy, overall and by slice, and the tests between them: a section a split."""

from corpus_stats import kinds
from corpus_stats.analyses.models.selection import model_splits, title_of
from corpus_stats.report.blocks import Block, Section, Text
from corpus_stats.report.grids import grid
from corpus_stats.schema import BASELINES
from corpus_stats.stages.fields import fields_of
from corpus_stats.workspace.views import Views

_ACCURACY = """
    SELECT model AS "Model", n AS "{{Examples}}", n_correct AS "Right", accuracy AS "Accuracy %",
        percent_range(accuracy_low, accuracy_high) AS "95% interval",
        round(n_effective)::BIGINT AS "Effective size", {}
    FROM model_scores
    WHERE $here AND accuracy IS NOT NULL
    ORDER BY accuracy DESC, model"""
_FAMILIES = """
    SELECT family AS "Family", n_models AS "Members", accuracy AS "Mean accuracy %",
        accuracy_sd AS "Standard deviation %", accuracy_min AS "Lowest %",
        accuracy_max AS "Highest %"
    FROM family_scores
    WHERE $here AND accuracy IS NOT NULL"""
_CORRELATION = """
    SELECT model AS "Model", pearson AS "Pearson", spearman AS "Spearman",
        coalesce(undefined_because, '') AS "Undefined because"
    FROM model_scores
    WHERE $here AND (pearson IS NOT NULL OR undefined_because IS NOT NULL)
    ORDER BY pearson DESC, model"""
_PAIRED = """
    SELECT model AS "Model", other AS "Other", measure AS "Measure", n AS "{Examples}",
        difference AS "Difference", only_model AS "Only the model right",
        only_other AS "Only the other right", p_value AS "p", p_adjusted AS "p adjusted"
    FROM model_comparisons
    WHERE $here AND model IN $models AND (model < other OR other NOT IN $models)
    ORDER BY other NOT IN $models, model, other, measure
    LIMIT 500"""
_BY_METADATA = """
    SELECT field AS "Column", value AS "Value", model AS "Model", n AS "{Examples}",
        CASE WHEN n >= few_pairs() THEN accuracy END AS "Accuracy %"
    FROM model_metadata_accuracy
    WHERE $here AND model IN $models AND value IS NOT NULL
    QUALIFY count(*) OVER (PARTITION BY model, field) BETWEEN 2 AND 30
    ORDER BY field, value, model
    LIMIT {most_rows}"""
_BY_METADATA_AND_LABEL = """
    SELECT field AS "Column", value AS "Value", other_value AS "Gold label", model AS "Model",
        n AS "{Examples}", CASE WHEN n >= few_pairs() THEN accuracy END AS "Accuracy %"
    FROM model_slice_accuracy
    WHERE $here AND model IN $models AND other_field = 'label'
    QUALIFY count(DISTINCT value) OVER (PARTITION BY model, field) BETWEEN 2 AND 30
    ORDER BY field, value, other_value, model
    LIMIT {most_rows}"""
_TESTS = (
    "McNemar's exact test for accuracy, and Williams's t for correlation. Both allow for groups. "
    "The adjusted p is Holm's, over the split's pairs of models, with our baselines' apart."
)


def sections(views: Views) -> list[Section]:
    return [
        Section(title_of(views, split), _blocks(views.on(split), models), split)
        for split, models in model_splits(views).items()
    ]


def _blocks(views: Views, models: list[str]) -> list[Block]:
    kind, values = kinds.of(views), {"models": models}
    last = (
        'macro_f1 AS "Macro F1 %"' if kinds.Trait.CLASSES in kind.traits else 'chance AS "Chance %"'
    )
    digits = {"Pearson": ".3f", "Spearman": ".3f"}
    blocks: list[Block] = [
        grid(views, "Accuracy", _ACCURACY.format(last), formats={"Right": ",.10g"}),
        grid(views, "Families of models", _FAMILIES, missing="–"),
        grid(views, "Correlation with the gold scores", _CORRELATION, formats=digits),
    ]
    blocks += [
        Text(f"{model.name} was joined {model.how}. {' '.join(model.notes)}", "note")
        for model in views.manifest.models
        if model.split == views.split and model.origin != "baseline"
    ]
    formats = {"Difference": "+.3f", "p": ".2g"}
    title, folded = "Paired tests between models", {"missing": "–", "folded": True}
    blocks.append(grid(views, title, _PAIRED, values, caption=_TESTS, formats=formats, **folded))
    # Reading every row's metadata is slow, and the baselines' accuracy by it is of little use.
    if fields_of(views.info) and not set(models) <= set(BASELINES):
        sliced = {"metadata": _BY_METADATA, "metadata and gold label": _BY_METADATA_AND_LABEL}
        thin = {"missing": f"too few {kind.example}s", "folded": True, "searchable": True}
        blocks += [
            grid(views, f"Accuracy by {by}", sql, values, **thin) for by, sql in sliced.items()
        ]
    return blocks
