"""One file's rows as pairs: checked, given their roles and counted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import polars as pl

from corpus_stats.corpora import (
    label_files,
    labels,
    layouts,
    rivals,
    roles,
    several_classes,
    splits,
)
from corpus_stats.corpora.cells import unpacked
from corpus_stats.corpora.layouts.single_text import LABELS
from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.formats import columns, header, label_names, limits
from corpus_stats.formats.source import Source
from corpus_stats.formats.stream import Batch, Context, column, json_objects, shown
from corpus_stats.formats.table import numbers
from corpus_stats.schema import SIDES, KindName
from corpus_stats.settings.reading import Frame, Reading, ReadingWithPaths

_NO_SCORE = ["", "-", "nan", "n/a", "na", "null", "none", "#n/a"]
#: An option's position from 0 and, beside an item's first option, its whole record as JSON and the
#: number of padded options that were left out of it.
_OF_ITEMS = {"option": pl.Int32, "record": pl.String, "padding": pl.Int32}
#: And the references of an open question.
_OF_A_KIND = _OF_ITEMS | {"reference": pl.String}
_SHOWN_CHARACTERS = 160
Check = tuple[pl.Expr, str, pl.Expr | None, str]


@dataclass
class Tally:
    """What one file gave to one split."""

    rows: int = 0
    scored: int = 0
    items: int = 0
    #: Each label as typed, with its count and its first line.
    labels: dict[str, list[int]] = field(default_factory=dict)
    language_pairs: list[list[str]] = field(default_factory=list)
    #: What to say if rows of the split, in this file or its later shards, share an id.
    repeated_ids: str | None = None


@dataclass
class Summary:
    """What reading one file found. It is plain JSON and names no file, so it can be cached."""

    how: dict[str, str] = field(default_factory=dict)
    unit: str = "line"
    roles: dict[str, str] = field(default_factory=dict)
    columns: list[str] = field(default_factory=list)
    #: The columns with a role that hold numbers, and not text.
    numeric: list[str] = field(default_factory=list)
    class_names: list[str] = field(default_factory=list)
    #: By the value of the split column, or under "" where there is none.
    splits: dict[str, Tally] = field(default_factory=dict)
    skipped: list[tuple[int, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    #: Each form that items' answers could have, and how it divides them if there are several.
    answer_forms: dict[str, str] = field(default_factory=dict)
    #: The first example's rows: premise, hypothesis, label as typed, and score.
    first: list[list[Any]] = field(default_factory=list)

    @property
    def kind(self) -> KindName:
        by_role: dict[str, KindName] = {
            "option": "items",
            "reference": "questions",
            "premise": "pairs",
        }
        return next((kind for role, kind in by_role.items() if role in self.roles), "texts")

    @classmethod
    def restored(cls, facts: dict[str, Any]) -> "Summary":
        splits = {value: Tally(**tally) for value, tally in facts["splits"].items()}
        return replace(cls(**facts), splits=splits)


def read_records(
    sources: Sequence[Source | Frame], reading: Reading, summary: Summary
) -> Iterator[tuple[str, pl.DataFrame]]:
    """Batches of pairs, each with its split ("" without a split column). Fills `summary`."""
    if isinstance(sources[0], Frame) and sources[0].split and not reading.split_column:
        reading = reading.model_copy(update={"split": sources[0].split})
    given = roles.given(reading)
    named = (*given.values(), *reading.options_column, reading.text_column)
    named += reading.paths if isinstance(reading, ReadingWithPaths) else ()
    context = Context(
        str(sources[0]), reading, reading.skip_bad_rows, tuple(filter(None, named)), {**given}
    )
    gaps: dict[str, list[int]] = {}
    for batch in layouts.batches(sources, context):
        new = [name for name in batch.frame.columns if name not in summary.columns]
        if not summary.roles:
            summary.roles = roles.choose(batch.frame, reading, context)
            typed = (name for name, cells in batch.literal.items() if cells.all())
            summary.numeric = [name for name in typed if name in summary.roles.values()]
        elif new:
            summary.roles = roles.later(new, summary.roles, context)
        summary.columns.extend(new)
        _require_no_rival(batch, summary.roles, given, context)
        pairs = _pairs(batch, summary.roles, context, gaps)
        summary.first = summary.first or _first_example(pairs)
        parts = {("",): pairs}
        if "split" in summary.roles:
            parts = pairs.partition_by("split", as_dict=True)
        for (split,), part in parts.items():
            if part.height:
                _count(part, summary.splits.setdefault(split, Tally()), summary, context)
                own = [role for role in _OF_A_KIND if role in summary.roles]
                yield split, part.select("pair_id", *SIDES, "raw_label", "score", "metadata", *own)
    if not summary.splits and not context.skipped:
        raise CorpusStatsError(f"{context.name} is empty: it has no rows. Check the file.")
    if not summary.splits:
        line, reason = context.skipped[0]
        raise context.error(line, f"{reason}, and no other row can be read either.")
    for what, (count, line) in gaps.items():
        context.warnings.append(f"{what} on {count:,} of the rows, first on {context.unit} {line}.")
    summary.how, summary.unit, summary.skipped = context.how, context.unit, sorted(context.skipped)
    summary.notes, summary.warnings = context.notes, context.warnings
    summary.answer_forms = context.answer_forms
    summary.class_names = context.class_names.get(summary.roles.get("label", ""), [])


def _require_no_rival(
    batch: Batch, chosen: dict[str, str], given: dict[str, str], context: Context
) -> None:
    names, label = batch.frame.columns, chosen.get("label", "")
    if chosen.keys() & {"option", "reference"}:
        return
    if (
        "premise" in chosen
        and not given.keys() & {*SIDES}
        and {chosen[s] for s in SIDES} <= {*names}
    ):
        rivals.require_one_pair(batch, (chosen["premise"], chosen["hypothesis"]), context)
    if label not in names or "votes" in context.how:
        return
    several_classes.refuse_joined(batch, label, None, context)
    if "label" not in given and context.how.get("labels from") != label_files.GIVEN:
        usual = columns.ROLES["label"] if "premise" in chosen else LABELS
        others = [name for name in columns.every(names, usual) if name not in chosen.values()]
        rivals.require_one_label(batch, label, others, context)


def _first_example(pairs: pl.DataFrame) -> list[list[Any]]:
    top = pairs.head(limits.OPTIONS)
    top = top.filter((pl.col("option") == 0).cum_sum() == 1) if "option" in top else top.head(1)
    rows = top.select(
        *SIDES, "reference" if "reference" in top else "raw_label", "score"
    ).iter_rows()
    return [[_short(premise), _short(hypothesis), *rest] for premise, hypothesis, *rest in rows]


def _short(text: str) -> str:
    """A long text keeps its end too, where the question about a passage stands."""
    half = _SHOWN_CHARACTERS // 2
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[:half]} … {text[-half:]}"


def _pairs(
    batch: Batch, chosen: dict[str, str], context: Context, gaps: dict[str, list[int]]
) -> pl.DataFrame:
    frame = batch.frame

    def cell(name: str | None) -> pl.Expr:
        return column(name) if name in frame.columns and name else pl.lit(None, pl.String)

    languages = columns.find(frame.columns, [columns.LANGUAGE_PAIR])
    used = {name for role, name in chosen.items() if (role, name) != ("split", languages)}
    others = [name for name in frame.columns if name not in used]
    # A trailing separator makes a column with neither a name nor values.
    for position, name in enumerate(frame.columns, 1):
        if name == header.unnamed(position) and name in others:
            frame = frame.with_columns(column(name).replace("", None))
    pairs = frame.select(
        line=batch.lines,
        **{role: cell(chosen.get(role)) for role in ("pair_id", "label", "split")},
        **{side: cell(chosen[side]) if side in chosen else pl.lit("") for side in SIDES},
        **{
            role: cell(chosen[role]).cast(kind)
            for role, kind in _OF_A_KIND.items()
            if role in chosen
        },
        typed_score=cell(chosen.get("score")),
        languages=cell(languages),
        metadata=json_objects(replace(batch, frame=frame), others),
        nested=_nested(batch, [chosen[side] for side in SIDES if side in chosen]),
    )
    label, label_check = _label(pairs["label"], chosen.get("label", ""), context)
    pairs = pairs.with_columns(
        pl.col("pair_id").str.strip_chars().replace("", None),
        raw_label=label,
        score=numbers(pl.col("typed_score")) if "score" in chosen else pl.lit(None, pl.Float64),
    )
    pairs = _checked(pairs, [*_checks(chosen, context), *label_check], context)
    if "split" in chosen:
        names = {value: splits.split_value(value) for value in pairs["split"].unique()}
        pairs = pairs.with_columns(pl.col("split").replace(names))
    blank = pl.all_horizontal(pl.col(*SIDES, "raw_label") == "") & pl.col("score").is_null()
    missing = {"there is no text, label or score": blank}
    if "label" in chosen:
        missing[f"{chosen['label']!r} is missing"] = pl.col("label").is_null()
    if "score" in chosen:
        unread = pl.col("score").is_null() & (pl.col("typed_score").str.strip_chars() != "")
        missing[f"{chosen['score']!r} is not a number, and is left empty,"] = unread
    for what, condition in missing.items():
        if len(lines := pairs.select(pl.col("line").filter(condition)).to_series()):
            gaps.setdefault(what, [0, lines[0]])[0] += len(lines)
    return pairs


def _nested(batch: Batch, texts: list[str]) -> pl.Expr:
    """Whether a text is really a JSON list or object."""
    typed = [name for name in texts if name in batch.literal]
    found = [pl.lit(batch.literal[name]) & column(name).str.contains(r"^[\[{]") for name in typed]
    return pl.any_horizontal(found) if found else pl.lit(False)


def _label(cells: pl.Series, name: str, context: Context) -> tuple[pl.Expr, list[Check]]:
    """The label, by name where the file itself says what its numbers mean."""
    label, spelt = pl.col("label").fill_null(""), dict[str, str]()
    if name in context.class_names:
        names = {"-1": "", **{str(n): text for n, text in enumerate(context.class_names[name])}}
        spelt = {label_names.fold(text): text for text in context.class_names[name]}
    elif columns.fold(name) == columns.AQUA_LABEL:
        names = {**labels.AQUA, **{text: text for text in labels.AQUA.values()}}
    else:
        nested = [c for c in cells.unique() if isinstance(unpacked(c), list | dict)]
        reason, fix = "the label {} is a list or an object", "Correct it"
        return label, [(label.is_in(nested), reason, label, fix)] if nested else []
    context.how["labels"] = ", ".join(
        f"{number} is {text or 'unlabelled'}" for number, text in names.items() if number != text
    )
    names = spelt | names | {"": "", "-": ""}
    found = {cell: names.get(label_names.fold(cell)) for cell in cells.fill_null("").unique()}
    reason = f"the label {{}} is none of the file's own ({context.how['labels']})"
    check = pl.col("raw_label").is_null(), reason, pl.col("label"), "Correct it"
    return label.replace_strict(found, return_dtype=pl.String), [check]


def _checks(chosen: dict[str, str], context: Context) -> Iterator[Check]:
    premise, hypothesis = map(pl.col, SIDES)
    fix = "Correct it"
    for side in (side for side in SIDES if side in chosen):
        text = pl.col(side)
        yield text.is_null(), "it has no {}", pl.lit(chosen[side]), fix
        too_long = f"the {side} is over the limit of {limits.TEXT_CHARACTERS:,} characters"
        long = pl.when(text.str.len_bytes() > limits.TEXT_CHARACTERS).then(text).str.len_chars()
        yield long > limits.TEXT_CHARACTERS, too_long, None, "Shorten it"
    yield pl.col("nested"), "a text is a JSON list or object", None, "Name a column of text"
    if context.how.get("header", "none") != "none":
        roles_again = [pl.col(r) == chosen[r] for r in (*SIDES, "label") if r in chosen]
        yield pl.all_horizontal(roles_again), "it repeats the header", None, "Delete it"
    bare = (pl.col("raw_label") == "") & ((premise == "") | (hypothesis == ""))
    bare &= pl.lit("option" not in chosen)  # An item is kept or left out whole.
    words = [pl.when(bare).then(name) for name in ("pair_id", *SIDES)]
    total = [word.str.contains(r"(?i)^\s*(grand )?totals?:?\s*$") for word in words]
    yield pl.any_horizontal(total), "it is a row of totals, not a pair", None, "Delete it"
    if "score" in chosen:
        typed = pl.col("typed_score")
        unread = pl.col("score").is_null() & ~typed.str.strip_chars().str.to_lowercase().is_in(
            _NO_SCORE
        )
        yield unread, "the score {} is not a number", typed, fix
    if "split" in chosen:
        blank = pl.col("split").fill_null("").str.strip_chars() == ""
        fix = f"Fill it in or pass {option('split')}"
        yield blank, "its {} is empty", pl.lit(chosen["split"]), fix


def _checked(pairs: pl.DataFrame, checks: list[Check], context: Context) -> pl.DataFrame:
    failed = pl.coalesce(pl.when(check[0]).then(index) for index, check in enumerate(checks))
    pairs = pairs.with_columns(failed=failed)
    if pairs["failed"].null_count() == pairs.height:
        return pairs
    details = {f"detail{n}": check[2] for n, check in enumerate(checks) if check[2] is not None}
    for row in pairs.drop_nulls("failed").with_columns(**details).iter_rows(named=True):
        _, reason, _, fix = checks[row["failed"]]
        detail = shown(row.get(f"detail{row['failed']}") or "")
        context.reject(row["line"], reason.replace("{}", detail, 1), fix)
    return pairs.filter(pl.col("failed").is_null())


def _count(pairs: pl.DataFrame, tally: Tally, summary: Summary, context: Context) -> None:
    tally.rows += pairs.height
    tally.items += int((pairs["option"] == 0).sum()) if "option" in pairs else 0
    tally.scored += pairs["score"].count()
    found = pairs.group_by("raw_label").agg(pl.len(), pl.col("line").min()).sort("line")
    for label, count, line in found.iter_rows():
        tally.labels.setdefault(label, [0, line])[0] += count
    for role, values, most in (
        ("label", tally.labels, limits.LABELS),
        ("split", summary.splits, limits.SPLITS),
    ):
        if len(values) > most:
            raise CorpusStatsError(
                f"{context.name}: the {role} column {summary.roles[role]!r} has over {most:,} "
                f"different values, such as {listing((v[:30] for v in values), 3)}. Name another "
                f"with {option(roles.flag(role))}"
                + f", or this one with {option('score_column')}" * (role == "label")
                + ".",
                flags=[roles.flag(role)],
            )
    for value in pairs["languages"].drop_nulls().unique(maintain_order=True):
        if match := splits.LANGUAGE_PAIR.fullmatch(value.lower()):
            if list(match.groups()) not in tally.language_pairs:
                tally.language_pairs.append(list(match.groups()))
        elif value.strip():
            raise context.error(
                pairs.filter(pl.col("languages") == value)["line"][0],
                f"{shown(value)} is not a language pair. Write two ISO 639-3 codes, as in eng-fra.",
            )
