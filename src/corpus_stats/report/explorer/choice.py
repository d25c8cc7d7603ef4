"""Which examples a page holds: all of them where that fits, and otherwise some of every cell.

A cell is the examples of one split with one cue, gold label and, perhaps, answer of a model; or
with one defect, leak or part.
"""

from collections.abc import Mapping

import polars as pl

from corpus_stats import kinds
from corpus_stats.report.explorer.catalogue import models_of, splits_in_order
from corpus_stats.report.explorer.linked import Linked
from corpus_stats.workspace.views import Views

#: What a page has room for, and the share of it that is kept for samples, where there are any.
MOST_EXAMPLES, _MOST_TOKENS, _FOR_SAMPLES = 30_000, 750_000, 0.25
#: A cell that a finding cites is held whole up to this size, and a larger one is sampled.
SMALL_CELL, OF_A_CITED_CELL, OF_ANY_CELL = 300, 100, 20
#: A sampled text is cut to about this many characters, or a fifth as many tokens.
LONGEST_SAMPLED = 1500
#: Finding the evidence means reading a text whole, however little of it is kept.
_MOST_TOKENS_READ = 2_000_000

#: An item's question is held once, however many options it has.
_LENGTHS = """
    SELECT split, example, (max(premise_length) + sum(hypothesis_length))::BIGINT AS tokens
    FROM stored.features JOIN (FROM stored.groups {}) USING (corpus, split, pair)
    WHERE corpus = $corpus AND split IN $splits GROUP BY ALL"""
#: Multiplying by this odd number shuffles examples, in the same way on any machine.
_CELLS = """
    WITH shuffled AS NOT MATERIALIZED (
        SELECT split, pair, label, {example} AS example, example * 2654435761 % 4294967296 AS lot
        FROM pairs {groups} WHERE corpus = $corpus AND split IN $splits
    ),
    with_cues AS (
        SELECT *, NULL AS cue FROM shuffled
        UNION ALL
        SELECT s.*, h.cue FROM cue_hits AS h JOIN shuffled AS s USING (split, pair)
        WHERE corpus = $corpus
    ),
    tagged AS (
        SELECT corpus, split, example, kind AS tag FROM stored.defects
        UNION ALL
        SELECT corpus, split, example, kind || other_split FROM stored.leakage
        WHERE NOT named_for_training(split)
        UNION ALL
        SELECT corpus, split, item, model FROM stored.item_choices
        GROUP BY ALL HAVING count(DISTINCT choice) > 1
        UNION ALL
        SELECT corpus, split, example, 'outvoted'
        FROM stored.model_votes JOIN stored.examples USING (corpus, split, pair) WHERE score >= 0.5
    )
    SELECT split, cue, label AS gold, NULL::VARCHAR AS model, NULL::VARCHAR AS part,
        NULL::BOOLEAN AS cited, count(*) AS n, arg_min(example, lot, $most) AS example
    FROM with_cues GROUP BY split, cue, label
    UNION ALL
    SELECT split, cue, r.label, NULL, NULL, false, count(*), arg_min(example, rank, $most)
    FROM (FROM overlap_ranking WHERE corpus = $corpus AND rank <= 10000) AS r
    JOIN with_cues USING (split, pair)
    GROUP BY split, cue, r.label
    UNION ALL
    SELECT split, NULL, NULL, NULL, NULL, true, count(*),
        arg_min(example, example * 2654435761 % 4294967296, $most)
    FROM tagged WHERE corpus = $corpus AND split IN $splits GROUP BY split, tag"""
_MODEL_CELLS = """
    UNION ALL
    SELECT split, cue, label, model, NULL, NULL, count(*), arg_min(example, lot, $most)
    FROM with_cues JOIN predictions USING (split, pair)
    WHERE corpus = $corpus AND model IN $models
    GROUP BY split, cue, label, model, predicted"""
_PART_CELLS = """
    UNION ALL
    SELECT split, cue, NULL, NULL, part, NULL, count(*), arg_min(example, lot, $most)
    FROM with_cues JOIN stored.parts USING (split, example)
    WHERE corpus = $corpus AND (cue IS NULL OR list_contains($cues::VARCHAR[], cue))
    GROUP BY split, cue, part"""
_WITH_VALUE = """
    SELECT split, pair AS example FROM pairs WHERE $here AND (metadata ->> $pointer) = $value
    ORDER BY pair * 2654435761 % 4294967296 LIMIT $most"""
#: The other end of each leak and each copy, from the likest.
_PARTNERS = """
    SELECT other_split AS split, other_example AS example
    FROM (
        SELECT corpus, split, example, other_split, other_example, kind FROM stored.leakage
        UNION ALL
        SELECT corpus, split, example, split, other_example, kind FROM stored.defects
    )
    SEMI JOIN wanted USING (split, example)
    WHERE corpus = $corpus AND other_split IN $splits AND other_example IS NOT NULL
    GROUP BY ALL ORDER BY min(kind IN ('premise', 'hypothesis')), 1, 2"""
_KEYS = {"split": pl.String, "example": pl.Int64}


