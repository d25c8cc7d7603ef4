"""From outputs as typed to the corpus's labels, with a probability for each."""

import polars as pl

from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.formats.stream import shown
from corpus_stats.formats.table import Table
from corpus_stats.predictions import mistakes
from corpus_stats.predictions.answers import shortener
from corpus_stats.predictions.naming import REST, Naming, key_of, number_of
from corpus_stats.predictions.replies import own_parts
from corpus_stats.predictions.values import Outputs
from corpus_stats.schema import PROBABILITY_PREFIX, in_label_order
from corpus_stats.settings.model import ModelSettings


def with_labels(
    rows: pl.DataFrame, table: Table, found: Outputs, naming: Naming, settings: ModelSettings
) -> pl.DataFrame:
    """Add `predicted` (null where no label is named), `class` (its number) and probabilities."""
    typed, shares = found.predicted, found.probabilities
    if typed is None and shares is not None:
        typed = _likeliest(shares)
    if typed is None:
        return rows.with_columns(
            pl.lit(None, pl.String).alias("predicted"), pl.lit(None).alias("class")
        )
    naming.check()
    shorten = shortener(naming)
    parts = own_parts(
        filter(None, typed.unique(maintain_order=True)),
        lambda text: naming.is_label(shorten(text.strip()) or ""),
    )
    short = {text: shorten(part.strip()) or None for text, part in parts.items()}
    words = typed.replace_strict(short, default=None, return_dtype=pl.String)
    values = words.unique().drop_nulls().to_list()
    cells = words.gather(rows["row"])
    numbers = {value: number_of(value) for value in values}
    classes = cells.replace_strict(numbers, default=None, return_dtype=pl.Int64)
    numbered = classes.count() * 2 > (typed.gather(rows["row"]) != "").sum()
    _check_names(classes, numbered, rows["label"], table, found, naming)
    meant = {value: naming.model_label(value) for value in values}
    stored = {value: label and naming.collapsed(label) for value, label in meant.items()}
    labels = words.replace_strict(stored, default=None, return_dtype=pl.String)
    if not settings.unparsed or not labels.count():
        _refuse_unparsed(rows, typed, labels, table, naming, settings)
    if merged := {f"{meant[v]} as {stored[v]}" for v in values if meant[v] != stored[v]}:
        found.notes.append(
            "The corpus is two-way, so predictions are collapsed after the likeliest label is "
            f"chosen, counting {' and '.join(sorted(merged))}."
        )
    _tell_rules(cells, naming, found, table, settings.as_given)
    predicted = labels.gather(rows["row"])
    rows = rows.with_columns(predicted.alias("predicted"), classes.alias("class"))
    if shares is None:
        return rows
    given = shares[rows["row"]]
    if not settings.as_given:
        _check_columns(given, predicted, naming, table)
    return rows.with_columns(_probabilities(given, predicted, naming, found))


def _likeliest(shares: pl.DataFrame) -> pl.Series:
    """The name of each row's largest column; the first, where they tie."""
    top = shares.max_horizontal()
    firsts = [pl.when(pl.lit(column == top)).then(pl.lit(column.name)) for column in shares]
    return pl.select(pl.coalesce(firsts)).to_series()


def _check_names(
    classes: pl.Series,
    numbered: bool,
    gold: pl.Series,
    table: Table,
    found: Outputs,
    naming: Naming,
) -> None:
    """Numbered classes need a name each."""
    shares = found.probabilities
    width = shares.width if shares is not None and "0" in shares.columns else None
    if naming.names:
        if width and width != len(naming.names):
            raise CorpusStatsError(
                f"{table.name} has {width} numbers a row, "
                f"but {option('label_names')} gives {len(naming.names)} names.",
                flags=["--label-names"],
            )
    elif numbered and not (naming.is_numbered or naming.maps_numbers):
        scored = mistakes.orders(classes, gold, naming, width or max(classes.drop_nulls()) + 1)
        each = f" Each order would give this accuracy:{mistakes.table_of(scored)}" if scored else ""
        has = f"has the options {listing(found.options)}" if found.options else "numbers its labels"
        raise CorpusStatsError(
            f"{table.name} {has}, and the corpus names them ({', '.join(naming.known)}). "
            f"Pass {option('label_names')} with the model's names for 0, 1, 2.{each}",
            flags=["--label-names"],
        )


