"""For SNLI: the figures of Dasgupta et al. (2019), Tables 4 to 8, beside this corpus's."""

import re

import polars as pl

from corpus_stats.report.blocks import Block, Grid, Section, Text
from corpus_stats.schema import ALL, CONTRADICTION, ENTAILMENT, FEW_PAIRS, NEUTRAL
from corpus_stats.workspace.views import Views

_ROWS, _LABELLED = 550_152, 549_367
#: A subset smaller than this is not worth setting beside the paper's.
_SMALLEST_SUBSET = 100
#: Table 4, by last rank: entailment, neutral and contradiction, in percent.
_SHARES = {None: (33.4, 33.3, 33.3), 10_000: (39.5, 35.7, 24.8), 1_000: (50.8, 40.7, 8.5)}
#: Grid, cue and last rank; then P(cue | C), P(cue | E), P(C | cue) and P(E | cue).
_CONDITIONALS = (
    ("5", "antonym", None, (12.2, 3.5, 61.2, 18.0)),
    ("6", "antonym", 1_000, (43.5, 8.7, 28.9, 34.3)),
    ("6, as captioned", "antonym", 10_000, (43.5, 8.7, 28.9, 34.3)),
    ("7", "negation", None, (3.3, 1.1, 58.4, 20.0)),
    ("8", "negation", 10_000, (1.3, 0.1, 60.0, 7.5)),
)
_MISPRINTS = (
    "Table 6 is captioned as the top 10,000, but only the top 1,000's label counts can give its "
    "figures: 37 contradictions and 44 entailments among 128 antonym pairs. That is an inference "
    "from arithmetic, so both subsets are shown. Its 43.5 appears as 43.7 in the paper's text.",
    "The text beside Table 8 calls 60.0 and 58.4 P(negation | contradiction). In the tables they "
    "are P(contradiction | negation).",
)
_SQL = """
    SELECT subset, cue, label, n_cue, base_rate, p_label_given_cue, p_cue_given_label
    FROM cue_stats
    WHERE $here AND cue IN ('antonym', 'negation')"""


def is_snli(views: Views) -> bool:
    manifest = views.manifest
    names = " ".join([manifest.name, *(item.name for item in manifest.inputs)]).lower()
    changed = {"negation_words", "antonym_pairs", "language"} & manifest.settings.keys()
    three_way = views.labels == [ENTAILMENT, NEUTRAL, CONTRADICTION]
    return three_way and not changed and bool(re.search(r"(?<![a-z])snli", names))


def _our_subset(views: Views, top: int | None) -> tuple[str | None, str]:
    """The subset that is the same share of its split as the paper's, or why there is none."""
    if top is None:
        return ALL, ""
    wanted = top * views.info.labelled / _LABELLED
    sizes = views.frame("SELECT subset, n FROM subsets WHERE $here AND subset <> 'all'").rows()
    nearest = min(sizes, key=lambda size: (abs(size[1] - wanted), size[0]), default=None)
    if nearest and abs(nearest[1] - wanted) <= 0.1 * wanted:
        return nearest[0], ""
    return None, "too few pairs" if wanted < _SMALLEST_SUBSET else f"needs --top {round(wanted)}"


def _comparison(views: Views) -> pl.DataFrame:
    stats = {(row["subset"], row["cue"], row["label"]): row for row in views.rows(_SQL)}
    subsets = {top: _our_subset(views, top) for top in _SHARES}
    rows = []

    def add(table: str, top: int | None, measure: str, theirs: float, *cell: str) -> None:
        (subset, why_not), (cue, label, column) = subsets[top], cell
        ours = stats.get((subset, cue, label))
        if (
            ours
            and ours[column] is not None
            and (column == "base_rate" or ours["n_cue"] >= FEW_PAIRS)
        ):
            shown = f"{ours[column]:.1%}"
        else:
            shown = why_not or "too few pairs"
        name = "all" if top is None else f"top {top:,}"
        rows.append((table, measure, name, f"{theirs}%", subset or "–", shown))

    for top, shares in _SHARES.items():
        for label, share in zip(views.labels, shares, strict=True):
            add("4", top, f"P({label})", share, "antonym", label, "base_rate")
    for table, cue, top, figures in _CONDITIONALS:
        labels = (CONTRADICTION, ENTAILMENT)
        measures = [(f"P({cue} | {x})", x, "p_cue_given_label") for x in labels]
        measures += [(f"P({x} | {cue})", x, "p_label_given_cue") for x in labels]
        for (measure, label, column), figure in zip(measures, figures, strict=True):
            add(table, top, measure, figure, cue, label, column)
    header = ["Table", "Measure", "Paper's subset", "Paper", "Our subset", "Ours"]
    return pl.DataFrame(rows, schema=header, orient="row")


def section(views: Views) -> Section:
    if not is_snli(views):
        return Section("Beside the paper", [])
    if (views.info.rows, views.info.labelled) == (_ROWS, _LABELLED):
        scope = Text(f"This split has the {_LABELLED:,} labelled pairs of SNLI's training split.")
    else:
        scope = Text(
            f"This is not the full training split that the paper used: it has "
            f"{views.info.labelled:,} labelled pairs, not {_LABELLED:,}. Expect some "
            "differences. Each subset is matched to the paper's by its share of the split.",
            "warning",
        )
    table = Grid("Dasgupta et al. (2019), Tables 4 to 8", _comparison(views), sql=views.shown(_SQL))
    misprints: list[Block] = [Text(f"Misprint: {text}", "note") for text in _MISPRINTS]
    return Section("Beside the paper", [scope, table, *misprints])
