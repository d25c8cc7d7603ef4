"""What each classifier's errors go with, in a section for each split that has some."""

import polars as pl

from corpus_stats import kinds
from corpus_stats.analyses.cues.selection import (
    PAPER_CUES,
    claims,
    leading_cues,
)
from corpus_stats.analyses.models.selection import title_of, users_models
from corpus_stats.analyses.reliance.findings import about_error, error_pattern, error_patterns
from corpus_stats.report import model_charts, names, wording
from corpus_stats.report.blocks import (
    Block,
    Columns,
    Examples,
    Figure,
    Finding,
    Findings,
    Section,
)
from corpus_stats.report.examples import examples
from corpus_stats.report.grids import grid
from corpus_stats.schema import ALPHA, FEW_PAIRS
from corpus_stats.workspace.views import Views

_MOST_SENTENCES = 5
_MOST_LABELS_IN_A_MATRIX = 12

_CONFUSION = (
    "SELECT model, gold, predicted, n FROM model_confusion WHERE $here AND model IN $models"
)
_CLASSIFIERS = "FROM model_scores WHERE $here AND model IN $models AND accuracy IS NOT NULL"
_BY_CLAIM = """
    SELECT model AS "Model", cue AS "Cue", n_holds AS "{Pairs} where the claim holds",
        CASE WHEN n_holds >= few_pairs() THEN accuracy_holds END AS "Accuracy there %",
        n_counter AS "Counterexamples",
        CASE WHEN n_counter >= few_pairs() THEN accuracy_counter END AS "Accuracy on them %"
    FROM model_cue_accuracy
    WHERE $here AND model IN $models AND n_holds IS NOT NULL
    ORDER BY cue, model"""
_CONDITIONALS = """
    SELECT cue AS "Cue", label AS "Label", m.model AS "Model", m.n_cue AS "{Pairs} with the cue",
        CASE WHEN g.n_cue >= few_pairs() THEN g.p_label_given_cue END AS "P(gold | cue) %",
        CASE WHEN m.n_cue >= few_pairs() THEN m.p_label_given_cue END AS "P(predicted | cue) %",
        CASE WHEN g.n_label >= few_pairs() THEN g.p_cue_given_label END AS "P(cue | gold) %",
        CASE WHEN m.n_label >= few_pairs() THEN m.p_cue_given_label END AS "P(cue | predicted) %"
    FROM internal.model_conditionals AS m
    JOIN cue_stats AS g USING (corpus, split, subset, cue, label)
    WHERE $here AND subset = 'all' AND cue IN $cues AND m.model IN $models AND m.n_cue IS NOT NULL
    ORDER BY cue, label, m.model"""
