"""Every cue's claim."""

import polars as pl

from corpus_stats import kinds
from corpus_stats.analyses.cues import evidence
from corpus_stats.analyses.cues.selection import PAPER_CUES, STRENGTH, claims
from corpus_stats.report import cue_charts, names
from corpus_stats.report.blocks import Block, Figure, Grid, Section
from corpus_stats.report.grids import grid
from corpus_stats.report.style import label_colour
from corpus_stats.schema import ALPHA, FEW_PAIRS
from corpus_stats.workspace.views import Views

_CLAIMS = f"""
    SELECT cue AS "Cue", coalesce(c.direction || ' ' || c.target_label, '–') AS "Points",
        verdict AS "Verdict", n_cue AS "{{Pairs}}",
        CASE WHEN n_cue >= few_pairs() THEN p_label_given_cue END AS "P(label | cue) %",
        base_rate AS "Base rate %",
        CASE WHEN n_cue >= few_pairs() THEN lift END AS "Lift", bits AS "Bits",
        p_cue_given_label AS "P(cue | label) %", round(n_effective)::BIGINT AS "Effective size"
    FROM cue_claims AS c
    WHERE $here AND subset = 'all'
    ORDER BY {STRENGTH}"""
_BY_SPLIT = """
    SELECT cue AS "Cue", split AS "Split", direction || ' ' || target_label AS "Points",
        verdict AS "Verdict", n_cue AS "{Pairs}",
        CASE WHEN n_cue >= few_pairs() THEN p_label_given_cue END AS "P(label | cue) %",
        base_rate AS "Base rate %"
    FROM cue_claims
    WHERE corpus = $corpus AND subset = 'all' AND n > 0
    ORDER BY cue, split"""
DEFINITIONS = """
    SELECT cue AS "Cue", origin AS "Origin",
        definition || coalesce(' Unavailable: ' || unavailable_because || '.', '') AS "Definition"
    FROM cues
    WHERE $here
    ORDER BY list_position(['paper', 'user', 'built-in', 'surface', 'discovered'], origin), cue"""
_CONDITIONALS = """
    SELECT cue AS "Cue", subset AS "Subset", label AS "Label", n_both AS "With both",
        n_cue AS "With the cue", n_label AS "With the label",
        p_label_given_cue AS "P(label | cue) %",
        percent_range(p_label_given_cue_low, p_label_given_cue_high) AS "Interval",
        p_cue_given_label AS "P(cue | label) %",
        percent_range(p_cue_given_label_low, p_cue_given_label_high) AS "Its interval",
        base_rate AS "Base rate %", lift AS "Lift"
    FROM cue_stats
    WHERE $here AND n_cue IS NOT NULL
    ORDER BY cue NOT IN $cues, cue, n DESC, subset, label
    LIMIT {most_rows}"""
_STRONGEST = """
    SELECT cue AS "Cue", direction || ' ' || target_label AS "Points", n_cue AS "{Pairs}",
        p_label_given_cue AS "P(label | cue) %",
        percent_range(p_label_given_cue_low, p_label_given_cue_high) AS "95% interval",
        base_rate AS "Base rate %"
    FROM cue_claims
    WHERE $here AND subset = 'all' AND verdict = 'valid'
    ORDER BY validity * sqrt(n_cue) DESC, cue
    LIMIT 10"""
_DEFINED = {
    "high_overlap": "The overlap rate is the share of both sentences' lower-cased tokens that the "
    "other sentence also has; high overlap is a rate of at least 0.8.",
    "antonym": "A pair has an antonym if the hypothesis has a WordNet 3.0 antonym of a premise "
    "word or of one of its synonyms.",
    "negation": "A pair has a negation if either sentence has the token no, not or n't.",
}


def sections(views: Views) -> list[Section]:
    return [_all_cues(views), evidence.section(views)]


def card(views: Views) -> list[Grid]:
    return [grid(views, "", _STRONGEST)]


def methods(views: Views) -> list[str]:
    own = views.frame("SELECT cue FROM cues WHERE $here AND available AND origin = 'paper'")["cue"]
    sentences = [text for cue, text in _DEFINED.items() if cue in own]
    if views.info.labelled:
        kind = kinds.of(views)
        shared = views.manifest.settings.get("group_column") or kind.grouped_by
        sentences.append(
            f"Rows that share a {shared} form a group. Proportions carry Wilson 95% intervals on "
            "the effective sample size from a jackknife over groups. A cue is valid if a test "
            "whose variance allows for groups is significant at "
            f"{ALPHA} (Bonferroni, over the cues, and over the labels where its label was "
            f"chosen on the same {kind.row}s), and its lift is beyond a factor of 1.1."
        )
    return sentences


def _all_cues(views: Views) -> Section:
    if not views.info.labelled:
        return Section("Cues", [grid(views, "Definitions", DEFINITIONS)])
    measured = claims(views).filter(pl.col("n_cue") >= FEW_PAIRS)
    blocks: list[Block] = []
    if len(measured) > len(kinds.of(views).paper_cues):
        frame = measured.select(
            row="cue",
            label="target_label",
            k="n_both",
            n="n_cue",
            p="p_label_given_cue",
            low="p_label_given_cue_low",
            high="p_label_given_cue_high",
            reference="base_rate",
        )
        drawn = cue_charts.intervals(
            names.shown(views, frame), "P(label | cue)", label_colour(views.labels), "label"
        )
        caption = "For the label in the cue's claim, with 95% intervals. Tick: its base rate."
        blocks.append(Figure("How far each cue moves its label", drawn, caption))
    blocks.append(
        grid(views, f"Claims in {views.split}", _CLAIMS, formats={"Bits": ".3f"}, missing="–")
    )
    if sum(split.labelled > 0 for split in views.manifest.splits) > 1:
        title = "Whether each claim holds on the other splits"
        blocks.append(grid(views, title, _BY_SPLIT, missing="–", searchable=True, folded=True))
    blocks += [
        grid(
            views,
            "Both conditionals, for every cue, subset and label",
            _CONDITIONALS,
            {"cues": PAPER_CUES},
            searchable=True,
            folded=True,
        ),
        grid(views, "Definitions", DEFINITIONS, folded=True),
    ]
    return Section("Cues", blocks)
