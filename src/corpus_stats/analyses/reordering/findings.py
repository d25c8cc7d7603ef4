"""Whether a probed model's choice depends on the order of the options."""

from collections.abc import Sequence

from corpus_stats.analyses.probes.findings import effects
from corpus_stats.cues.options import POSITION
from corpus_stats.report.finding import Finding
from corpus_stats.report.wording import Row, count, points
from corpus_stats.schema import FEW_PAIRS
from corpus_stats.workspace.views import Views


def findings(views: Views) -> list[Finding]:
    return [_finding(*probe) for probe in effects(views)]


def _finding(split: str, model: str, rows: Sequence[Row]) -> Finding:
    (check,) = (row for row in rows if not row["edit"].startswith(POSITION))
    favoured = [row for row in rows if row is not check and row["uses"]]
    badge = "changes with the order" if check["uses"] else "no clear effect of the order"
    sentence = (
        f"Its choice changes with the order of the options in {check['n_changed']:,} of "
        f"{count(check['n'], 'item')}."
    )
    if check["n"] < FEW_PAIRS:
        badge = "too few items"
    for row in favoured[:1]:
        badge = f"uses {row['edit']}"
        sentence += (
            f" With every option in every place once, it picks option "
            f"{row['edit'].removeprefix(POSITION)} above chance ({points(row['effect'])})."
        )
    strong, subject = bool(favoured or check["uses"]), f"{model} on reordered {split} items"
    return Finding(badge, subject, sentence, strong, "probe", split, model=model)
