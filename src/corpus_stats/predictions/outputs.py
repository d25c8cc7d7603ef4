"""What a file of predictions holds: labels, a number for each label, or similarity scores."""

import re
from dataclasses import replace

import polars as pl

from corpus_stats.corpora import labels
from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.formats import columns, label_names
from corpus_stats.formats.table import Table
from corpus_stats.predictions.answers import extracted
from corpus_stats.predictions.values import (
    Outputs,
    are_numbers,
    as_numbers,
    has_fractions,
    is_list,
    numeric_frame,
    sums_to_one,
    unpacked,
    with_probabilities,
)
from corpus_stats.settings.model import ModelSettings

_WORDS = r"p|probs?|probabilit(?:y|ies)|logits?|scores?|label|class"
_PREFIXED = re.compile(rf"({_WORDS})[_. -]?(\d+)|({_WORDS})[_. -](.+)", re.IGNORECASE)
_SUFFIXED = re.compile(rf"(.+?)[_. -]({_WORDS})", re.IGNORECASE)
_SCORES = (*columns.ROLES["score"], "semantics")


def with_ids(table: Table) -> Table:
    """A table in which ids that have no header, or are the keys of one object, form a column."""
    frame = table.frame
    if not table.named and frame.width > 1 and (frame[:, -1] == "").all():  # A trailing separator.
        frame = frame[:, :-1]
        table = replace(table, frame=frame)
    if table.named and frame.height == 1 and frame.width > 3:
        if not any(map(columns.is_known, frame.columns)) and not (
            _class_columns(frame.columns, []) and has_fractions(pl.Series(frame.row(0)))
        ):
            frame = pl.DataFrame({"id": frame.columns, "prediction": frame.row(0)})
            lines = pl.int_range(1, frame.height + 1, eager=True)
            return replace(table, frame=frame, lines=lines, unit="item")
    elif not table.named and "1" in frame and frame.width > 1 and frame.height > 1:
        first = frame["1"].str.strip_chars()
        fractions = first.str.contains(r"^[-+]?\d*[.,]\d+([eE][-+]?\d+)?$").any()
        wordy = any(" " in cell or label_names.inference_name(cell) for cell in first.head(20))
        distinct = first.n_unique() > min(20, frame.height - 1)
        if (
            distinct
            and not fractions
            and not wordy
            and (frame.height > 3 or not are_numbers(first))
        ):
            return replace(table, frame=frame.rename({"1": "id"}))
    return table


def read_outputs(
    table: Table, settings: ModelSettings, taken: list[str], known: list[str], scored: bool
) -> Outputs:
    """Find the outputs. `known` are the corpus's labels, and `taken` the id and text columns."""
    frame, given = table.frame, settings.prediction_column
    free = [name for name in frame.columns if name not in taken]
    free = columns.filled(frame, free) or free if table.named else free
    by_class = _class_columns(free, known) if table.named else {}
    vectors = [name for name in columns.every(free, columns.VECTORS) if is_list(frame[name])]
    vector = next(iter(vectors), None)
    score = columns.find(free, columns.PREDICTED_SCORE)
    if given:
        main: str | None = columns.chosen(frame.columns, given, "--prediction-column", table.name)
        rivals = [name for name in free if columns.fold(name) in columns.PREDICTED]
        if set(rivals) - {main}:  # The other columns may belong to the other prediction.
            by_class, vector, score = {}, None, None
    elif not table.named and len(free) > 1:
        main, by_class = _without_header(table, free, scored)
    else:
        main = _main_column(table, free, bool(by_class or vector or score), scored)
    result = Outputs()
    if main is not None and settings.extract:
        frame = frame.with_columns(extracted(frame[main], settings.extract))
    if main is not None and main != score:
        cells = frame[main].str.strip_chars()
        if is_list(cells):
            main, vector, by_class = None, main, {}
        elif (
            scored
            and are_numbers(cells)
            and (not known or has_fractions(cells) or columns.fold(main) in _SCORES)
        ):
            main, score = None, main
        elif are_numbers(cells) and has_fractions(cells) and len(known) == 2:
            raise CorpusStatsError(
                f"{table.name} has one fraction a row, and does not say which label it is the "
                f"probability of. Give labels, or a column for each: p_{known[0]}, p_{known[1]}."
            )
        else:
            result = replace(result, predicted=_named(cells, table))
    if scored and not score and (main is None or columns.fold(main) == columns.AQUA_LABEL):
        score = None if by_class or vector else columns.find(free, _SCORES)
    if vector and not by_class:
        if not given and result.predicted is None:
            _require_one_choice(table, vectors)
        result = with_probabilities(result, unpacked(frame[vector], table), table)
    elif by_class:
        cells_by_class = pl.DataFrame({name: frame[column] for name, column in by_class.items()})
        result = with_probabilities(result, cells_by_class, table)
    if score:
        result = replace(result, scores=_scores(frame[score], table, settings))
    if table.named and frame.width > 1:
        used = [main, *(by_class.values() or [vector]), score]
        result.notes.insert(
            0, f"Predictions are taken from {listing(dict.fromkeys(filter(None, used)))}."
        )
    return result


