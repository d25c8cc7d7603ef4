"""Which cues each model follows."""

from corpus_stats.stages.findings import wording
from corpus_stats.stages.findings.finding import Finding
from corpus_stats.stages.findings.selection import PAPER_CUES, error_patterns, model_splits
from corpus_stats.stages.findings.wording import Row, phrase, points
from corpus_stats.workspace.views import Views


def findings(views: Views) -> list[Finding]:
    several = len(views.manifest.splits) > 1
    return [
        _finding(views.on(split), model, say_split=several)
        for split, models in model_splits(views).items()
        for model in models
    ]


def _finding(views: Views, model: str, say_split: bool = False) -> Finding:
    (score,) = views.rows("FROM model_scores WHERE $here AND model = $model", model=model)
    parts = []
    if score["accuracy"] is not None:
        parts.append(f"{score['n_correct']:,} of {score['n']:,} right ({score['accuracy']:.1%}).")
        parts += _unparsed(views, model, score["n_correct"], score["n"])
    if score["pearson"] is not None:
        parts.append(f"Pearson {score['pearson']:.3f}, Spearman {score['spearman']:.3f}.")
    elif score["undefined_because"]:
        parts.append(f"Its correlation is undefined: {score['undefined_because']}.")
    cells = error_patterns(views, model)
    beyond = [cell for cell in cells if not within_control(cell)]
    cues = list(dict.fromkeys(cell["cue"] for cell in beyond))
    if cells:
        parts.append(error_pattern((beyond or cells)[0]))
    if score["accuracy"] is None:
        badge = "scores only" if parts else "nothing to judge it by"
    else:
        badge = _followed(cues)
    subject = views.model_name(model) + (f" on {views.split}" if say_split else "")
    return Finding(badge, subject, " ".join(parts), bool(cues), "model", views.split, model=model)


def _unparsed(views: Views, model: str, right: int, n: int) -> list[str]:
    """Accuracy the other way too, since leaving out what a model would not answer flatters it."""
    (info,) = (m for m in views.manifest.models if (m.name, m.split) == (model, views.split))
    if not info.unparsed:
        return []
    answers = wording.count(info.unparsed, "unparsed answer")
    if info.settings.get("unparsed") != "wrong":
        total = n + info.unparsed
        return [f"That leaves out {answers}; counted as wrong, {right / total:.1%} of {total:,}."]
    rest = n - info.unparsed
    return [f"That counts {answers} as wrong; left out, {right / max(rest, 1):.1%} of {rest:,}."]


def _followed(cues: list[str]) -> str:
    papers = [cue for cue in cues if cue in PAPER_CUES]
    others = [wording.count(len(cues) - len(papers), "other cue")] * (len(cues) > len(papers))
    if papers:
        return f"errs with {wording.joined(papers + others)}"
    return f"errs with none of the paper's cues, but {others[0]}" if cues else "no clear pattern"


def error_pattern(cell: Row) -> str:
    """A row of model_reliance, with the control's difference where the cue has a control."""
    text = (
        f"On true {cell['gold']} pairs it says {cell['predicted']} for {cell['k_with']:,} of "
        f"{cell['n_with']:,} with {phrase(cell['cue'])} ({cell['k_with'] / cell['n_with']:.1%}), "
        f"and for {cell['k_without']:,} of {cell['n_without']:,} without "
        f"({cell['k_without'] / cell['n_without']:.1%})."
    )
    if within_control(cell):
        text += (
            " That is not clearly more than the hypothesis-only control "
            f"({points(cell['control'])}), which cannot see the premise."
        )
    return text


def within_control(cell: Row) -> bool:
    return cell["control"] is not None and bool(cell["difference_low"] <= cell["control"])
