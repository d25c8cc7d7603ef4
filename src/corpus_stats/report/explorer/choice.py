"""Which pairs a page holds: every pair where that fits, and otherwise some of every cell.

A cell is the pairs of one split with one cue, gold label and, perhaps, answer of a model.
"""

from collections.abc import Sequence

import polars as pl

from corpus_stats.report.explorer.catalogue import models_of, splits_in_order
from corpus_stats.report.finding import Finding
from corpus_stats.workspace.views import Views

#: What a page has room for, and the share of it that is kept for samples, where there are any.
MOST_PAIRS, _MOST_TOKENS, _FOR_SAMPLES = 30_000, 750_000, 0.25
#: A cell that a finding cites is held whole up to this size, and a larger one is sampled.
SMALL_CELL, OF_A_CITED_CELL, OF_ANY_CELL = 300, 100, 20
#: A sampled text is cut to about this many characters, or a fifth as many tokens.
LONGEST_SAMPLED = 1500
#: Finding the evidence means reading a text whole, however little of it is kept.
_MOST_TOKENS_READ = 2_000_000

_TOKENS = """
    SELECT split, sum(premise_length + hypothesis_length)::BIGINT
    FROM pair_features WHERE corpus = $corpus AND split IN $splits GROUP BY ALL"""
#: Multiplying by this odd number shuffles pairs, in the same way on any machine.
_CELLS = """
    WITH shuffled AS NOT MATERIALIZED (
        SELECT split, pair, label, pair * 2654435761 % 4294967296 AS lot
        FROM pairs WHERE corpus = $corpus AND split IN $splits
    ),
    with_cues AS (
        SELECT *, NULL AS cue FROM shuffled
        UNION ALL
        SELECT s.*, h.cue FROM cue_hits AS h JOIN shuffled AS s USING (split, pair)
        WHERE corpus = $corpus
    )
    SELECT split, cue, label AS gold, NULL::VARCHAR AS model, false AS top, count(*) AS n,
        arg_min(pair, lot, $most) AS pair
    FROM with_cues GROUP BY ALL
    UNION ALL
    SELECT split, cue, r.label, NULL, true, count(*), arg_min(pair, rank, $most)
    FROM (FROM overlap_ranking WHERE corpus = $corpus AND rank <= 10000) AS r
    JOIN with_cues USING (split, pair)
    GROUP BY split, cue, r.label"""
_MODEL_CELLS = """
    UNION ALL
    SELECT split, cue, label, model, false, count(*), arg_min(pair, lot, $most)
    FROM with_cues JOIN predictions USING (split, pair)
    WHERE corpus = $corpus AND model IN $models
    GROUP BY split, cue, label, model, predicted"""
_LENGTHS = """
    SELECT split, pair, premise_length + hypothesis_length AS tokens
    FROM pair_features SEMI JOIN wanted USING (split, pair) WHERE corpus = $corpus"""


def chosen(views: Views, findings: Sequence[Finding], scale: float) -> pl.DataFrame:
    """split, pair and `sampled`, in the order of the page. `scale` shrinks the room."""
    rows = {split.name: split.rows for split in views.manifest.splits}
    small = [split for split in splits_in_order(views) if rows[split] <= MOST_PAIRS * scale]
    tokens = dict(views.frame(_TOKENS, splits=small).rows()) if small else {}
    share = {
        split: max(rows[split] / MOST_PAIRS, (tokens.get(split) or 0) / _MOST_TOKENS)
        for split in small
    }
    room = scale
    if len(small) < len(rows) or sum(share.values()) > scale:
        room -= scale * _FOR_SAMPLES
    frames = []
    for split in small:
        if share[split] <= room:
            room -= share[split]
            pairs = pl.int_range(rows.pop(split), dtype=pl.Int64)
            frames.append(pl.select(pair=pairs).select(split=pl.lit(split), pair="pair"))
    frames = [frame.with_columns(sampled=False) for frame in frames]
    if rows:
        sample = _sample(views, list(rows), findings, scale * _FOR_SAMPLES + room / 4)
        frames.append(sample.with_columns(sampled=True))
    return pl.concat(frames).sort("split", "pair")


def _sample(
    views: Views, splits: list[str], findings: Sequence[Finding], room: float
) -> pl.DataFrame:
    """Small cited cells first. Then the cells take turns, and cited ones take more."""
    models = {model for split in splits for model, own in models_of(views, split).items() if own}
    models |= {f.model for f in findings if f.model and f.split in splits}
    sql = _CELLS + _MODEL_CELLS * bool(models)
    cells = views.frame(sql, splits=splits, models=sorted(models), most=SMALL_CELL)
    cited = pl.any_horizontal(False, *map(_cites, findings)) & ~pl.col("top")
    whole = pl.col("cited") & (pl.col("n") <= SMALL_CELL)
    taken = pl.when(whole).then(SMALL_CELL).when("cited").then(OF_A_CITED_CELL)
    turn = pl.col("place") / pl.col("taken")
    wanted = (
        cells.with_columns(cited=cited)
        .with_columns(whole=whole, taken=taken.otherwise(OF_ANY_CELL))
        .with_columns(pl.col("pair").list.head("taken"))
        .with_columns(place=pl.int_ranges(pl.col("pair").list.len()))
        .explode("pair", "place")
        .with_columns(turn=pl.when("whole").then(-1 / pl.col("n")).otherwise(turn))
        .group_by("split", "pair")
        .agg(pl.col("turn").min())
        .sort("turn", "split", "pair")
        .head(int(MOST_PAIRS * room))
    )
    views.connection.register("wanted", wanted.to_arrow())
    tokens = pl.col("tokens").fill_null(0)
    return (
        wanted.join(views.frame(_LENGTHS), on=["split", "pair"], how="left", maintain_order="left")
        .filter(
            tokens.clip(upper_bound=LONGEST_SAMPLED // 5).cum_sum() <= _MOST_TOKENS * room,
            tokens.cum_sum() - tokens <= _MOST_TOKENS_READ,
        )
        .select("split", "pair")
    )


def _cites(finding: Finding) -> pl.Expr:
    """A cue's finding cites its pairs of every label, and a model's those of one gold label."""
    same = [pl.col(key).eq_missing(getattr(finding, key)) for key in ("split", "cue", "model")]
    if finding.model and finding.gold:
        same.append(pl.col("gold").eq_missing(finding.gold))
    return pl.all_horizontal(same)
