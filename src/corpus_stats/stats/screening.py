"""Many cues at once, each against chance, within each part of a split."""

from collections.abc import Iterator

import polars as pl

from corpus_stats.schema import ALPHA, FEW_PAIRS
from corpus_stats.stats.options import against_chance

#: A cue that is nearer to chance than this many standard errors passes no correction.
_NEAR = 2.5
#: About as many hits as are held at once, beside what is known of their pairs.
_HITS_AT_ONCE = 1_000_000
_KEY = ("part", "cue")
_TESTS = {"part": pl.String, "cue": pl.String, "label": pl.String, "n": pl.Int64, "k": pl.Float64}
_TESTS |= dict.fromkeys(("chance", "design_effect", "p_value"), pl.Float64)


def _z(n: str = "n", k: str = "k") -> pl.Expr:
    chance = pl.col("chance")
    return ((pl.col(k) - pl.col(n) * chance) / (pl.col(n) * chance * (1 - chance)).sqrt()).fill_nan(
        0
    )


def _of_options(rows: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A cue applies to an item if just one option has it."""
    rows = rows.filter(pl.struct("cue", "item").is_unique())
    cells = rows.group_by(_KEY).agg(n=pl.len(), k=pl.sum("right"), chance=pl.mean("chance"))
    return rows, cells.with_columns(label=pl.lit("correct"), tried=1)


def _rates(units: pl.DataFrame) -> pl.DataFrame:
    """part, label, chance, and how many labels the part has. Options have no rates."""
    if "item" in units.columns:
        return pl.DataFrame()
    rates = units.lazy().filter("judged").group_by("part", "label").len().collect()
    chance, tried = pl.col("len") / pl.sum("len").over("part"), pl.len().over("part")
    return rates.select("part", "label", chance=chance, tried=tried)


def _in_batches(hits: pl.LazyFrame, units: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """The judged hits with their units, some whole cues at a time."""
    sizes = hits.group_by("cue").len().collect().sort("len")
    batch = pl.col("len").cast(pl.Int64).cum_sum() // _HITS_AT_ONCE
    batches = sizes.group_by(batch.alias("batch")).agg("cue")["cue"]
    for cues in batches if len(batches) > 1 else [None]:
        own = (hits if cues is None else hits.filter(pl.col("cue").is_in(cues.implode()))).collect()
        yield units[own["pair"]].with_columns(own["cue"]).filter("judged")


def _of_classes(rows: pl.DataFrame, rates: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A cue is tested for the label that it favours most, at the price of having tried them all."""
    cells = rows.group_by(*_KEY, "label").agg(k=pl.len()).join(rates, on=["part", "label"])
    cells = cells.with_columns(n=pl.sum("k").over(_KEY)).with_columns(z=_z())
    cells = cells.sort(
        pl.col("z").round(9), pl.col("label").cast(pl.String), descending=[True, False]
    )
    return rows, cells.unique(_KEY, keep="first")


def screened(hits: pl.LazyFrame, units: pl.DataFrame, every: bool) -> tuple[pl.DataFrame, int]:
    """part, cue, label, n, k, chance, design_effect and p_value; and how many tests that took.

    `hits` has pair and cue. `units` has a row for each pair of the split: part, cluster,
    shares_cluster and `judged`, and either a label, or an option's item, right and chance. Without
    `every`, the cues that are nowhere near significance are spared the exact test, and left out.
    """
    rates = _rates(units)
    found = [_screened(rows, rates, every) for rows in _in_batches(hits, units)]
    return pl.concat(tests for tests, _ in found).sort(_KEY), sum(n for _, n in found)


def _screened(rows: pl.DataFrame, rates: pl.DataFrame, every: bool) -> tuple[pl.DataFrame, int]:
    options = "item" in rows.columns
    rows, cells = _of_options(rows) if options else _of_classes(rows, rates)
    n_tests = int(cells.filter(pl.col("n") >= FEW_PAIRS)["tried"].sum())
    if not every:
        cells = cells.filter(pl.col("n") >= FEW_PAIRS, _z().abs() > _NEAR)
    if cells.is_empty():
        return pl.DataFrame(schema=_TESTS), n_tests
    cells = cells.with_row_index("cell")
    if options:
        rows = rows.join(cells.select(*_KEY, "cell"), on=_KEY)
    else:
        rows = rows.join(cells.select(*_KEY, "cell", "chance", claim="label"), on=_KEY)
        rows = rows.with_columns(right=pl.col("label") == pl.col("claim"))
    found = against_chance(rows, "cell").join(cells.select(*_KEY, "label", "cell"), on="cell")
    return found.select(*_TESTS).cast(pl.Schema(_TESTS)), n_tests


def corrected(tests: pl.DataFrame, n_tests: int) -> pl.DataFrame:
    """With p_adjusted, by Bonferroni, in place of p_value."""
    adjusted = (pl.col("p_value") * max(n_tests, 1)).clip(0, 1)
    return tests.with_columns(p_adjusted=adjusted).drop("p_value")


def passed(tests: pl.DataFrame) -> pl.DataFrame:
    """The corrected tests that are significant and matter, strongest first. SQL's `matters` too."""
    rate, chance = pl.col("k") / pl.col("n"), pl.col("chance")
    ratio = pl.when(chance <= 0.5).then(rate / chance).otherwise((1 - rate) / (1 - chance))
    kept = tests.filter(pl.col("p_adjusted") <= ALPHA, ~ratio.is_between(1 / 1.1, 1.1, "none"))
    return kept.sort(
        (_z().abs() / pl.col("design_effect").sqrt()).round(9), "cue", descending=[True, False]
    )


def counted(hits: pl.LazyFrame, units: pl.DataFrame) -> pl.DataFrame:
    """cue, label, n, k and chance, for every cue that applies and every label, with no test."""
    schema = pl.Schema({name: _TESTS[name] for name in ("cue", "label", "n", "k", "chance")})
    rates, found = _rates(units), []
    for rows in _in_batches(hits, units.drop("cluster", "shares_cluster")):
        if "item" in units.columns:
            cells = _of_options(rows)[1]
        else:
            both = rows.group_by("cue", "label").len("k")
            cells = both.group_by("cue").agg(n=pl.sum("k")).join(rates, how="cross")
            cells = cells.join(both, on=["cue", "label"], how="left")
        found.append(cells.select(*schema).fill_null(0).cast(schema))
    return pl.concat(found).sort("cue", "label")
