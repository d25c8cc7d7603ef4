"""The n-grams that give labels away."""

import numpy as np
import polars as pl

from corpus_stats import kinds
from corpus_stats.report import cue_charts, names, wording
from corpus_stats.report.blocks import Block, Columns, Figure, Section, Text
from corpus_stats.report.grids import grid
from corpus_stats.schema import ALPHA
from corpus_stats.stats.ngram_tests import boundary
from corpus_stats.workspace.views import Views

_MOST_PANELS = 6
_POINTS = """
    SELECT cue, label, n_cue, n_both, round(p_label_given_cue, 4) AS p_label_given_cue, significant
    FROM discovered_cues
    WHERE $here AND n_cue >= $least AND label IN $labels
    -- The strongest, and an even scatter of the rest across frequencies.
    QUALIFY row_number() OVER (PARTITION BY label ORDER BY z DESC, cue) <= 150
        OR row_number() OVER (PARTITION BY label, floor(2 * log2(n_cue)) ORDER BY md5(cue)) <= 15
    ORDER BY label, significant, cue"""
_STRONGEST = """
    WITH strongest AS (
        FROM discovered_cues WHERE $here AND significant AND n_cue >= $rarest
        ORDER BY z DESC, cue, label LIMIT 500
    ),
    elsewhere AS (
        SELECT side, ngram, label, sum(n_both) / sum(n_cue) AS p, sum(n_cue)::BIGINT AS n
        FROM discovered_cues
        SEMI JOIN strongest USING (side, ngram, label)
        WHERE corpus = $corpus AND split <> $split
        GROUP BY ALL
    )
    SELECT ngram AS "N-gram", {}label AS "Label", n_cue AS "{{Pairs}}",
        p_label_given_cue AS "P(label | n-gram) %", base_rate AS "Base rate %", z, pmi AS "PMI"{}
    FROM strongest
    LEFT JOIN elsewhere USING (side, ngram, label)
    ORDER BY z DESC, cue, label"""
_ELSEWHERE = """,
        coalesce(n, 0) AS "{Pairs} in other splits",
        CASE WHEN n >= few_pairs() THEN p END AS "P(label | n-gram) there %\""""


def sections(views: Views) -> list[Section]:
    if not views.manifest.entries("ngrams", views.split):
        return []
    ((n_tests,),) = views.frame(
        "SELECT count(*) * $n FROM stored.ngrams WHERE $here", n=len(views.labels)
    ).rows()
    # Most n-grams are too rare to be significant, and a query that says so never reads them.
    ((rarest,),) = views.frame(
        "SELECT coalesce(min(n_cue) FILTER (p_adjusted <= alpha()), max(n_cue), 1) "
        "FROM stored.ngram_tests WHERE $here"
    ).rows()
    ((found,),) = views.frame(
        "SELECT count(*) FROM discovered_cues WHERE $here AND significant AND n_cue >= $rarest",
        rarest=rarest,
    ).rows()
    kind = kinds.of(views)
    sides = "on each side " if kind.sides.premise else ""
    lead = Text(
        f"Every unigram and bigram of {views.split} was tested {sides}against each label: "
        f"{found:,} of {wording.count(n_tests, 'test')} pass at {ALPHA} (Bonferroni)."
        + (" The strongest, one form of each word, are among the cues." if found else "")
    )
    others = sum(split.labelled > 0 for split in views.manifest.splits) > 1
    table = grid(
        views,
        "The significant n-grams of highest z",
        _STRONGEST.format('side AS "Side", ' if sides else "", _ELSEWHERE if others else ""),
        {"rarest": rarest},
        caption="Click a heading to sort. The discovered_cues view has all of them.",
        formats={"z": ".1f"},
        missing=f"too few {kind.row}s",
        searchable=True,
    )
    return [Section("Discovered cues", [lead, Columns(_panels(views, n_tests)), table])]


def _panels(views: Views, n_tests: int) -> list[Block]:
    shares = views.frame("SELECT label, share FROM label_shares WHERE $here AND subset = 'all'")
    base_rates = dict(shares.top_k(_MOST_PANELS, by=["share", "label"]).rows())
    least = max(3, views.info.labelled // 10_000)
    points = views.frame(_POINTS, least=least, labels=list(base_rates))
    panels: list[Block] = []
    for label in views.labels:
        if (own := points.filter(label=label)).is_empty():
            continue
        n_cue = np.unique(np.geomspace(least, own["n_cue"].to_numpy().max(), 40).astype(np.int64))
        needed = boundary(n_cue, base_rates[label], n_tests) / n_cue
        line = pl.DataFrame({"n_cue": n_cue, "p": np.where(needed <= 1, needed, np.nan)})
        line = line.fill_nan(None).with_columns(base_rate=base_rates[label])
        drawn = cue_charts.ngram_scatter(
            names.shown(views, own), line, label, views.labels, kinds.of(views).nouns["Pairs"]
        )
        caption = (
            "The strongest, and a sample; faint if not significant. "
            f"Independent {kinds.of(views).row}s would have to pass the line. Dashes: base rate."
        )
        panels.append(Figure(f"N-grams and {label}", drawn, caption))
    return panels


def methods(views: Views) -> list[str]:
    said = (
        "Unigrams and bigrams were tested against each label's base rate by a one-sided exact "
        f"binomial test, with counts divided by Kish's design effect, at {ALPHA} (Bonferroni)."
    )
    return [said] if views.manifest.entries("ngrams", views.split) else []
