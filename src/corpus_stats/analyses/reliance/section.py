"""Each model in detail, a section for each split that has some."""

import polars as pl

from corpus_stats.analyses.cues.selection import (
    PAPER_CUES,
    claims,
    error_patterns,
    leading_cues,
    model_splits,
)
from corpus_stats.analyses.reliance.findings import error_pattern
from corpus_stats.pipeline.summary import headline
from corpus_stats.report import model_charts, wording
from corpus_stats.report.blocks import (
    Block,
    Columns,
    Examples,
    Figure,
    Finding,
    Findings,
    Section,
    Text,
)
from corpus_stats.report.examples import examples
from corpus_stats.report.grids import MOST_ROWS, grid
from corpus_stats.schema import BASELINES, FEW_PAIRS
from corpus_stats.stages.fields import fields_of
from corpus_stats.workspace.views import Views

_MOST_SENTENCES = 5
_MOST_LABELS_IN_A_MATRIX = 12
_THIN = "too few pairs"

_ACCURACY = """
    SELECT model AS "Model", n AS "Pairs", n_correct AS "Right", accuracy AS "Accuracy %",
        percent_range(accuracy_low, accuracy_high) AS "95% interval",
        round(n_effective)::BIGINT AS "Effective size", macro_f1 AS "Macro F1 %"
    FROM model_scores
    WHERE $here AND accuracy IS NOT NULL
    ORDER BY accuracy DESC, model"""
_CONFUSION = (
    "SELECT model, gold, predicted, n FROM model_confusion WHERE $here AND model IN $models"
)
_CLASSIFIERS = "FROM model_scores WHERE $here AND model IN $models AND accuracy IS NOT NULL"
_CORRELATION = """
    SELECT model AS "Model", pearson AS "Pearson", spearman AS "Spearman",
        coalesce(undefined_because, '') AS "Undefined because"
    FROM model_scores
    WHERE $here AND (pearson IS NOT NULL OR undefined_because IS NOT NULL)
    ORDER BY pearson DESC, model"""
_PAIRED = """
    SELECT model AS "Model", other AS "Other", measure AS "Measure", n AS "Pairs",
        difference AS "Difference", only_model AS "Only the model right",
        only_other AS "Only the other right", p_value AS "p"
    FROM model_comparisons
    WHERE $here AND model IN $models AND (model < other OR other NOT IN $models)
    ORDER BY other NOT IN $models, model, other, measure
    LIMIT 500"""
_BY_CLAIM = """
    SELECT model AS "Model", cue AS "Cue", n_holds AS "Pairs where the claim holds",
        CASE WHEN n_holds >= few_pairs() THEN accuracy_holds END AS "Accuracy there %",
        n_counter AS "Counterexamples",
        CASE WHEN n_counter >= few_pairs() THEN accuracy_counter END AS "Accuracy on them %"
    FROM model_cue_accuracy
    WHERE $here AND model IN $models AND n_holds IS NOT NULL
    ORDER BY cue, model"""
_CONDITIONALS = """
    SELECT cue AS "Cue", label AS "Label", m.model AS "Model", m.n_cue AS "Pairs with the cue",
        CASE WHEN g.n_cue >= few_pairs() THEN g.p_label_given_cue END AS "P(gold | cue) %",
        CASE WHEN m.n_cue >= few_pairs() THEN m.p_label_given_cue END AS "P(predicted | cue) %",
        CASE WHEN g.n_label >= few_pairs() THEN g.p_cue_given_label END AS "P(cue | gold) %",
        CASE WHEN m.n_label >= few_pairs() THEN m.p_cue_given_label END AS "P(cue | predicted) %"
    FROM internal.conditionals AS m
    JOIN cue_stats AS g USING (corpus, split, subset, cue, label)
    WHERE $here AND subset = 'all' AND cue IN $cues AND m.model IN $models AND m.n_cue IS NOT NULL
    ORDER BY cue, label, m.model"""
_BY_METADATA = f"""
    SELECT field AS "Column", value AS "Value", model AS "Model", n AS "Pairs",
        CASE WHEN n >= few_pairs() THEN accuracy END AS "Accuracy %"
    FROM model_metadata_accuracy
    WHERE $here AND model IN $models AND value IS NOT NULL
    QUALIFY count(*) OVER (PARTITION BY model, field) BETWEEN 2 AND 30
    ORDER BY field, value, model
    LIMIT {MOST_ROWS}"""
