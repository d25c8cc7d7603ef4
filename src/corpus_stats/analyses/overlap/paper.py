"""For SNLI: the figures of Dasgupta et al. (2019), Tables 4 to 8, beside this corpus's."""

import re

from corpus_stats.report.blocks import Block, Section, Text
from corpus_stats.report.grids import grid
from corpus_stats.schema import CONTRADICTION, ENTAILMENT, NEUTRAL
from corpus_stats.workspace.views import Views

_ROWS, _LABELLED = 550_152, 549_367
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
#: It counts from the ranking, so that it needs no subset to have been asked for with --top.
_SQL = """
    WITH paper (place, paper_table, top, cue, label, given, figure) AS (VALUES
        {values}),
    tops AS (
        SELECT top, greatest(round(top * labelled / {labelled}), 1)::BIGINT AS our_top
        FROM ledger, (SELECT DISTINCT top FROM paper) WHERE $here AND top > 0
    ),
    ranked AS (SELECT pair, label, rank FROM overlap_ranking WHERE $here),
    with_cues AS (
        SELECT '' AS cue, label, rank FROM ranked
        UNION ALL
        SELECT cue, label, rank FROM cue_hits JOIN ranked USING (pair)
        WHERE $here AND cue IN ('antonym', 'negation')
    ),
    counts AS (
        SELECT 0 AS top, cue, label, count(*) AS n FROM with_cues GROUP BY ALL
        UNION ALL
        SELECT top, cue, label, count(*) FROM with_cues JOIN tops ON rank <= our_top GROUP BY ALL
    ),
    ours AS (
        SELECT place,
            coalesce(sum(n) FILTER (c.cue = p.cue AND c.label = p.label), 0)::BIGINT AS k,
            coalesce(sum(n) FILTER (
                CASE given WHEN 'cue' THEN c.cue = p.cue ELSE c.cue = '' AND c.label = p.label END
            ), 0)::BIGINT AS n
        FROM paper AS p LEFT JOIN counts AS c USING (top) GROUP BY place
    )
    SELECT paper_table AS "Table",
        CASE WHEN cue = '' THEN printf('P(%s)', label)
            WHEN given = 'cue' THEN printf('P(%s | %s)', label, cue)
            ELSE printf('P(%s | %s)', cue, label) END AS "Measure",
        coalesce(format('top {{{{:,}}}}', nullif(top, 0)), 'all') AS "Paper's subset",
        figure::DOUBLE / 100 AS "Paper %",
        coalesce(format('top {{{{:,}}}}', our_top), 'all') AS "Our subset",
        ratio(k, n) AS "Ours %", k AS "Count", n AS "Out of",
        CASE WHEN n < few_pairs() THEN 'too few to rely on' ELSE '' END AS "Remark"
    FROM paper JOIN ours USING (place) LEFT JOIN tops USING (top)
    ORDER BY place"""


def is_snli(views: Views) -> bool:
    manifest = views.manifest
    names = " ".join([manifest.name, *(item.name for item in manifest.inputs)]).lower()
    changed = {"negation_words", "antonym_pairs", "language"} & manifest.settings.keys()
    three_way = views.labels == [ENTAILMENT, NEUTRAL, CONTRADICTION]
    return three_way and not changed and bool(re.search(r"(?<![a-z])snli", names))


def _query() -> str:
    """The comparison's SQL, with the paper's figures in it. A top of 0 is the whole split."""
    rows = [
        ("4", top or 0, "", label, "cue", share)
        for top, shares in _SHARES.items()
        for label, share in zip((ENTAILMENT, NEUTRAL, CONTRADICTION), shares, strict=True)
    ]
    measures = [
        (label, given) for given in ("label", "cue") for label in (CONTRADICTION, ENTAILMENT)
    ]
    rows += [
        (table, top or 0, cue, *measure, figure)
        for table, cue, top, figures in _CONDITIONALS
        for measure, figure in zip(measures, figures, strict=True)
    ]
    values = ",\n        ".join(repr((place, *row)) for place, row in enumerate(rows, 1))
    return _SQL.format(values=values, labelled=_LABELLED)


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
    table = grid(views, "Dasgupta et al. (2019), Tables 4 to 8", _query(), missing="no pairs")
    misprints: list[Block] = [Text(f"Misprint: {text}", "note") for text in _MISPRINTS]
    return Section("Beside the paper", [scope, table, *misprints])
