"""The first screen: what the corpus teaches, which models learned it, and what to do next."""

import polars as pl

from corpus_stats.analyses.cues.selection import (
    PAPER_CUES,
    claims,
    model_splits,
)
from corpus_stats.analyses.options import section as options
from corpus_stats.pipeline.findings import stored
from corpus_stats.report import model_charts
from corpus_stats.report.blocks import (
    Block,
    Columns,
    Figure,
    Findings,
    Section,
    Stack,
    Text,
)
from corpus_stats.report.finding import LEARNED, NEXT, by_question
from corpus_stats.schema import FEW_PAIRS
from corpus_stats.workspace.views import Views


def headline(views: Views, split: str, models: list[str], others: int | None) -> list[Block]:
    """Validity where the models learned, against their reliance where they were tested.

    It shows the paper's cues, and the strongest `others` that have enough counterexamples.
    """
    tested = views.on(split)
    rows = tested.frame(
        """SELECT split, model, cue, n, k, expected, reliance, follows, compares_sides
        FROM model_shortcuts JOIN cues USING (corpus, split, cue)
        WHERE $here AND n >= few_pairs() AND reliance IS NOT NULL
        ORDER BY model, cue"""
    )
    valid = claims(views).filter(pl.col("n_cue") >= FEW_PAIRS, pl.col("validity").is_not_null())
    if others is not None:
        judged = set(rows["cue"]) - set(PAPER_CUES)
        shown = PAPER_CUES + [cue for cue in valid["cue"] if cue in judged][:others]
        valid = valid.filter(pl.col("cue").is_in(shown))
    rows = rows.join(valid, on="cue", how="semi", maintain_order="left")
    own = tested.named(rows.filter(pl.col("model").is_in(models)))
    if own.is_empty():
        return []
    control = rows.filter("compares_sides", model="hypothesis_only")
    control = control.clear() if "hypothesis_only" in models else control
    names = [tested.model_name(model) for model in models]
    caption = (
        "Bar: how much likelier the cue makes its claim. Marks: a model's extra errors in that "
        "direction, gold label held fixed; faint if not significant, absent if too few pairs."
    ) + (" Tick: the hypothesis-only control." if len(control) else "")
    drawn = model_charts.validity_and_reliance(valid, own, control, names)
    return [Figure("Each cue's validity, against each model's reliance on it", drawn, caption)]


def section(views: Views) -> Section:
    warnings = views.manifest.all_warnings
    blocks: list[Block] = [Text(text, "warning") for text in warnings[:3]]
    if len(warnings) > 3:
        blocks.append(Text(f"{len(warnings) - 3} more warnings are under Data.", "warning"))
    terms = Text(
        "A shortcut is ecologically valid when it pays off in the corpus: among pairs with its "
        "cue, the label's share departs from its base rate in the direction claimed. A model's "
        "pattern of errors is an association, not a cause, since cues go together.",
        "note",
    )
    found = by_question(stored(views.workspace, views.manifest))
    lists = {question: Findings(question, items) for question, items in found.items()}
    left: list[Block] = [lists[asked] for asked in lists if asked not in (LEARNED, NEXT)]
    right: list[Block] = [lists[asked] for asked in (LEARNED, NEXT) if asked in lists]
    if views.manifest.kind == "items":
        drawn = options.chart(views, "The strongest cues, against chance", most=8)
        right += [Text(options.TERMS, "note"), *drawn]
    else:
        right += [terms] * bool(views.info.labelled)
        for split, models in list(model_splits(views).items())[:1]:
            right += headline(views, split, models, others=3)
    return Section("Findings", [*blocks, Columns([Stack(left), Stack(right)])])