_BY_METADATA_AND_LABEL = f"""
    SELECT field AS "Column", value AS "Value", other_value AS "Gold label", model AS "Model",
        n AS "Pairs", CASE WHEN n >= few_pairs() THEN accuracy END AS "Accuracy %"
    FROM model_slice_accuracy
    WHERE $here AND model IN $models AND other_field = 'label'
    QUALIFY count(DISTINCT value) OVER (PARTITION BY model, field) BETWEEN 2 AND 30
    ORDER BY field, value, other_value, model
    LIMIT {MOST_ROWS}"""
_FOLLOWED = f"""
    SELECT model AS "Model", cue AS "Cue", n AS "Counterexamples", k AS "Errors",
        expected AS "Expected", follows AS "Follows", array_to_string(twins, ', ') AS "Twins",
        detectable AS "Smallest rise that could be seen %"
    FROM model_shortcuts
    WHERE $here AND model IN $models
    ORDER BY model, follows DESC NULLS LAST, reliance DESC, cue
    LIMIT {MOST_ROWS}"""
_FOLLOWS = (
    "Errors are those in the cue's own direction. A model follows a cue if the other cues do not "
    "explain them away, apart from twins, which the data cannot tell from it. A dash means that "
    f"fewer than {FEW_PAIRS} such pairs have the cue, or that fewer lack it."
)
_FAMILIES = """
    SELECT family AS "Family", n_models AS "Members", accuracy AS "Mean accuracy %",
        accuracy_sd AS "Standard deviation %", accuracy_min AS "Lowest %",
        accuracy_max AS "Highest %"
    FROM family_scores
    WHERE $here AND accuracy IS NOT NULL"""
_WORST = """
    WITH worst AS (
        SELECT pair, x.label, p.predicted, p.confidence,
            first(cue ORDER BY list_position($cues, cue)) AS cue,
            first(x.evidence ORDER BY list_position($cues, cue)) AS evidence
        FROM counterexamples AS x
        JOIN cues AS c USING (corpus, split, cue)
        JOIN predictions AS p USING (corpus, split, pair)
        WHERE $here AND p.model = $model AND cue IN $cues
            AND claim_holds(p.predicted, c.target_label, c.direction)
        GROUP BY pair, x.label, p.predicted, p.confidence
        ORDER BY p.confidence DESC, pair
        LIMIT 5
    )
    SELECT w.cue, p.premise, p.hypothesis, w.evidence, w.confidence,
        [w.cue, 'gold: ' || w.label,
            'said: ' || w.predicted
                || coalesce(printf(' (%.1f%%)', 100 * w.confidence), '')] AS tags
    FROM worst AS w
    JOIN (FROM pairs WHERE $here) AS p USING (pair)
    ORDER BY w.confidence DESC, pair"""


def sections(views: Views) -> list[Section]:
    several = len(views.manifest.splits) > 1
    return [
        Section(f"Models on {split}" if several else "Models", _blocks(views, split, models), split)
        for split, models in model_splits(views).items()
    ]


