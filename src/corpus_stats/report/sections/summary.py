"""The first screen: which shortcuts the corpus teaches, and which models follow them."""

import polars as pl

from corpus_stats.report import model_charts, wording
from corpus_stats.report.blocks import (
    Block,
    Columns,
    Figure,
    Finding,
    Findings,
    Section,
    Stack,
    Text,
)
from corpus_stats.report.selection import (
    PAPER_CUES,
    claims,
    error_patterns,
    leading_cues,
    model_splits,
)
from corpus_stats.schema import BASELINES, FEW_PAIRS
from corpus_stats.workspace.views import Views

_MOST_MODELS = 6


def corpus_findings(views: Views) -> Findings:
    if not views.info.labelled:
        title = "What the scores go with" if views.info.scored else "Nothing to measure"
        return Findings(title, _score_findings(views))
    found = claims(views).filter(pl.col("cue").is_in(leading_cues(views, others=2)))
    items = [wording.verdict(claim) for claim in found.iter_rows(named=True)]
    title = f"Shortcuts that {views.split} teaches, strongest first"
    return Findings(title.replace("that data ", "that it "), items + _hypothesis_only(views))


def _score_findings(views: Views) -> list[Finding]:
    if not views.info.scored:
        sentence = "It has neither labels nor scores, so there is nothing for a cue to give away."
        return [Finding("no labels", views.split, sentence)]
    items = []
    for row in views.rows("FROM overlap_scores WHERE $here"):
        sentence = (
            f"Its correlation with the score is undefined: {row['undefined_because']}."
            if row["pearson"] is None
            else f"Over {wording.count(row['n'], 'pair')}, it correlates with the score at "
            f"Pearson {row['pearson']:.3f} and Spearman {row['spearman']:.3f}."
        )
        items.append(Finding("scores only", "word overlap", sentence, strong=True))
    strongest = """
        FROM cue_scores WHERE $here AND least(n_with, n_without) >= few_pairs()
        ORDER BY abs(difference) * sqrt(n_with) DESC, cue LIMIT 4"""
    for row in views.rows(strongest):
        sentence = (
            f"The {row['n_with']:,} pairs with {wording.phrase(row['cue'])} score "
            f"{row['mean_with']:.2f} on average, against {row['mean_without']:.2f} without."
        )
        items.append(Finding("higher" if row["difference"] > 0 else "lower", row["cue"], sentence))
    return items


def _hypothesis_only(views: Views) -> list[Finding]:
    sql = """
        SELECT split, m.accuracy, m.accuracy_low > b.accuracy_high AS beats, b.accuracy AS majority
        FROM model_scores AS m
        JOIN model_scores AS b USING (corpus, split)
        JOIN splits USING (corpus, split)
        WHERE corpus = $corpus AND m.model = 'hypothesis_only' AND b.model = 'majority'
        ORDER BY split = 'test' DESC, is_training, split LIMIT 1"""
    return [
        Finding(
            "gives labels away" if row["beats"] else "no clear effect",
            "the hypothesis alone",
            f"A model that never sees the premise gets {row['accuracy']:.1%} of held-out "
            f"{'' if row['split'] == 'data' else row['split'] + ' '}pairs right, against "
            f"{row['majority']:.1%} for the commonest label.",
            strong=row["beats"],
        )
        for row in views.rows(sql)
    ]


def model_findings(views: Views) -> Findings:
    splits = model_splits(views)
    items = [
        model_finding(views.on(split), model, say_split=len(views.manifest.splits) > 1)
        for split, models in splits.items()
        for model in models
    ]
    baselines = all(model in BASELINES for models in splits.values() for model in models)
    title = (
        "Baselines that follow them (join your own models)"
        if baselines
        else "Models that follow them"
    )
    more = f", the first {_MOST_MODELS} of {len(items)}" if len(items) > _MOST_MODELS else ""
    return Findings(title + more, items[:_MOST_MODELS])


def model_finding(views: Views, model: str, say_split: bool = False) -> Finding:
    (score,) = views.rows("FROM model_scores WHERE $here AND model = $model", model=model)
    parts = []
    if score["accuracy"] is not None:
        parts.append(f"{score['n_correct']:,} of {score['n']:,} right ({score['accuracy']:.1%}).")
    if score["pearson"] is not None:
        parts.append(f"Pearson {score['pearson']:.3f}, Spearman {score['spearman']:.3f}.")
    elif score["undefined_because"]:
        parts.append(f"Its correlation is undefined: {score['undefined_because']}.")
    cells = error_patterns(views, model)
    beyond = [cell for cell in cells if not wording.within_control(cell)]
    cues = list(dict.fromkeys(cell["cue"] for cell in beyond))
    if cells:
        parts.append(wording.error_pattern((beyond or cells)[0]))
    if score["accuracy"] is None:
        badge = "scores only" if parts else "nothing to judge it by"
    else:
        badge = _followed(cues)
    subject = views.model_name(model) + (f" on {views.split}" if say_split else "")
    return Finding(badge, subject, " ".join(parts), strong=bool(cues))


def _followed(cues: list[str]) -> str:
    papers = [cue for cue in cues if cue in PAPER_CUES]
    others = [wording.count(len(cues) - len(papers), "other cue")] * (len(cues) > len(papers))
    if papers:
        return f"errs with {wording.joined(papers + others)}"
    return f"errs with none of the paper's cues, but {others[0]}" if cues else "no clear pattern"


def headline(views: Views, split: str, models: list[str], others: int | None) -> list[Block]:
    """Validity where the models learned, against their reliance where they were tested.

    It shows the paper's cues, and the strongest `others` that have enough counterexamples.
    """
    tested = views.on(split)
    rows = tested.frame(
        """SELECT model, cue, n, k, expected, reliance, follows, compares_sides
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
    right: list[Block] = [model_findings(views)]
    for split, models in list(model_splits(views).items())[:1]:
        right += headline(views, split, models, others=3)
    left: list[Block] = [corpus_findings(views)]
    if views.info.labelled:
        left.append(terms)
    blocks.append(Columns([Stack(left), Stack(right)]))
    return Section("Findings", blocks)
