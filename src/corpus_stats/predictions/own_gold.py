"""The gold labels that a file of predictions has beside them, in the corpus's terms."""

import polars as pl

from corpus_stats.errors import option
from corpus_stats.formats import columns
from corpus_stats.formats.table import Table
from corpus_stats.predictions import mistakes
from corpus_stats.predictions.naming import Naming, key_of, number_of
from corpus_stats.predictions.outputs import gold_column
from corpus_stats.predictions.values import Outputs

_NONE = ["", "-", "-1", "-100"]


def with_own_gold(
    rows: pl.DataFrame,
    table: Table,
    taken: list[str],
    found: Outputs,
    naming: Naming,
    as_given: bool,
) -> pl.DataFrame:
    """Add what `checksums.checked` compares: key, own_key, rekeyed and own_credit."""
    own, meant = _gold(rows, table, taken, found, naming, as_given)
    return rows.with_columns(
        key="label", own_key=own, own_credit=pl.lit(None, pl.Float64)
    ).with_columns(rekeyed=meant != pl.col("label"))


def _gold(
    rows: pl.DataFrame,
    table: Table,
    taken: list[str],
    found: Outputs,
    naming: Naming,
    as_given: bool,
) -> tuple[pl.Series, pl.Series]:
    """Each row's gold answer as the file gives it, and the label that this stands for."""
    nothing = pl.repeat(None, len(rows), dtype=pl.String, eager=True)
    if found.targets is not None:
        targets = found.targets.gather(rows["row"]).cast(pl.String)
        meant = _labels(targets, naming)
        return meant, meant
    answers = "" if found.predicted is None else found.predicted.name
    name = gold_column(table, [*taken, answers])
    cells = found.gold if found.gold is not None else table.frame[name] if name else None
    if cells is None:
        return nothing, nothing
    own = cells.gather(rows["row"]).str.strip_chars()
    own = own.set(own.is_in([none for none in _NONE if none not in naming.known]), None)
    values = own.drop_nulls().unique().to_list()
    sure = found.gold is not None or bool(columns.find([name or ""], columns.GOLD))
    # A test set's labels are often one placeholder, and `label` beside logits may be their largest.
    if len(values) < 2 or (not sure and not answers and _renames(own, rows["predicted"])):
        return nothing, nothing
    numbered = all(number_of(value) is not None for value in values)
    plain = Naming(naming.known)
    if not numbered and all(plain.label(value) or naming.rule_for(value) for value in values):
        return own, _labels(own, naming)
    if len(values) > max(20, len(naming.known)) or not (
        sure or columns.find([name or ""], ("label", "labels"))
    ):
        return nothing, nothing
    meant = _likeliest(own, rows["label"])
    if numbered and not as_given and _renames(own, rows["label"]):
        _check_numbering(rows, own, table, name or "its targets")
    return own, meant


def _labels(cells: pl.Series, naming: Naming) -> pl.Series:
    meant = {value: naming.label(value) for value in cells.drop_nulls().unique()}
    return cells.replace_strict(meant, default=None, return_dtype=pl.String)


def _renames(one: pl.Series, other: pl.Series) -> bool:
    both = pl.DataFrame({"one": one, "other": other}).drop_nulls().unique()
    return len(both) == both["one"].n_unique() == both["other"].n_unique()


def _likeliest(own: pl.Series, labels: pl.Series) -> pl.Series:
    """The corpus's label where the two agree, under any names and with either the finer one."""
    both = pl.DataFrame({"own": own, "label": labels})
    counts = both.drop_nulls().group_by("own", "label").len().sort("len", "own", "label")
    ways = [counts.unique(by, keep="last") for by in ("own", "label")]
    # Where one label is the commonest beside every value, the finer side would explain anything.
    best = max(
        ways,
        key=lambda way: (min(way["own"].n_unique(), way["label"].n_unique()) > 1, way["len"].sum()),
    )
    if counts["own"].n_unique() == counts["label"].n_unique():
        best = _one_to_one(counts)
    agrees = both.join(best, on=["own", "label"], how="left", maintain_order="left")["len"]
    known = pl.when(pl.lit(own).is_not_null())
    return pl.select(
        known.then(pl.when(agrees.is_not_null()).then(labels).otherwise(pl.lit("")))
    ).to_series()


def _one_to_one(counts: pl.DataFrame) -> pl.DataFrame:
    """The commonest pairings that use each value and each label once."""
    used: set[tuple[str, str]] = set()
    kept = []
    for own, label, _ in counts.reverse().iter_rows():
        sides = {("own", own), ("label", label)}
        kept.append(used.isdisjoint(sides))
        used |= sides if kept[-1] else set()
    return counts.reverse().filter(pl.Series(kept, dtype=pl.Boolean))


def _check_numbering(rows: pl.DataFrame, own: pl.Series, table: Table, name: str) -> None:
    """Numbered gold labels show what the file's numbers mean, if its answers fit them better."""
    judged = rows.select("class", "label", "predicted", own=own).drop_nulls(
        ["class", "label", "own"]
    )
    numbers = judged["own"].replace_strict(
        {v: key_of(v) for v in judged["own"].unique()}, default=None
    )
    by_its_own = mistakes.accuracy(judged["class"].cast(pl.String), numbers.cast(pl.String))
    accuracy = mistakes.accuracy(judged["predicted"], judged["label"])
    if by_its_own > accuracy + 1e-9 and len(judged):
        meanings = sorted(
            {(int(n), label) for n, label in zip(numbers, judged["label"], strict=True)}
        )
        what = (
            f"accuracy is {accuracy:.1%}, but {by_its_own:.1%} by the file's own gold labels in "
            f"{name!r}, where {', '.join(f'{n} is {label}' for n, label in meanings)}"
        )
        raise mistakes.refusal(
            table, what, f"Give {option('label_names')} that order", "--label-names"
        )