def _blocks(main: Views, split: str, models: list[str]) -> list[Block]:
    views, values = main.on(split), {"models": models, "cues": PAPER_CUES}
    digits = {"Pearson": ".3f", "Spearman": ".3f"}
    blocks: list[Block] = [
        grid(views, "Accuracy", _ACCURACY),
        grid(views, "Families of models", _FAMILIES, missing="–"),
        grid(views, "Correlation with the gold scores", _CORRELATION, formats=digits),
    ]
    blocks += [
        Text(f"{model.name} was joined {model.how}. {' '.join(model.notes)}", "note")
        for model in views.manifest.models
        if model.split == split and model.origin != "baseline"
    ]
    if len(views.frame(_CLASSIFIERS, models=models)):
        if len(views.labels) <= _MOST_LABELS_IN_A_MATRIX:
            matrix = views.frame(_CONFUSION, models=models)
            drawn = model_charts.confusion(views.named(matrix), views.labels)
            blocks.append(Figure("Confusion matrices", drawn, "Each row adds up to 100%."))
        shown = leading_cues(main, others=4)
        if len(claims(main)) > len(PAPER_CUES) or split != next(iter(model_splits(main))):
            blocks += headline(main, split, models, others=None)
        blocks.append(Columns(_accuracy_charts(views, models, shown)))
        blocks += [_sentences(views, model) for model in models]
        blocks += [_worst_errors(views, model, shown) for model in models]
        thin = {"missing": _THIN, "folded": True}
        blocks += [
            grid(
                views,
                "Which cues each model follows",
                _FOLLOWED,
                values,
                caption=_FOLLOWS,
                formats={"Expected": ".1f"},
                missing="–",
                searchable=True,
                folded=True,
            ),
            grid(
                views,
                "Accuracy where each claim holds and fails",
                _BY_CLAIM,
                values,
                searchable=True,
                **thin,
            ),
            grid(
                views,
                "Both conditionals, predictions beside gold"
                if views.manifest.kind == "texts"
                else "The paper's conditionals, predictions beside gold",
                _CONDITIONALS,
                values,
                **thin,
            ),
        ]
        # Reading every row's metadata is slow, and the baselines' accuracy by it is of little use.
        if fields_of(views.info) and not set(models) <= set(BASELINES):
            sliced = {"metadata": _BY_METADATA, "metadata and gold label": _BY_METADATA_AND_LABEL}
            blocks += [
                grid(views, f"Accuracy by {what}", sql, values, searchable=True, **thin)
                for what, sql in sliced.items()
            ]
    paired = grid(
        views,
        "Paired tests between models",
        _PAIRED,
        values,
        caption="McNemar's exact test for accuracy, and Williams's t for correlation. Both "
        "allow for groups, and neither is corrected for the number of tests.",
        formats={"Difference": "+.3f", "p": ".2g"},
        missing="–",
        folded=True,
    )
    return [*blocks, paired]


def _sentences(views: Views, model: str) -> Findings:
    cells = error_patterns(views, model)
    items = [
        Finding(
            wording.points(cell["difference"]),
            cell["cue"],
            error_pattern(cell),
            strong=True,
            **{key: cell[key] for key in ("split", "cue", "model", "gold", "predicted")},
        )
        for cell in cells[:_MOST_SENTENCES]
    ]
    more = f" ({_MOST_SENTENCES} of {len(cells)})" if len(cells) > _MOST_SENTENCES else ""
    return Findings(f"Errors of {views.model_name(model)} that go with a cue{more}", items)


def _accuracy_charts(views: Views, models: list[str], cues: list[str]) -> list[Block]:
    names, figures = [views.model_name(model) for model in models], list[Block]()
    by_claim = views.frame(
        """FROM model_cue_accuracy WHERE $here AND model IN $models AND cue IN $cues
        ORDER BY list_position($cues, cue), model""",
        models=models,
        cues=cues,
    ).filter(pl.min_horizontal("n_holds", "n_counter") >= FEW_PAIRS)
    if not by_claim.is_empty():
        drawn = model_charts.holds_and_counterexamples(views.named(by_claim), names)
        caption = "Dot: on the cue's counterexamples. Tick: where its claim holds."
        figures.append(Figure("Accuracy when the shortcut fails", drawn, caption))
    by_overlap = views.frame(
        "FROM model_overlap_accuracy WHERE $here AND model IN $models AND n >= few_pairs()",
        models=models,
    )
    if not by_overlap.is_empty():
        line = model_charts.accuracy_by_overlap(views.named(by_overlap), names)
        figures.append(Figure("Accuracy against overlap rank", line))
    return figures


def _worst_errors(views: Views, model: str, cues: list[str]) -> Examples:
    frame, name = views.frame(_WORST, model=model, cues=cues), views.model_name(model)
    if frame["confidence"].count():
        return Examples(
            f"Most confident errors of {name} on counterexamples",
            examples(frame, views),
            folded=True,
        )
    caption = "It gave no probabilities, so these are the first in the file."
    return Examples(
        f"Errors of {name} on counterexamples", examples(frame, views), caption, folded=True
    )