def _require_one_choice(table: Table, vectors: list[str]) -> None:
    """Logits and their probabilities are one prediction; two models' lists are not."""
    lists = (numeric_frame(unpacked(table.frame[name], table)).fill_null(0) for name in vectors)
    tops = [
        own.to_numpy() == own.to_numpy().max(axis=1, keepdims=True) for own in lists if vectors[1:]
    ]
    if any(top.shape != tops[0].shape or not (top & tops[0]).any(axis=1).all() for top in tops):
        raise CorpusStatsError(
            f"{table.name} has different predictions in {listing(vectors)}. "
            f"Choose one with {option('prediction_column')}.",
            flags=["--prediction-column"],
        )


def _scores(cells: pl.Series, table: Table, settings: ModelSettings) -> pl.Series:
    lenient = numeric_frame(cells.to_frame()).to_series()
    return lenient if settings.unparsed else as_numbers(cells, table)


def gold_column(table: Table, used: list[str]) -> str | None:
    names = [name for name in table.frame.columns if name not in used]
    name = columns.find(names, (*columns.GOLD, *columns.ROLES["label"]))
    return None if name is None or has_fractions(table.frame[name]) else name


def _main_column(table: Table, free: list[str], has_others: bool, scored: bool) -> str | None:
    named = [name for name in free if columns.fold(name.rpartition(".")[2]) in columns.PREDICTED]
    if len(named) > 1:
        # A number and its name are one prediction; two models' outputs are not.
        named.sort(key=lambda name: are_numbers(table.frame[name]))
        counts = {table.frame[name].n_unique() for name in named}
        kinds = {are_numbers(table.frame[name]) for name in named}
        one = counts == {table.frame[named].n_unique()} and (
            len(kinds) > 1 or all(table.frame[name].equals(table.frame[named[0]]) for name in named)
        )
        if not one:
            raise CorpusStatsError(
                f"{table.name} has predictions in {listing(named)}. "
                f"Choose one with {option('prediction_column')}.",
                flags=["--prediction-column"],
            )
    if named or has_others:
        return named[0] if named else None
    rest = [name for name in free if not re.fullmatch(r"column 1|Unnamed: 0|index|idx", name)]
    plain = columns.find(rest, ("label", "labels", "class", columns.AQUA_LABEL, *_SCORES))
    gold = columns.find(rest, columns.GOLD)
    # A `score` beside a label is its confidence, unless the corpus has scores: then either is gold.
    beside = ("conf", "confidence", columns.AQUA_SCORE, *(() if scored else ("score",)))
    alone = len(rest) == 1 or (plain and all(n == plain or columns.fold(n) in beside for n in rest))
    # Beside the texts, `label` is as likely to be the corpus's own.
    if rest and alone and not gold and not (plain and columns.text_columns(table.frame.columns)):
        return plain or rest[0]
    raise CorpusStatsError(
        f"{table.name}: cannot tell which column holds the predictions"
        + (f"; {plain or gold!r} may be the gold one" if plain or gold else "")
        + f". Its columns are {listing(table.frame.columns)}. Pass {option('prediction_column')}.",
        flags=["--prediction-column"],
    )


def _without_header(
    table: Table, free: list[str], scored: bool
) -> tuple[str | None, dict[str, str]]:
    fractions = [name for name in free if table.frame[name].str.contains("[.,]").any()]
    numeric = all(are_numbers(table.frame[name]) for name in free)
    if numeric and (fractions == free or sums_to_one(numeric_frame(table.frame[free]))):
        return None, {str(number): name for number, name in enumerate(free)}
    raise CorpusStatsError(
        f"{table.name} has no header, and its first row is {listing(table.frame.row(0), 6)}. "
        f"Pass {option('prediction_column')} with a position from 1"
        + (
            f", or {option('separator')} ';' if those are decimal commas."
            if scored and numeric
            else "."
        )
        + ("" if numeric else f" If each line is one answer, pass {option('separator', 'tab')}."),
        flags=["--prediction-column", "--separator"],
    )


def _class_columns(names: list[str], known: list[str]) -> dict[str, str]:
    """Columns such as p_entailment, logit_0 or neutral, by the class that each is for."""
    families: dict[str, dict[str, str]] = {}
    folded = {label_names.fold(label) for label in known}
    for name in names:
        family, label = "", name
        if match := _PREFIXED.fullmatch(name):
            family, label = match[1] or match[3], match[2] or match[4]
        elif match := _SUFFIXED.fullmatch(name):
            label, family = match.groups()
        number = re.fullmatch(r"(?i)(?:label_)?(\d+)", label)
        if (
            number
            or label_names.inference_name(label)
            or label_names.fold(label) in folded
            or family == "p"
        ):
            families.setdefault(family.lower(), {})[number[1] if number else label] = name
    for _, found in sorted(families.items(), key=lambda item: item[0][:1] != "p"):
        # label1 to label5 are annotators, and p_value is no label's probability.
        plausible = [
            n
            for n in found
            if n == "0" or label_names.inference_name(n) or label_names.fold(n) in folded
        ]
        if len(found) > 1 and (plausible or not known):
            return found
    return {}


def _named(cells: pl.Series, table: Table) -> pl.Series:
    """Labels by name where the file itself says what its numbers mean."""
    names = {str(number): name for number, name in enumerate(table.class_names.get(cells.name, ()))}
    if columns.fold(cells.name) == columns.AQUA_LABEL:
        names = labels.AQUA
    return cells.replace({cell: names.get(label_names.fold(cell), cell) for cell in cells.unique()})
