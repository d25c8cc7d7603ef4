"""Which options each model is drawn to, and a judge's verdicts in both orders."""

from corpus_stats.report.blocks import Section
from corpus_stats.report.grids import grid
from corpus_stats.workspace.views import Views

_ORDERS = """
    SELECT split AS "Split", model AS "Model", accuracy_in_order AS "Right in the file's order %",
        accuracy_swapped AS "Right in reverse order %", n_flips AS "Flips",
        flip_rate AS "Flip rate %", n_first_twice AS "First shown both times",
        n_last_twice AS "Last shown both times"
    FROM model_item_scores
    WHERE corpus = $corpus AND n_flips IS NOT NULL"""
_PULLS = """
    SELECT split AS "Split", model AS "Model", cue AS "Cue", n_right AS "Items where it is right",
        CASE WHEN n_right >= few_pairs() THEN accuracy_right END AS "Accuracy there %",
        n_wrong AS "Items where it is wrong",
        CASE WHEN n_wrong >= few_pairs() THEN accuracy_wrong END AS "Accuracy on those %",
        pull AS "Pull %", p_adjusted AS "p adjusted"
    FROM model_option_cues
    JOIN models USING (corpus, split, model)
    WHERE corpus = $corpus AND origin <> 'baseline' AND n_right + n_wrong >= few_pairs()
    ORDER BY split, model, p_adjusted NULLS LAST, cue
    LIMIT {most_rows}"""
_PULL = (
    "Pull is how much more often than by chance the model would pick the cue's option, if that "
    "option were right by chance. A model that errs at random has none."
)


def sections(views: Views) -> list[Section]:
    pulls = grid(
        views,
        "Accuracy where each cue is right and where it is wrong",
        _PULLS,
        caption=_PULL,
        formats={"Pull": "+.1%"},
        missing="too few items",
        searchable=True,
    )
    return [
        Section("What draws the models", [grid(views, "Verdicts in both orders", _ORDERS), pulls])
    ]


def methods(views: Views) -> list[str]:
    said = "Accuracy is by item, and options that tie share the credit equally."
    return [said] if views.manifest.models and views.info.labelled else []