def chosen(views: Views, linked: Linked, scale: float) -> pl.DataFrame:
    """split, example and `sampled`, in the order of the page. `scale` shrinks the room."""
    sizes = {split.name: split.examples for split in views.manifest.splits}
    small = [split for split in splits_in_order(views) if sizes[split] <= MOST_EXAMPLES * scale]
    sql = f"SELECT split, sum(tokens)::BIGINT FROM ({_LENGTHS.format('')}) GROUP BY ALL"
    tokens = dict(views.frame(sql, splits=small).rows()) if small else {}
    share = {
        split: max(sizes[split] / MOST_EXAMPLES, (tokens.get(split) or 0) / _MOST_TOKENS)
        for split in small
    }
    room = scale
    if len(small) < len(sizes) or sum(share.values()) > scale:
        room -= scale * _FOR_SAMPLES
    whole = pl.DataFrame(schema=_KEYS)
    for split in small:
        if share[split] <= room:
            room -= share[split]
            numbers = pl.select(example=pl.int_range(sizes.pop(split), dtype=pl.Int64))
            whole = whole.vstack(numbers.select(split=pl.lit(split), example="example"))
    held = whole.with_columns(sampled=False)
    if sizes:
        sample = _sample(views, list(sizes), whole, linked, scale * _FOR_SAMPLES + room / 4)
        held = held.vstack(sample.with_columns(sampled=True))
    return held.sort("split", "example")


def _sample(
    views: Views, splits: list[str], whole: pl.DataFrame, linked: Linked, room: float
) -> pl.DataFrame:
    """What is linked to by number comes first, and then the cells, and then their partners."""
    filters = [keys for keys in linked.filters if keys["split"] in splits]
    named = pl.DataFrame(linked.examples, _KEYS, orient="row").filter(pl.col("split").is_in(splits))
    valued = [_with_value(views, keys) for keys in filters if "field" in keys]
    wanted = pl.concat([named, *valued, _by_cell(views, splits, filters)])
    held = _within(views, splits, wanted, room)
    partners = views.frame(_PARTNERS, splits=splits, wanted=whole.vstack(held)).join(
        held, on=list(_KEYS), how="anti", maintain_order="left"
    )
    return held.vstack(_within(views, splits, partners, room / 2)) if len(partners) else held


def _with_value(views: Views, keys: Mapping[str, str]) -> pl.DataFrame:
    pointer = "/" + keys["field"].replace("~", "~0").replace("/", "~1")
    values = {"pointer": pointer, "value": keys["value"], "most": SMALL_CELL}
    return views.on(keys["split"]).frame(_WITH_VALUE, **values)


def _within(views: Views, splits: list[str], wanted: pl.DataFrame, room: float) -> pl.DataFrame:
    """The first of these examples that fit."""
    wanted = wanted.unique(maintain_order=True).head(int(MOST_EXAMPLES * room))
    sql = _LENGTHS.format("SEMI JOIN wanted USING (split, example)")
    lengths, tokens = views.frame(sql, splits=splits, wanted=wanted), pl.col("tokens").fill_null(0)
    return (
        wanted.join(lengths, on=list(_KEYS), how="left", maintain_order="left")
        .filter(
            tokens.clip(upper_bound=LONGEST_SAMPLED // 5).cum_sum() <= _MOST_TOKENS * room,
            tokens.cum_sum() - tokens <= _MOST_TOKENS_READ,
        )
        .select(*_KEYS)
    )


def _by_cell(views: Views, splits: list[str], filters: list[dict[str, str]]) -> pl.DataFrame:
    """Small cited cells first. Then the cells take turns, and cited ones take more."""
    models = {model for split in splits for model, own in models_of(views, split).items() if own}
    models |= {keys["model"] for keys in filters if "model" in keys}
    numbered = {"example": "pair", "groups": ""}
    if not kinds.of(views).one_pair:
        numbered = {
            "example": "example",
            "groups": "JOIN stored.groups USING (corpus, split, pair)",
        }
    cells = views.frame(
        _CELLS.format(**numbered)
        + _MODEL_CELLS * bool(models)
        + _PART_CELLS * views.manifest.has("parts"),
        splits=splits,
        models=sorted(models),
        cues=sorted({keys["cue"] for keys in filters if keys.keys() >= {"cue", "part"}}),
        most=SMALL_CELL,
    )
    cited = pl.coalesce("cited", pl.any_horizontal(False, *map(_cites, filters)))
    whole = pl.col("cited") & (pl.col("n") <= SMALL_CELL)
    taken = pl.when(whole).then(SMALL_CELL).when("cited").then(OF_A_CITED_CELL)
    turn = pl.col("place") / pl.col("taken")
    return (
        cells.with_columns(cited=cited)
        .with_columns(whole=whole, taken=taken.otherwise(OF_ANY_CELL))
        .with_columns(pl.col("example").list.head("taken"))
        .with_columns(place=pl.int_ranges(pl.col("example").list.len()))
        .explode("example", "place")
        .with_columns(turn=pl.when("whole").then(-1 / pl.col("n")).otherwise(turn))
        .group_by(*_KEYS)
        .agg(pl.col("turn").min())
        .sort("turn", *_KEYS)
        .select(*_KEYS)
    )


def _cites(keys: Mapping[str, str]) -> pl.Expr:
    """A filter without a gold label cites the cells of every label."""
    named = ("split", "cue", "model", "part", *["gold"] * ("gold" in keys))
    return pl.all_horizontal(pl.col(key).eq_missing(keys.get(key)) for key in named)
