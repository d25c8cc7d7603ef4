"""Each model in detail, a section for each split that has some."""

import polars as pl

from corpus_stats.report import model_charts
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
from corpus_stats.report.sections.summary import headline
from corpus_stats.schema import FEW_PAIRS
from corpus_stats.stages.findings import wording
from corpus_stats.stages.findings.models import error_pattern, within_control
from corpus_stats.stages.findings.selection import (
    PAPER_CUES,
    claims,
    error_patterns,
    leading_cues,
    model_splits,
)
from corpus_stats.workspace.views import Views

_MOST_SENTENCES = 5
_MOST_LABELS_IN_A_MATRIX = 12
_THIN = "too few pairs"

_ACCURACY = """
    SELECT model AS "Model", n AS "Pairs", n_correct AS "Right", accuracy AS "Accuracy %",
        percent_range(accuracy_low, accuracy_high) AS "95% interval",
        macro_f1 AS "Macro F1 %"
    FROM model_scores
    WHERE $here AND accuracy IS NOT NULL
    ORDER BY accuracy DESC, model"""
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
    FROM model_cue_stats AS m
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
    SELECT p.premise, p.hypothesis, w.evidence, w.confidence,
        [w.cue, 'gold: ' || w.label,
            'said: ' || w.predicted
                || coalesce(printf(' (%.1f%%)', 100 * w.confidence), '')] AS tags
    FROM worst AS w
    JOIN (FROM pairs WHERE $here) AS p USING (pair)
    ORDER BY w.confidence DESC, pair"""


def sections(views: Views) -> list[Section]:
    several = len(views.manifest.splits) > 1
    return [
        Section(f"Models on {split}" if several else "Models", _blocks(views, split, models))
        for split, models in model_splits(views).items()
    ]


def _blocks(main: Views, split: str, models: list[str]) -> list[Block]:
    views, values = main.on(split), {"models": models, "cues": PAPER_CUES}
    digits = {"Pearson": ".3f", "Spearman": ".3f"}
    blocks: list[Block] = [
        grid(views, "Accuracy", _ACCURACY),
        grid(views, "Correlation with the gold scores", _CORRELATION, formats=digits),
    ]
    blocks += [
        Text(f"{model.name} was joined {model.how}. {' '.join(model.notes)}", "note")
        for model in views.manifest.models
        if model.split == split and model.origin != "baseline"
    ]
    matrix = views.frame(
        "SELECT model, gold, predicted, n FROM model_confusion WHERE $here AND model IN $models",
        models=models,
    )
    if not matrix.is_empty():
        if len(views.labels) <= _MOST_LABELS_IN_A_MATRIX:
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
                "Accuracy where each claim holds and fails",
                _BY_CLAIM,
                values,
                searchable=True,
                **thin,
            ),
            grid(
                views,
                "The paper's conditionals, predictions beside gold",
                _CONDITIONALS,
                values,
                **thin,
            ),
        ]
        if set(views.info.column_order) - set(views.info.columns.values()):
            blocks.append(
                grid(views, "Accuracy by metadata", _BY_METADATA, values, searchable=True, **thin)
            )
    paired = grid(
        views,
        "Paired tests between models",
        _PAIRED,
        values,
        caption="McNemar's exact test for accuracy, and Williams's t for correlation; uncorrected.",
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
            strong=not within_control(cell),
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
            f"Most confident errors of {name} on counterexamples", examples(frame), folded=True
        )
    caption = "It gave no probabilities, so these are the first in the file."
    return Examples(f"Errors of {name} on counterexamples", examples(frame), caption, folded=True)