def _refuse_unparsed(
    rows: pl.DataFrame,
    typed: pl.Series,
    labels: pl.Series,
    table: Table,
    naming: Naming,
    settings: ModelSettings,
) -> None:
    judged = pl.int_range(len(typed), eager=True).is_in(rows.drop_nulls("label")["row"].implode())
    # Some scripts copy "-" or -1 onto the rows that have no gold label.
    excused = (typed.fill_null("") == "") | (typed.is_in(["-", "-1"]) & ~judged)
    if not len(bad := (labels.is_null() & ~excused).arg_true()):
        if settings.extract and not labels.count():
            raise CorpusStatsError(
                f"{option('extract')} matches no answer in {table.name}. Check it.",
                flags=["--extract"],
            )
        return
    numbered = number_of(typed[bad[0]]) is not None
    choices = [f"{n} ({name})" for n, name in enumerate(naming.names or ()) if numbered]
    flag = "--prediction-column" if bad[0] or table.named else "--header"
    others = f" ({len(bad):,} of {len(typed):,} are not)" if len(bad) > 1 else ""
    ways = " or ".join(option("unparsed", way) for way in ("wrong", "skip"))
    leave = f" To go on without a label, pass {ways}."
    raise table.error(
        bad[0],
        f"the prediction {shown(typed[bad[0]])} is not plainly one of the labels "
        f"{listing(choices or naming.known)}{others}. Check {option(flag)} and "
        f"{option('label_names')}, or say how to read it with {option('extract')} REGEX or "
        f"{option('map')} FROM=TO.{leave if labels.count() else ''}",
        "--label-names",
        "--extract",
        "--map",
    )


def _tell_rules(
    cells: pl.Series, naming: Naming, found: Outputs, table: Table, as_given: bool
) -> None:
    """Say what --map did. Beside `*`, a mistyped rule would otherwise go unnoticed."""
    if not naming.rules:
        return
    names, plain = dict(enumerate(naming.names or ())), Naming(naming.known)
    counts = dict.fromkeys(naming.mapping, 0)
    for word, count in cells.drop_nulls().alias("word").value_counts().iter_rows():
        name = word if (number := number_of(word)) is None else names.get(number, word)
        rule = naming.rule_for(word) or naming.rule_for(name)
        if rule is None and REST in counts and naming.label(word) != plain.label(name):
            rule = REST
        if rule:
            counts[rule] += count
    used = [f"{old}={new} {counts[key_of(old)]:,}" for old, new in naming.rules]
    found.notes.append(f"Answers that each --map applied to: {', '.join(used)}.")
    named = {REST, *map(key_of, (*names.values(), *naming.known))}
    unused = [
        old for old, _ in naming.rules if not counts[key_of(old)] and key_of(old) not in named
    ]
    if unused and counts.get(REST) and not as_given:
        what = (
            f"no answer is {listing(unused)}, so its rule was never used, while the rule for * "
            f"matched {counts[REST]:,}"
        )
        raise mistakes.refusal(table, what, f"Check the spelling in {option('map')}", "--map")


def _check_columns(
    shares: pl.DataFrame, predicted: pl.Series, naming: Naming, table: Table
) -> None:
    """Labels that always go with another label's probability show that the columns are misnamed."""
    names = {column: naming.label(column) for column in shares.columns}
    likeliest = _likeliest(shares).replace_strict(names, default=None, return_dtype=pl.String)
    both = pl.DataFrame({"likeliest": likeliest, "predicted": predicted}).drop_nulls()
    seen = both.unique()
    renamed = 1 < len(seen) == seen["likeliest"].n_unique() == seen["predicted"].n_unique()
    if renamed and (other := (both["likeliest"] != both["predicted"]).sum()):
        what = (
            f"on {other:,} rows the predicted label is not the likeliest one, but it always would "
            "be with the probabilities in another order"
        )
        fix = f"Give {option('label_names')} their order"
        raise mistakes.refusal(table, what, fix, "--label-names")


def _probabilities(
    shares: pl.DataFrame, predicted: pl.Series, naming: Naming, found: Outputs
) -> list[pl.Series]:
    names = {column: naming.label(column) for column in shares.columns}
    if unknown := [column for column, label in names.items() if label is None]:
        fix = "Pass --label-names to keep them." if "0" in unknown else "Check their names."
        found.warnings.append(
            f"The probabilities are left out: {listing(unknown)} "
            f"name no labels of the corpus. {fix}"
        )
        return []
    likeliest = _likeliest(shares).replace_strict(names, default=None, return_dtype=pl.String)
    if (other := (likeliest != predicted).sum()) * 20 > len(predicted):
        found.warnings.append(
            f"On {other:,} rows the predicted label is not the likeliest one. Unless a threshold "
            "chose it, check the order of the probabilities and --label-names."
        )
    zero = shares.to_series() * 0
    return [
        sum((shares[c] for c in names if names[c] == label), zero).alias(PROBABILITY_PREFIX + label)
        for label in in_label_order([*naming.known, *filter(None, names.values())])
    ]