_FOLLOWED = """
    SELECT model AS "Model", cue AS "Cue", n AS "Counterexamples", k AS "Errors",
        expected AS "Expected", follows AS "Follows", array_to_string(twins, ', ') AS "Twins",
        detectable AS "Smallest rise that could be seen %"
    FROM model_shortcuts
    WHERE $here AND model IN $models
    ORDER BY model, follows DESC NULLS LAST, reliance DESC, cue
    LIMIT {most_rows}"""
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
    SELECT pair, w.cue, p.premise, p.hypothesis, w.evidence, w.confidence,
        ['gold: ' || w.label,
            'said: ' || w.predicted
                || coalesce(printf(' (%.1f%%)', 100 * w.confidence), '')] AS tags
    FROM worst AS w
    JOIN (FROM pairs WHERE $here) AS p USING (pair)
    ORDER BY w.confidence DESC, pair"""


def sections(views: Views) -> list[Section]:
    return [
        Section(title_of(views, split), _blocks(views, split, models), split)
        for split, models in users_models(views).items()
        if len(views.on(split).frame(_CLASSIFIERS, models=models))
    ]


def methods(views: Views) -> list[str]:
    said = (
        "A model's reliance on a cue is the difference in its rate of a prediction between "
        f"{kinds.of(views).row}s with and without the cue, with the gold label held fixed. It "
        f"takes the larger p-value of Fisher's exact test and one that allows for groups, at "
        f"{ALPHA} (Holm), and must survive a Mantel-Haenszel test stratified on the other cues "
        "that go with the errors."
    )
    return [said] if users_models(views) and views.info.labelled else []


def _blocks(main: Views, split: str, models: list[str]) -> list[Block]:
    views, values, kind = main.on(split), {"models": models, "cues": PAPER_CUES}, kinds.of(main)
    blocks: list[Block] = []
    if len(views.labels) <= _MOST_LABELS_IN_A_MATRIX:
        matrix = views.frame(_CONFUSION, models=models)
        drawn = model_charts.confusion(names.shown(views, matrix), views.labels)
        blocks.append(Figure("Confusion matrices", drawn, "Each row adds up to 100%."))
    shown = leading_cues(main, others=4)
    blocks += _against_validity(main, split, models)
    blocks.append(Columns(_accuracy_charts(views, models, shown)))
    blocks += [_sentences(views, model) for model in models]
    blocks += [_worst_errors(views, model, shown) for model in models]
    follows = (
        "Errors are those in the cue's own direction. A model follows a cue if the other cues do "
        "not explain them away, apart from twins, which the data cannot tell from it. A dash means "
        f"that fewer than {FEW_PAIRS} such {kind.row}s have the cue, or that fewer lack it."
    )
    thin = {"missing": f"too few {kind.row}s", "folded": True}
    whose = "The paper's" if kind.paper_cues else "Both"
    return [
        *blocks,
        grid(
            views,
            "Which cues each model follows",
            _FOLLOWED,
            values,
            caption=follows,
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
            views, f"{whose} conditionals, predictions beside gold", _CONDITIONALS, values, **thin
        ),
    ]


def _against_validity(views: Views, split: str, models: list[str]) -> list[Block]:
    """Validity where the models learned, against their reliance where they were tested."""
    tested = views.on(split)
    rows = tested.frame(
        """SELECT split, model, cue, n, k, expected, reliance, follows, compares_sides
        FROM model_shortcuts JOIN cues USING (corpus, split, cue)
        WHERE $here AND n >= few_pairs() AND reliance IS NOT NULL
        ORDER BY model, cue"""
    )
    valid = claims(views).filter(pl.col("n_cue") >= FEW_PAIRS, pl.col("validity").is_not_null())
    rows = rows.join(valid, on="cue", how="semi", maintain_order="left")
    own = names.shown(tested, rows.filter(pl.col("model").is_in(models)))
    if own.is_empty():
        return []
    control = rows.filter("compares_sides", model="hypothesis_only")
    shown = [names.model_name(tested, model) for model in models]
    caption = (
        "Bar: how much likelier the cue makes its claim. Marks: a model's extra errors in that "
        "direction, gold label held fixed. A mark is solid if the model follows the cue: the "
        "errors are significant, and other cues do not explain them. Otherwise it is faint, or "
        f"absent if there are too few {kinds.of(views).row}s."
    ) + (" Tick: the hypothesis-only control." if len(control) else "")
    drawn = model_charts.validity_and_reliance(names.shown(views, valid), own, control, shown)
    return [Figure("Each cue's validity, against each model's reliance on it", drawn, caption)]


def _sentences(views: Views, model: str) -> Findings:
    cells, kind = error_patterns(views, model), kinds.of(views)
    items = [
        about_error(
            views,
            Finding(
                wording.points(cell["difference"]),
                kind.subject(cell["cue"]),
                error_pattern(kind, cell),
            ),
            cell,
        )
        for cell in cells[:_MOST_SENTENCES]
    ]
    more = f" ({_MOST_SENTENCES} of {len(cells)})" if len(cells) > _MOST_SENTENCES else ""
    return Findings(f"Errors of {names.model_name(views, model)} that go with a cue{more}", items)


def _accuracy_charts(views: Views, models: list[str], cues: list[str]) -> list[Block]:
    shown, figures = [names.model_name(views, model) for model in models], list[Block]()
    by_claim = views.frame(
        """FROM model_cue_accuracy WHERE $here AND model IN $models AND cue IN $cues
        ORDER BY list_position($cues, cue), model""",
        models=models,
        cues=cues,
    ).filter(pl.min_horizontal("n_holds", "n_counter") >= FEW_PAIRS)
    if not by_claim.is_empty():
        drawn = model_charts.holds_and_counterexamples(names.shown(views, by_claim), shown)
        caption = "Dot: on the cue's counterexamples. Tick: where its claim holds."
        figures.append(Figure("Accuracy when the shortcut fails", drawn, caption))
    by_overlap = views.frame(
        "FROM model_overlap_accuracy WHERE $here AND model IN $models AND n >= few_pairs()",
        models=models,
    )
    if not by_overlap.is_empty():
        line = model_charts.accuracy_by_overlap(names.shown(views, by_overlap), shown)
        figures.append(Figure("Accuracy against overlap rank", line))
    return figures


def _worst_errors(views: Views, model: str, cues: list[str]) -> Examples:
    frame, name = views.frame(_WORST, model=model, cues=cues), names.model_name(views, model)
    shown = frame["cue"].replace({cue: kinds.of(views).shown(cue) for cue in cues})
    frame = frame.with_columns(tags=pl.concat_list(shown, "tags"))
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
