"""A section for a Hugging Face dataset card: what a user of the corpus should know."""

from corpus_stats.pipeline import methods
from corpus_stats.pipeline.findings import stored
from corpus_stats.pipeline.order import of_analyses
from corpus_stats.report.finding import TEACHES
from corpus_stats.report.page import plain
from corpus_stats.report.plain_tables import as_markdown, markdown_text
from corpus_stats.workspace.views import Views


def dataset_card(views: Views) -> str:
    """Markdown, to go under the card's heading "Bias, Risks, and Limitations"."""
    found = [f for f in stored(views.workspace, views.manifest) if f.question == TEACHES]
    lines = [f"- **{markdown_text(f.subject)}** ({markdown_text(f.badge)}): " for f in found]
    listed = "\n".join(
        line + markdown_text(f.sentence) for line, f in zip(lines, found, strict=True)
    )
    unless = ", unless they name another" if views.manifest.splits[1:] else ""
    parts = [
        "### Known shortcuts",
        "A shortcut is a surface feature that predicts the label without an understanding of the "
        "text. A model trained on this dataset may learn one in place of the task. These figures "
        f"are for the {markdown_text(views.split)} split{unless}.",
        listed,
        *(as_markdown(plain(t)).rstrip() for t in of_analyses("card", views) if len(t.frame)),
        "#### How this was measured",
        markdown_text(methods.paragraph(views)),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"
