"""From labels as typed to labels as stored. A rule applies only where the whole set fits it."""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.formats.label_names import ALIASES, fold, inference_name, is_integer
from corpus_stats.formats.stream import shown
from corpus_stats.schema import CONTRADICTION, ENTAILMENT, NEUTRAL

#: The shared task's EntailmentScore.
AQUA = {"-1": CONTRADICTION, "0": NEUTRAL, "1": ENTAILMENT}
_MISSING = ("nan", "n/a", "na", "null", "none", "#n/a", "?")


def stored_names(names: Sequence[str]) -> list[str]:
    """A list of names, such as --label-names, as they are stored."""
    inferred = [inference_name(name) for name in names]
    return (
        [new or old for new, old in zip(inferred, names, strict=True)]
        if all(inferred)
        else [*names]
    )


@dataclass(frozen=True)
class Labelling:
    #: Every label as typed, to its stored name, or to None for "unlabelled".
    mapping: dict[str, str | None]
    notes: list[str]
    warnings: list[str]


def resolve(
    splits: Sequence[Mapping[str, int]],
    places: Mapping[str, str],
    names: Sequence[str] | None = None,
    class_names: Sequence[str] = (),
    minus_one: str | None = None,
) -> Labelling:
    """Decide a corpus's labels from each split's counts and the place where each first stands."""
    typed = sum(map(Counter, splits), Counter[str]())
    counts: Counter[str] = Counter()
    for label, count in typed.items():
        counts[fold(label)] += count
    result = Labelling({}, [], [])
    for mark in _unlabelled(counts, splits, names, minus_one, result):
        del counts[mark]
    # Each label takes its commonest spelling.
    by_use = sorted(typed, key=lambda label: (typed[label], label.strip()))
    spelling = {fold(label): unicodedata.normalize("NFC", label.strip()) for label in by_use}
    stored = {key: key if is_integer(key) else spelling[key] for key in counts}
    if names:
        start = -1 if minus_one == "label" else 0
        stored.update(_named(counts, names, class_names, places, start, result))
    elif counts and all(map(is_integer, counts)):
        result.notes.append(
            f"The labels are the numbers {', '.join(sorted(counts, key=int)[:10])}, and keep those "
            "names. To name them, pass --label-names in the order of 0, 1, 2."
        )
    totals: Counter[str] = Counter()
    for key, count in counts.items():
        totals[stored[key]] += count
    if _are_inference_labels(totals):
        stored = {key: inference_name(name) or name for key, name in stored.items()}
    result.mapping.update({label: stored.get(fold(label)) for label in sorted(typed)})
    result.warnings.extend(_suspects(typed, result.mapping, places))
    return result


def _unlabelled(
    counts: Counter[str],
    splits: Sequence[Mapping[str, int]],
    names: Sequence[str] | None,
    minus_one: str | None,
    result: Labelling,
) -> list[str]:
    def fills_its_splits(mark: str) -> bool:
        folded = [{fold(label) for label in split} - {""} for split in splits]
        return all(labels == {mark} for labels in folded if mark in labels)

    marks = [""] if "+" in counts else ["", "-"]
    if fills_its_splits("hidden"):  # MultiNLI's test files.
        marks.append("hidden")
    # Among numbers or inference labels, these can be no class.
    rest = counts.keys() - {*marks, *_MISSING}
    closed = rest and all(
        is_integer(label) or inference_name(label, letters=False) for label in rest
    )
    for mark in (mark for mark in _MISSING if mark in counts):
        if mark in ("nan", "#n/a") or (closed and mark != "none"):
            marks.append(mark)
            result.notes.append(
                f"The label {mark} means unlabelled ({counts[mark]:,} of the rows)."
            )
    if "-1" not in counts or minus_one == "label":
        return marks
    others = counts.keys() - {*marks, "-1"}
    integers = {int(label) for label in others if is_integer(label)}
    if integers and not minus_one and not fills_its_splits("-1"):
        if min(integers) < 0 or 0 not in integers:
            return marks
        # -1, 0, 1 is as often a scale of three as two classes with gaps.
        if max(integers) < 2 and not (names and len(names) == 2):
            if counts["-1"] * 5 < counts.total():
                raise CorpusStatsError(
                    f"The label -1 is on {counts['-1']:,} of {counts.total():,} rows, beside 0 and "
                    "1. It could be a third label, or mark rows that have none. Pass "
                    f"{option('minus_one', 'label')} or {option('minus_one', 'unlabelled')}.",
                    flags=["--minus-one"],
                )
            result.notes.append(
                "-1 is a label, since it is about as common as 0 and 1. If it marks rows that have "
                "none, pass --minus-one unlabelled."
            )
            return marks
    result.notes.append(f"The label -1 means unlabelled ({counts['-1']:,} of the rows).")
    return [*marks, "-1"]


