"""A section for a Hugging Face dataset card: what a user of the corpus should know."""

from corpus_stats.analyses.options.findings import STRENGTH
from corpus_stats.kinds import words
from corpus_stats.pipeline import methods
from corpus_stats.pipeline.findings import stored
from corpus_stats.report.finding import TEACHES
from corpus_stats.report.grids import grid
from corpus_stats.report.page import plain
from corpus_stats.report.plain_tables import as_markdown, markdown_text
from corpus_stats.workspace.views import Views

_STRONGEST = """
    SELECT cue AS "Cue", direction || ' ' || target_label AS "Points", n_cue AS "Pairs",
        p_label_given_cue AS "P(label | cue) %",
        percent_range(p_label_given_cue_low, p_label_given_cue_high) AS "95% interval",
        base_rate AS "Base rate %"
    FROM cue_claims
    WHERE $here AND subset = 'all' AND verdict = 'valid'
    ORDER BY validity * sqrt(n_cue) DESC, cue
    LIMIT 10"""
_OF_OPTIONS = f"""
    SELECT cue AS "Cue", n_applicable AS "Applicable items", productivity AS "Productivity %",
        percent_range(productivity_low, productivity_high) AS "95% interval", chance AS "Chance %"
    FROM option_cues
    WHERE $here AND verdict = 'valid'
    ORDER BY {STRENGTH}
    LIMIT 10"""


def dataset_card(views: Views) -> str:
    """Markdown, to go under the card's heading "Bias, Risks, and Limitations"."""
    found = [f for f in stored(views.workspace, views.manifest) if f.question == TEACHES]
    lines = [f"- **{markdown_text(f.subject)}** ({markdown_text(f.badge)}): " for f in found]
    listed = "\n".join(
        line + markdown_text(f.sentence) for line, f in zip(lines, found, strict=True)
    )
    sql = _OF_OPTIONS if views.manifest.kind == "items" else _STRONGEST
    strongest = grid(
        views, "", sql.replace('"Pairs"', f'"{words(views.manifest.kind).row.title()}s"')
    )
    parts = [
        "### Known shortcuts",
        "A shortcut is a surface feature that predicts the label without an understanding of the "
        "text. A model trained on this dataset may learn one in place of the task. These figures "
        f"are for the {markdown_text(views.split)} split.",
        listed,
        as_markdown(plain(strongest)).rstrip() if len(strongest.frame) else "",
        "#### How this was measured",
        markdown_text(methods.paragraph(views)),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"