def _named(
    counts: Counter[str],
    names: Sequence[str],
    class_names: Sequence[str],
    places: Mapping[str, str],
    start: int,
    result: Labelling,
) -> dict[str, str]:
    by_number = {str(number): name for number, name in enumerate(names, start)}
    if class_names:
        if len(names) < len(class_names):
            raise CorpusStatsError(
                f"{option('label_names')} gives {len(names)} names, but the file has "
                f"{listing(class_names)}."
            )
        pairs = list(zip(class_names, names, strict=False))
        if stored_names(class_names) != stored_names(names[: len(class_names)]):
            result.warnings.append(
                f"--label-names replaces the file's own names, which are {listing(class_names)}."
            )
        by_number.update({fold(old): new for old, new in pairs})
    for label in counts:
        if is_integer(label) and label not in by_number:
            place = next(place for typed, place in places.items() if fold(typed) == label)
            lower = f" With {option('minus_one', 'label')}, the first name is that of -1."
            raise CorpusStatsError(
                f"{place}: the label {label} has no name. {option('label_names')} gives the names "
                f"of {start} to {start + len(names) - 1}." + lower * (label == "-1")
            )
    if counts and not counts.keys() & by_number.keys():
        result.warnings.append("--label-names is not used: the labels are names, not numbers.")
    return {label: name for label, name in by_number.items() if label in counts}


def _is_rare(count: int, totals: Counter[str]) -> bool:
    return count * 200 <= totals.total() and count * 50 <= max(totals.values())


def _are_inference_labels(totals: Counter[str]) -> bool:
    known = {inference_name(label) for label in totals} - {None}
    return bool(known - {NEUTRAL} or list(map(fold, totals)) == [NEUTRAL]) and all(
        inference_name(label)
        or _is_rare(count, totals)
        or get_close_matches(fold(label), ALIASES, cutoff=0.75)
        for label, count in totals.items()
    )


def _suspects(
    typed: Counter[str], mapping: Mapping[str, str | None], places: Mapping[str, str]
) -> list[str]:
    totals: Counter[str] = Counter()
    first: dict[str, str] = {}
    for label, place in places.items():
        if (name := mapping[label]) is not None:
            totals[name] += typed[label]
            first.setdefault(name, place)
    if len(totals) == 1:
        return [f"Every labelled pair has the label {listing(totals)}, so no cue can predict it."]
    warnings = []
    inferred = sum(n for label, n in totals.items() if inference_name(label, letters=False))
    for label, count in totals.items():
        commoner = [other for other, n in totals.items() if n >= 5 * count]
        close = get_close_matches(label, commoner, n=1, cutoff=0.8)
        known = inference_name(label) is not None
        odd = inferred * 2 > totals.total() and not known
        if odd or (close and not known) or _is_rare(count, totals) or fold(label) in _MISSING:
            hint = f" If it means {close[0]!r}, correct the file." if close else ""
            warnings.append(
                f"{first[label]}: the label {shown(label)} is on {count:,} of "
                f"{totals.total():,} rows, and counts as a label of its own.{hint}"
            )
    more = [f"{len(warnings) - 10:,} more labels are as rare."] if warnings[10:] else []
    return warnings[:10] + more
